//! `bundle.toml`, as people write and save it.

use super::world::*;
use crate::{Bundle, Result};

fn packed(world: &World, rules: impl Into<Vec<u8>>) -> Result<Bundle> {
    let names = [
        "art.psd",
        "music/a.ogg",
        "music/deep/b.ogg",
        "text/fr/menu.txt",
        "text/menu.txt",
    ];
    let mut all: Files = (0..)
        .zip(names)
        .map(|(nth, name)| (name.into(), vec![nth]))
        .collect();
    all.insert("bundle.toml".into(), rules.into());
    world.pack(&all)
}

#[test]
fn every_spelling_of_a_folder_gives_the_same_group() {
    for glob in [
        "music/**",
        "music",
        "music/",
        "./music",
        "/music/*",
        "Music/**/*.OGG",
        "**/*.ogg",
    ] {
        let rules = format!(
            "\u{feff}ignore = ['*.psd']\r\n\r\n[groups]\r\nmusic = ['{glob}']\r\n[builtin]\r\ngroups = ['music']"
        );
        let world = World::new();
        let bundle = packed(&world, rules).unwrap();
        let mut here = bundle.list("").unwrap();
        assert_eq!(here.len(), 4);
        here.retain(|name| bundle.read(name).is_ok());
        assert_eq!(here, ["music/a.ogg", "music/deep/b.ogg"], "{glob}");
    }
}

#[test]
fn a_group_takes_the_variants_of_the_names_that_it_matches() {
    let world = World::new();
    let rules = "[groups]\nmenu = ['text/menu.txt']\n[variants]\nfr = ['text/fr']\n[builtin]\ngroups = ['base']";
    let bundle = packed(&world, rules).unwrap().variants(["fr"]);
    assert_says(&refusal(bundle.read("text/menu.txt")), &["group \"menu\""]);
}

#[test]
fn a_mistake_is_refused_with_its_cause() {
    let world = World::new();
    for (rules, words) in [
        (
            "[group]\nmusic = ['music']",
            &["bundle.toml", "line 1", "unknown field `group`"][..],
        ),
        ("[groups]\nmusic = 'music'", &["line 2", "sequence"]),
        ("[groups]\nmusic = ['music\\**']", &["line 2", "`/`"]),
        (
            "[groups]\nmusic = ['**/*.{ogg,wav}']",
            &["line 2", "list each"],
        ),
        ("[groups]\nmusic = ['mus**']", &["line 2", "wildcard"]),
        ("[groups]\n'' = ['music']", &["line 2", "empty"]),
        ("[groups]\nmusic = ['muzak']", &["no file", "music"]),
        (
            "[groups]\na = ['music']\nb = ['music/deep']",
            &["b.ogg", "two groups", "\"a\" and \"b\""],
        ),
        ("[variants]\nfr = ['text']", &["menu.txt", "folder `fr`"]),
        (
            "[variants]\nfr = ['text/fr']\nFR = ['music']",
            &["only by case"],
        ),
        ("[builtin]\ngroups = ['music']", &["music", "[groups]"]),
        ("[builtin]\nvariants = ['fr']", &["fr", "[variants]"]),
    ] {
        assert_says(&refusal(packed(&world, rules)), words);
    }
    let error = refusal(packed(&world, b"\xff\xfe[\0"));
    assert_says(&error, &["bundle.toml", "UTF-8"]);
    let error = refusal(world.pack(&files([("Bundle.toml", vec![])])));
    assert_says(&error, &["lower case"]);
}

#[test]
fn two_files_for_one_variant_of_a_name_are_refused() {
    let all = files([
        ("bundle.toml", b"[variants]\nfr = ['*']".into()),
        ("fr/a.txt", vec![]),
        ("a.fr.txt", vec![]),
    ]);
    assert_says(&refusal(World::new().pack(&all)), &["a.txt", "a.fr.txt"]);
}
