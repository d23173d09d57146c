//! A release in packs: one catalog, and the files that it points into.

use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

use crate::error::At;
use crate::format::Damage;
use crate::format::block::{self, BUILTIN, Location};
use crate::format::catalog::{self, Catalog};
use crate::format::index::{Blocks, Entry};
use crate::job::Reporter;
use crate::name::Preference;
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Pack {
    pub(crate) number: u32,
    pub(crate) path: PathBuf,
    pub(crate) bytes: Bytes,
}

#[derive(Clone)]
pub(crate) struct Packs {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) packs: Vec<Pack>,
    /// `None` for a built-in file on its own.
    pub(crate) store: Option<Arc<dyn DamageLog>>,
}

/// The store that packs came from, as far as reading knows it.
pub(crate) trait DamageLog: Send + Sync + RefUnwindSafe {
    fn path(&self) -> &Path;

    /// Asks the next update to check every block.
    fn note_damage(&self);
}

impl Packs {
    pub(crate) fn builtin(bytes: Bytes, path: &Path) -> Result<Self> {
        let catalog = Catalog::parse(&bytes, path)?;
        let summary = &catalog.summary;
        if !summary.packs.is_empty() || summary.origin.builtin.is_some() {
            let reason = "it is one pack of a store, which opens as a whole folder";
            return Err(Error::invalid(path.display(), reason));
        }
        Ok(Self {
            catalog: Arc::new(catalog),
            packs: vec![Pack {
                number: BUILTIN,
                path: path.into(),
                bytes,
            }],
            store: None,
        })
    }

    pub(super) fn get(&self, name: &str, preference: &Preference) -> Result<Entry<'_>> {
        let (index, damaged) = (&self.catalog.index, |Damage| self.catalog_damaged(name));
        let mut best = None;
        for nth in index.seek(name.as_bytes()).map_err(damaged)?..index.len() {
            let next @ (entry, _) = self.entry(nth).map_err(damaged)?;
            if entry.name != name.as_bytes() {
                break;
            }
            best = preference.choose(best.into_iter().chain([next]), |(_, variant)| variant);
        }
        let (entry, _) = best.ok_or_else(|| Error::NotFound { name: name.into() })?;
        Ok(entry)
    }

    pub(super) fn list(&self, prefix: &str, preference: &Preference) -> Result<Vec<String>> {
        let damaged = |Damage| self.catalog_damaged(catalog::NAME);
        let (index, mut names) = (&self.catalog.index, Vec::new());
        for nth in index.seek(prefix.as_bytes()).map_err(damaged)?..index.len() {
            let (entry, variant) = self.entry(nth).map_err(damaged)?;
            let name = str::from_utf8(entry.name).map_err(|_| damaged(Damage))?;
            if !name.starts_with(prefix) {
                break;
            }
            names.extend(preference.rank(variant).map(|_| name.to_owned()));
        }
        names.dedup();
        Ok(names)
    }

    /// An entry of the index, and its variant.
    fn entry(&self, nth: usize) -> Result<(Entry<'_>, &str), Damage> {
        let entry = self.catalog.index.entry(nth)?;
        let variant = self.catalog.summary.variants.get(entry.variant as usize);
        Ok((entry, variant.ok_or(Damage)?))
    }

    pub(super) fn group(&self, name: &str, entry: &Entry) -> Result<String> {
        let group = self.catalog.summary.groups.get(usize::from(entry.group));
        group.cloned().ok_or_else(|| self.catalog_damaged(name))
    }

    /// The blocks of an asset that is wholly on this device.
    pub(super) fn locate(&self, name: &str, preference: &Preference) -> Result<Blocks> {
        let entry = self.get(name, preference)?;
        for nth in 0..entry.blocks.count() {
            if self.location(name, entry.blocks, nth)?.is_none() {
                let (name, group) = (name.into(), self.group(name, &entry)?);
                return Err(Error::NotDownloaded { name, group });
            }
        }
        Ok(entry.blocks)
    }

    /// Some blocks of a located asset, end to end.
    pub(super) fn read(&self, name: &str, blocks: Blocks, run: Range<usize>) -> Result<Bytes> {
        let size = |nth| block::size(blocks.size, nth);
        let total = run.clone().map(size).fold(0, usize::saturating_add);
        // Uncompressed blocks that follow each other in one pack need no copy.
        let (mut borrowed, mut copy) = (None::<(&Pack, Range<usize>)>, Vec::new());
        for nth in run {
            let (pack, stored) = self.stored(name, blocks, nth)?;
            if copy.is_empty() {
                let (first, range) = borrowed.get_or_insert((pack, stored.start..stored.start));
                let follows = first.number == pack.number && range.end == stored.start;
                if follows && stored.len() == size(nth) {
                    range.end = stored.end;
                    continue;
                }
                let reserved = copy.try_reserve_exact(total).map_err(Into::into);
                reserved.at(name.as_ref())?;
                copy.extend_from_slice(&first.bytes[range.clone()]);
                borrowed = None;
            }
            block::unpack(&pack.bytes[stored], size(nth), &mut copy)
                .map_err(|Damage| self.damaged(name, &pack.path))?;
        }
        Ok(borrowed.map_or_else(|| copy.into(), |(pack, range)| pack.bytes.slice(range)))
    }

    fn location(&self, name: &str, blocks: Blocks, nth: usize) -> Result<Option<Location>> {
        let location = self.catalog.index.location(blocks, nth);
        location.map_err(|Damage| self.catalog_damaged(name))
    }

    /// The checked, stored bytes of a block that the index says is here.
    fn stored(&self, name: &str, blocks: Blocks, nth: usize) -> Result<(&Pack, Range<usize>)> {
        let location = self.location(name, blocks, nth)?;
        let found =
            location.and_then(|location| Some((location, find(&self.packs, location.pack)?)));
        let whole = || (self.store.as_ref()).map_or(&*self.catalog.path, |store| store.path());
        let (location, pack) = found.ok_or_else(|| self.damaged(name, whole()))?;
        let range = location.check(&pack.bytes).map(|range| (pack, range));
        range.map_err(|Damage| self.damaged(name, &pack.path))
    }

    pub(super) fn verify(&self, reporter: &Reporter) -> Vec<Error> {
        let index = &self.catalog.index;
        let mut faults = Vec::new();
        if index.verify().and(self.catalog.manifest()).is_err() {
            faults.push(self.catalog_damaged(catalog::NAME));
        }
        let entries = || (0..index.len()).filter_map(|nth| index.entry(nth).ok());
        reporter.set_left(entries().fold(0, |sum, entry| sum.saturating_add(entry.blocks.size)));
        for Entry { name, blocks, .. } in entries() {
            let name = String::from_utf8_lossy(name);
            let mut fault = None;
            for nth in (0..blocks.count()).take_while(|_| !reporter.is_cancelled()) {
                if fault.is_none() && !matches!(index.location(blocks, nth), Ok(None)) {
                    fault = self.stored(&name, blocks, nth).err();
                }
                reporter.advance(block::size(blocks.size, nth) as u64);
            }
            faults.extend(fault);
        }
        faults
    }

    pub(super) fn catalog_damaged(&self, name: &str) -> Error {
        self.damaged(name, &self.catalog.path)
    }

    #[cold]
    fn damaged(&self, name: &str, path: &Path) -> Error {
        if let Some(store) = &self.store {
            store.note_damage();
        }
        Error::damaged(name, path)
    }
}

pub(crate) fn find(packs: &[Pack], number: u32) -> Option<&Pack> {
    packs.iter().find(|pack| pack.number == number)
}
