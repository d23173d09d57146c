//! Writing a built-in file.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use tempfile::TempPath;

use super::SecretKey;
use crate::disk::Folder;
use crate::error::At;
use crate::format::block::{BUILTIN, Place};
use crate::format::catalog::{MAGIC, Origin};
use crate::format::manifest::{Hash, Release};
use crate::format::seal::seal;
use crate::{Error, Result};

const SYNC_SIZE: u64 = 2 << 20;

/// It is written under a passing name, which goes when this is dropped.
pub(super) struct BuiltinFile {
    out: BufWriter<File>,
    passing: TempPath,
    path: PathBuf,
    len: u64,
    places: HashMap<Hash, Place>,
    /// A sync under way, so that the disk works while the cores do, and the length that it began at.
    syncing: Option<JoinHandle<io::Result<()>>>,
    synced: u64,
}

impl BuiltinFile {
    pub(super) fn create(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path).at(path)?;
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into()).at(&path);
        }
        if path.is_file() && SecretKey::load(&path).is_ok() {
            return Err(Error::invalid(
                path.display(),
                "it is a secret key, and would be lost",
            ));
        }
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder).at(folder)?;
        // Made this way it gets the usual permissions, and not a temporary file's private ones.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
        let (file, passing) = file.at(&path)?.into_parts();
        let out = BufWriter::with_capacity(256 << 10, file);
        let mut file = Self {
            out,
            passing,
            path,
            len: 0,
            places: HashMap::new(),
            syncing: None,
            synced: 0,
        };
        file.write(&MAGIC)?;
        Ok(file)
    }

    /// Adds a block in its stored form, unless the file has it already.
    pub(super) fn add(&mut self, hash: Hash, stored: &[u8], checksum: u64) -> Result<()> {
        let Entry::Vacant(slot) = self.places.entry(hash) else {
            return Ok(());
        };
        slot.insert(Place {
            pack: BUILTIN,
            offset: self.len,
            len: stored.len() as u32,
            checksum,
        });
        self.write(stored)?;
        let idle = self.syncing.as_ref().is_none_or(JoinHandle::is_finished);
        if idle && self.len >= self.synced + SYNC_SIZE {
            self.await_sync()?;
            let file = self.out.get_ref().try_clone().at(&self.path)?;
            (self.syncing, self.synced) = (Some(thread::spawn(move || file.sync_data())), self.len);
        }
        Ok(())
    }

    fn await_sync(&mut self) -> Result<()> {
        let sync = self
            .syncing
            .take()
            .map(|sync| sync.join().expect("a sync does not panic"));
        sync.unwrap_or(Ok(())).at(&self.path)
    }

    /// Ends the file and syncs it. Gives its size.
    pub(super) fn seal(&mut self, release: &Release, origin: Origin) -> Result<u64> {
        self.write(&seal(release, origin, |hash| {
            self.places.get(hash).copied()
        }))?;
        self.out.flush().at(&self.path)?;
        self.await_sync()?;
        self.out.get_ref().sync_data().at(&self.path)?;
        Ok(self.len)
    }

    pub(super) fn put_in_place(self) -> Result<()> {
        drop(self.out);
        self.passing
            .persist(&self.path)
            .map_err(|e| e.error)
            .at(&self.path)?;
        Folder::new(self.path.parent().unwrap_or(&self.path)).sync()
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.len += bytes.len() as u64;
        self.out.write_all(bytes).at(&self.path)
    }
}
