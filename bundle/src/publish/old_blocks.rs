//! The blocks of the recent releases, found by hash or by the content that they share.
//!
//! Content is matched by *anchors*. A rolling hash picks places in a block by the bytes around them,
//! so the same bytes give the same places under any name and at any offset. An anchor is the
//! checksum of the bytes before such a place.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use fastcdc::v2020::{FastCDC, Normalization};

use super::audience::{Audience, Audiences};
use super::history::{self, Recent};
use super::parallel::in_order;
use crate::error::At;
use crate::format::manifest::{FileId, Hash, Span};
use crate::format::{Damage, checksum, wire};
use crate::job::Reporter;
use crate::site::Kind;
use crate::{Error, Result};

/// Anchors are this many bytes apart on average, or more if there would be over [`MAX_ANCHORS`].
const MIN_SPACING: usize = 512;
/// This bounds memory, at 16 bytes for each.
const MAX_ANCHORS: u64 = 2 << 20;
/// The bytes that an anchor covers.
const ANCHOR_SIZE: usize = 32;
/// An anchor that many blocks have, such as a run of zeros, counts for only this many of them.
const MAX_MATCHES: usize = 32;

pub(super) struct OldBlock<'a> {
    pub(super) hash: Hash,
    pub(super) size: usize,
    pub(super) whole: Span,
    /// The age of each release that had it, and which players of that release did.
    holders: Vec<(usize, Audience<'a>)>,
}

impl<'a> OldBlock<'a> {
    /// The first audience that had the block in the release of this `age`, and that `fits`.
    pub(super) fn holder(
        &self,
        age: usize,
        fits: impl Fn(Audience) -> bool,
    ) -> Option<Audience<'a>> {
        let mut holders = self.holders.iter();
        Some(holders.find(|holder| holder.0 == age && fits(holder.1))?.1)
    }
}

pub(super) struct OldBlocks<'a> {
    site: &'a Path,
    pub(super) recent: &'a Recent,
    /// The audiences of each recent release.
    pub(super) audiences: Vec<Audiences<'a>>,
    blocks: Vec<OldBlock<'a>>,
    positions: HashMap<Hash, usize>,
    /// Each anchor, with the position of a block that has it. Sorted.
    anchors: Vec<(u64, usize)>,
    pub(super) spacing: usize,
}

impl<'a> OldBlocks<'a> {
    /// Reads and checks every data file of the `recent` releases. A new release points into them,
    /// and would strand its players if one were missing or damaged.
    pub(super) fn scan(
        site: &'a Path,
        recent: &'a Recent,
        threads: usize,
        reporter: &Reporter,
    ) -> Result<Self> {
        let mut old = Self::list(site, recent);
        let mut by_file: BTreeMap<_, _> = recent.files.keys().map(|id| (*id, vec![])).collect();
        for (position, block) in old.blocks.iter().enumerate() {
            by_file.entry(block.whole.file).or_default().push(position);
        }
        let (files, mut anchors) = (Vec::from_iter(by_file), Vec::new());
        let scan = |(file, positions): &(_, Vec<_>)| old.scan_file(file, positions);
        in_order(&files, threads, reporter, scan, |_, found| {
            anchors.extend(found);
            Ok(())
        })?;
        anchors.sort_unstable();
        old.anchors = anchors;
        Ok(old)
    }

    fn list(site: &'a Path, recent: &'a Recent) -> Self {
        let (mut blocks, mut positions, mut audiences) = (Vec::new(), HashMap::new(), Vec::new());
        for (age, release) in recent.releases.iter().enumerate() {
            let assets = &release.manifest().assets;
            audiences.push(Audiences::new(assets.iter().map(|asset| asset.key())));
            for asset in assets {
                let holder = (age, audiences[age].of(asset.key(), &asset.group));
                for (block, size) in asset.sized_blocks() {
                    let Some(whole) = block.whole else { continue };
                    let position = *positions.entry(block.hash).or_insert(blocks.len());
                    if position == blocks.len() {
                        blocks.push(OldBlock {
                            hash: block.hash,
                            size,
                            whole,
                            holders: Vec::new(),
                        });
                    }
                    if !blocks[position].holders.contains(&holder) {
                        blocks[position].holders.push(holder);
                    }
                }
            }
        }
        let total: u64 = blocks.iter().map(|block| block.size as u64).sum();
        let spacing = ((total / MAX_ANCHORS) as usize).next_power_of_two();
        Self {
            site,
            recent,
            audiences,
            blocks,
            positions,
            anchors: Vec::new(),
            spacing: spacing.clamp(MIN_SPACING, 1 << 20),
        }
    }

    fn scan_file(&self, id: &FileId, blocks: &[usize]) -> Result<Vec<(u64, usize)>> {
        let data = history::read_file(self.site, Kind::Data, &self.recent.files[id])?;
        let (mut anchors, mut buffer) = (Vec::new(), Vec::new());
        for &position in blocks {
            let OldBlock { whole, size, .. } = self.blocks[position];
            let bytes = wire::expand(whole.cut(&data), &[], size, &mut buffer)
                .map_err(|Damage| Error::damaged("the manifest", self.site))?;
            anchors.extend(self.anchors_of(bytes).into_iter().map(|a| (a, position)));
        }
        Ok(anchors)
    }

    /// The distinct anchors in `bytes`.
    fn anchors_of(&self, bytes: &[u8]) -> Vec<u64> {
        let (min, max) = (2 * ANCHOR_SIZE, 8 * self.spacing);
        let chunks = FastCDC::with_level(bytes, min, self.spacing, max, Normalization::Level0);
        let ends = chunks.map(|chunk| chunk.offset + chunk.length);
        let anchors = ends.map(|end| checksum(&bytes[end.saturating_sub(ANCHOR_SIZE)..end]));
        let mut anchors: Vec<_> = anchors.collect();
        anchors.sort_unstable();
        anchors.dedup();
        anchors
    }

    /// Each block that shares anchors with `bytes`, and those anchors. The most alike comes first.
    pub(super) fn similar_to(&self, bytes: &[u8]) -> Vec<(&OldBlock<'a>, Vec<u64>)> {
        let mut shared: BTreeMap<usize, Vec<u64>> = BTreeMap::new();
        for anchor in self.anchors_of(bytes) {
            let rest = &self.anchors[self.anchors.partition_point(|old| old.0 < anchor)..];
            for old in rest.iter().take(MAX_MATCHES).take_while(|o| o.0 == anchor) {
                shared.entry(old.1).or_default().push(anchor);
            }
        }
        let similar = shared.into_iter().map(|(n, all)| (&self.blocks[n], all));
        let mut similar: Vec<_> = similar.collect();
        similar.sort_by_key(|(_, anchors)| std::cmp::Reverse(anchors.len()));
        similar
    }

    pub(super) fn get(&self, hash: &Hash) -> Option<&OldBlock<'a>> {
        Some(&self.blocks[*self.positions.get(hash)?])
    }

    pub(super) fn read(&self, block: &OldBlock) -> Result<Vec<u8>> {
        let name = Kind::Data.file_name(&self.recent.files[&block.whole.file].hash);
        let (path, mut wire) = (self.site.join(name), vec![0; block.whole.len as usize]);
        let mut file = File::open(&path).at(&path)?;
        let start = SeekFrom::Start(block.whole.offset.into());
        file.seek(start).at(&path)?;
        file.read_exact(&mut wire).at(&path)?;
        wire::decode(&wire, &[], &block.hash, block.size)
            .map_err(|Damage| Error::damaged("the data", &path))
    }
}
