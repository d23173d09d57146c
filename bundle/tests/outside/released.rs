//! This program beside the real one of version 0.1.0. Games that shipped with that cannot be recalled.

use std::process::Command;

use crate::studio::{Studio, files, place, printed};

const MODEL: usize = 200_000;

/// What the program of version 0.1.0 prints.
fn run_released(studio: &Studio, words: &str) -> String {
    let ours = studio.command(words);
    let mut command = Command::new(place("SORTIE_RELEASED_BUNDLE"));
    command.current_dir(studio.path("")).args(ours.get_args());
    printed(command.output().unwrap())
}

fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Each release edits a model, and adds a small file. There are enough others that the manifest has
/// chains, and so the head is as long as it gets.
fn write_release(studio: &Studio, release: u64) {
    let mut model = noise(0, MODEL);
    for edit in 1..=release as usize {
        model[edit * 1000..][..40].copy_from_slice(&noise(edit as u64, 40));
    }
    studio.write("src/model", model);
    let new_files = if release == 1 {
        0..=999
    } else {
        1000 + release..=1000 + release
    };
    for nth in new_files {
        studio.write(&format!("src/small/{nth}"), noise(nth, 20));
    }
}

/// The bytes of assets that `update` says it has downloaded.
fn downloaded(said: &str) -> f64 {
    let words: Vec<_> = said.split(' ').collect();
    let ["installed", "release", _, "downloaded", figure, unit, ..] = words[..] else {
        panic!("{said}");
    };
    let bytes_per_unit = match unit {
        "B" => 1.0,
        "kB" => 1e3,
        "MB" => 1e6,
        _ => panic!("{said}"),
    };
    figure.parse::<f64>().unwrap() * bytes_per_unit
}

#[test]
#[ignore = "needs the program of version 0.1.0 in SORTIE_RELEASED_BUNDLE"]
fn games_of_version_0_1_update_from_a_site_that_this_version_publishes_and_prunes() {
    const NEWEST: u64 = 70;
    let studio = Studio::new();
    let players = [1, 30, 65, 66, 67, 68, 69];
    let update = |store| run_released(&studio, &format!("update site {store} --public-key KEY"));
    for release in 1..=NEWEST {
        write_release(&studio, release);
        let publish = format!("publish src site --key secret --release {release}");
        if release <= 3 {
            run_released(&studio, &publish);
        } else {
            studio.run(&publish);
        }
        if release % 10 == 0 {
            studio.run("prune site --keep 4");
        }
        if players.contains(&release) {
            update(release);
        }
    }
    let head = studio.path("site/head").metadata().unwrap().len();
    assert!((5000..16 << 10).contains(&head), "{head}");
    studio.run("prune site --keep 2");
    for store in players.into_iter().chain([0]) {
        let size = downloaded(&update(store));
        assert_eq!(size < 1000.0, store >= NEWEST - 4, "{store}: {size}");
        run_released(&studio, &format!("extract {store} out-{store}"));
        assert!(files(&studio.path(&format!("out-{store}"))) == files(&studio.path("src")));
    }
}

#[test]
#[ignore = "needs the program of version 0.1.0 in SORTIE_RELEASED_BUNDLE"]
fn games_of_version_0_1_get_deltas_for_content_that_has_moved() {
    let studio = Studio::new();
    let bank = noise(1, 3_000_000);
    studio.write("src/bank", &bank);
    studio.run("publish src site --key secret --release 1 --builtin game.pack");
    std::fs::remove_file(studio.path("src/bank")).unwrap();
    for (nth, clip) in bank.chunks(700_001).enumerate() {
        studio.write(&format!("src/clip-{nth}"), clip);
    }
    studio.run("publish src site --key secret --allow removal");
    let said = run_released(
        &studio,
        "update site store --public-key KEY --builtin game.pack",
    );
    assert!(downloaded(&said) < 5000.0, "{said}");
    assert!(studio.extracted("store --builtin game.pack") == files(&studio.path("src")));
}

#[test]
#[ignore = "needs the program of version 0.1.0 in SORTIE_RELEASED_BUNDLE"]
fn the_sites_stores_and_packs_of_version_0_1_open_whole() {
    let studio = Studio::new();
    let source = || files(&studio.path("src"));
    let store = "store --builtin game.pack";
    let update = format!("update site {store} --public-key KEY");
    write_release(&studio, 1);
    run_released(&studio, "pack src plain.pack");
    run_released(
        &studio,
        "publish src site --key secret --release 1 --builtin game.pack",
    );
    assert!(studio.extracted("plain.pack") == source());
    assert!(studio.extracted("game.pack") == source());
    for release in 2..=4 {
        write_release(&studio, release);
        run_released(&studio, "publish src site --key secret");
        run_released(&studio, &update);
    }
    assert!(studio.extracted(store) == source());
    assert_eq!(studio.run(&update), "release 4 is up to date\n");
    assert_eq!(studio.run("verify site"), "the site is sound\n");
    assert_eq!(studio.run("info site").matches("  release ").count(), 4);
    studio.run("update site fresh --public-key KEY");
    assert!(studio.extracted("fresh") == source());

    // A studio may have both programs, on two machines. The old one breaks the manifest's chains.
    for release in 5..=12 {
        write_release(&studio, release);
        for words in ["publish src site --key secret", "prune site --keep 3"] {
            if release == 9 {
                run_released(&studio, words);
            } else {
                studio.run(words);
            }
        }
    }
    assert_eq!(studio.run("verify site"), "the site is sound\n");
    studio.run(&update);
    assert!(studio.extracted(store) == source());
}

/// As when an app is rolled back, and upgraded again.
#[test]
#[ignore = "needs the program of version 0.1.0 in SORTIE_RELEASED_BUNDLE"]
fn this_version_and_version_0_1_take_turns_on_one_store() {
    let studio = Studio::new();
    let update = "update site store --public-key KEY";
    for release in 1..=4 {
        write_release(&studio, release);
        studio.run(&format!(
            "publish src site --key secret --release {release}"
        ));
        let said = match release % 2 {
            0 => run_released(&studio, update),
            _ => studio.run(update),
        };
        assert!(release == 1 || downloaded(&said) < 1000.0, "{said}");
        assert!(studio.extracted("store") == files(&studio.path("src")));
    }
    assert_eq!(studio.run(update), "release 4 is up to date\n");
}
