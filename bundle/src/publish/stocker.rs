//! Giving a release's changes their places on the site.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::changes::{Changes, NewDelta, Whole};
use super::history::Past;
use super::shelf::Shelf;
use crate::Result;
use crate::format::manifest::{self, Asset, Block, Delta, Hash, Span};

/// Puts changes on the shelf, each distinct one once.
#[derive(Default)]
pub(super) struct Stocker {
    /// By the hash of the bytes on the wire.
    wires: HashMap<Hash, Span>,
    deltas: Vec<Delta>,
}

impl Stocker {
    /// Gives the batch's blocks.
    pub(super) fn stock(&mut self, shelf: &mut Shelf, changes: Changes) -> Result<Vec<Block>> {
        let mut add = |lane, wire: &[u8]| -> Result<Span> {
            Ok(match self.wires.entry(manifest::hash(wire)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(slot) => *slot.insert(shelf.add(lane, wire)?),
            })
        };
        for NewDelta {
            age,
            base,
            blocks,
            wire,
        } in changes.deltas
        {
            self.deltas.push(Delta {
                base,
                blocks,
                span: add(1 + age, &wire)?,
            });
        }
        let block = |(hash, whole)| {
            let span = match whole {
                Whole::OnSite(span) => span,
                Whole::New(wire) => add(0, &wire)?,
            };
            Ok(Block {
                hash,
                whole: Some(span),
            })
        };
        changes.wholes.into_iter().map(block).collect()
    }

    /// The new deltas, after those of the `last` release that still give `assets` a fair part of
    /// their blocks: players who skipped that release need them.
    pub(super) fn deltas(self, last: Option<&Past>, assets: &[Asset]) -> Vec<Delta> {
        let blocks = assets.iter().flat_map(|asset| &asset.blocks);
        let live: HashSet<_> = blocks.map(|block| &block.hash).collect();
        let serves = |delta: &&Delta| {
            4 * delta
                .blocks
                .iter()
                .filter(|(hash, _)| live.contains(hash))
                .count()
                >= delta.blocks.len()
        };
        let old = last.iter().flat_map(|last| &last.release.manifest.deltas);
        old.filter(serves).cloned().chain(self.deltas).collect()
    }
}
