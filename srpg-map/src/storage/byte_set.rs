//! A set of small numbers, such as terrains or a weapon's distances.

use core::array;

use super::bits::{all_ones, bit};

/// A set of numbers from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ByteSet([u64; 4]);

impl ByteSet {
    pub const EMPTY: Self = Self([0; 4]);

    pub const fn insert(&mut self, number: u8) {
        self.0[number as usize / 64] |= bit(number as usize);
    }

    pub fn remove(&mut self, number: u8) {
        self.0[number as usize / 64] &= !bit(number as usize);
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
        match self.0.iter().rposition(|&bits| bits != 0) {
            Some(word) => word as u32 * 64 + self.0[word].ilog2(),
            None => 0,
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}
