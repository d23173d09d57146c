//! Reads, hashes and compresses a source on every core, and hands its blocks on in a fixed order.

use std::ffi::OsStr;
use std::io::{Read, Seek, SeekFrom};
use std::iter::zip;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use super::builtin::BuiltinFile;
use super::key;
use super::parallel::in_order;
use crate::batch::batches;
use crate::error::At;
use crate::format::block::{self, BLOCK};
use crate::format::manifest::{Asset, Block, Hash, hash};
use crate::job::Reporter;
use crate::source::{File, Source};
use crate::{Error, Result};

/// This bounds memory on any machine.
const MAX_THREADS: usize = 8;
/// The work in a batch, in bytes. Opening a file counts as [`FILE_COST`] bytes.
const BATCH: usize = BLOCK;
const FILE_COST: usize = 4096;

/// A source folder that has passed the checks for packing.
pub(crate) struct Input {
    source: Source,
    pub(crate) threads: usize,
}

/// One block of a source file.
pub(super) struct Piece<'a> {
    pub(super) file: &'a File,
    pub(super) nth: usize,
    pub(super) hash: Hash,
    pub(super) bytes: &'a [u8],
}

/// A file, and the number of a block in it.
type Task<'a> = (&'a File, usize);

/// The blocks of a batch that are built in, each in its stored form.
type Stored = Vec<(Hash, Vec<u8>)>;

impl Input {
    /// `outputs` are the paths that will be written, which the next run must not take for assets.
    pub(crate) fn scan<'a>(
        root: &Path,
        outputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Self> {
        let mut source = Source::scan(root)?;
        // A dangling link may be a missing folder of assets, unless it is Emacs's lock file.
        let is_lock = |name: &OsStr| name.as_encoded_bytes().starts_with(b".#");
        let links = source.links.iter().map(Path::new);
        let links = links.filter(|link| !link.file_name().is_some_and(is_lock));
        let outputs = Vec::from_iter(outputs.into_iter().map(|path| (path, resolve(path))));
        for path in links.chain([root]) {
            let real = path.canonicalize().at(path)?;
            if let Some((output, _)) = outputs.iter().find(|(_, output)| output.starts_with(&real))
            {
                let reason = format!("it is inside the source, at {}", path.display());
                return Err(Error::invalid(output.display(), reason));
            }
        }
        source.rules.refuse_unused(&source.files)?;
        // What is downloaded together lies together. The sort is stable, so names stay in order.
        let files = &mut source.files;
        files.sort_by(|a, b| (&a.group, &a.variant).cmp(&(&b.group, &b.variant)));
        let threads = thread::available_parallelism().map_or(1, |n| n.get().min(MAX_THREADS));
        Ok(Self { source, threads })
    }

    pub(super) fn files(&self) -> &[File] {
        &self.source.files
    }

    pub(super) fn size(&self) -> u64 {
        self.files().iter().map(|file| file.size).sum()
    }

    pub(super) fn builtin_groups(&self) -> Vec<String> {
        let mut groups = self.source.rules.groups();
        groups.retain(|group| self.source.rules.is_builtin(group, ""));
        groups
    }

