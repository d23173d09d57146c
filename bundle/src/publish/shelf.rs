//! Writing a new release's files into a site folder.

use std::collections::BTreeMap;

use crate::Result;
use crate::disk::{Folder, Output};
use crate::format::Magic;
use crate::format::manifest::{FileId, SiteFile, Span, hash};
use crate::site::Kind;

const MAGIC: Magic = *b"SRTDATA\x01";
/// A data file ends once it is this large. Any CDN caches that, and a host that ignores `Range`
/// wastes no more.
const FULL: u32 = 64 << 20;
/// How the name of an unfinished file starts.
pub(super) const UNFINISHED: &str = ".part-";

/// The files of one new release. Blocks go into lanes, each a run of data files, so that the
/// blocks that one player needs lie side by side.
pub(super) struct Shelf<'a> {
    site: &'a Folder,
    release: u64,
    lanes: BTreeMap<usize, DataFile>,
    /// The finished data files.
    pub(super) files: BTreeMap<FileId, SiteFile>,
    /// The bytes in all finished files.
    pub(super) size: u64,
}

struct DataFile {
    id: FileId,
    output: Output,
    hasher: blake3::Hasher,
    len: u32,
    unwritten: Vec<u8>,
}

impl<'a> Shelf<'a> {
    pub(super) fn new(site: &'a Folder, release: u64) -> Self {
        Self {
            site,
            release,
            lanes: BTreeMap::new(),
            files: BTreeMap::new(),
            size: 0,
        }
    }

    pub(super) fn add(&mut self, lane: usize, wire: &[u8]) -> Result<Span> {
        let number = (self.files.len() + self.lanes.len()) as u32;
        let mut file = match self.lanes.remove(&lane) {
            Some(file) => file,
            None => DataFile {
                id: (self.release, number),
                output: self.site.append_to(format!("{UNFINISHED}{lane}"), 0)?,
                hasher: blake3::Hasher::new(),
                len: MAGIC.len() as u32,
                unwritten: MAGIC.into(),
            },
        };
        let span = Span {
            file: file.id,
            offset: file.len,
            len: wire.len() as u32,
        };
        file.len += span.len;
        file.unwritten.extend_from_slice(wire);
        if file.unwritten.len() >= 256 << 10 {
            file.flush()?;
        }
        if file.len >= FULL {
            self.close(file)?;
        } else {
            self.lanes.insert(lane, file);
        }
        Ok(span)
    }

    pub(super) fn close_lanes(&mut self) -> Result<()> {
        std::mem::take(&mut self.lanes)
            .into_values()
            .try_for_each(|file| self.close(file))
    }

    fn close(&mut self, mut file: DataFile) -> Result<()> {
        file.flush()?;
        file.output.sync()?;
        let (hash, size) = (file.hasher.finalize().into(), file.len.into());
        self.files.insert(file.id, SiteFile { hash, size });
        self.size += size;
        file.output.rename(Kind::Data.file_name(&hash))
    }

    /// Writes a whole file under its hash.
    pub(super) fn put(&mut self, kind: Kind, bytes: &[u8]) -> Result<SiteFile> {
        let file = SiteFile {
            hash: hash(bytes),
            size: bytes.len() as u64,
        };
        self.put_as(&kind.file_name(&file.hash), bytes)?;
        Ok(file)
    }

    pub(super) fn put_as(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let output = self.site.append_to(format!("{UNFINISHED}file"), 0)?;
        output.append(bytes)?;
        output.sync()?;
        self.size += bytes.len() as u64;
        output.rename(name)
    }
}

impl DataFile {
    fn flush(&mut self) -> Result<()> {
        self.hasher.update(&self.unwritten);
        self.output.append(&self.unwritten)?;
        self.unwritten.clear();
        Ok(())
    }
}
