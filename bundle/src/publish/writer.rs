//! Writing a new release's files into a site folder.

use std::collections::{BTreeMap, HashMap};

use super::deltas::{Encoded, Whole};
use super::history;
use crate::Result;
use crate::disk::Folder;
use crate::format::Magic;
use crate::format::head::{self, Signed};
use crate::format::manifest::{Block, Delta, FileId, Hash, Manifest, SiteFile, Span, hash};
use crate::site::Kind;

const MAGIC: Magic = *b"SRTDATA\x01";
/// The most bytes in a data file. Cloudflare Pages takes no file over 25 MiB.
const MAX_DATA_FILE: usize = 16 << 20;
/// How the name of an unfinished file starts.
pub(super) const UNFINISHED: &str = ".part-";

/// Spans in one series go into the same data files, so that what a player needs lies side by side.
/// It is the release that first published them, and 0 for whole blocks or 1 plus a delta's age.
type Series = (u64, usize);

pub(super) struct Writer<'a> {
    site: &'a Folder,
    dry_run: bool,
    /// The finished data files, old and new.
    files: BTreeMap<FileId, SiteFile>,
    open: BTreeMap<Series, (FileId, Vec<u8>)>,
    /// The highest number in any file's id.
    last_number: u32,
    /// What has been added, by the hash of its bytes on the wire.
    spans: HashMap<Hash, Span>,
    /// The deltas that have been added.
    pub(super) deltas: Vec<Delta>,
    /// The bytes in all the files written.
    pub(super) size: u64,
}

impl<'a> Writer<'a> {
    /// `files` are those that the new release may point into. A dry run only counts.
    pub(super) fn new(site: &'a Folder, files: BTreeMap<FileId, SiteFile>, dry_run: bool) -> Self {
        Self {
            site,
            dry_run,
            last_number: files.keys().map(|id| id.1).max().unwrap_or(0),
            files,
            open: BTreeMap::new(),
            spans: HashMap::new(),
            deltas: Vec::new(),
            size: 0,
        }
    }

    /// Adds a batch to `release`, and gives its blocks.
    pub(super) fn add(&mut self, release: u64, batch: Encoded) -> Result<Vec<Block>> {
        for delta in batch.deltas {
            let span = self.append((release, 1 + delta.age), &delta.wire)?;
            let (base, blocks) = (delta.base, delta.blocks);
            self.deltas.push(Delta { base, blocks, span });
        }
        let block = |(hash, whole)| {
            let whole = Some(match whole {
                Whole::OnSite(span) => span,
                Whole::New(wire) => self.append((release, 0), &wire)?,
            });
            Ok(Block { hash, whole })
        };
        batch.wholes.into_iter().map(block).collect()
    }

    /// Finishes the data files, and lists in `manifest` those that it uses.
    ///
    /// One live span keeps its whole file on the site. So if less than half of a file is in use,
    /// that part is copied to a new one, and `prune` can delete the old one later.
    pub(super) fn finish(&mut self, manifest: &mut Manifest) -> Result<()> {
        self.close_all()?;
        let mut spans: Vec<_> = manifest.spans().collect();
        spans.sort_unstable();
        spans.dedup();
        let mut copies = HashMap::new();
        for spans in spans.chunk_by(|a, b| a.file == b.file) {
            let (id, file) = (spans[0].file, self.files[&spans[0].file]);
            let used: u64 = spans.iter().map(|span| u64::from(span.len)).sum();
            if 2 * used + (MAGIC.len() as u64) < file.size {
                let data = history::read_file(&self.site.path, Kind::Data, &file)?;
                for span in spans {
                    copies.insert(*span, self.append((id.0, 0), span.cut(&data))?);
                }
                self.close_all()?;
            }
        }
        let blocks = manifest.assets.iter_mut().flat_map(|a| &mut a.blocks);
        let deltas = manifest.deltas.iter_mut().map(|delta| &mut delta.span);
        for span in blocks.flat_map(|block| &mut block.whole).chain(deltas) {
            *span = *copies.get(span).unwrap_or(span);
            manifest.files.insert(span.file, self.files[&span.file]);
        }
        Ok(())
    }

    fn append(&mut self, series: Series, wire: &[u8]) -> Result<Span> {
        let hash = hash(wire);
        if let Some(span) = self.spans.get(&hash) {
            return Ok(*span);
        }
        let open = self.open.get(&series);
        if open.is_some_and(|(_, data)| data.len() + wire.len() > MAX_DATA_FILE) {
            self.close(series)?;
        }
        let (file, data) = self.open.entry(series).or_insert_with(|| {
            self.last_number += 1;
            ((series.0, self.last_number), MAGIC.into())
        });
        let (file, offset, len) = (*file, data.len() as u32, wire.len() as u32);
        data.extend_from_slice(wire);
        Ok(*self.spans.entry(hash).or_insert(Span { file, offset, len }))
    }

    fn close(&mut self, series: Series) -> Result<()> {
        if let Some((id, data)) = self.open.remove(&series) {
            let file = self.write(Kind::Data, &data)?;
            self.files.insert(id, file);
        }
        Ok(())
    }

    fn close_all(&mut self) -> Result<()> {
        while let Some(&series) = self.open.keys().next() {
            self.close(series)?;
        }
        Ok(())
    }

    /// Writes a file under its hash.
    pub(super) fn write(&mut self, kind: Kind, bytes: &[u8]) -> Result<SiteFile> {
        let (hash, size) = (hash(bytes), bytes.len() as u64);
        self.write_as(&kind.file_name(&hash), bytes)?;
        Ok(SiteFile { hash, size })
    }

    /// Makes the release live, once all its files are durable. The copy under its hash stays when
    /// `head` is replaced, even by an older one.
    pub(super) fn write_head(&mut self, head: &Signed, last: Option<&Signed>) -> Result<()> {
        let (site, writes) = (self.site, !self.dry_run);
        // Version 0.1 made no such copy of the head that it published.
        let copy = |head: &Signed| site.path.join(Kind::Head.file_name(&hash(&head.bytes)));
        if let Some(last) = last.filter(|last| !copy(last).exists()) {
            self.write(Kind::Head, &last.bytes)?;
        }
        let sync = || if writes { site.sync() } else { Ok(()) };
        sync()?;
        self.write(Kind::Head, &head.bytes)?;
        self.write_as(head::FILE, &head.bytes)?;
        sync()
    }

    fn write_as(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.size += bytes.len() as u64;
        if self.dry_run {
            return Ok(());
        }
        let output = self.site.append_to(format!("{UNFINISHED}file"), 0)?;
        output.append(bytes)?;
        output.sync()?;
        output.rename(name)
    }
}
