//! Four stores of integers by key, all equally durable.

use std::fs;
use std::path::{Path, PathBuf};

use harness::prefs::Setting;
use harness::replace_file;
use hashbrown::HashMap;
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition};
use rusqlite::Connection;
use serde_json::Value;
use sortie_prefs::Prefs;

pub trait Store: Sized {
    const FILE_NAME: &str;

    /// Opens the file, or starts an empty store if there is none.
    fn open(path: &Path) -> Self;

    /// Sets these keys, and returns when they are on the disk.
    fn save(&mut self, changes: &[Setting]);

    /// Asks for each key by name, and adds up the values.
    fn sum(&self, settings: &[Setting]) -> i64;

    /// Where this store's file goes, in a folder that it shares with the others.
    fn file_in(folder: &Path) -> PathBuf {
        folder.join(Self::FILE_NAME)
    }

    /// Opens the file, and saves `settings` in it.
    fn filled(path: &Path, settings: &[Setting]) -> Self {
        let mut store = Self::open(path);
        store.save(settings);
        store
    }
}

/// One store of each kind.
pub struct Stores {
    pub ours: Prefs,
    pub json: Json,
    pub redb: Database,
    pub sqlite: Connection,
}

impl Stores {
    /// Opens each store's file in `folder`, and saves `settings` in it.
    pub fn filled(folder: &Path, settings: &[Setting]) -> Self {
        Self {
            ours: Store::filled(&Prefs::file_in(folder), settings),
            json: Store::filled(&Json::file_in(folder), settings),
            redb: Store::filled(&Database::file_in(folder), settings),
            sqlite: Store::filled(&Connection::file_in(folder), settings),
        }
    }
}

impl Store for Prefs {
    const FILE_NAME: &str = "ours";

    fn open(path: &Path) -> Self {
        Prefs::open(path).unwrap()
    }

    fn save(&mut self, changes: &[Setting]) {
        for Setting { key, value } in changes {
            self.set(key, value);
        }
        Prefs::save(self).unwrap();
    }

    fn sum(&self, settings: &[Setting]) -> i64 {
        let values = settings.iter().map(|setting| self.get_or(&setting.key, 0));
        values.sum()
    }
}

/// A map with our hasher, in a JSON file that is replaced atomically.
pub struct Json {
    map: HashMap<String, Value>,
    path: PathBuf,
}

impl Json {
    #[inline]
    pub fn get(&self, key: &str) -> i64 {
        self.map.get(key).and_then(Value::as_i64).unwrap_or(0)
    }

    /// Allocates only for a new key.
    #[inline]
    pub fn set(&mut self, key: &str, value: i64) {
        if let Some(stored) = self.map.get_mut(key) {
            *stored = value.into();
        } else {
            self.map.insert(key.into(), value.into());
        }
    }
}

impl Store for Json {
    const FILE_NAME: &str = "json";

    fn open(path: &Path) -> Self {
        let map = fs::read_to_string(path)
            .map(|text| serde_json::from_str(&text).unwrap())
            .unwrap_or_default();
        Self {
            map,
            path: path.into(),
        }
    }

    fn save(&mut self, changes: &[Setting]) {
        for change in changes {
            self.set(&change.key, change.value);
        }

        let json = serde_json::to_vec(&self.map).unwrap();
        replace_file(&self.path, &json);
    }

    fn sum(&self, settings: &[Setting]) -> i64 {
        settings.iter().map(|setting| self.get(&setting.key)).sum()
    }
}

pub const TABLE: TableDefinition<&str, i64> = TableDefinition::new("prefs");

impl Store for Database {
    const FILE_NAME: &str = "redb";

    fn open(path: &Path) -> Self {
        Self::create(path).unwrap()
    }

    fn save(&mut self, changes: &[Setting]) {
        let transaction = self.begin_write().unwrap();
        let mut table = transaction.open_table(TABLE).unwrap();
        for Setting { key, value } in changes {
            table.insert(key.as_str(), value).unwrap();
        }
        drop(table);
        transaction.commit().unwrap();
    }

    fn sum(&self, settings: &[Setting]) -> i64 {
        let table = self.begin_read().unwrap().open_table(TABLE).unwrap();
        let rows = table.iter().unwrap().map(|row| {
            let (key, value) = row.unwrap();
            (key.value().into(), value.value())
        });
        scan_and_sum(rows, settings)
    }
}

pub const SELECT: &str = "SELECT value FROM prefs WHERE key = ?1";
pub const UPSERT: &str =
    "INSERT INTO prefs VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = excluded.value";

impl Store for Connection {
    const FILE_NAME: &str = "sqlite";

    fn open(path: &Path) -> Self {
        let is_new = !path.exists();
        let database = Connection::open(path).unwrap();

        // Our file has one owner at a time. The same rule spares SQLite its shared memory and its
        // locking.
        let options = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL";
        database.execute_batch(options).unwrap();
        if is_new {
            let schema = "PRAGMA journal_mode = WAL; \
                          CREATE TABLE prefs (key TEXT PRIMARY KEY, value) WITHOUT ROWID";
            database.execute_batch(schema).unwrap();
        }
        database
    }

    fn save(&mut self, changes: &[Setting]) {
        // A single statement commits itself.
        let transaction = if changes.len() > 1 {
            Some(self.unchecked_transaction().unwrap())
        } else {
            None
        };
        let mut upsert = self.prepare_cached(UPSERT).unwrap();
        for Setting { key, value } in changes {
            let changed_rows = upsert.execute((key, value));
            assert_eq!(changed_rows, Ok(1));
        }
        if let Some(transaction) = transaction {
            transaction.commit().unwrap();
        }
    }

    fn sum(&self, settings: &[Setting]) -> i64 {
        let mut select = self.prepare_cached("SELECT key, value FROM prefs").unwrap();
        let rows = select.query_map((), |row| row.try_into()).unwrap();
        scan_and_sum(rows.map(Result::unwrap), settings)
    }
}

/// A database's quickest way to [`Store::sum`]: it reads all its rows into a map, and looks the keys
/// up there.
fn scan_and_sum(rows: impl Iterator<Item = (String, i64)>, settings: &[Setting]) -> i64 {
    let mut map = HashMap::with_capacity(settings.len());
    map.extend(rows);
    settings.iter().map(|setting| map[&setting.key]).sum()
}