    /// Fills `builtin`, and gives the manifest's assets. Each batch of blocks goes through `prepare`
    /// on any thread, and then through `finish` on this one. Only the source decides the batches and
    /// their order.
    pub(super) fn run<T: Send>(
        &self,
        mut builtin: Option<&mut BuiltinFile>,
        reporter: &Reporter,
        prepare: impl Fn(&[Piece]) -> Result<T> + Sync,
        mut finish: impl FnMut(T) -> Result<Vec<Block>>,
    ) -> Result<Vec<Asset>> {
        reporter.set_total(self.size());
        let (files, has_builtin) = (&self.source.files, builtin.is_some());
        let count = |file: &File| block::count(file.size) as usize;
        let tasks_of = |file| (0..count(file)).map(move |nth| (file, nth));
        let tasks: Vec<Task> = files.iter().flat_map(tasks_of).collect();
        let size = |&(file, nth): &Task| block::size(file.size, nth);
        let batches: Vec<_> = batches(&tasks, BATCH, |task| size(task) + FILE_COST).collect();

        let mut blocks = Vec::with_capacity(tasks.len());
        let work = |tasks: &&[Task]| self.work(tasks, has_builtin, &prepare);
        in_order(&batches, self.threads, reporter, work, |tasks, done| {
            let (stored, prepared) = done;
            builtin.iter_mut().try_for_each(|file| file.add(&stored))?;
            blocks.extend(finish(prepared)?);
            reporter.advance(tasks.iter().map(size).sum::<usize>() as u64);
            Ok(())
        })?;

        let mut blocks = blocks.into_iter();
        let asset = |file: &File| Asset {
            name: file.name.clone(),
            variant: file.variant.clone(),
            group: file.group.clone(),
            size: file.size,
            blocks: blocks.by_ref().take(count(file)).collect(),
        };
        let mut assets: Vec<_> = files.iter().map(asset).collect();
        assets.sort_by(|a, b| a.key().cmp(&b.key()));
        Ok(assets)
    }

    fn work<T>(
        &self,
        tasks: &[Task],
        has_builtin: bool,
        prepare: impl Fn(&[Piece]) -> Result<T>,
    ) -> Result<(Stored, T)> {
        let blocks: Vec<_> = tasks.iter().map(read).collect::<Result<_>>()?;
        let pieces = zip(tasks, &blocks).map(|(&(file, nth), (hash, bytes))| Piece {
            file,
            nth,
            hash: *hash,
            bytes,
        });
        let prepared = prepare(&Vec::from_iter(pieces))?;
        let (mut stored, mut buffer) = (Vec::new(), Vec::new());
        for ((file, _), (hash, bytes)) in zip(tasks, blocks) {
            if has_builtin && self.source.rules.is_builtin(&file.group, &file.variant) {
                let lz4 = block::compress(&bytes, &mut buffer);
                stored.push((hash, lz4.map_or(bytes, Vec::from)));
            }
        }
        Ok((stored, prepared))
    }
}

/// The canonical form of a path that need not exist yet.
pub(super) fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_default();
    match (
        path.canonicalize(),
        path.parent().map(resolve),
        path.file_name(),
    ) {
        (Ok(real), ..) => real,
        (_, Some(parent), Some(name)) => parent
            .join(name)
            .canonicalize()
            .unwrap_or(parent.join(name)),
        // It ends in `..`.
        (_, Some(parent), None) => parent.parent().unwrap_or(&parent).into(),
        (_, None, _) => path,
    }
}

/// Reads and hashes a block of the version of the file that the scan saw.
fn read(&(file, nth): &Task) -> Result<(Hash, Vec<u8>)> {
    let refuse = |reason| Err(Error::invalid(file.path.display(), reason));
    let mut handle = fs::File::open(&file.path).at(&file.path)?;
    if nth > 0 {
        handle
            .seek(SeekFrom::Start(block::start(nth)))
            .at(&file.path)?;
    }
    let mut bytes = vec![0; block::size(file.size, nth)];
    let read = handle.read_exact(&mut bytes);
    // Checked after the read, so that a write during it shows.
    if version(&handle.metadata().at(&file.path)?) != version(&file.metadata) {
        return refuse("it changed while it was being packed");
    }
    read.at(&file.path)?;
    if key::find(&bytes).is_some() {
        return refuse("it holds a secret key, and must not be shipped");
    }
    Ok((hash(&bytes), bytes))
}

/// What tells two versions of a file apart, even if a tool gave them one size and modified time.
fn version(metadata: &fs::Metadata) -> impl PartialEq {
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = metadata.created().ok();
    (metadata.len(), metadata.modified().ok(), identity)
}
