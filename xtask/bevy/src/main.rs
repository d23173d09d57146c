//! A headless Bevy app on all five crates, whose assets are replaced by an update while it runs.

mod game;
mod level;
mod source;

use std::fs;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::asset::io::AssetSourceId;
use bevy::prelude::*;
use sortie_bundle::{Bundle, PublishOptions, SecretKey, Updater, publish};
use sortie_prefs::Prefs;

use game::Held;

const RELEASES: [(u64, &str); 2] = [(1, "..#..\n#.#.#\n#.#.#"), (2, "..#..\n#.#.#\n#...#")];

fn main() -> Result {
    let folder = tempfile::tempdir()?;
    let [source, site, pack, store, prefs] =
        ["source", "site", "game.pack", "store", "prefs"].map(|name| folder.path().join(name));
    let key = SecretKey::generate()?;
    fs::create_dir_all(source.join("levels"))?;
    for (release, level) in RELEASES {
        fs::write(source.join("levels/gate.level"), level)?;
        let mut options = PublishOptions::default();
        options.release = Some(release);
        options.builtin = (release == 1).then(|| pack.clone());
        publish(&source, &site, &key, options).wait()?;
    }

    let updater = Updater::new(
        Bundle::open(pack)?,
        store,
        &site.to_string_lossy(),
        [key.public()],
        1,
    )?;
    let exit = App::new()
        .register_asset_source(AssetSourceId::Default, source::installed(updater.clone()))
        .add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(2))))
        .add_plugins((AssetPlugin::default(), game::plugin))
        .insert_resource(Held(updater))
        .insert_resource(Held(Prefs::open(&prefs)?))
        .run();

    // Dropping the app has saved its prefs.
    let prefs = Prefs::open(prefs)?;
    let trail: Vec<(i32, i32)> = prefs.load_or_default("trail")?;
    assert_eq!(exit, AppExit::Success);
    assert_eq!(prefs.get("walled off in release"), Some(1));
    assert_eq!(
        trail,
        [
            (1, 0),
            (1, 1),
            (1, 2),
            (2, 2),
            (3, 2),
            (3, 1),
            (3, 0),
            (4, 0)
        ]
    );
    println!(
        "bevy: walled off in release 1, through in {} steps after the update",
        trail.len()
    );
    Ok(())
}
