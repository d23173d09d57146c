//! Sets that are stored as bits, 64 to a word.

use alloc::vec::Vec;
use core::{array, iter};

use crate::clone::clone_reusing_memory;

/// The bit for an index, within its word.
#[inline]
pub(crate) const fn bit(at: usize) -> u64 {
    1 << (at % 64)
}

/// The indices of the bits that are set in word number `word`.
#[inline]
pub(crate) fn ones(word: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(word * 64 + lowest as usize)
    })
}

/// The indices of the bits that are set in `words`, rising.
pub(crate) fn all_ones(words: &[u64]) -> impl Iterator<Item = usize> {
    (words.iter().enumerate()).flat_map(|(word, &bits)| ones(word, bits))
}

/// The 64 bits from any index on. Those outside `words` are 0.
#[inline]
pub(crate) fn window(words: &[u64], first: isize) -> u64 {
    let word = |number: isize| words.get(number as usize).copied().unwrap_or(0);
    let both = u128::from(word((first >> 6) + 1)) << 64 | u128::from(word(first >> 6));
    (both >> (first & 63)) as u64
}

/// Adds to `into` what is in `from`.
pub(crate) fn add(into: &mut [u64], from: &[u64]) {
    iter::zip(into, from).for_each(|(into, from)| *into |= from);
}

/// Adds to `into` what is in both `from` and `mask`.
pub(crate) fn add_masked(into: &mut [u64], from: &[u64], mask: &[u64]) {
    for ((into, from), mask) in iter::zip(into, from).zip(mask) {
        *into |= from & mask;
    }
}

/// A set of numbers from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ByteSet([u64; 4]);

impl ByteSet {
    pub const EMPTY: Self = Self([0; 4]);

    pub const fn set(&mut self, number: u8, is_in: bool) {
        let (word, bit) = (&mut self.0[number as usize / 64], bit(number as usize));
        *word = if is_in { *word | bit } else { *word & !bit };
    }

    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        let word = self.0.get(number as usize / 64);
        word.is_some_and(|word| word & bit(number as usize) != 0)
    }

    /// The numbers, rising.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        all_ones(&self.0).map(|number| number as u32)
    }

    /// The greatest number, or 0 if there is none.
    pub fn greatest(&self) -> u32 {
        let word = self.0.iter().rposition(|&bits| bits != 0);
        word.map_or(0, |word| word as u32 * 64 + self.0[word].ilog2())
    }

    /// Joins two sets with a bitwise operation.
    pub fn combine(self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(array::from_fn(|word| {
            operation(self.0[word], other.0[word])
        }))
    }
}

/// The cells of a map, sorted by a value such as their terrain: one bit set for each value.
pub(crate) struct CellsByValue {
    /// The length of each set.
    words: usize,
    /// Each value that a cell has ever had, and how many have it now.
    counts: Vec<(u8, u32)>,
    /// The sets, one after another in the order of `counts`.
    sets: Vec<u64>,
    /// Where each value is in `counts`, if it is there.
    places: [Option<u8>; 256],
    /// How many of the sets are not empty.
    in_use: usize,
}

clone_reusing_memory!(CellsByValue: words, counts, sets, places, in_use);

impl CellsByValue {
    pub fn new(words: usize) -> Self {
        Self {
            words,
            counts: Vec::new(),
            sets: Vec::new(),
            places: [None; 256],
            in_use: 0,
        }
    }

    /// The number of different values that cells have.
    #[inline]
    pub fn len(&self) -> usize {
        self.in_use
    }

    /// Each value that a cell has, with its cells. The order depends on the map's history, so no
    /// result may depend on it.
    pub fn iter(&self) -> impl Iterator<Item = (u8, &[u64])> {
        let sets = self.counts.iter().zip(self.sets.chunks(self.words));
        sets.filter_map(|(&(value, count), cells)| (count > 0).then_some((value, cells)))
    }

    /// Makes `cells` the cells whose value is `wanted`.
    pub fn select(&self, wanted: impl Fn(u8) -> bool, cells: &mut Vec<u64>) {
        cells.clear();
        cells.resize(self.words, 0);
        let sets = self.iter().filter(|&(value, _)| wanted(value));
        sets.for_each(|(_, set)| add(cells, set));
    }

    /// Adds an index to the cells of a value, or takes it out if it is there.
    #[inline]
    pub fn toggle(&mut self, at: usize, value: u8) {
        let place = usize::from(*self.places[usize::from(value)].get_or_insert_with(|| {
            self.counts.push((value, 0));
            self.sets.resize(self.counts.len() * self.words, 0);
            (self.counts.len() - 1) as u8
        }));
        let word = &mut self.sets[place * self.words + at / 64];
        let count = &mut self.counts[place].1;
        *word ^= bit(at);
        self.in_use -= usize::from(*count > 0);
        *count = count.wrapping_add_signed(if *word & bit(at) == 0 { -1 } else { 1 });
        self.in_use += usize::from(*count > 0);
    }
}
