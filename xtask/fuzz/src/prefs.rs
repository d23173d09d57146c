//! The targets in `sortie-prefs`.

use std::fs;

use sortie_prefs::{Error, Prefs};

use crate::prefs_files::{BLOCK_SIZE, file_with_value, fix_checksums, into_block_pairs};
use crate::prefs_types::Save;

/// A file is cut short by a multiple of this many bytes, which does not divide a block.
const CUT_STEP: usize = 67;

/// How to damage a file.
struct Damage {
    /// How many times `CUT_STEP` bytes are cut from the end.
    cut: u8,
    /// Three places to damage, each as a block and an offset. Block 0 means no damage, and
    /// offset 0 means the whole block.
    places: [[u8; 2]; 3],
    /// What a whole block is filled with, or the bits that are flipped in one byte.
    pattern: u8,
}

impl Damage {
    fn from_bytes(bytes: &[u8; 8]) -> Self {
        Self {
            cut: bytes[0],
            places: [
                [bytes[1], bytes[2]],
                [bytes[3], bytes[4]],
                [bytes[5], bytes[6]],
            ],
            pattern: bytes[7],
        }
    }

    fn apply(&self, file: &mut Vec<u8>) {
        for [block, offset] in self.places {
            if block == 0 {
                continue;
            }
            let start = usize::from(block) * BLOCK_SIZE % file.len();
            if offset == 0 {
                file[start..start + BLOCK_SIZE].fill(self.pattern);
            } else {
                // One byte cannot reach all of a block, so the block's high bits add to the offset.
                let offset = usize::from(offset) + usize::from(block / 16) * 255;
                file[start + offset] ^= self.pattern;
            }
        }

        let cut = usize::from(self.cut) * CUT_STEP;
        file.truncate(file.len().saturating_sub(cut));
    }
}

/// All that a store holds, for comparing it with another.
#[derive(PartialEq)]
struct Contents {
    keys: Vec<String>,
    json: Option<String>,
}

impl Contents {
    fn of(prefs: &Prefs) -> Self {
        assert_eq!(prefs.keys().len(), prefs.len());
        Self {
            keys: prefs.keys().map(String::from).collect(),
            json: prefs.export_json().ok(),
        }
    }
}

/// Opens and salvages any file. The input is eight bytes of [`Damage`], and then the file's stream.
pub fn file(input: &[u8]) {
    let Some((damage, stream)) = input.split_first_chunk() else {
        return;
    };
    let mut stream = stream.to_vec();
    stream.resize(stream.len().max(BLOCK_SIZE), 0);
    fix_checksums(&mut stream);

    let mut file = into_block_pairs(&stream);
    Damage::from_bytes(damage).apply(&mut file);
    check_salvage(&file);
}

/// A salvage changes nothing in a file that opens, and keeps a copy of one that does not. Either
/// way, the store can then be saved.
fn check_salvage(file: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("prefs");
    fs::write(&path, file).unwrap();

    // Open the file first, since a salvage may rewrite it.
    let opened = Prefs::open_read_only(&path);
    let (mut salvaged, report) = match Prefs::salvage(&path) {
        Err(Error::NewerFormat { .. }) => return,
        result => result.unwrap(),
    };
    if let Ok(opened) = opened {
        assert!(report.copy.is_none());
        assert!(Contents::of(&opened) == Contents::of(&salvaged));
    } else {
        let copy = fs::read(report.copy.unwrap()).unwrap();
        assert!(copy == file);
    }

    salvaged.set("after", 1);
    salvaged.save().unwrap();
    let reopened = Prefs::open_read_only(&path).unwrap();
    assert!(Contents::of(&reopened) == Contents::of(&salvaged));
}

/// Reads any bytes as a value, in every way that there is. A read may fail, but not panic.
pub fn value(value: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, file_with_value("key", value)).unwrap();
    let prefs = Prefs::open_read_only(&file).unwrap();
    let _ = Prefs::from_bytes(value);

    let _ = prefs.get::<f32>("key");
    let _ = prefs.get::<&[u8]>("key");
    let _ = prefs.get::<&str>("key");
    let _ = prefs.load::<Vec<u8>>("key");
    let _ = prefs.load_lenient("key", ());
    let _ = prefs.load_or_default::<Save>("key");
    if let Ok(json) = prefs.export_json() {
        import(|copy| copy.import_json(json));
    }
}

/// Whatever an import takes in can be exported. Importing that export changes nothing in it.
pub fn import(import_into: impl FnOnce(&mut Prefs) -> Result<usize, Error>) {
    let mut prefs = Prefs::in_memory();
    let count = import_into(&mut prefs).unwrap_or(0);
    assert_eq!(prefs.len(), count);

    let json = prefs.export_json().unwrap();
    let mut copy = Prefs::in_memory();
    copy.import_json(&json).unwrap();
    assert_eq!(copy.export_json().unwrap(), json);
}
