//! The pooled object, and the loop that takes and returns it.

use std::hint::black_box;
use std::ops::DerefMut;

pub type Buffer = Vec<u8>;

/// The most buffers that a thread holds.
pub const MANY: usize = 1000;

pub const CASES: [(&str, usize); 2] = [("one at a time", 1), ("1,000 at a time", MANY)];

pub fn buffer() -> Buffer {
    Vec::with_capacity(1024)
}

/// How `opool` makes and resets a buffer.
pub struct Buffers;

impl opool::PoolAllocator<Buffer> for Buffers {
    #[inline]
    fn allocate(&self) -> Buffer {
        buffer()
    }

    #[inline]
    fn reset(&self, buffer: &mut Buffer) {
        buffer.clear();
    }
}

/// A buffer in use, however it is held.
pub trait Held: DerefMut<Target = Buffer> {}
impl<G: DerefMut<Target = Buffer>> Held for G {}

/// A buffer held by value.
#[derive(derive_more::Deref, derive_more::DerefMut)]
pub struct Owned(pub Buffer);

/// Checks that `take` gives an empty 1 KiB buffer, also after a used one has come back.
pub fn check<G: Held>(take: impl Fn() -> G, give: impl Fn(G)) {
    for _ in 0..5 * MANY {
        let mut buffer = take();
        assert_eq!((buffer.len(), buffer.capacity()), (0, 1024));
        buffer.push(1);
        give(buffer);
    }
}

/// Takes and returns `MANY` buffers, `rounds` times, holding `at_once` of them: 1 or `MANY`.
#[inline(never)]
pub fn cycle<G: Held>(rounds: u64, at_once: usize, take: impl Fn() -> G) {
    let used = || {
        let mut buffer = take();
        black_box(&mut *buffer);
        buffer
    };
    let mut held = Vec::with_capacity(at_once);
    for _ in 0..rounds {
        if at_once == 1 {
            (0..MANY).for_each(|_| drop(used()));
        } else {
            held.extend((0..MANY).map(|_| used()));
            held.clear();
        }
    }
}
