//! One bit for each object of a pass over `Slots`.

use alloc::vec::Vec;
use core::iter;

const BITS: usize = u64::BITS as usize;

/// Who dies in a frame is hard to predict. Noting it as bits takes no branch, and neither does
/// finding the next bit in a word.
#[derive(Clone)]
pub struct Marks(Vec<u64>);

impl Marks {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn reserve(&mut self, objects: usize) {
        self.0.clear();
        self.0.reserve(objects.div_ceil(BITS));
    }

    /// Marks each object with what `test` gives for it and its key, and counts the true ones.
    #[inline]
    pub fn mark<K: Copy, T>(
        &mut self,
        keys: &[K],
        objects: &mut [T],
        mut test: impl FnMut(K, &mut T) -> bool,
    ) -> usize {
        self.reserve(objects.len());
        for (keys, objects) in keys.chunks(BITS).zip(objects.chunks_mut(BITS)) {
            let mut word = 0;
            for (bit, (&key, object)) in keys.iter().zip(objects).enumerate() {
                word |= u64::from(test(key, object)) << bit;
            }
            self.0.push(word);
        }
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The positions from `start` on whose mark is `value`. The last word is padded with false.
    #[inline]
    pub fn find(&self, value: bool, start: usize) -> impl Iterator<Item = usize> {
        let word_at = move |index| {
            self.0
                .get(index)
                .map(|&word: &u64| if value { word } else { !word })
        };
        let mut index = start / BITS;
        let mut word = word_at(index).unwrap_or(0) & (u64::MAX << (start % BITS));
        iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = word_at(index)?;
            }
            let position = index * BITS + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(position)
        })
    }
}
