//! The rows about single keys: get, set, save and open.

use std::fs::File;
use std::hint::black_box;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use harness::prefs::settings;
use harness::{Row, Work, scratch, self_timed, stopwatch};
use redb::{Database, ReadableDatabase, ReadableTable};
use rusqlite::Connection;
use sortie_prefs::Prefs;

use crate::stores::{Json, Settings, Store, TABLE, UPSERT};

const SIZES: [(usize, &str); 2] = [(1_000, "1,000 keys"), (100_000, "100,000 keys")];

fn total(settings: &Settings) -> i64 {
    settings.iter().map(|setting| setting.1).sum()
}

fn stores(folder: &Path, settings: &Settings) -> (Prefs, Json, Database, Connection) {
    (
        Store::filled(&folder.join("ours"), settings),
        Store::filled(&folder.join("json"), settings),
        Store::filled(&folder.join("redb"), settings),
        Store::filled(&folder.join("sqlite"), settings),
    )
}

/// A game does not ask for its keys in the order in which it made them.
fn shuffled(settings: &Settings) -> Vec<(String, i64)> {
    let mut order: Vec<_> = settings.iter().collect();
    fastrand::Rng::with_seed(3).shuffle(&mut order);
    order.into_iter().cloned().collect()
}

pub fn get(row: &Row) {
    fn each(keys: &Settings, mut get: impl FnMut(&str) -> i64) -> impl Work {
        assert!(keys.iter().all(|(key, n)| get(key) == *n));
        move || black_box(keys).iter().map(|(key, _)| get(key)).sum::<i64>()
    }
    let (folder, settings) = (scratch(), settings(1000));
    let (ours, json, redb, sqlite) = stores(folder.path(), &settings);
    let keys = &shuffled(&settings);
    let table = redb.begin_read().unwrap().open_table(TABLE).unwrap();
    let _reading = sqlite.unchecked_transaction().unwrap();
    let select = "SELECT value FROM prefs WHERE key = ?1";
    let mut select = sqlite.prepare(select).unwrap();
    let redb = |key: &str| table.get(key).unwrap().map_or(0, |n| n.value());
    let sqlite = |key: &str| select.query_row([key], |row| row.get(0)).unwrap();
    row.case("1,000 keys", each(keys, |key| ours.get_or(key, 0)))
        .per(keys.len())
        .peer("HashMap", each(keys, |key| json.get(key)))
        .peer("redb", each(keys, redb))
        .peer("rusqlite", each(keys, sqlite))
        .run();
}

pub fn set(row: &Row) {
    /// Each pass changes every value, and ends on the one in `keys`.
    fn each(keys: &Settings, mut set: impl FnMut(&str, i64)) -> impl Work {
        let mut pass = move |more| black_box(keys).iter().for_each(|s| set(&s.0, s.1 + more));
        move || [1, 0].map(&mut pass)
    }
    let (folder, settings) = (scratch(), settings(1000));
    let (mut ours, mut json, redb, sqlite) = stores(folder.path(), &settings);
    let mut keys = shuffled(&settings);
    keys.iter_mut().for_each(|key| key.1 *= 2);
    let writing = redb.begin_write().unwrap();
    let _writing = sqlite.unchecked_transaction().unwrap();
    let mut table = writing.open_table(TABLE).unwrap();
    let mut upsert = sqlite.prepare(UPSERT).unwrap();
    let insert = move |key: &str, n| drop(table.insert(key, n).unwrap());
    let upsert = |key: &str, n| assert_eq!(upsert.execute((key, n)), Ok(1));
    row.case("1,000 keys", each(&keys, |key, n| ours.set(key, n)))
        .per(2 * keys.len())
        .peer("HashMap", each(&keys, |key, n| json.set(key, n)))
        .peer("redb", each(&keys, insert))
        .peer("rusqlite", each(&keys, upsert))
        .run();
    writing.commit().unwrap();
    assert_eq!([ours.sum(&keys), json.sum(&keys)], [total(&keys); 2]);
    assert_eq!([redb.sum(&keys), sqlite.sum(&keys)], [total(&keys); 2]);
}

