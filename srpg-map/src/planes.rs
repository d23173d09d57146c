//! Planes that are looked up by a key. A *plane* has a bit for each index of a map.

use alloc::vec::Vec;

use crate::bits::{add, bit, refill};
use crate::clone::clone_reusing_memory;

/// A plane for each of some keys, such as the cells of each terrain.
#[derive(Default)]
pub(crate) struct Planes<K> {
    /// The length of each plane.
    words: usize,
    /// Each key, where its plane starts in `bits`, and a count that is 0 if the plane is not in
    /// use. Sorted by key.
    entries: Vec<(K, usize, u32)>,
    bits: Vec<u64>,
}

clone_reusing_memory!(Planes<K>: words, entries, bits);

impl<K: Copy + Ord> Planes<K> {
    /// Removes all planes, and sets the length of new ones.
    pub fn reset(&mut self, words: usize) {
        self.words = words;
        self.entries.clear();
        self.bits.clear();
    }

    /// Each plane that is in use, by rising key.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &[u64])> {
        let in_use = self.entries.iter().filter(|&&(.., count)| count > 0);
        in_use.map(|&(key, start, _)| (key, &self.bits[start..][..self.words]))
    }

    /// Makes `cells` the union of the planes whose key is `wanted`.
    pub fn select(&self, wanted: impl Fn(K) -> bool, cells: &mut Vec<u64>) {
        refill(cells, self.words, 0);
        let planes = self.iter().filter(|&(key, _)| wanted(key));
        planes.for_each(|(_, plane)| add(cells, plane));
    }

    /// A key's plane, which starts empty and is then in use until the next reset.
    pub fn get_mut(&mut self, key: K) -> &mut [u64] {
        let (plane, count) = self.entry(key);
        // No number of toggles brings this to 0.
        *count = u32::MAX / 2;
        plane
    }

    /// Adds an index to a key's plane, or takes it out if it is there. The plane is in use while it
    /// has any.
    #[inline(always)]
    pub fn toggle(&mut self, key: K, at: usize) {
        let (plane, count) = self.entry(key);
        plane[at / 64] ^= bit(at);
        *count = count.wrapping_add_signed(if plane[at / 64] & bit(at) == 0 { -1 } else { 1 });
    }

    #[inline(always)]
    fn entry(&mut self, key: K) -> (&mut [u64], &mut u32) {
        let found = self.entries.binary_search_by_key(&key, |entry| entry.0);
        let position = found.unwrap_or_else(|position| {
            self.entries.insert(position, (key, self.bits.len(), 0));
            self.bits.resize(self.bits.len() + self.words, 0);
            position
        });
        let (_, start, count) = &mut self.entries[position];
        (&mut self.bits[*start..][..self.words], count)
    }
}
