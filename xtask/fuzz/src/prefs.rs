//! The targets in `sortie-prefs`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sortie_prefs::{Error, Prefs};

use crate::prefs_files::{BLOCK, holding, paired, reseal};

/// Opens and salvages any file. The input is eight bytes that say how to harm it, then its stream.
pub fn file(input: &[u8]) {
    let Some((&[cut, a, b, c, d, e, f, g], stream)) = input.split_first_chunk() else {
        return;
    };
    let mut stream = stream.to_vec();
    stream.resize(stream.len().max(BLOCK), 0);
    reseal(&mut stream);
    let mut file = paired(&stream);
    let harms = [(a, b), (c, d), (e, f)].into_iter();
    for (block, at) in harms.filter(|harm| harm.0 > 0) {
        let start = usize::from(block) * BLOCK % file.len();
        match at {
            0 => file[start..][..BLOCK].fill(g),
            _ => file[start + usize::from(at) + usize::from(block / 16) * 255] ^= g,
        }
    }
    file.truncate(file.len().saturating_sub(usize::from(cut) * 67));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("prefs");
    std::fs::write(&path, &file).unwrap();
    let keys = |prefs: &Prefs| {
        assert_eq!(prefs.keys().len(), prefs.len());
        let keys = Vec::from_iter(prefs.keys().map(String::from));
        (keys, prefs.export_json().ok())
    };
    let opened = Prefs::open_read_only(&path);
    let (mut salvaged, report) = match Prefs::salvage(&path) {
        Err(Error::NewerFormat { .. }) => return,
        result => result.unwrap(),
    };
    match opened {
        Ok(opened) => assert!(report.copy.is_none() && keys(&opened) == keys(&salvaged)),
        Err(_) => assert!(std::fs::read(report.copy.unwrap()).unwrap() == file),
    }
    salvaged.set("after", 1);
    salvaged.save().unwrap();
    assert!(keys(&Prefs::open_read_only(&path).unwrap()) == keys(&salvaged));
}

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Serialize, Deserialize, Default)] $item)* };
}

types! {
    struct Save {
        #[serde(alias = "old")]
        stats: Stats,
        pair: (Stats, Option<Option<bool>>),
        list: Vec<Stats>,
        map: BTreeMap<(i8, char), u128>,
        order: Order,
        flat: Flat,
    }
    struct Stats { hp: i32, speed: f32, name: String }
    struct Flat { tagged: Tagged, untagged: [Untagged; 4], #[serde(flatten)] stats: Stats }
    enum Order { #[default] Wait, Then(Box<Order>), Move(u8, u64), Pause { cursor: Option<u8> } }
}

/// An enum whose default has fields, so that they can be filled.
macro_rules! fillable {
    ($name:ident, $($tagging:tt)*) => {
        #[derive(Serialize, Deserialize)]
        #[serde($($tagging)*)]
        enum $name { A(Stats), B { hp: i32 } }
        impl Default for $name {
            fn default() -> Self { Self::A(Stats::default()) }
        }
    };
}
fillable!(Tagged, tag = "t");
fillable!(Untagged, untagged);

/// Reads any bytes as a value, in every way that there is.
pub fn value(value: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, holding(value)).unwrap();
    let prefs = Prefs::open_read_only(&file).unwrap();
    let _ = (prefs.get::<f32>("key"), prefs.get::<&[u8]>("key"));
    let _ = (prefs.get::<&str>("key"), prefs.load::<Vec<u8>>("key"));
    let _ = prefs.load::<serde::de::IgnoredAny>("key");
    let _ = prefs.load_or_default::<Save>("key");
    if let Ok(json) = prefs.export_json() {
        import(|copy| copy.import_json(json));
    }
}

/// What an import took can be exported, and that export is its own import's export.
pub fn import(import: impl FnOnce(&mut Prefs) -> Result<usize, Error>) {
    let mut prefs = Prefs::in_memory();
    let count = import(&mut prefs).unwrap_or(0);
    assert_eq!(prefs.len(), count);
    let json = prefs.export_json().unwrap();
    let mut copy = Prefs::in_memory();
    copy.import_json(&json).unwrap();
    assert_eq!(copy.export_json().unwrap(), json);
}
