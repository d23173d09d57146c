//! Reads and hashes a source on every core, and hands its blocks on in a fixed order.

use std::fs::{File, Metadata};
use std::path::{Component, Path, PathBuf};
use std::thread;

use super::key;
use super::parallel::in_order;
use crate::batch::batches;
use crate::error::At;
use crate::format::block::{self, BLOCK};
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
    /// An asset for each of the source's files, in the same order, with no blocks yet.
    pub(super) outline: Manifest,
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
        let mut outline = Manifest::default();
        outline.assets.extend(source.files.iter().map(|file| Asset {
            name: file.name.clone(),
            variant: file.variant.clone(),
            group: file.group.clone(),
            size: file.metadata.len(),
            blocks: Vec::new(),
        }));
        Ok(Self {
            source,
            outline,
            threads: thread::available_parallelism().map_or(1, |n| n.get().min(MAX_THREADS)),
        })
    }

    pub(super) fn size(&self) -> u64 {
        self.outline.assets.iter().map(|asset| asset.size).sum()
    }

    /// Gives the outline with its blocks. Each batch of them goes through `prepare` on any thread,
    /// and then through `finish` on this one. Only the source decides the batches and their order.
    pub(super) fn run<T: Send>(
        &self,
        reporter: &Reporter,
        prepare: impl Fn(Vec<Piece>) -> Result<T> + Sync,
        mut finish: impl FnMut(T) -> Result<()>,
    ) -> Result<Manifest> {
        reporter.set_left(self.size());
        let (assets, mut tasks) = (&self.outline.assets, Vec::new());
        for (position, asset) in assets.iter().enumerate() {
            tasks.extend((0..block::count(asset.size) as usize).map(|nth| (position, nth)));
        }
        // What is downloaded together lies together. The sort is stable, so names stay in order.
        tasks.sort_by_key(|&(position, _)| (&assets[position].group, &assets[position].variant));
        let size = |&(position, nth): &Task| block::size(assets[position].size, nth);
        let batches = Vec::from_iter(batches(&tasks, BLOCK, |task| size(task) + FILE_COST));

        let work = |tasks: &&[Task]| {
            let pieces = tasks.iter().map(|task| self.read(*task));
            let pieces: Vec<_> = pieces.collect::<Result<_>>()?;
            let hashes = Vec::from_iter(pieces.iter().map(|piece| piece.hash));
            Ok((hashes, prepare(pieces)?))
        };
        let mut manifest = self.outline.clone();
        in_order(&batches, self.threads, reporter, work, |tasks, done| {
            let (hashes, prepared) = done;
            for (task, hash) in tasks.iter().zip(hashes) {
                let blocks = &mut manifest.assets[task.0].blocks;
                blocks.push(Block { hash, whole: None });
                reporter.advance(size(task) as u64);
            }
            finish(prepared)
        })?;
        Ok(manifest)
    }

    /// Reads and hashes a block of the version of the file that the scan saw.
    fn read(&self, (position, nth): Task) -> Result<Piece<'_>> {
        let source::File { path, metadata, .. } = &self.source.files[position];
        let (asset, file) = (&self.outline.assets[position], File::open(path).at(path)?);
        let refuse = |reason| Err(Error::invalid(path.display(), reason));
        let bytes = source::read_at(&file, block::start(nth), block::size(asset.size, nth));
        // Checked after the read, so that a write during it shows.
        if version(&file.metadata().at(path)?) != version(metadata) {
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
