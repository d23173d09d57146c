//! Writing a built-in file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use hashbrown::{HashMap, hash_map::Entry};
use tempfile::TempPath;

use super::key;
use super::pipeline::Piece;
use crate::disk::{self, Folder};
use crate::error::At;
use crate::format::block::{self, BUILTIN, Location};
use crate::format::catalog::{MAGIC, Origin};
use crate::format::checksum;
use crate::format::encode::encode_catalog;
use crate::format::head::Signed;
use crate::format::manifest::{Hash, Release};
use crate::source::Rules;
use crate::{Error, Result};

/// A sync starts in the background at each multiple of this, so the disk works while the cores do.
const SYNC_SIZE: u64 = 2 << 20;

/// It is written under a temporary name, and deleted if dropped before it is put in place.
pub(crate) struct BuiltinFile {
    out: BufWriter<File>,
    temporary: TempPath,
    path: PathBuf,
    len: u64,
    locations: HashMap<Hash, Location>,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

impl BuiltinFile {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path).at(path)?;
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into()).at(&path);
        }
        if path.is_file() && key::read_start(&path).is_ok_and(|old| key::find(&old).is_some()) {
            let reason = "it holds a secret key, which would be lost";
            return Err(Error::invalid(path.display(), reason));
        }
        let (file, temporary) = temporary_in(path.parent().unwrap_or(&path)).at(&path)?;
        let mut file = Self {
            out: BufWriter::with_capacity(256 << 10, file),
            temporary,
            path,
            len: 0,
            locations: HashMap::new(),
            syncing: None,
        };
        file.write(&MAGIC)?;
        Ok(file)
    }

    /// Adds those of `blocks`, each in its stored form, that the file does not have yet.
    pub(super) fn add(&mut self, blocks: &[(Hash, Vec<u8>)]) -> Result<()> {
        let before = self.len;
        for (hash, stored) in blocks {
            if let Entry::Vacant(slot) = self.locations.entry(*hash) {
                slot.insert(Location {
                    pack: BUILTIN,
                    offset: self.len,
                    len: stored.len() as u32,
                    checksum: checksum(stored),
                });
                self.write(stored)?;
            }
        }
        let is_due = self.len / SYNC_SIZE > before / SYNC_SIZE;
        if is_due && self.syncing.as_ref().is_none_or(JoinHandle::is_finished) {
            self.await_sync()?;
            let file = self.out.get_ref().try_clone().at(&self.path)?;
            self.syncing = Some(thread::spawn(move || disk::sync(&file, File::sync_data)));
        }
        Ok(())
    }

    fn await_sync(&mut self) -> Result<()> {
        let join = |sync: JoinHandle<_>| sync.join().expect("a sync does not panic");
        self.syncing.take().map_or(Ok(()), join).at(&self.path)
    }

    /// Ends the file and syncs it. Gives its size. A release that is on no site has no `head`.
    pub(super) fn finish(
        &mut self,
        release: &Release,
        head: Option<&Signed>,
        rules: &Rules,
    ) -> Result<u64> {
        let mut origin = Origin::default();
        if let Some(head) = head {
            (origin.release, origin.head) = (head.claims.release, head.bytes.clone());
        }
        origin.installed = rules.groups();
        origin.installed.retain(|group| rules.is_builtin(group, ""));
        let catalog = encode_catalog(release, origin, |hash| self.locations.get(hash).copied());
        self.write(&catalog)?;
        self.out.flush().at(&self.path)?;
        self.await_sync()?;
        disk::sync(self.out.get_ref(), File::sync_data).at(&self.path)?;
        Ok(self.len)
    }

    pub(crate) fn put_in_place(self) -> Result<()> {
        let folder = Folder::new(self.path.parent().unwrap_or(&self.path));
        folder.rename(&self.temporary, &self.path)?;
        folder.sync()
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.len += bytes.len() as u64;
        self.out.write_all(bytes).at(&self.path)
    }
}

/// Those of `pieces` that are built in, each in its stored form.
pub(super) fn compress(pieces: Vec<Piece>, rules: &Rules) -> Vec<(Hash, Vec<u8>)> {
    let (mut stored, mut buffer) = (Vec::new(), Vec::new());
    for piece in pieces {
        if rules.is_builtin(&piece.asset.group, &piece.asset.variant) {
            let lz4 = block::compress(&piece.bytes, &mut buffer);
            stored.push((piece.hash, lz4.map_or(piece.bytes, Vec::from)));
        }
    }
    stored
}

/// Makes a temporary file, and deletes those of runs that were killed. A live run locks its own.
fn temporary_in(folder: &Path) -> io::Result<(File, TempPath)> {
    const PREFIX: &str = ".sortie-pack-";
    fs::create_dir_all(folder)?;
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
    // Made this way it gets the usual permissions, and not a temporary file's private ones.
    let create = |path: &Path| match File::create_new(path)? {
        // Another run deleted it before it was locked. This error asks for a new name.
        file if file.lock().is_ok() && !path.exists() => Err(io::ErrorKind::AlreadyExists.into()),
        file => Ok(file),
    };
    let file = tempfile::Builder::new()
        .prefix(PREFIX)
        .make_in(folder, create)?;
    Ok(file.into_parts())
}
