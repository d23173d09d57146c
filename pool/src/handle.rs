//! The name of one life of an object in `Slots`.

use core::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
    num::{NonZeroU64, TryFromIntError},
};

/// One generation, in a handle's bits.
const GENERATION: NonZeroU64 = NonZeroU64::new(1 << 32).unwrap();

/// Refers to an object in a [`Slots<T>`](crate::Slots) until it is removed or despawned, and
/// to nothing ever after. It means nothing to another `Slots`.
///
/// It is 8 bytes, also in an `Option`. For a physics engine's user data or a network message,
/// it converts to a `u64` that is never 0, and back with `try_from`.
///
/// ```
/// let mut units = sortie_pool::Slots::new();
/// let user_data = u64::from(units.insert("knight"));
/// let handle = sortie_pool::Handle::try_from(user_data)?;
/// assert_eq!(units[handle], "knight");
/// # Ok::<(), std::num::TryFromIntError>(())
/// ```
pub struct Handle<T> {
    /// The generation, from 1, in the high half; the slot in the low half. This is stored.
    bits: NonZeroU64,
    object: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    pub(crate) fn from_bits(bits: NonZeroU64) -> Self {
        let object = PhantomData;
        Self { bits, object }
    }

    /// The first handle of a slot.
    pub(crate) fn first(slot: u32) -> Self {
        Self::from_bits(GENERATION | u64::from(slot))
    }

    /// The slot's next handle, or `None` when its generations are used up.
    pub(crate) fn next(self) -> Option<Self> {
        self.bits.checked_add(GENERATION.get()).map(Self::from_bits)
    }

    pub(crate) fn slot(self) -> usize {
        self.bits.get() as u32 as usize
    }
}

impl<T> From<Handle<T>> for u64 {
    fn from(handle: Handle<T>) -> Self {
        handle.bits.get()
    }
}

/// Only 0 is refused. Any other number is a handle, which finds its own object or nothing.
impl<T> TryFrom<u64> for Handle<T> {
    type Error = TryFromIntError;

    fn try_from(bits: u64) -> Result<Self, Self::Error> {
        NonZeroU64::try_from(bits).map(Self::from_bits)
    }
}

// Deriving these would ask the same of `T`.

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.bits.cmp(&other.bits)
    }
}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generation = self.bits.get() / GENERATION;
        write!(f, "Handle({}v{generation})", self.slot())
    }
}
