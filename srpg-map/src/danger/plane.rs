//! A bit for each index of a map, and the passes that waves are made of.
//!
//! The passes are loops over slices of one length, which the compiler turns into vector code.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use crate::bits::bit;
use crate::cell_layout::CellLayout;

/// For each direction, its offset, and the cells that a step in it may enter.
type Steps<'a> = (&'a [i32], &'a [Vec<u64>]);

/// Derefs to its words. They lie between margins of zeros, so that a shift can read past the ends.
#[derive(Clone, Default)]
pub(super) struct Plane {
    words: Vec<u64>,
    margin: usize,
}

impl Plane {
    /// Makes this an empty plane for a map.
    pub fn reset(&mut self, layout: &CellLayout) {
        // The margin has more words than any step crosses.
        self.margin = layout.longest_offset() / 64 + 2;
        self.words.clear();
        self.words.resize(layout.words() + 2 * self.margin, 0);
    }

    pub fn insert(&mut self, at: usize) {
        self.words[self.margin + at / 64] |= bit(at);
    }

    /// One pass of a wave whose front is this plane. It sets `beside` to the cells one step from
    /// the front, and adds the `cheap` ones to `next`. Then it limits `next` to the `kept` cells,
    /// and adds the front.
    ///
    /// The grid has `N` directions. Of 8, a pass takes every second one. If `SIDEWAYS`, the first
    /// offset is 1. Unless `WALLED`, a step may enter any cell.
    #[inline(never)] // As arguments, the slices are known not to overlap.
    pub fn grow<const N: usize, const SIDEWAYS: bool, const WALLED: bool>(
        &self,
        steps: Steps<'_>,
        [cheap, kept]: [&[u64]; 2],
        beside: &mut [u64],
        next: &mut [u64],
    ) {
        let words = next.len();
        let (cheap, kept, beside) = (&cheap[..words], &kept[..words], &mut beside[..words]);
        let own = self.words_from(0, words);
        let step = |number| self.stepped::<N, SIDEWAYS, WALLED>(number, steps, words);
        // With four directions, the compiler drops the two that come round again.
        let (a, b, c, d, e, f) = (step(0), step(1), step(2), step(3), step(4), step(5));
        for word in 0..words {
            let cells = a(word) | b(word) | c(word) | d(word) | e(word) | f(word);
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
        let one = self.shifted(offsets[0], words);
        let other = self.shifted(offsets[1], words);
        for word in 0..words {
            next[word] = (one(word) | other(word)) & bounds[word] | a[word] & b[word];
        }
    }

    /// Gives each word of this plane, after one of the steps of [`grow`](Self::grow).
    #[inline(always)]
    fn stepped<const N: usize, const SIDEWAYS: bool, const WALLED: bool>(
        &self,
        number: usize,
        (offsets, open): Steps<'_>,
        words: usize,
    ) -> impl Fn(usize) -> u64 {
        let direction = if N == 8 { 2 * number } else { number } % N;
        // The compiler makes quicker code for an offset that it knows.
        let offset = match direction {
            0 if SIDEWAYS => 1,
            _ if SIDEWAYS && direction == N / 2 => -1,
            _ => offsets[direction],
        };
        let moved = self.shifted(offset, words);
        let open = if WALLED {
            &open[direction][..words]
        } else {
            &[]
        };
        move |word| moved(word) & if WALLED { open[word] } else { u64::MAX }
    }

    #[inline(always)]
    fn words_from(&self, first: i32, words: usize) -> &[u64] {
        &self.words[self.margin.wrapping_add_signed(first as isize)..][..words]
    }

    /// Gives each word of this plane, with every cell moved on by `offset`.
    #[inline(always)]
    fn shifted(&self, offset: i32, words: usize) -> impl Fn(usize) -> u64 {
        let (first, by) = (-offset >> 6, -offset & 63);
        let (low, high) = (
            self.words_from(first, words),
            self.words_from(first + 1, words),
        );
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
