//! Sets that are stored as bits, 64 to a word. Most are planes, which have a bit for each index.

use alloc::vec::Vec;
use core::{array, iter};

/// The bit for an index, within its word.
pub(crate) const fn bit(at: usize) -> u64 {
    1 << (at % 64)
}

/// The indices of the bits that are set in word number `word`.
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
pub(crate) fn window(words: &[u64], first: isize) -> u64 {
    let word = |number: isize| words.get(number as usize).copied().unwrap_or(0);
    let both = u128::from(word((first >> 6) + 1)) << 64 | u128::from(word(first >> 6));
    (both >> (first & 63)) as u64
}

pub(crate) fn insert(words: &mut [u64], at: usize) {
    words[at / 64] |= bit(at);
}

pub(crate) fn remove(words: &mut [u64], at: usize) {
    words[at / 64] &= !bit(at);
}

/// Makes `items` so many copies of `item`, in the memory that it has.
pub(crate) fn refill<T: Clone>(items: &mut Vec<T>, length: usize, item: T) {
    items.clear();
    items.resize(length, item);
}

/// Keeps in `words` only what is in `mask`.
pub(crate) fn keep(words: &mut [u64], mask: &[u64]) {
    iter::zip(words, mask).for_each(|(word, mask)| *word &= mask);
}

/// Adds to `into` what is in `from`.
pub(crate) fn add(into: &mut [u64], from: &[u64]) {
    iter::zip(into, from).for_each(|(into, from)| *into |= from);
}

/// Adds to `into` what is in both `from` and `mask`.
#[inline(never)] // As arguments, the slices are known not to overlap.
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

    pub fn union(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}
