//! From a source folder to a built-in file.

use std::fs;

use super::world::*;
use crate::disk::Folder;
use crate::job::Reporter;
use crate::publish::pipeline::Input;
use crate::{PublishOptions, pack};

#[test]
fn the_same_input_gives_the_same_bytes_whatever_the_order_times_and_threads() {
    let mut old: Files = (0..150)
        .map(|n| (format!("{}/{n}", n % 7), prose(n % 100, 2000)))
        .collect();
    old.insert("large".into(), noise(1, 2 * MIB));
    let new: Files = old
        .iter()
        .map(|(name, bytes)| (name.clone(), edited(bytes)))
        .collect();
    let output = |threads: usize| {
        let world = World::new();
        for (release, all) in (1..).zip([&old, &new]) {
            let source = world.source(all);
            for (name, bytes) in all.iter().rev().step_by(threads) {
                fs::remove_file(source.join(name)).unwrap();
                fs::write(source.join(name), bytes).unwrap();
            }
            let mut input = Input::scan(&source, []).unwrap();
            input.threads = threads;
            let options = PublishOptions {
                release: Some(release),
                min_app: None,
                builtin: Some(world.path("site/game.pack")),
            };
            let site = Folder::new(&world.path("site"));
            crate::publish::release::run(&input, &site, &key(1), &options, &Reporter::default())
                .unwrap();
        }
        read_all(&world.path("site"))
    };
    assert!(output(1) == output(3));
}

#[test]
fn text_shrinks_and_twins_are_stored_once() {
    let world = World::new();
    let source = world.source(&files([
        ("a", noise(1, 50_000)),
        ("b", noise(1, 50_000)),
        ("c", vec![0; 50_000]),
    ]));
    let mut job = pack(source, world.path("new/folder/game.pack"));
    let mut packed = None;
    until(|| {
        packed = job.try_take();
        packed.is_some()
    });
    let packed = packed.unwrap().unwrap();
    assert_eq!(
        (packed.assets, packed.source_size, job.progress().done),
        (3, 150_000, 150_000)
    );
    assert!(packed.file_size < 51_000);
    assert_eq!(
        size_of_folder(&world.path("new/folder")) as u64,
        packed.file_size
    );
}

#[test]
fn an_empty_folder_packs() {
    let world = World::new();
    let bundle = world.pack(&Files::new()).unwrap();
    assert!(bundle.list("").unwrap().is_empty() && !bundle.contains("a").unwrap());
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_another_system_would_confuse_are_refused_naming_both() {
    let world = World::new();
    for (a, b, reason) in [
        ("ui/Title.png", "ui/title.png", "case"),
        ("\u{c9}", "\u{e9}", "case"),
        ("caf\u{e9}", "cafe\u{301}", "Unicode form"),
    ] {
        assert_says(
            &refusal(world.pack(&files([(a, vec![]), (b, vec![])]))),
            &[a, b, reason],
        );
        assert_says(
            &refusal(crate::Bundle::loose(world.path("source"))),
            &[a, b, reason],
        );
    }
    let long = vec!["x".repeat(200); 6].join("/");
    for (name, reason) in [("a\\b", "backslash"), ("a\nb", "control"), (&long, "1024")] {
        assert_says(
            &refusal(world.pack(&files([(name, vec![])]))),
            &[name, reason],
        );
    }
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_a_loop_is_an_error() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let world = World::new();
    let source = world.source(&files([("real/a", vec![1])]));
    symlink("real", source.join("link")).unwrap();
    pack(&source, world.path("game.pack")).wait().unwrap();
    assert_holds(
        &world.builtin().unwrap(),
        &files([("real/a", vec![1]), ("link/a", vec![1])]),
    );
    let mode = |path| fs::metadata(path).unwrap().permissions().mode();
    assert_eq!(mode(world.path("game.pack")), mode(source.join("real/a")));
    symlink(".", source.join("loop")).unwrap();
    assert_says(
        &refusal(pack(&source, world.path("game.pack")).wait()),
        &["loop"],
    );
}

#[test]
fn a_failed_pack_leaves_the_last_file_and_nothing_else() {
    let world = World::new();
    let source = world.source(&files([("a", vec![1])]));
    pack(&source, world.path("out/game.pack")).wait().unwrap();
    let before = read_all(&world.path("out"));
    key(1).save(source.join("release.key")).unwrap();
    assert_says(
        &refusal(pack(&source, world.path("out/game.pack")).wait()),
        &["release.key", "secret key"],
    );
    assert_eq!(read_all(&world.path("out")), before);
}

#[test]
fn a_secret_key_is_never_written_over() {
    let world = World::new();
    key(1).save(world.path("game.pack")).unwrap();
    assert_says(
        &refusal(world.pack(&Files::new())),
        &["game.pack", "secret key"],
    );
    crate::SecretKey::load(world.path("game.pack")).unwrap();
}

#[test]
fn version_control_is_left_out_and_other_hidden_files_are_not() {
    let all = files([
        (".git/config", vec![1]),
        ("module/.git", vec![2]),
        (".hidden", vec![3]),
    ]);
    assert_eq!(
        World::new().pack(&all).unwrap().list("").unwrap(),
        [".hidden"]
    );
}

#[test]
fn output_inside_the_source_is_refused() {
    let world = World::new();
    let source = world.source(&files([("a", vec![1])]));
    assert_says(
        &refusal(pack(&source, source.join("out/game.pack")).wait()),
        &["inside the source"],
    );
    let published = crate::publish(
        &source,
        source.join("site"),
        &key(1),
        PublishOptions::default(),
    );
    assert_says(&refusal(published.wait()), &["inside the source"]);
}

#[test]
fn a_file_that_changes_size_while_it_is_packed_is_an_error() {
    for len in [9, 11] {
        let world = World::new();
        let source = world.source(&files([("a", vec![1; 10])]));
        let input = Input::scan(&source, []).unwrap();
        fs::write(source.join("a"), vec![1; len]).unwrap();
        let options = PublishOptions {
            release: Some(1),
            ..PublishOptions::default()
        };
        let site = Folder::new(&world.path("site"));
        let published =
            crate::publish::release::run(&input, &site, &key(1), &options, &Reporter::default());
        assert_says(&refusal(published), &["changed while"]);
    }
}
