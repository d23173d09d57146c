//! Planes that are looked up by a key. A *plane* has a bit for each index of a map.

use alloc::vec::Vec;

use super::bits::{self, bit};
use super::reuse::{clone_reusing_memory, refill};

/// A plane for each of some keys, such as the cells of each terrain.
#[derive(Default)]
pub(crate) struct Planes<K> {
    /// The length of each plane.
    words: usize,
    /// Sorted by key.
    entries: Vec<Entry<K>>,
    /// All the planes, one after another.
    bits: Vec<u64>,
}

clone_reusing_memory!(Planes<K>: words, entries, bits);

#[derive(Clone)]
struct Entry<K> {
    key: K,
    /// Where its plane starts in `bits`.
    start: usize,
    usage: Usage,
}

/// Tells whether a plane is in use.
#[derive(Clone, Copy)]
enum Usage {
    /// The plane has so many indices. It is in use while it has any.
    Counted(u32),
    /// The plane was handed out to be changed, so its indices are not counted. It is in use until
    /// the next reset.
    Pinned,
}

impl<K: Copy + Ord> Planes<K> {
    /// Removes all planes, and sets the length of new ones.
    pub fn reset(&mut self, words: usize) {
        self.words = words;
        self.entries.clear();
        self.bits.clear();
    }

    /// Each plane that is in use, by rising key.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &[u64])> {
        self.entries
            .iter()
            .filter(|entry| !matches!(entry.usage, Usage::Counted(0)))
            .map(|entry| (entry.key, &self.bits[entry.start..][..self.words]))
    }

    /// Makes `cells` the union of the planes whose key is `wanted`.
    pub fn select(&self, wanted: impl Fn(K) -> bool, cells: &mut Vec<u64>) {
        refill(cells, self.words, 0);
        for (key, plane) in self.iter() {
            if wanted(key) {
                bits::add(cells, plane);
            }
        }
    }

    /// Makes `cells` the union of all planes.
    pub fn select_all(&self, cells: &mut Vec<u64>) {
        self.select(|_| true, cells);
    }

    /// A key's plane, which starts empty and is then in use until the next reset.
    pub fn get_mut(&mut self, key: K) -> &mut [u64] {
        let position = self.find_or_add(key);
        let entry = &mut self.entries[position];
        entry.usage = Usage::Pinned;
        &mut self.bits[entry.start..][..self.words]
    }

    /// Adds an index that a key's plane does not have.
    #[inline]
    pub fn insert(&mut self, key: K, at: usize) {
        let position = self.find_or_add(key);
        let entry = &mut self.entries[position];
        self.bits[entry.start + at / 64] |= bit(at);
        if let Usage::Counted(count) = &mut entry.usage {
            *count += 1;
        }
    }

    /// Takes out an index that a key's plane has.
    pub fn remove(&mut self, key: K, at: usize) {
        let position = self.find_or_add(key);
        let entry = &mut self.entries[position];
        self.bits[entry.start + at / 64] &= !bit(at);
        if let Usage::Counted(count) = &mut entry.usage {
            *count -= 1;
        }
    }

    /// Where a key is in `entries`. A new key gets an empty plane.
    #[inline]
    fn find_or_add(&mut self, key: K) -> usize {
        match self.entries.binary_search_by_key(&key, |entry| entry.key) {
            Ok(position) => position,
            Err(position) => {
                self.add_plane(position, key);
                position
            }
        }
    }

    fn add_plane(&mut self, position: usize, key: K) {
        let start = self.bits.len();
        self.bits.resize(start + self.words, 0);
        let usage = Usage::Counted(0);
        self.entries.insert(position, Entry { key, start, usage });
    }
}
