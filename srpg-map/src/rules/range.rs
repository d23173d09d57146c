//! A weapon's distances.

use core::fmt;
use core::ops::RangeInclusive;

use crate::storage::ByteSet;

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
    pub(crate) distances: ByteSet,
    pub(crate) limits: Limits,
}

/// What a weapon needs, besides the right distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Limits {
    pub needs_sight: bool,
    /// How far up and how far down it reaches, if that is limited.
    pub vertical: Option<(u8, u8)>,
}

impl Limits {
    pub const NONE: Self = Self {
        needs_sight: false,
        vertical: None,
    };

    /// Whether a weapon at one height reaches another.
    pub fn reaches(self, from: u8, to: u8) -> bool {
        match self.vertical {
            Some((up, down)) => to <= from.saturating_add(up) && to >= from.saturating_sub(down),
            None => true,
        }
    }
}

impl Range {
    /// The distances from one to another. If the first is the greater, there are none.
    pub const fn new(distances: RangeInclusive<u8>) -> Self {
        let empty = Self {
            distances: ByteSet::EMPTY,
            limits: Limits::NONE,
        };
        empty.and(distances)
    }

    /// Adds more distances.
    pub const fn and(mut self, distances: RangeInclusive<u8>) -> Self {
        // A `const fn` cannot use `for`.
        let mut distance = *distances.start() as usize;
        while distance <= *distances.end() as usize {
            self.distances.insert(distance as u8);
            distance += 1;
        }
        self
    }

    /// Makes the weapon need a [line of sight](crate::Map::line_of_sight). This is also what stops
    /// a sword at a [solid wall](crate::Wall::Solid).
    pub const fn in_sight(mut self) -> Self {
        self.limits.needs_sight = true;
        self
    }

    /// Limits the weapon to cells at most `up` higher and `down` lower than the attacker's.
    pub const fn vertical(mut self, up: u8, down: u8) -> Self {
        self.limits.vertical = Some((up, down));
        self
    }

    /// Whether the weapon hits at this distance.
    pub fn contains(&self, distance: u32) -> bool {
        self.distances.contains(distance)
    }

    /// The greatest distance at which the weapon hits, or 0 if there is none.
    pub(crate) fn longest(&self) -> u32 {
        self.distances.greatest()
    }
}

impl fmt::Debug for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.distances.iter()).finish()?;
        write!(f, " {:?}", self.limits)
    }
}
