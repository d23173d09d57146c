//! The pooled object, and the loop that takes and returns it.

use std::hint::black_box;
use std::ops::DerefMut;

pub type Buffer = Vec<u8>;

const CAPACITY: usize = 1024;

/// The most buffers that a thread holds.
pub const MANY: usize = 1000;

pub fn new_buffer() -> Buffer {
    Vec::with_capacity(CAPACITY)
}

/// How `opool` makes and resets a buffer.
pub struct OpoolAllocator;

impl opool::PoolAllocator<Buffer> for OpoolAllocator {
    #[inline]
    fn allocate(&self) -> Buffer {
        new_buffer()
    }

    #[inline]
    fn reset(&self, buffer: &mut Buffer) {
        buffer.clear();
    }
}

/// A buffer in use: a pool's guard, or an [`Owned`].
pub trait Held: DerefMut<Target = Buffer> {}
impl<H: DerefMut<Target = Buffer>> Held for H {}

/// A buffer held by value.
#[derive(derive_more::Deref, derive_more::DerefMut)]
pub struct Owned(pub Buffer);

/// How many buffers a thread takes before it returns them.
#[derive(Clone, Copy)]
pub enum AtOnce {
    One,
    Many,
}

impl AtOnce {
    pub const ALL: [Self; 2] = [Self::One, Self::Many];

    pub fn name(self) -> &'static str {
        match self {
            Self::One => "one at a time",
            Self::Many => "1,000 at a time",
        }
    }

    pub fn count(self) -> usize {
        match self {
            Self::One => 1,
            Self::Many => MANY,
        }
    }
}

/// Checks that `take` gives an empty 1 KiB buffer, also after a used one has come back.
pub fn check_pool<H: Held>(take: impl Fn() -> H, give_back: impl Fn(H)) {
    for _ in 0..5 * MANY {
        let mut buffer = take();
        assert_eq!(buffer.len(), 0);
        assert_eq!(buffer.capacity(), CAPACITY);
        buffer.push(1);
        give_back(buffer);
    }
}

/// Takes [`MANY`] buffers in each round, and returns them by dropping them.
#[inline(never)]
pub fn take_and_return<H: Held>(rounds: u64, at_once: AtOnce, take: impl Fn() -> H) {
    let take_and_use = || {
        let mut buffer = take();
        black_box(&mut *buffer);
        buffer
    };
    let mut held = Vec::with_capacity(at_once.count());
    for _ in 0..rounds {
        match at_once {
            AtOnce::One => {
                for _ in 0..MANY {
                    drop(take_and_use());
                }
            }
            AtOnce::Many => {
                // A loop of `push` would add a check of the capacity to each buffer's time.
                held.extend((0..MANY).map(|_| take_and_use()));
                held.clear();
            }
        }
    }
}
