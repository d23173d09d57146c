//! Each command of the program.

use std::fs;
use std::path::Path;
use std::process::Command;

use harness::bundle::{Studio, content};
use harness::{Scale, scratch};

use crate::game::{Games, history};

/// The program, to be run in the studio's folder with these words.
pub fn command(studio: &Studio, words: &str) -> Command {
    let mut command = harness::program("sortie-bundle");
    command.current_dir(studio.path(".")).args(words.split(' '));
    command
}

pub fn update(studio: &Studio, url: &str, store: &Path) -> Command {
    let mut command = command(
        studio,
        &format!("update --public-key {} {url}", studio.key.public()),
    );
    command.arg(store);
    command
}

pub fn commands(scale: &Scale, games: &Games) {
    scale.feature("bundle/cli/keygen", "keys", 3, |keys, meter| {
        let studio = Studio::default();
        (0..keys).for_each(|key| meter.run(&mut command(&studio, &format!("keygen {key}"))));
    });
    games.feature(scale, "bundle/cli/pack", |game, meter| {
        meter.run(&mut command(&game.studio, "pack new pack"));
    });
    games.feature(scale, "bundle/cli/publish", |game, meter| {
        let site = scratch();
        for words in [
            "publish --key secret --release 1 old",
            "publish --key secret new",
        ] {
            meter.run(command(&game.studio, words).arg(site.path()));
        }
    });
    games.feature(scale, "bundle/cli/update", |game, meter| {
        let store = scratch();
        meter
            .run(update(&game.studio, &game.host.url, store.path()).args(["--builtin", "builtin"]));
    });
    games.feature(scale, "bundle/cli/extract", |game, meter| {
        let out = scratch();
        meter.run(command(&game.studio, "extract builtin").arg(out.path()));
    });
    for name in ["list", "verify"] {
        games.feature(scale, &format!("bundle/cli/{name}"), |game, meter| {
            let (store, _) = game.installed();
            meter.run(command(&game.studio, name).arg(store.path()));
        });
    }
    scale.feature("bundle/cli/prune", "releases", 8, |releases, meter| {
        meter.run(&mut command(
            &history(releases, |_| ()),
            "prune site --keep 2",
        ));
    });
    scale.feature("bundle/cli/scene", "nodes", 5000, |nodes, meter| {
        let studio = Studio::default();
        fs::write(
            studio.path("level.xml"),
            content::scene_xml(nodes, nodes / 10),
        )
        .unwrap();
        meter.run(&mut command(&studio, "scene level.xml"));
    });
}
