//! A weapon's distances.

use core::fmt;
use core::ops::RangeInclusive;

use crate::cell_set::{bit, ones};

/// The distances at which a weapon hits, in [`Grid::distance`](crate::Grid::distance).
///
/// ```
/// use sortie_srpg_map::Range;
///
/// let dagger_and_ballista = Range::new(1..=1).and(3..=10);
/// assert!(dagger_and_ballista.contains(3) && !dagger_and_ballista.contains(2));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Range {
    bits: [u64; 4],
    pub(crate) needs_sight: bool,
}

impl Range {
    /// The distances from one to another. If the first is the greater, there are none.
    pub const fn new(distances: RangeInclusive<u8>) -> Self {
        Self {
            bits: [0; 4],
            needs_sight: false,
        }
        .and(distances)
    }

    /// Adds more distances.
    pub const fn and(mut self, distances: RangeInclusive<u8>) -> Self {
        let mut distance = *distances.start() as usize;
        while distance <= *distances.end() as usize {
            self.bits[distance / 64] |= bit(distance);
            distance += 1;
        }
        self
    }

    /// Makes the weapon need a [line of sight](crate::Map::line_of_sight).
    pub const fn in_sight(self) -> Self {
        Self {
            needs_sight: true,
            ..self
        }
    }

    /// Whether the weapon hits at this distance.
    #[inline]
    pub fn contains(&self, distance: u32) -> bool {
        let distance = distance as usize;
        self.bits
            .get(distance / 64)
            .is_some_and(|word| word & bit(distance) != 0)
    }

    /// The distances, rising.
    pub(crate) fn distances(&self) -> impl Iterator<Item = u32> {
        let words = self.bits.iter().enumerate();
        words
            .flat_map(|(word, &bits)| ones(word, bits))
            .map(|distance| distance as u32)
    }

    pub(crate) fn union(self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    pub(crate) fn intersection(self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    pub(crate) fn difference(self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    fn combine(mut self, other: &Self, rule: impl Fn(u64, u64) -> u64) -> Self {
        self.bits
            .iter_mut()
            .zip(other.bits)
            .for_each(|(own, other)| *own = rule(*own, other));
        self
    }

    pub(crate) fn longest(&self) -> u32 {
        let word = self.bits.iter().rposition(|&bits| bits != 0);
        word.map_or(0, |word| word as u32 * 64 + self.bits[word].ilog2())
    }
}

impl fmt::Debug for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.distances()).finish()?;
        f.write_str(if self.needs_sight { " in sight" } else { "" })
    }
}
