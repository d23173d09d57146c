//! Moving every cell of a plane at once.
//!
//! The loops here are over slices of one length, which the compiler turns into vector code. The
//! functions are not inlined: as an argument, `beside` is known to overlap no other slice.

use crate::storage::CellLayout;

/// A step in one direction.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    /// What it adds to an index.
    pub offset: i32,
    /// A plane of the cells that it may enter.
    pub open: &'a [u64],
}

/// Sets `beside` to the cells that one of the `steps` leads to, from any of `cells`.
#[inline(never)]
pub(super) fn shift<const N: usize>(
    layout: &CellLayout,
    cells: &[u64],
    steps: &[Step<'_>; N],
    beside: &mut [u64],
) {
    let margin = margin(layout);
    let beside = &mut beside[margin..cells.len() - margin];
    let length = beside.len();
    let mut moved = [Moved::default(); N];
    let mut open: [&[u64]; N] = [&[]; N];
    for (number, step) in steps.iter().enumerate() {
        moved[number] = Moved::new(cells, step.offset, margin, length);
        open[number] = &step.open[margin..][..length];
    }

    for word in 0..length {
        let mut entered = 0;
        for step in 0..N {
            entered |= moved[step].word(word) & open[step][word];
        }
        beside[word] = entered;
    }
}

/// Sets `beside` to all four neighbours of `cells`, on a `Square` grid. This is quicker than
/// [`shift`], for it reads no masks and two of its offsets are constants.
#[inline(never)]
pub(super) fn shift_on_open_squares(layout: &CellLayout, cells: &[u64], beside: &mut [u64]) {
    let margin = margin(layout);
    let beside = &mut beside[margin..cells.len() - margin];
    let length = beside.len();
    let next_row = layout.offsets[1];
    let east = Moved::new(cells, 1, margin, length);
    let south = Moved::new(cells, next_row, margin, length);
    let west = Moved::new(cells, -1, margin, length);
    let north = Moved::new(cells, -next_row, margin, length);

    for (word, beside) in beside.iter_mut().enumerate() {
        *beside = east.word(word) | south.word(word) | west.word(word) | north.word(word);
    }
}

/// The number of words at each end of a plane that a shift reads, but does not write. The layout
/// puts no cell in them.
fn margin(layout: &CellLayout) -> usize {
    layout.longest_offset().div_ceil(64)
}

/// A view of a plane in which every cell has moved by one offset. Each of its words is made of two
/// neighbouring words of the plane.
#[derive(Clone, Copy, Default)]
struct Moved<'a> {
    low_words: &'a [u64],
    high_words: &'a [u64],
    /// The bit of the low word at which a moved word starts. The layout makes sure that it is not 0.
    first_bit: usize,
}

impl<'a> Moved<'a> {
    /// The view is `length` words long, and starts after the `margin`.
    #[inline]
    fn new(cells: &'a [u64], offset: i32, margin: usize, length: usize) -> Self {
        // The index that the offset moves to the start of the view.
        let first = (64 * margin).wrapping_add_signed(-offset as isize);
        Self {
            low_words: &cells[first / 64..][..length],
            high_words: &cells[first / 64 + 1..][..length],
            first_bit: first % 64,
        }
    }

    #[inline]
    fn word(&self, word: usize) -> u64 {
        let low = self.low_words[word] >> self.first_bit;
        let high = self.high_words[word] << (64 - self.first_bit);
        low | high
    }
}