/// Changes and saves the key after the one that it changed last.
fn save_one(store: &mut impl Store, settings: &mut Settings, saves: &mut usize) {
    let at = *saves % settings.len();
    *saves += 1;
    settings[at].1 += 1;
    store.save(&settings[at..=at]);
}

/// Saves until our file is rewritten. Gives the number of saves, and the time of the last.
fn until_rewrite(prefs: &mut Prefs, settings: &mut Settings, path: &Path) -> (usize, Duration) {
    let header = || {
        let mut header = [0; 32];
        File::open(path).unwrap().read_exact(&mut header).unwrap();
        header
    };
    let (old, mut saves, mut time) = (header(), 0, Duration::ZERO);
    while header() == old {
        time = stopwatch(|| save_one(prefs, settings, &mut saves));
    }
    (saves, time)
}

pub fn save(row: &Row) {
    /// Each sample is the mean of `batch` saves, so that the median cannot drop the slow ones.
    fn each(mut store: impl Store, keys: &Settings, batch: u32, extra: Duration) -> impl Work {
        let (mut keys, mut saves) = (keys.to_vec(), 0);
        self_timed(move |samples| {
            let save = |_| save_one(&mut store, &mut keys, &mut saves);
            let time = stopwatch(|| (0..samples as u32 * batch).for_each(save));
            assert_eq!(store.sum(&keys), total(&keys));
            time / batch + extra * samples as u32
        })
    }
    /// Enough for one of SQLite's checkpoints.
    const BATCH: u32 = 1000;
    for (size, name) in SIZES {
        let (folder, settings) = (scratch(), settings(size));
        let (mut ours, json, redb, sqlite) = stores(folder.path(), &settings);
        let (keys, our_keys) = (&shuffled(&settings), &mut shuffled(&settings));
        // If most batches miss our rewrite, each save is charged its share of one.
        let (saves, rewrite) = until_rewrite(&mut ours, our_keys, &folder.path().join("ours"));
        let share = rewrite * u32::from(saves as u32 > BATCH) / saves as u32;
        row.case(name, each(ours, our_keys, BATCH, share))
            .peer("rusqlite", each(sqlite, keys, BATCH, Duration::ZERO))
            .peer("redb", each(redb, keys, BATCH / 4, Duration::ZERO))
            .peer("JSON file", each(json, keys, 1, Duration::ZERO))
            .run();
    }
}

pub fn open(row: &Row) {
    /// Closing is not timed.
    fn reopen<S: Store>(path: PathBuf, keys: &Settings) -> impl Work {
        let expected = total(keys);
        let once = move || {
            let store = S::open(&path);
            assert_eq!(store.sum(keys), expected);
            store
        };
        self_timed(move |count| (0..count).map(|_| stopwatch(&once)).sum())
    }
    for (size, name) in SIZES {
        let (folder, settings) = (scratch(), settings(size));
        let path = |name| folder.path().join(name);
        // Our file is met as it is on average, with its log half full.
        let (mut ours, mut keys) = (Prefs::filled(&path("ours"), &settings), shuffled(&settings));
        until_rewrite(&mut ours, &mut keys, &path("ours"));
        let (saves, _) = until_rewrite(&mut ours, &mut keys, &path("ours"));
        (0..saves / 2).for_each(|mut at| save_one(&mut ours, &mut keys, &mut at));
        drop(ours);
        drop(stores(folder.path(), &keys));
        let keys = &shuffled(&keys);
        row.case(name, reopen::<Prefs>(path("ours"), keys))
            .peer("JSON file", reopen::<Json>(path("json"), keys))
            .peer("redb", reopen::<Database>(path("redb"), keys))
            .peer("rusqlite", reopen::<Connection>(path("sqlite"), keys))
            .run();
    }
}
