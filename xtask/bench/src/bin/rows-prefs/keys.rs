//! The rows that get and set single keys in memory.

use std::hint::black_box;

use harness::prefs::{Setting, settings, shuffled, total};
use harness::{Row, Work, scratch};
use redb::{ReadableDatabase, ReadableTable};

use crate::stores::{SELECT, Store, Stores, TABLE, UPSERT};

pub fn get(row: &Row) {
    let folder = scratch();
    let settings = settings(1000);
    let Stores {
        ours,
        json,
        redb,
        sqlite,
    } = Stores::filled(folder.path(), &settings);
    let wanted = &shuffled(&settings);

    // Each database reads in one long transaction, which is its quickest way.
    let table = redb.begin_read().unwrap().open_table(TABLE).unwrap();
    let redb_get = |key: &str| table.get(key).unwrap().map_or(0, |found| found.value());

    let _sqlite_transaction = sqlite.unchecked_transaction().unwrap();
    let mut select = sqlite.prepare(SELECT).unwrap();
    let sqlite_get = |key: &str| select.query_row([key], |found| found.get(0)).unwrap();

    row.case("1,000 keys", get_all(wanted, |key| ours.get_or(key, 0)))
        .per(wanted.len())
        .peer("HashMap", get_all(wanted, |key| json.get(key)))
        .peer("redb", get_all(wanted, redb_get))
        .peer("rusqlite", get_all(wanted, sqlite_get))
        .run();
}

/// Checks the answers of `get`. The work is to get every key once.
fn get_all(settings: &[Setting], mut get: impl FnMut(&str) -> i64) -> impl Work {
    for setting in settings {
        assert_eq!(get(&setting.key), setting.value);
    }
    move || {
        let values = black_box(settings).iter().map(|setting| get(&setting.key));
        values.sum::<i64>()
    }
}

pub fn set(row: &Row) {
    let folder = scratch();
    let settings = settings(1000);
    let Stores {
        mut ours,
        mut json,
        redb,
        sqlite,
    } = Stores::filled(folder.path(), &settings);

    // With new values, the check at the end shows that each store was written to.
    let mut changes = shuffled(&settings);
    for change in &mut changes {
        change.value *= 2;
    }

    // Each database writes in one long transaction, so that none of them waits for the disk.
    let redb_transaction = redb.begin_write().unwrap();
    let mut table = redb_transaction.open_table(TABLE).unwrap();
    let redb_set = move |key: &str, value| {
        table.insert(key, value).unwrap();
    };

    let _sqlite_transaction = sqlite.unchecked_transaction().unwrap();
    let mut upsert = sqlite.prepare(UPSERT).unwrap();
    let sqlite_set = |key: &str, value| {
        let changed_rows = upsert.execute((key, value));
        assert_eq!(changed_rows, Ok(1));
    };

    let our_set = |key: &str, value| ours.set(key, value);
    let json_set = |key: &str, value| json.set(key, value);
    row.case("1,000 keys", set_all_twice(&changes, our_set))
        .per(2 * changes.len())
        .peer("HashMap", set_all_twice(&changes, json_set))
        .peer("redb", set_all_twice(&changes, redb_set))
        .peer("rusqlite", set_all_twice(&changes, sqlite_set))
        .run();

    redb_transaction.commit().unwrap();
    let expected = total(&changes);
    assert_eq!(ours.sum(&changes), expected);
    assert_eq!(json.sum(&changes), expected);
    assert_eq!(redb.sum(&changes), expected);
    assert_eq!(sqlite.sum(&changes), expected);
}

/// Sets every key to one more than its value, and then to its value. So every call changes
/// something.
fn set_all_twice(settings: &[Setting], mut set: impl FnMut(&str, i64)) -> impl Work {
    move || {
        for extra in [1, 0] {
            for setting in black_box(settings) {
                set(&setting.key, setting.value + extra);
            }
        }
    }
}
