//! A frame of objects that each own a buffer: spawn, update all, despawn the dead.

use std::{cell::OnceCell, hint::black_box};

use harness::{Row, Work};
use slab::Slab;
use slotmap::{DefaultKey, DenseSlotMap, SlotMap};
use sortie_pool::{Reset, Slots};

use crate::buffer::{Buffer, MANY};

/// `N` is the size of its buffer.
struct Bullet<const N: usize> {
    position: u32,
    speed: u32,
    frames_left: u32,
    trail: Buffer,
}

impl<const N: usize> Default for Bullet<N> {
    fn default() -> Self {
        Self {
            position: 0,
            speed: 0,
            frames_left: 0,
            trail: Vec::with_capacity(N),
        }
    }
}

impl<const N: usize> Reset for Bullet<N> {
    fn reset(&mut self) {
        (self.position, self.speed, self.frames_left) = (0, 0, 0);
        self.trail.clear();
    }
}

impl<const N: usize> Bullet<N> {
    fn fire(&mut self, speed: u32, life: u8) {
        (self.speed, self.frames_left) = (speed, life.into());
    }

    /// False when the bullet has died.
    fn update(&mut self, total: &mut u64) -> bool {
        self.position += self.speed;
        self.trail.push(self.position as u8);
        self.frames_left -= 1;
        *total += u64::from(self.position) + self.trail.len() as u64;
        self.frames_left > 0
    }
}

pub fn row(row: &Row) {
    case::<64>(row, "64 B, one frame to live", 1);
    case::<64>(row, "64 B, 1 to 3 frames to live", 3);
    case::<1024>(row, "1 KiB, one frame to live", 1);
    case::<1024>(row, "1 KiB, 1 to 3 frames to live", 3);
}

fn case<const N: usize>(row: &Row, name: &str, longest: u8) {
    // Too many for a branch predictor to learn.
    let mut random = fastrand::Rng::with_seed(1);
    let lives: Vec<u8> = (0..256 * MANY).map(|_| random.u8(1..=longest)).collect();
    let expected = OnceCell::new();
    let ours = |world: &mut Slots<Bullet<N>>, speed, life| world.spawn().1.fire(speed, life);
    let new = |speed, life| {
        let mut bullet = Bullet::<N>::default();
        bullet.fire(speed, life);
        bullet
    };
    // The containers have the same methods, but share no trait.
    macro_rules! entrant {
        ($world:ty, $spawn:expr) => {
            entrant::<$world>(&lives, &expected, $spawn, |world, total| {
                world.retain(|_, bullet| bullet.update(total))
            })
        };
        ($peer:ty) => {
            entrant!($peer, |world, speed, life| _ =
                world.insert(new(speed, life)))
        };
    }
    row.case(name, entrant!(Slots<_>, ours))
        .per(MANY)
        .peer("slotmap", entrant!(SlotMap<DefaultKey, _>))
        .peer("slotmap (dense)", entrant!(DenseSlotMap<DefaultKey, _>))
        .peer("slab", entrant!(Slab<_>))
        .run();
}

/// Checks that all the frames add up to what they did for the first entrant.
fn entrant<W: Default>(
    lives: &[u8],
    expected: &OnceCell<u64>,
    spawn: impl Fn(&mut W, u32, u8),
    update: impl Fn(&mut W, &mut u64),
) -> impl Work {
    let (mut world, mut frames) = (W::default(), lives.chunks(MANY).cycle());
    let mut frame = move || {
        let (world, mut total) = (black_box(&mut world), 0);
        for (speed, &life) in (0..).zip(frames.next().unwrap()) {
            spawn(world, speed, life);
        }
        update(world, &mut total);
        total
    };
    let total = lives.chunks(MANY).map(|_| frame()).sum();
    assert_eq!(total, *expected.get_or_init(|| total));
    frame
}
