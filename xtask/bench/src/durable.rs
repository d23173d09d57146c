//! How a peer that only makes bytes gets them onto the disk as safely as `sortie-prefs` does.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

/// Replaces a file atomically, and returns when the new one is on the disk.
pub fn replace_file(path: &Path, bytes: &[u8]) {
    // The bytes are synced before the rename, and the folder after it.
    let draft = path.with_extension("draft");
    let mut file = File::create(&draft).unwrap();
    file.write_all(bytes).unwrap();
    file.sync_data().unwrap();
    fs::rename(draft, path).unwrap();
    if cfg!(unix) {
        let folder = File::open(path.parent().unwrap()).unwrap();
        folder.sync_all().unwrap();
    }
}
