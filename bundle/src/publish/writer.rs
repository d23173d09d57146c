//! Writing a new release's files into a site folder.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem::take;

use super::chains;
use super::deltas::Encoded;
use super::recent::Recent;
use crate::Result;
use crate::disk::Folder;
use crate::format::Magic;
use crate::format::head::{self, Signed};
use crate::format::manifest::{Delta, FileId, Hash, Manifest, Release, SiteFile, Span, hash};
use crate::site::Kind;

const MAGIC: Magic = *b"SRTDATA\x01";
/// The most bytes in a data file. Cloudflare Pages takes no file over 25 MiB.
const MAX_DATA_FILE: usize = 16 << 20;
/// How the name of an unfinished file starts.
pub(super) const UNFINISHED: &str = ".part-";

/// Spans in one series go into the same data files, so that what a player needs lies side by side.
/// It is the release that first published them, and 0 for whole blocks or 1 plus a delta's age.
type Series = (u64, usize);

#[derive(Default)]
pub(super) struct Writer<'a> {
    /// `None` in a dry run, which only counts.
    site: Option<&'a Folder>,
    /// The finished data files, old and new.
    files: BTreeMap<FileId, SiteFile>,
    open: BTreeMap<Series, (FileId, Vec<u8>)>,
    /// The highest number in any file's id.
    last_number: u32,
    /// The whole blocks and the deltas that have been added.
    wholes: HashMap<Hash, Span>,
    deltas: Vec<Delta>,
    /// The bytes in all the files written.
    pub(super) size: u64,
}

impl<'a> Writer<'a> {
    pub(super) fn new(site: Option<&'a Folder>, recent: &Recent) -> Self {
        Self {
            site,
            files: recent.files.clone(),
            last_number: recent.files.keys().map(|id| id.1).max().unwrap_or(0),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, release: u64, batch: Vec<Encoded>) -> Result<()> {
        for encoded in batch {
            match encoded {
                Encoded::Whole(hash, _) if self.wholes.contains_key(&hash) => {}
                Encoded::Whole(hash, wire) => {
                    let span = self.append((release, 0), &wire)?;
                    self.wholes.insert(hash, span);
                }
                Encoded::Delta(age, base, blocks, wire) => {
                    let span = self.append((release, 1 + age), &wire)?;
                    self.deltas.push(Delta { base, blocks, span });
                }
            }
        }
        Ok(())
    }

    /// Finishes the data files, and completes `manifest` with its spans, deltas and files.
    ///
    /// One live span keeps its whole file on the site. So if less than half of a file is in use,
    /// that part is copied to a new one, and `prune` can delete the old one later.
    pub(super) fn finish(&mut self, mut manifest: Manifest, recent: &Recent) -> Result<Release> {
        self.close_files()?;
        for block in manifest.assets.iter_mut().flat_map(|a| &mut a.blocks) {
            let old = recent.blocks.get(&block.hash).map(|old| &old.whole);
            block.whole = old.or(self.wholes.get(&block.hash)).copied();
        }
        manifest.deltas = chains::block_deltas(&manifest, take(&mut self.deltas), recent);

        let spans = Vec::from_iter(BTreeSet::from_iter(manifest.spans()));
        let mut copies = HashMap::new();
        for spans in spans.chunk_by(|a, b| a.file == b.file) {
            let (id, used) = (spans[0].file, spans.iter().map(|span| u64::from(span.len)));
            if 2 * used.sum::<u64>() + (MAGIC.len() as u64) < self.files[&id].size {
                let data = recent.read_file(id)?;
                for span in spans {
                    copies.insert(*span, self.append((id.0, 0), span.cut(&data))?);
                }
                self.close_files()?;
            }
        }
        let blocks = manifest.assets.iter_mut().flat_map(|a| &mut a.blocks);
        let deltas = manifest.deltas.iter_mut().map(|delta| &mut delta.span);
        for span in blocks.flat_map(|block| &mut block.whole).chain(deltas) {
            *span = *copies.get(span).unwrap_or(span);
            manifest.files.insert(span.file, self.files[&span.file]);
        }
        Release::encode(manifest)
    }

    fn append(&mut self, series: Series, wire: &[u8]) -> Result<Span> {
        let open = self.open.get(&series);
        if open.is_some_and(|(_, data)| data.len() + wire.len() > MAX_DATA_FILE) {
            self.close_files()?;
        }
        let (file, data) = self.open.entry(series).or_insert_with(|| {
            self.last_number += 1;
            ((series.0, self.last_number), MAGIC.into())
        });
        let (file, offset, len) = (*file, data.len() as u32, wire.len() as u32);
        data.extend_from_slice(wire);
        Ok(Span { file, offset, len })
    }

    fn close_files(&mut self) -> Result<()> {
        for (id, data) in take(&mut self.open).into_values() {
            let file = self.write(Kind::Data, &data)?;
            self.files.insert(id, file);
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
    pub(super) fn write_head(&mut self, head: &Signed, recent: &Recent) -> Result<()> {
        // Version 0.1 made no such copy of the head that it published.
        let copy = |head: &Signed| recent.site.join(Kind::Head.file_name(&hash(&head.bytes)));
        if let Some(last) = recent.releases.first().filter(|l| !copy(&l.head).exists()) {
            self.write(Kind::Head, &last.head.bytes)?;
        }
        self.site.map_or(Ok(()), Folder::sync)?;
        self.write(Kind::Head, &head.bytes)?;
        self.write_as(head::FILE, &head.bytes)?;
        self.site.map_or(Ok(()), Folder::sync)
    }

    fn write_as(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.size += bytes.len() as u64;
        let Some(site) = self.site else { return Ok(()) };
        let output = site.append_to(format!("{UNFINISHED}file"), 0)?;
        output.append(bytes)?;
        output.sync()?;
        output.rename(name)
    }
}
