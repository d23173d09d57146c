//! A reference to an object in `Slots`: a slot's number and a generation.

use core::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
    num::{NonZeroU64, TryFromIntError},
};

/// Adding this to a handle's bits gives the next generation of the same slot.
const ONE_GENERATION: NonZeroU64 = NonZeroU64::new(1 << 32).unwrap();

/// Refers to an object in a [`Slots<T>`](crate::Slots) until it is removed or despawned, and
/// to nothing ever after. It means nothing to another `Slots`.
///
/// It is 8 bytes, also in an `Option`. For a physics engine's user data or a network message,
/// it converts to a `u64` that is never 0, and back with `try_from`.
///
/// ```
/// let mut units = sortie_pool::Slots::new();
/// let knight = units.insert("knight");
/// let user_data = u64::from(knight);
/// let handle = sortie_pool::Handle::try_from(user_data)?;
/// assert_eq!(units[handle], "knight");
/// # Ok::<(), std::num::TryFromIntError>(())
/// ```
pub struct Handle<T> {
    /// The high 32 bits are the generation, which starts at 1. The low 32 bits are the slot.
    /// Save files hold this number, so its layout must not change.
    bits: NonZeroU64,
    /// Ties the handle to `T`. With `fn() -> T`, a handle is `Send` and `Sync` for any `T`.
    object: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    pub(crate) fn from_bits(bits: NonZeroU64) -> Self {
        Self {
            bits,
            object: PhantomData,
        }
    }

    /// The first handle of a slot.
    pub(crate) fn first(slot: u32) -> Self {
        Self::from_bits(ONE_GENERATION | u64::from(slot))
    }

    /// The slot's next handle, or `None` when its generations are used up.
    pub(crate) fn next(self) -> Option<Self> {
        let bits = self.bits.checked_add(ONE_GENERATION.get())?;
        Some(Self::from_bits(bits))
    }

    pub(crate) fn slot(self) -> usize {
        let low_bits = self.bits.get() as u32;
        low_bits as usize
    }

    fn generation(self) -> u64 {
        self.bits.get() / ONE_GENERATION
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

// These traits are not derived, because a derive would require them of `T` too.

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
        write!(f, "Handle({}v{})", self.slot(), self.generation())
    }
}
