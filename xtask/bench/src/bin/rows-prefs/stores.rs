//! Four stores of integers by key, all equally durable.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use redb::{ReadableDatabase, ReadableTable};
use rusqlite::Connection;
use serde_json::Value;
use sortie_prefs::Prefs;

pub type Settings = [(String, i64)];

pub trait Store: Sized {
    fn open(path: &Path) -> Self;
    /// Sets these keys, and returns when they are on the disk.
    fn save(&mut self, changes: &Settings);
    /// Asks for each key by name, and adds up the values. A database is quickest if scanned into a
    /// map first.
    fn sum(&self, settings: &Settings) -> i64;

    fn filled(path: &Path, settings: &Settings) -> Self {
        let mut store = Self::open(path);
        store.save(settings);
        store
    }
}

impl Store for Prefs {
    fn open(path: &Path) -> Self {
        Prefs::open(path).unwrap()
    }

    fn save(&mut self, changes: &Settings) {
        changes.iter().for_each(|(key, n)| self.set(key, n));
        Prefs::save(self).unwrap();
    }

    fn sum(&self, settings: &Settings) -> i64 {
        settings.iter().map(|(key, _)| self.get_or(key, 0)).sum()
    }
}

/// A map with our hasher, in a JSON file that is replaced atomically.
pub struct Json {
    map: hashbrown::HashMap<String, Value>,
    path: PathBuf,
}

impl Json {
    #[inline]
    pub fn get(&self, key: &str) -> i64 {
        self.map.get(key).and_then(Value::as_i64).unwrap_or(0)
    }

    /// Allocates only for a new key.
    #[inline]
    pub fn set(&mut self, key: &str, n: i64) {
        match self.map.get_mut(key) {
            Some(value) => *value = n.into(),
            None => drop(self.map.insert(key.into(), n.into())),
        }
    }
}

impl Store for Json {
    fn open(path: &Path) -> Self {
        let map = fs::read_to_string(path).map(|text| serde_json::from_str(&text).unwrap());
        let (map, path) = (map.unwrap_or_default(), path.into());
        Self { map, path }
    }

    fn save(&mut self, changes: &Settings) {
        changes.iter().for_each(|(key, n)| self.set(key, *n));
        let draft = self.path.with_extension("draft");
        let (mut file, json) = (File::create(&draft).unwrap(), serde_json::to_vec(&self.map));
        file.write_all(&json.unwrap()).unwrap();
        file.sync_data().unwrap();
        fs::rename(draft, &self.path).unwrap();
        if cfg!(unix) {
            let folder = File::open(self.path.parent().unwrap());
            folder.unwrap().sync_all().unwrap();
        }
    }

    fn sum(&self, settings: &Settings) -> i64 {
        settings.iter().map(|(key, _)| self.get(key)).sum()
    }
}

pub const TABLE: redb::TableDefinition<&str, i64> = redb::TableDefinition::new("prefs");

impl Store for redb::Database {
    fn open(path: &Path) -> Self {
        Self::create(path).unwrap()
    }

    fn save(&mut self, changes: &Settings) {
        let transaction = self.begin_write().unwrap();
        let mut table = transaction.open_table(TABLE).unwrap();
        for (key, n) in changes {
            table.insert(&**key, n).unwrap();
        }
        drop(table);
        transaction.commit().unwrap();
    }

    fn sum(&self, settings: &Settings) -> i64 {
        let table = self.begin_read().unwrap().open_table(TABLE).unwrap();
        let rows = table.iter().unwrap().map(Result::unwrap);
        let rows = rows.map(|(key, n)| (key.value().into(), n.value()));
        sum_by_name(rows, settings)
    }
}

pub const UPSERT: &str =
    "INSERT INTO prefs VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = excluded.value";

impl Store for Connection {
    fn open(path: &Path) -> Self {
        let is_new = !path.exists();
        let db = Connection::open(path).unwrap();
        // One owner at a time, as with ours, spares SQLite its shared memory and its locking.
        db.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL")
            .unwrap();
        if is_new {
            let table = "CREATE TABLE prefs (key TEXT PRIMARY KEY, value) WITHOUT ROWID";
            db.execute_batch(&format!("PRAGMA journal_mode = WAL; {table}"))
                .unwrap();
        }
        db
    }

    fn save(&mut self, changes: &Settings) {
        let transaction = (changes.len() > 1).then(|| self.unchecked_transaction().unwrap());
        let mut upsert = self.prepare_cached(UPSERT).unwrap();
        for (key, n) in changes {
            assert_eq!(upsert.execute((key, n)), Ok(1));
        }
        if let Some(transaction) = transaction {
            transaction.commit().unwrap();
        }
    }

    fn sum(&self, settings: &Settings) -> i64 {
        let mut select = self.prepare_cached("SELECT key, value FROM prefs").unwrap();
        let rows = select.query_map((), |row| row.try_into()).unwrap();
        sum_by_name(rows.map(Result::unwrap), settings)
    }
}

fn sum_by_name(rows: impl Iterator<Item = (String, i64)>, settings: &Settings) -> i64 {
    let mut map = hashbrown::HashMap::with_capacity(settings.len());
    map.extend(rows);
    settings.iter().map(|(key, _)| map[key]).sum()
}
