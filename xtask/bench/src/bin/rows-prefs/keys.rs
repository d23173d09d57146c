//! The rows about single keys: get, set, save and open.

use std::fs::File;
use std::hint::black_box;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use harness::prefs::settings;
use harness::{Bencher, Row, scratch};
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
    fn each(keys: &Settings, mut get: impl FnMut(&str) -> i64) -> impl FnMut(&mut Bencher) {
        assert!(keys.iter().all(|(key, n)| get(key) == *n));
        move |bencher| bencher.iter(|| black_box(keys).iter().map(|(key, _)| get(key)).sum::<i64>())
    }
    let (folder, settings) = (scratch(), settings(1000));
    let (ours, json, redb, sqlite) = stores(folder.path(), &settings);
    let keys = &shuffled(&settings);
    let table = redb.begin_read().unwrap().open_table(TABLE).unwrap();
    let _reading = sqlite.unchecked_transaction().unwrap();
    let mut select = sqlite
        .prepare("SELECT value FROM prefs WHERE key = ?1")
        .unwrap();
    row.case("1,000 keys")
        .per(keys.len())
        .ours(each(keys, |key| ours.get_or(key, 0)))
        .peer(
            "HashMap",
            each(keys, |key| {
                json.map.get(key).and_then(|n| n.as_i64()).unwrap_or(0)
            }),
        )
        .peer(
            "redb",
            each(keys, |key| table.get(key).unwrap().map_or(0, |n| n.value())),
        )
        .peer(
            "rusqlite",
            each(keys, |key| {
                select.query_row([key], |row| row.get(0)).unwrap()
            }),
        )
        .run();
}

pub fn set(row: &Row) {
    /// Each pass changes every value, and ends on the one in `keys`.
    fn each(keys: &Settings, mut set: impl FnMut(&str, i64)) -> impl FnMut(&mut Bencher) {
        move |bencher| {
            bencher.iter(|| {
                for more in [1, 0] {
                    black_box(keys)
                        .iter()
                        .for_each(|(key, n)| set(key, n + more));
                }
            });
        }
    }
    let (folder, settings) = (scratch(), settings(1000));
    let (mut ours, mut json, redb, sqlite) = stores(folder.path(), &settings);
    let mut keys = shuffled(&settings);
    keys.iter_mut().for_each(|key| key.1 *= 2);
    let writing = (
        redb.begin_write().unwrap(),
        sqlite.unchecked_transaction().unwrap(),
    );
    let mut table = writing.0.open_table(TABLE).unwrap();
    let mut upsert = sqlite.prepare(UPSERT).unwrap();
    row.case("1,000 keys")
        .per(2 * keys.len())
        .ours(each(&keys, |key, n| ours.set(key, n)))
        .peer("HashMap", each(&keys, |key, n| json.set(key, n)))
        .peer(
            "redb",
            each(&keys, |key, n| drop(table.insert(key, n).unwrap())),
        )
        .peer(
            "rusqlite",
            each(&keys, |key, n| assert_eq!(upsert.execute((key, n)), Ok(1))),
        )
        .run();
    drop(table);
    writing.0.commit().unwrap();
    let sums = [
        ours.sum(&keys),
        json.sum(&keys),
        redb.sum(&keys),
        sqlite.sum(&keys),
    ];
    assert_eq!(sums, [total(&keys); 4]);
}

/// A store, and what it should hold.
struct Saver<S> {
    store: S,
    settings: Vec<(String, i64)>,
    saves: usize,
}

impl<S: Store> Saver<S> {
    fn new(store: S, settings: &Settings) -> Self {
        Self {
            store,
            settings: shuffled(settings),
            saves: 0,
        }
    }

    fn save_one_key(&mut self) {
        let at = self.saves % self.settings.len();
        self.saves += 1;
        self.settings[at].1 += 1;
        self.store.save(&self.settings[at..=at]);
    }

    /// Each sample is the mean of `batch` saves, so that the median cannot drop the slow ones.
    fn bench(&mut self, bencher: &mut Bencher, batch: u32, extra: Duration) {
        bencher.iter_custom(|samples| {
            let start = Instant::now();
            (0..samples * u64::from(batch)).for_each(|_| self.save_one_key());
            start.elapsed() / batch + extra * samples as u32
        });
        assert_eq!(self.store.sum(&self.settings), total(&self.settings));
    }
}

/// Saves until our file is replaced. Gives the number of saves, and the time of the last.
fn until_compaction(saver: &mut Saver<Prefs>, path: &Path) -> (u32, Duration) {
    let header = || {
        let mut header = [0; 32];
        File::open(path).unwrap().read_exact(&mut header).unwrap();
        header
    };
    let old = header();
    let compacts = |saves| {
        let start = Instant::now();
        saver.save_one_key();
        let time = start.elapsed();
        (header() != old).then_some((saves, time))
    };
    (1..).find_map(compacts).unwrap()
}

pub fn save(row: &Row) {
    /// Enough for one of SQLite's checkpoints.
    const BATCH: u32 = 1000;
    for (size, name) in SIZES {
        let (folder, settings) = (scratch(), settings(size));
        let (ours, json, redb, sqlite) = stores(folder.path(), &settings);
        let (mut ours, mut json) = (Saver::new(ours, &settings), Saver::new(json, &settings));
        let (mut redb, mut sqlite) = (Saver::new(redb, &settings), Saver::new(sqlite, &settings));
        // If most batches miss our compaction, each save is charged its share of one.
        let (saves, compaction) = until_compaction(&mut ours, &folder.path().join("ours"));
        let share = if saves > BATCH {
            compaction / saves
        } else {
            Duration::ZERO
        };
        row.case(name)
            .ours(|bencher| ours.bench(bencher, BATCH, share))
            .peer("rusqlite", |bencher| {
                sqlite.bench(bencher, BATCH, Duration::ZERO)
            })
            .peer("redb", |bencher| {
                redb.bench(bencher, BATCH / 4, Duration::ZERO)
            })
            .peer("JSON file", |bencher| {
                json.bench(bencher, 1, Duration::ZERO)
            })
            .run();
    }
}

pub fn open(row: &Row) {
    fn reopen<S: Store>(path: &Path, settings: &Settings) -> impl FnMut(&mut Bencher) {
        let (path, expected) = (path.to_owned(), total(settings));
        move |bencher| {
            bencher.iter_custom(|count| {
                let once = |_| {
                    let start = Instant::now();
                    let store = S::open(&path);
                    assert_eq!(store.sum(settings), expected);
                    start.elapsed()
                };
                (0..count).map(once).sum()
            });
        }
    }
    for (size, name) in SIZES {
        let (folder, settings) = (scratch(), settings(size));
        let path = |name| folder.path().join(name);
        // Our file is met as it is on average, with its log half full.
        let mut ours = Saver::new(Prefs::filled(&path("ours"), &settings), &settings);
        until_compaction(&mut ours, &path("ours"));
        let (saves, _) = until_compaction(&mut ours, &path("ours"));
        (0..saves / 2).for_each(|_| ours.save_one_key());
        let settings = { ours }.settings;
        drop(stores(folder.path(), &settings));
        let settings = shuffled(&settings);
        row.case(name)
            .ours(reopen::<Prefs>(&path("ours"), &settings))
            .peer("JSON file", reopen::<Json>(&path("json"), &settings))
            .peer("redb", reopen::<Database>(&path("redb"), &settings))
            .peer("rusqlite", reopen::<Connection>(&path("sqlite"), &settings))
            .run();
    }
}
