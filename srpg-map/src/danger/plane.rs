//! A bit for each index of a map, or of a stretch of it, and the passes that waves are made of.
//!
//! The passes are loops over slices of one length, which the compiler turns into vector code.

use alloc::vec::Vec;
use core::array;
use core::ops::{Deref, DerefMut};

use crate::bits::bit;

/// Derefs to its words. They lie between margins of zeros, so that a shift can read past the ends.
#[derive(Clone, Default)]
pub(super) struct Plane {
    words: Vec<u64>,
    margin: usize,
}

impl Plane {
    /// Makes this an empty plane of so many `words`.
    pub fn reset(&mut self, words: usize, margin: usize) {
        self.margin = margin;
        self.words.clear();
        self.words.resize(words + 2 * margin, 0);
    }

    pub fn insert(&mut self, at: usize) {
        self.words[self.margin + at / 64] |= bit(at);
    }

    /// Sets `next` to this plane, and to what is `kept` of `next` and of the `cheap` cells beside
    /// this plane. All the cells beside it go to `beside`.
    ///
    /// It takes the first `N` of `steps`. Each has an offset and, if `WALLED`, the only cells that
    /// it can enter. If `SIDEWAYS`, the first offset is 1.
    #[inline(never)] // As arguments, the slices are known not to overlap.
    pub fn grow<const N: usize, const SIDEWAYS: bool, const WALLED: bool>(
        &self,
        steps: &[(i32, &[u64]); 6],
        [cheap, kept]: [&[u64]; 2],
        beside: &mut [u64],
        next: &mut [u64],
    ) {
        let words = next.len();
        let (cheap, kept, beside) = (&cheap[..words], &kept[..words], &mut beside[..words]);
        let own = self.from(0, words);
        let open: [_; N] = array::from_fn(|way| if WALLED { &steps[way].1[..words] } else { own });
        // The compiler makes quicker code for the offsets that it knows.
        let moved: [_; N] = array::from_fn(|way| match way {
            0 if SIDEWAYS => self.shifted(1, words),
            _ if SIDEWAYS && way == N / 2 => self.shifted(-1, words),
            _ => self.shifted(steps[way].0, words),
        });
        for word in 0..words {
            let entered = |way: usize| moved[way](word) & if WALLED { open[way][word] } else { !0 };
            let cells = (0..N).fold(0, |cells, way| cells | entered(way));
            beside[word] = cells;
            next[word] = (next[word] | cells & cheap[word]) & kept[word] | own[word];
        }
    }

    /// Sets `next` to the cells of `bounds` that are one of two `offsets` on from this plane, and
    /// the cells that are in both of `joining`.
    #[inline(never)]
    pub fn step(&self, offsets: [i32; 2], bounds: &[u64], joining: [&[u64]; 2], next: &mut [u64]) {
        let words = next.len();
        let (bounds, a, b) = (&bounds[..words], &joining[0][..words], &joining[1][..words]);
        let (one, other) = (
            self.shifted(offsets[0], words),
            self.shifted(offsets[1], words),
        );
        for word in 0..words {
            next[word] = (one(word) | other(word)) & bounds[word] | a[word] & b[word];
        }
    }

    #[inline(always)]
    fn from(&self, first: i32, words: usize) -> &[u64] {
        &self.words[self.margin.wrapping_add_signed(first as isize)..][..words]
    }

    /// Gives each word of this plane, with every cell moved on by `offset`.
    #[inline(always)]
    fn shifted(&self, offset: i32, words: usize) -> impl Fn(usize) -> u64 {
        let (first, by) = (-offset >> 6, -offset & 63);
        let (low, high) = (self.from(first, words), self.from(first + 1, words));
        move |word| low[word] >> by | high[word] << (64 - by)
    }
}

impl Deref for Plane {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.words[self.margin..self.words.len() - self.margin]
    }
}

impl DerefMut for Plane {
    fn deref_mut(&mut self) -> &mut [u64] {
        let end = self.words.len() - self.margin;
        &mut self.words[self.margin..end]
    }
}
