//! Sets that are stored as bits, 64 to a word. Most are *planes*, which have a bit for each index
//! of a map.

use core::iter;

/// The bit for an index, within its word.
pub(crate) const fn bit(at: usize) -> u64 {
    1 << (at % 64)
}

/// The indices of the bits that are set in word number `word`.
pub(crate) fn ones(word: usize, bits: u64) -> Ones {
    Ones { word, bits }
}

/// The iterator of [`ones`].
#[derive(Clone, Default)]
pub(crate) struct Ones {
    word: usize,
    /// The bits that are still to come.
    bits: u64,
}

impl Iterator for Ones {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.bits == 0 {
            return None;
        }
        let lowest = self.bits.trailing_zeros() as usize;
        // This clears the lowest bit that is set.
        self.bits &= self.bits - 1;
        Some(self.word * 64 + lowest)
    }
}

/// The indices of the bits that are set in `words`, rising.
pub(crate) fn all_ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words
        .iter()
        .enumerate()
        .flat_map(|(word, &bits)| ones(word, bits))
}

/// The 64 bits from any index on. Those outside `words` are 0.
pub(crate) fn window(words: &[u64], first: isize) -> u64 {
    // A negative number becomes a huge one, which is outside too.
    let word_or_zero = |number: isize| words.get(number as usize).copied().unwrap_or(0);
    let low = word_or_zero(first >> 6);
    let high = word_or_zero((first >> 6) + 1);
    let both = (u128::from(high) << 64) | u128::from(low);
    (both >> (first & 63)) as u64
}

pub(crate) fn contains(words: &[u64], at: usize) -> bool {
    words[at / 64] & bit(at) != 0
}

pub(crate) fn insert(words: &mut [u64], at: usize) {
    words[at / 64] |= bit(at);
}

pub(crate) fn remove(words: &mut [u64], at: usize) {
    words[at / 64] &= !bit(at);
}

/// Keeps in `words` only what is in `mask`.
pub(crate) fn keep(words: &mut [u64], mask: &[u64]) {
    for (word, mask) in iter::zip(words, mask) {
        *word &= mask;
    }
}

/// Adds to `into` what is in `from`.
pub(crate) fn add(into: &mut [u64], from: &[u64]) {
    for (into, from) in iter::zip(into, from) {
        *into |= from;
    }
}

/// Adds to `into` what is in both `from` and `mask`.
#[inline(never)] // As arguments, the slices are known not to overlap.
pub(crate) fn add_masked(into: &mut [u64], from: &[u64], mask: &[u64]) {
    for ((into, from), mask) in iter::zip(into, from).zip(mask) {
        *into |= from & mask;
    }
}
