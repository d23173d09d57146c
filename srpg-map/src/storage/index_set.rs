//! A set of indices. Clearing it and walking it take time for its contents, not for the whole map.

use alloc::vec::Vec;
use core::slice;

use super::bits::{self, Ones, bit, ones};
use super::cell_layout::CellLayout;
use super::reuse::{clone_reusing_memory, grow};

#[derive(Default)]
pub(crate) struct IndexSet {
    /// A bit for each index.
    words: Vec<u64>,
    /// Lists each word that is not 0, once, so that clearing and walking skip the rest.
    used: Vec<usize>,
}

clone_reusing_memory!(IndexSet: words, used);

impl IndexSet {
    /// Empties the set and makes room for every index of a map.
    pub fn reset(&mut self, layout: &CellLayout) {
        self.clear();
        grow(&mut self.words, layout.words());
        self.used.reserve(layout.words());
    }

    pub fn clear(&mut self) {
        for &word in &self.used {
            self.words[word] = 0;
        }
        self.used.clear();
    }

    pub fn contains(&self, at: usize) -> bool {
        bits::contains(&self.words, at)
    }

    pub fn len(&self) -> usize {
        self.used
            .iter()
            .map(|&word| self.words[word].count_ones() as usize)
            .sum()
    }

    pub fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    pub fn iter(&self) -> Indices<'_> {
        Indices {
            words: &self.words,
            used: self.used.iter(),
            current: Ones::default(),
        }
    }

    pub fn insert(&mut self, at: usize) {
        self.insert_word(at / 64, bit(at));
    }

    /// Inserts an index if it is `wanted`. This is quicker than an `if` that is hard to predict.
    pub fn insert_if(&mut self, wanted: bool, at: usize) {
        self.insert_word(at / 64, u64::from(wanted) << (at % 64));
    }

    /// Inserts every index of a plane.
    pub fn insert_plane(&mut self, plane: &[u64]) {
        for (word, &bits) in plane.iter().enumerate() {
            self.insert_word(word, bits);
        }
    }

    fn insert_word(&mut self, word: usize, bits: u64) {
        if self.words[word] == 0 && bits != 0 {
            self.used.push(word);
        }
        self.words[word] |= bits;
    }

    /// Keeps only the indices that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        // A word leaves `used` as soon as it is empty, so the set stays valid if `keep` panics.
        self.used.retain(|&word| {
            for at in ones(word, self.words[word]) {
                if !keep(at) {
                    bits::remove(&mut self.words, at);
                }
            }
            self.words[word] != 0
        });
    }

    /// Makes the order of the indices independent of the order in which they were added.
    pub fn sort(&mut self) {
        self.used.sort_unstable();
    }
}

/// The indices of an [`IndexSet`].
#[derive(Clone)]
pub(crate) struct Indices<'a> {
    words: &'a [u64],
    /// The numbers of the words that are still to come.
    used: slice::Iter<'a, usize>,
    /// The rest of the current word.
    current: Ones,
}

impl Iterator for Indices<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        loop {
            if let Some(at) = self.current.next() {
                return Some(at);
            }
            let &word = self.used.next()?;
            self.current = ones(word, self.words[word]);
        }
    }
}
