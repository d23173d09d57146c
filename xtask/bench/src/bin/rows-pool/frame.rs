//! A frame of objects that each own a buffer: spawn, update all, despawn the dead.

use std::hint::black_box;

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
    /// False when the bullet has died.
    fn update(&mut self, total: &mut u64) -> bool {
        self.position += self.speed;
        self.trail.push(self.position as u8);
        self.frames_left -= 1;
        *total += u64::from(self.position) + self.trail.len() as u64;
        self.frames_left > 0
    }
}

trait World<const N: usize>: Default {
    fn spawn(&mut self, speed: u32, frames_left: u32);
    fn retain(&mut self, keep: impl FnMut(&mut Bullet<N>) -> bool);
}

impl<const N: usize> World<N> for Slots<Bullet<N>> {
    #[inline]
    fn spawn(&mut self, speed: u32, frames_left: u32) {
        let (_, bullet) = self.spawn();
        (bullet.speed, bullet.frames_left) = (speed, frames_left);
    }

    #[inline]
    fn retain(&mut self, mut keep: impl FnMut(&mut Bullet<N>) -> bool) {
        self.retain(|_, bullet| keep(bullet));
    }
}

macro_rules! peers {
    ($($peer:ty),*) => {$(
        impl<const N: usize> World<N> for $peer {
            #[inline]
            fn spawn(&mut self, speed: u32, frames_left: u32) {
                self.insert(Bullet { speed, frames_left, ..Bullet::default() });
            }

            #[inline]
            fn retain(&mut self, mut keep: impl FnMut(&mut Bullet<N>) -> bool) {
                self.retain(|_, bullet| keep(bullet));
            }
        }
    )*};
}

type Sparse<const N: usize> = SlotMap<DefaultKey, Bullet<N>>;
type Dense<const N: usize> = DenseSlotMap<DefaultKey, Bullet<N>>;

peers!(Sparse<N>, Dense<N>, Slab<Bullet<N>>);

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
    let expected = total::<N, Slots<_>>(&lives);
    row.case(name)
        .per(MANY)
        .ours(entrant::<N, Slots<_>>(&lives, expected))
        .peer("slotmap", entrant::<N, Sparse<N>>(&lives, expected))
        .peer("slotmap (dense)", entrant::<N, Dense<N>>(&lives, expected))
        .peer("slab", entrant::<N, Slab<_>>(&lives, expected))
        .run();
}

#[inline(never)]
fn frame<const N: usize>(world: &mut impl World<N>, lives: &[u8]) -> u64 {
    for (speed, &life) in (0..).zip(lives) {
        world.spawn(speed, life.into());
    }
    let mut total = 0;
    world.retain(|bullet| bullet.update(&mut total));
    total
}

fn total<const N: usize, W: World<N>>(lives: &[u8]) -> u64 {
    let (mut world, frames) = (W::default(), lives.chunks(MANY));
    frames.map(|lives| frame(&mut world, lives)).sum()
}

fn entrant<const N: usize, W: World<N>>(lives: &[u8], expected: u64) -> impl Work {
    assert_eq!(total::<N, W>(lives), expected);
    let (mut world, mut frames) = (W::default(), lives.chunks(MANY).cycle());
    move || frame(black_box(&mut world), frames.next().unwrap())
}
