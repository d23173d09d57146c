//! A set of cells that is cleared and walked in the time of its contents.

use alloc::vec::Vec;
use core::{fmt, iter};

use crate::Cell;
use crate::frame::Frame;

/// A set of cells that a query fills. Keep it and pass it again, and it reuses its memory.
#[derive(Clone, Default)]
pub struct CellSet {
    frame: Frame,
    words: Vec<u64>,
    /// Lists each word that is not 0, once, so that clearing and walking skip the rest.
    used: Vec<u32>,
}

impl CellSet {
    /// Whether `cell` is in the set.
    pub fn contains(&self, cell: Cell) -> bool {
        self.frame.index(cell).is_some_and(|at| self.has(at))
    }

    /// The cells, in an order that is the same on every run and platform.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.indices().map(|at| self.frame.cell(at))
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.used
            .iter()
            .map(|&word| self.words[word as usize].count_ones() as usize)
            .sum()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    /// Empties the set and fits it to a map.
    pub(crate) fn reset(&mut self, frame: &Frame) {
        for word in self.used.drain(..) {
            self.words[word as usize] = 0;
        }
        self.frame = *frame;
        if self.words.len() < frame.words() {
            self.words.resize(frame.words(), 0);
            self.used.reserve(frame.words());
        }
    }

    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    #[inline]
    pub(crate) fn has(&self, at: usize) -> bool {
        self.words[at / 64] & bit(at) != 0
    }

    #[inline]
    pub(crate) fn insert(&mut self, at: usize) {
        self.insert_word(at / 64, bit(at));
    }

    #[inline]
    pub(crate) fn insert_word(&mut self, word: usize, bits: u64) {
        if self.words[word] == 0 && bits != 0 {
            self.used.push(word as u32);
        }
        self.words[word] |= bits;
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Cell) -> bool) {
        self.used.retain(|&word| {
            let bits = &mut self.words[word as usize];
            for at in ones(word as usize, *bits).filter(|&at| !keep(self.frame.cell(at))) {
                *bits &= !bit(at);
            }
            *bits != 0
        });
    }

    pub(crate) fn indices(&self) -> impl Iterator<Item = usize> {
        self.used
            .iter()
            .flat_map(|&word| ones(word as usize, self.words[word as usize]))
    }
}

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// The bit for an index, within its word.
#[inline]
pub(crate) const fn bit(at: usize) -> u64 {
    1 << (at % 64)
}

/// The indices of the bits that are set in word number `word`.
#[inline]
pub(crate) fn ones(word: usize, mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(word * 64 + lowest as usize)
    })
}
