//! A headless Bevy app on all five crates, whose assets are replaced by an update while it runs.

mod game;
mod source;

use std::{fs, time::Duration};

use bevy::asset::{AssetLoader, AsyncReadExt, LoadContext, io::AssetSourceId, io::Reader};
use bevy::{app::ScheduleRunnerPlugin, prelude::*};
use sortie_bundle::{Bundle, PublishOptions, SecretKey, Updater, publish};
use sortie_prefs::Prefs;
use sortie_procedure::Machine;

/// Makes a resource of a type from another crate.
#[derive(Resource, Deref, DerefMut)]
struct Held<T: Send + Sync + 'static>(T);

/// An asset type of the game's own: a map, as rows of text.
#[derive(Asset, TypePath)]
struct Level(String);

#[derive(Default, TypePath)]
struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = Level;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, file: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<Level> {
        let mut text = String::new();
        file.read_to_string(&mut text).await?;
        Ok(Level(text))
    }

    fn extensions(&self) -> &[&str] {
        &["level"]
    }
}

fn main() -> Result {
    let (folder, key) = (tempfile::tempdir()?, SecretKey::generate()?);
    let [source, site, pack, store, prefs] =
        ["source", "site", "game.pack", "store", "prefs"].map(|name| folder.path().join(name));
    fs::create_dir_all(source.join("levels"))?;
    for (release, level) in [(1, "..#..\n#.#.#\n#.#.#"), (2, "..#..\n#.#.#\n#...#")] {
        fs::write(source.join("levels/gate.level"), level)?;
        let mut options = PublishOptions::default();
        (options.release, options.builtin) = (Some(release), (release == 1).then(|| pack.clone()));
        publish(&source, &site, &key, options).wait()?;
    }

    let site = site.to_string_lossy();
    let updater = Updater::new(Bundle::open(pack)?, store, &site, [key.public()], 1)?;
    let exit = App::new()
        .register_asset_source(AssetSourceId::Default, source::installed(updater.clone()))
        .add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(2))))
        .add_plugins(AssetPlugin::default())
        .init_asset::<Level>()
        .init_asset_loader::<LevelLoader>()
        .insert_resource(Held(updater))
        .insert_resource(Held(Prefs::open(&prefs)?))
        .insert_resource(Held(sortie_pool::Slots::<Vec<(i32, i32)>>::new()))
        .insert_resource(Held(Machine::new(game::Flow::Loading(None))))
        .add_systems(Update, game::tick)
        .run();

    // Dropping the app has saved its prefs.
    let prefs = Prefs::open(prefs)?;
    let trail: Vec<(i32, i32)> = prefs.load_or_default("trail")?;
    assert_eq!((exit, prefs.get("stuck in")), (AppExit::Success, Some(1)));
    assert_eq!(trail[..4], [(1, 0), (1, 1), (1, 2), (2, 2)]);
    assert_eq!(trail[4..], [(3, 2), (3, 1), (3, 0), (4, 0)]);
    println!("bevy: walled off in release 1, and through after the update");
    Ok(())
}
