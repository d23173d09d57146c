//! Writing a built-in file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use hashbrown::{HashMap, hash_map::Entry};
use tempfile::{Builder, NamedTempFile};

use super::key;
use super::pipeline::{Input, Piece};
use crate::disk::{self, Folder};
use crate::error::At;
use crate::format::block::{self, BUILTIN, Location};
use crate::format::catalog::{MAGIC, Origin};
use crate::format::encode::encode_catalog;
use crate::format::manifest::{Hash, Release};
use crate::{Error, Result};

/// The file is synced whenever it has grown by a sixteenth, and by at least this many bytes.
const MIN_SYNC_SIZE: u64 = 2 << 20;

/// It is written under a temporary name, and deleted if dropped before it is put in place.
pub(crate) struct BuiltinFile {
    out: BufWriter<NamedTempFile>,
    path: PathBuf,
    len: u64,
    /// The length at the last sync.
    synced: u64,
    locations: HashMap<Hash, Location>,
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
        let mut file = temporary_in(path.parent().unwrap_or(&path)).at(&path)?;
        file.write_all(&MAGIC).at(&path)?;
        Ok(Self {
            out: BufWriter::with_capacity(256 << 10, file),
            path,
            len: MAGIC.len() as u64,
            synced: 0,
            locations: HashMap::new(),
        })
    }

    /// Adds those of `blocks`, each in its stored form, that the file does not have yet.
    pub(super) fn add(&mut self, blocks: &[(Hash, Vec<u8>)]) -> Result<()> {
        for (hash, stored) in blocks {
            if let Entry::Vacant(slot) = self.locations.entry(*hash) {
                slot.insert(Location::new(BUILTIN, self.len, stored));
                self.write(stored)?;
            }
        }
        // The other threads read on meanwhile, and the last sync then has little left to wait for.
        if self.len > self.synced + MIN_SYNC_SIZE.max(self.synced / 16) {
            self.sync()?;
        }
        Ok(())
    }

    /// Ends the file and syncs it. Gives its size.
    pub(super) fn finish(&mut self, release: &Release, origin: Origin) -> Result<u64> {
        let catalog = encode_catalog(release, origin, |hash| self.locations.get(hash).copied());
        self.write(&catalog)?;
        self.sync().map(|()| self.len)
    }

    pub(crate) fn put_in_place(self) -> Result<()> {
        let folder = Folder::new(self.path.parent().unwrap_or(&self.path));
        folder.rename(self.out.get_ref().path(), &self.path)?;
        folder.sync()
    }

    fn sync(&mut self) -> Result<()> {
        self.synced = self.len;
        self.out.flush().at(&self.path)?;
        disk::sync(self.out.get_ref().as_file(), File::sync_data).at(&self.path)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.len += bytes.len() as u64;
        self.out.write_all(bytes).at(&self.path)
    }
}

/// Those of `pieces` that are built in, each in its stored form.
pub(super) fn compress(pieces: Vec<Piece>, input: &Input) -> Vec<(Hash, Vec<u8>)> {
    let (rules, mut stored, mut buffer) = (&input.source.rules, Vec::new(), Vec::new());
    for piece in pieces {
        if rules.is_builtin(&piece.asset.group, &piece.asset.variant) {
            let lz4 = block::compress(&piece.bytes, &mut buffer);
            stored.push((piece.hash, lz4.map_or(piece.bytes, Vec::from)));
        }
    }
    stored
}

/// Makes a temporary file, and deletes those of runs that were killed. A live run locks its own.
fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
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
    Builder::new().prefix(PREFIX).make_in(folder, create)
}
