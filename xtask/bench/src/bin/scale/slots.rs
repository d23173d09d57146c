//! The bounds on a large save slot of `sortie-prefs`, each against plain `postcard`.

use std::fs;
use std::path::PathBuf;

use harness::prefs::player;
use harness::{replace_file, scratch};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sortie_prefs::Prefs;
use sortie_srpg_map::Map;
use tempfile::TempDir;

use crate::bounds::{bound, percent, take_turns};
use crate::world::world;

/// How many saves a slot has had before it is measured, and how many are timed together.
const SAVES: usize = 4;

pub fn check() {
    let what = "percent of postcard's file";
    bound("prefs/slot/file/20000-items", what, 175, || {
        file_size_percent(player(20_000, |kind| kind))
    });
    bound("prefs/slot/file/20000-named-items", what, 175, || {
        file_size_percent(player(20_000, |kind| format!("Iron sword +{kind}")))
    });
    bound("prefs/slot/file/million-cells", what, 75, || {
        file_size_percent(world())
    });

    let what = "percent of postcard with a write, a sync and a rename";
    bound("prefs/slot/save/million-cells", what, 150, save_percent);

    let what = "percent of a read and postcard";
    bound("prefs/slot/load/million-cells", what, 600, load_percent);
}

#[derive(Clone, Copy)]
enum Library {
    Postcard,
    Sortie,
}

/// What a slot holds. The turn goes up with each save, so that each has a change to write.
#[derive(Serialize, Deserialize, PartialEq)]
struct Game<T> {
    turn: u32,
    state: T,
}

/// A folder in which each library has a file.
struct Files {
    folder: TempDir,
}

impl Files {
    /// Saves the game a few times with each library.
    fn with_saves<T: Serialize>(game: &mut Game<T>) -> Self {
        let files = Self { folder: scratch() };
        let mut prefs = files.open_prefs();
        for _ in 0..SAVES {
            game.turn += 1;
            files.save_with_postcard(game);
            save_with_sortie(&mut prefs, game);
        }
        files
    }

    fn path(&self, library: Library) -> PathBuf {
        let name = match library {
            Library::Postcard => "postcard",
            Library::Sortie => "sortie",
        };
        self.folder.path().join(name)
    }

    fn size(&self, library: Library) -> u64 {
        fs::metadata(self.path(library)).unwrap().len()
    }

    fn open_prefs(&self) -> Prefs {
        Prefs::open(self.path(Library::Sortie)).unwrap()
    }

    fn save_with_postcard<T: Serialize>(&self, game: &Game<T>) {
        let bytes = postcard::to_allocvec(game).unwrap();
        replace_file(&self.path(Library::Postcard), &bytes);
    }

    /// Opens a library's file, loads the game, and closes the file.
    fn load<T: Serialize + DeserializeOwned>(&self, library: Library) -> Game<T> {
        match library {
            Library::Postcard => {
                let bytes = fs::read(self.path(library)).unwrap();
                postcard::from_bytes(&bytes).unwrap()
            }
            Library::Sortie => self.open_prefs().load("game").unwrap().unwrap(),
        }
    }
}

fn save_with_sortie<T: Serialize>(prefs: &mut Prefs, game: &Game<T>) {
    prefs.store("game", game).unwrap();
    prefs.save().unwrap();
}

fn file_size_percent<T: Serialize + DeserializeOwned + PartialEq>(state: T) -> u64 {
    let mut game = Game { turn: 0, state };
    let files = Files::with_saves(&mut game);
    assert!(files.load(Library::Sortie) == game);

    let ours = files.size(Library::Sortie);
    let postcard = files.size(Library::Postcard);
    eprintln!("Our file has {ours} bytes, and postcard's has {postcard}");
    percent(ours as f64, postcard as f64)
}

fn world_game() -> Game<Map> {
    Game {
        turn: 0,
        state: world(),
    }
}

fn save_percent() -> u64 {
    let mut game = world_game();
    let files = Files::with_saves(&mut game);
    let mut prefs = files.open_prefs();

    let libraries = [Library::Postcard, Library::Sortie];
    let [postcard, ours] = take_turns(libraries, |library, meter| {
        for _ in 0..SAVES {
            game.turn += 1;
            match library {
                Library::Postcard => meter.measure(|| files.save_with_postcard(&game)),
                Library::Sortie => meter.measure(|| save_with_sortie(&mut prefs, &game)),
            }
        }
    });

    // Sortie had the last turn.
    drop(prefs);
    assert!(files.load(Library::Sortie) == game);
    percent(ours.time.as_secs_f64(), postcard.time.as_secs_f64())
}

fn load_percent() -> u64 {
    let mut game = world_game();
    let files = Files::with_saves(&mut game);

    let libraries = [Library::Postcard, Library::Sortie];
    let [postcard, ours] = take_turns(libraries, |library, meter| {
        let loaded = meter.measure(|| files.load(library));
        assert!(loaded == game);
    });
    percent(ours.time.as_secs_f64(), postcard.time.as_secs_f64())
}
