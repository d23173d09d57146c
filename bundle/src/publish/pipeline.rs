//! Reads and hashes a source on every core, and hands its blocks on in a fixed order.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::thread;

use super::key;
use super::parallel::in_order;
use crate::batch::batches;
use crate::error::At;
use crate::format::block::{self, BLOCK};
use crate::format::catalog::Origin;
use crate::format::manifest::{Asset, Block, Hash, Manifest, hash};
use crate::job::Reporter;
use crate::source::{self, Source};
use crate::{Error, Result};

/// This bounds memory on any machine.
const MAX_THREADS: usize = 8;
/// A batch is about one block of work, in which opening a file counts as this many bytes.
const FILE_COST: usize = 4096;

/// A source folder that has passed the checks for packing.
pub(crate) struct Input {
    pub(super) source: Source,
    pub(crate) threads: usize,
}

/// One block of a source file.
pub(super) struct Piece<'a> {
    pub(super) asset: &'a Asset,
    pub(super) nth: usize,
    pub(super) hash: Hash,
    pub(super) bytes: Vec<u8>,
}

/// The position of an asset, and the number of a block in it.
type Task = (usize, usize);

impl Input {
    /// `outputs` are the paths that will be written, which the next run must not take for assets.
    pub(crate) fn scan<'a>(
        root: &Path,
        outputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Self> {
        let source = Source::scan(root)?;
        let outputs = Vec::from_iter(outputs.into_iter().map(|path| (path, resolve(path))));
        for path in source.links.iter().chain([&root.into()]) {
            // This refuses a dangling link, which may be a missing folder of assets.
            let real = path.canonicalize().at(path)?;
            if let Some((output, _)) = outputs.iter().find(|(_, to)| to.starts_with(&real)) {
                let reason = format!("it is inside the source, at {}", path.display());
                return Err(Error::invalid(output.display(), reason));
            }
        }
        source.rules.refuse_unused(&source.files)?;
        let threads = thread::available_parallelism().map_or(1, |n| n.get().min(MAX_THREADS));
        Ok(Self { source, threads })
    }

    /// An asset for each of the source's files, in the same order, with no blocks yet.
    pub(super) fn outline(&self) -> Manifest {
        let asset = |file: &source::File| Asset {
            name: file.name.clone(),
            variant: file.variant.clone(),
            group: file.group.clone(),
            size: file.metadata.len(),
            blocks: Vec::new(),
        };
        let mut outline = Manifest::default();
        outline.assets.extend(self.source.files.iter().map(asset));
        outline
    }

    /// The origin of a built-in file of this source that belongs to no site.
    pub(super) fn origin(&self) -> Origin {
        let (rules, mut origin) = (&self.source.rules, Origin::default());
        origin.installed = rules.groups();
        origin.installed.retain(|group| rules.is_builtin(group, ""));
        origin
    }

    /// Gives the outline with its blocks. Each batch of them goes through `prepare` on any thread,
    /// and then through `finish` on this one. Only the source decides the batches and their order.
    pub(super) fn run<T: Send>(
        &self,
        reporter: &Reporter,
        prepare: impl Fn(Vec<Piece>) -> Result<T> + Sync,
        mut finish: impl FnMut(T) -> Result<()>,
    ) -> Result<Manifest> {
        let mut manifest = self.outline();
        let (assets, mut tasks, mut hashes) = (&manifest.assets, Vec::new(), Vec::new());
        reporter.set_left(assets.iter().map(|asset| asset.size).sum());
        for (position, asset) in assets.iter().enumerate() {
            tasks.extend((0..block::count(asset.size) as usize).map(|nth| (position, nth)));
        }
        // What is downloaded together lies together. The sort is stable, so names stay in order.
        tasks.sort_by_key(|&(position, _)| (&assets[position].group, &assets[position].variant));
        let size = |&(position, nth): &Task| block::size(assets[position].size, nth);
        let batches = Vec::from_iter(batches(&tasks, BLOCK, |task| size(task) + FILE_COST));

        let read = |&(at, nth): &Task| read(&self.source.files[at], &assets[at], nth);
        let work = |tasks: &&[Task]| {
            let pieces: Vec<_> = tasks.iter().map(read).collect::<Result<_>>()?;
            let hashes = Vec::from_iter(pieces.iter().map(|piece| piece.hash));
            Ok((hashes, prepare(pieces)?))
        };
        in_order(&batches, self.threads, reporter, work, |tasks, done| {
            hashes.extend(done.0);
            reporter.advance(tasks.iter().map(size).sum::<usize>() as u64);
            finish(done.1)
        })?;
        for ((position, _), hash) in tasks.into_iter().zip(hashes) {
            let block = Block { hash, whole: None };
            manifest.assets[position].blocks.push(block);
        }
        Ok(manifest)
    }
}

/// Reads and hashes a block of the version of the file that the scan saw.
fn read<'a>(scanned: &source::File, asset: &'a Asset, nth: usize) -> Result<Piece<'a>> {
    let (path, size) = (&scanned.path, block::size(asset.size, nth));
    let refuse = |reason| Err(Error::invalid(path.display(), reason));
    let file = File::open(path).at(path)?;
    let bytes = read_at(&file, block::start(nth), size);
    // Checked after the read, so that a write during it shows.
    if version(&file.metadata().at(path)?) != version(&scanned.metadata) {
        return refuse("it changed while it was being packed");
    }
    let bytes = bytes.at(path)?;
    if key::find(&bytes).is_some() {
        return refuse("it holds a secret key, and must not be shipped");
    }
    Ok(Piece {
        asset,
        nth,
        hash: hash(&bytes),
        bytes,
    })
}

/// The `len` bytes from `offset` on of a `file` that has just been opened.
pub(super) fn read_at(mut file: &File, offset: u64, len: usize) -> io::Result<Vec<u8>> {
    if offset > 0 {
        file.seek(SeekFrom::Start(offset))?;
    }
    let mut bytes = vec![0; len];
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// The canonical form of a path that need not exist yet.
pub(super) fn resolve(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_default().components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            part => real = real.join(part).canonicalize().unwrap_or(real.join(part)),
        }
    }
    real
}

/// What tells two versions of a file apart, even if a tool gave them one size and modified time.
fn version(metadata: &Metadata) -> impl PartialEq {
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = metadata.created().ok();
    (metadata.len(), metadata.modified().ok(), identity)
}
