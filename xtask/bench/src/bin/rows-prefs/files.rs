//! The rows that save and open a file of single keys.
//!
//! Our file is a snapshot and a log. Most saves append to the log, and the one that finds it full
//! rewrites the file. Both rows take care to measure the average, and not only the quick part.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::slice;
use std::time::Duration;

use harness::prefs::{Setting, settings, shuffled, total};
use harness::{Row, Work, scratch, self_timed, stopwatch};
use redb::Database;
use rusqlite::Connection;
use sortie_prefs::Prefs;

use crate::stores::{Json, Store, Stores};

/// Each case's name, and its number of keys.
const CASES: [(&str, usize); 2] = [("1,000 keys", 1_000), ("100,000 keys", 100_000)];

/// How many saves are timed together. It is enough for one of SQLite's checkpoints.
const BATCH: u32 = 1000;

pub fn save(row: &Row) {
    for (name, size) in CASES {
        let folder = scratch();
        let settings = settings(size);
        let Stores {
            mut ours,
            json,
            redb,
            sqlite,
        } = Stores::filled(folder.path(), &settings);
        let peer_settings = &shuffled(&settings);
        let our_settings = &mut shuffled(&settings);

        // If most batches miss our rewrite, each save is charged its share of one.
        let rewrite = save_until_rewrite(&mut ours, our_settings, &Prefs::file_in(folder.path()));
        let surcharge = if rewrite.saves > BATCH as usize {
            rewrite.time / rewrite.saves as u32
        } else {
            Duration::ZERO
        };

        let ours = save_in_batches(ours, our_settings, BATCH, surcharge);
        let sqlite = save_in_batches(sqlite, peer_settings, BATCH, Duration::ZERO);
        let redb = save_in_batches(redb, peer_settings, BATCH / 4, Duration::ZERO);
        let json = save_in_batches(json, peer_settings, 1, Duration::ZERO);
        row.case(name, ours)
            .peer("rusqlite", sqlite)
            .peer("redb", redb)
            .peer("JSON file", json)
            .run();
    }
}

/// The time of an iteration is the mean of `batch` saves, plus `surcharge`. If single saves were
/// timed, the median would drop the slow ones.
fn save_in_batches(
    mut store: impl Store,
    settings: &[Setting],
    batch: u32,
    surcharge: Duration,
) -> impl Work {
    let mut settings = settings.to_vec();
    let mut saves = 0;
    self_timed(move |iterations| {
        let iterations = iterations as u32;
        let time = stopwatch(|| {
            for _ in 0..iterations * batch {
                change_and_save(&mut store, &mut settings, saves);
                saves += 1;
            }
        });
        assert_eq!(store.sum(&settings), total(&settings));
        time / batch + surcharge * iterations
    })
}

pub fn open(row: &Row) {
    for (name, size) in CASES {
        let scratch = scratch();
        let folder = scratch.path();
        let settings = settings(size);

        let mut changed = shuffled(&settings);
        write_with_half_full_log(&Prefs::file_in(folder), &settings, &mut changed);
        // This gives the peers the values that our file has now.
        drop(Stores::filled(folder, &changed));

        let wanted = &shuffled(&changed);
        row.case(name, open_and_read::<Prefs>(folder, wanted))
            .peer("JSON file", open_and_read::<Json>(folder, wanted))
            .peer("redb", open_and_read::<Database>(folder, wanted))
            .peer("rusqlite", open_and_read::<Connection>(folder, wanted))
            .run();
    }
}

/// Writes our file as a game finds it on average. It starts with `original`, and the saves that
/// fill the log make the same changes in `changed`.
fn write_with_half_full_log(file: &Path, original: &[Setting], changed: &mut [Setting]) {
    let mut prefs = Prefs::filled(file, original);

    // The first rewrite empties the log. The second shows how many saves it holds.
    save_until_rewrite(&mut prefs, changed, file);
    let rewrite = save_until_rewrite(&mut prefs, changed, file);

    for saves in 0..rewrite.saves / 2 {
        change_and_save(&mut prefs, changed, saves);
    }
}

/// Opens a store, and asks for every key. Closing it is not timed.
fn open_and_read<S: Store>(folder: &Path, settings: &[Setting]) -> impl Work {
    let file = S::file_in(folder);
    let expected = total(settings);
    self_timed(move |iterations| {
        let mut time = Duration::ZERO;
        for _ in 0..iterations {
            time += stopwatch(|| {
                let store = S::open(&file);
                assert_eq!(store.sum(settings), expected);
                store
            });
        }
        time
    })
}

/// Adds one to a setting, and saves it. As `earlier_saves` grows, the settings take turns.
fn change_and_save(store: &mut impl Store, settings: &mut [Setting], earlier_saves: usize) {
    let setting = &mut settings[earlier_saves % settings.len()];
    setting.value += 1;
    store.save(slice::from_ref(setting));
}

/// A save that rewrote our whole file.
struct Rewrite {
    /// How many saves it took to get there, with this one.
    saves: usize,
    /// How long this one took.
    time: Duration,
}

fn save_until_rewrite(prefs: &mut Prefs, settings: &mut [Setting], file: &Path) -> Rewrite {
    let old_header = read_header(file);
    let mut saves = 0;
    loop {
        let time = stopwatch(|| change_and_save(prefs, settings, saves));
        saves += 1;
        if read_header(file) != old_header {
            return Rewrite { saves, time };
        }
    }
}

/// The start of our file, which only a rewrite changes.
fn read_header(file: &Path) -> [u8; 32] {
    let mut header = [0; 32];
    File::open(file).unwrap().read_exact(&mut header).unwrap();
    header
}
