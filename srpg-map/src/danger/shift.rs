//! Moving every cell of a plane at once.

use crate::cell_layout::CellLayout;

/// Sets `beside` to the cells that a step in one of `N` directions leads to, from any of `cells`.
/// `step` gives each one's offset, and the cells that it may enter. Unless `MASKED`, it may enter any.
///
/// The loop is over slices of one length, which the compiler turns into vector code.
#[inline(never)] // As an argument, `beside` is known to overlap no other slice.
pub(super) fn shift<'a, const N: usize, const MASKED: bool>(
    layout: &CellLayout,
    cells: &[u64],
    step: impl Fn(usize) -> (i32, &'a [u64]),
    beside: &mut [u64],
) {
    // The layout puts no cell in the words at either end, so they are only read.
    let margin = layout.longest_offset().div_ceil(64);
    let beside = &mut beside[margin..cells.len() - margin];
    let (words, mut steps) = (beside.len(), [(0, [&[][..]; 3]); N]);
    for (number, prepared) in steps.iter_mut().enumerate() {
        let (offset, open) = step(number);
        let first = (64 * margin).wrapping_add_signed(-offset as isize);
        let (low, high) = (&cells[first / 64..], &cells[first / 64 + 1..]);
        let open = if MASKED { &open[margin..] } else { cells };
        *prepared = (first % 64, [&low[..words], &high[..words], &open[..words]]);
    }
    for word in 0..words {
        beside[word] = steps.iter().fold(0, |all, (by, [low, high, open])| {
            let moved = low[word] >> by | high[word] << (64 - by);
            all | if MASKED { moved & open[word] } else { moved }
        });
    }
}
