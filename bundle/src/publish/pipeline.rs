//! Reads, hashes and compresses a source on every core, and hands its blocks on in a fixed order.

use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use super::builtin::BuiltinFile;
use super::key;
use crate::batch::batches;
use crate::error::At;
use crate::format::block::{self, BLOCK, Packer};
use crate::format::checksum;
use crate::format::manifest::{Asset, Block, Hash, hash};
use crate::job::Reporter;
use crate::source::{File, Source};
use crate::{Error, Result};

/// With [`AHEAD`], this bounds memory on any machine.
const MAX_THREADS: usize = 8;
/// The finished batches that a thread may hold.
const AHEAD: usize = 4;
/// The work in a batch, in bytes. Opening a file counts as [`FILE_COST`] bytes.
const BATCH: usize = BLOCK;
const FILE_COST: usize = 4096;

/// A source folder that is fit to pack.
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

/// The position of a file, and of a block in it.
type Task = (usize, usize);

struct Batch<T> {
    /// The stored form of the blocks that are built in, and each one's hash, range and checksum.
    stored: Vec<u8>,
    builtin: Vec<(Hash, Range<usize>, u64)>,
    prepared: T,
}

impl Input {
    /// `outputs` are the paths that will be written, which the next run must not take for assets.
    pub(crate) fn scan<'a>(
        root: &Path,
        outputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Self> {
        let real = root.canonicalize().at(root)?;
        for output in outputs {
            let absolute = std::path::absolute(output).at(output)?;
            let existing = absolute
                .ancestors()
                .find_map(|path| path.canonicalize().ok());
            if existing.is_some_and(|path| path.starts_with(&real)) {
                return Err(Error::invalid(
                    output.display(),
                    "it is inside the source folder",
                ));
            }
        }
        let mut source = Source::scan(root)?;
        source.rules.refuse_unused(&source.files)?;
        // What is downloaded together lies together. The sort is stable, so names stay in order.
        source
            .files
            .sort_by(|a, b| (&a.group, &a.variant).cmp(&(&b.group, &b.variant)));
        let threads = thread::available_parallelism().map_or(1, usize::from);
        Ok(Self {
            source,
            threads: threads.min(MAX_THREADS),
        })
    }

    pub(super) fn size(&self) -> u64 {
        self.source.files.iter().map(|file| file.size).sum()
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
        let files = &self.source.files;
        let blocks =
            |file: usize| (0..block::count(files[file].size) as usize).map(move |n| (file, n));
        let tasks: Vec<Task> = (0..files.len()).flat_map(blocks).collect();
        let size = |&(file, nth): &Task| block::size(files[file].size, nth);
        let batches: Vec<_> = batches(&tasks, BATCH, |task| size(task) + FILE_COST).collect();
        let store = builtin.is_some();

        thread::scope(|scope| {
            let start = |first: usize| {
                let (sender, receiver) = mpsc::sync_channel(AHEAD);
                let (mine, prepare) = (batches.iter().skip(first).step_by(self.threads), &prepare);
                scope.spawn(move || {
                    let mut scratch = (Vec::new(), Packer::default());
                    let mut done = mine.map(|tasks| self.work(tasks, store, &mut scratch, prepare));
                    let _ = done.try_for_each(|batch| sender.send(batch));
                });
                receiver
            };
            let workers: Vec<_> = (0..self.threads.min(batches.len())).map(start).collect();
            let mut assets: Vec<Asset> = files.iter().map(asset).collect();
            for (tasks, worker) in batches.iter().zip(workers.iter().cycle()) {
                reporter.check_cancelled()?;
                // A worker hangs up only by a panic, which the scope then passes on.
                let batch = worker.recv().map_err(|_| Error::Cancelled)??;
                if let Some(builtin) = &mut builtin {
                    for (hash, range, checksum) in batch.builtin {
                        builtin.add(hash, &batch.stored[range], checksum)?;
                    }
                }
                for (task, block) in tasks.iter().zip(finish(batch.prepared)?) {
                    assets[task.0].blocks.push(block);
                    reporter.advance(size(task) as u64);
                }
            }
            assets.sort_by(|a, b| a.key().cmp(&b.key()));
            Ok(assets)
        })
    }

    fn work<T>(
        &self,
        tasks: &[Task],
        store: bool,
        (buffer, packer): &mut (Vec<u8>, Packer),
        prepare: impl Fn(&[Piece]) -> Result<T>,
    ) -> Result<Batch<T>> {
        let files = &self.source.files;
        let size: usize = tasks
            .iter()
            .map(|&(file, nth)| block::size(files[file].size, nth))
            .sum();
        buffer.resize(buffer.len().max(size + 1), 0);
        let (mut free, mut pieces) = (&mut buffer[..], Vec::with_capacity(tasks.len()));
        let (mut stored, mut builtin) =
            (Vec::with_capacity(if store { size } else { 0 }), Vec::new());
        for &(file, nth) in tasks {
            let (file, bytes) = (&files[file], read(&files[file], nth, &mut free)?);
            let hash = hash(bytes);
            if store && self.source.rules.is_builtin(&file.group, &file.variant) {
                let (start, packed) = (stored.len(), packer.pack(bytes));
                stored.extend_from_slice(packed);
                builtin.push((hash, start..stored.len(), checksum(packed)));
            }
            pieces.push(Piece {
                file,
                nth,
                hash,
                bytes,
            });
        }
        Ok(Batch {
            stored,
            builtin,
            prepared: prepare(&pieces)?,
        })
    }
}

fn asset(file: &File) -> Asset {
    Asset {
        name: file.name.clone(),
        variant: file.variant.clone(),
        group: file.group.clone(),
        size: file.size,
        blocks: Vec::with_capacity(block::count(file.size) as usize),
    }
}

/// Reads a block into the front of `free`, which has a byte to spare, and takes that part off it.
fn read<'a>(file: &File, nth: usize, free: &mut &'a mut [u8]) -> Result<&'a [u8]> {
    let (path, size) = (&file.path, block::size(file.size, nth));
    let mut handle = fs::File::open(path).at(path)?;
    let start = nth as u64 * BLOCK as u64;
    if start > 0 {
        handle.seek(SeekFrom::Start(start)).at(path)?;
    }
    // Asking for one byte too many shows whether the file still ends where it did.
    let room = size + usize::from(start + size as u64 == file.size);
    let buffer = std::mem::take(free);
    let mut len = 0;
    while len < size {
        match handle.read(&mut buffer[len..room]).at(path)? {
            0 => break,
            more => len += more,
        }
    }
    if len != size {
        return Err(Error::invalid(
            path.display(),
            "it changed while it was being packed",
        ));
    }
    let (bytes, rest) = buffer.split_at_mut(size);
    *free = rest;
    if key::is_secret(bytes) {
        return Err(Error::invalid(
            path.display(),
            "it is a secret key, and must not be shipped",
        ));
    }
    Ok(bytes)
}
