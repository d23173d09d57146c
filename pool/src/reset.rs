//! How `Slots` makes a despawned object ready for the next spawn.

use alloc::{collections::VecDeque, string::String, vec::Vec};

/// An object that can be made as good as new while it keeps its heap memory.
///
/// Naming every field makes the compiler point here when one is added:
///
/// ```
/// #[derive(Default)]
/// struct Bullet { damage: u32, trail: Vec<[f32; 2]> }
///
/// impl sortie_pool::Reset for Bullet {
///     fn reset(&mut self) {
///         let Self { damage, trail } = self;
///         *damage = 0;
///         trail.clear();
///     }
/// }
/// ```
#[doc(alias = "IPoolable", alias = "IReference", alias = "OnRecycled")]
pub trait Reset: Default {
    /// Makes the object equal to `Self::default()`.
    fn reset(&mut self);
}

impl<T> Reset for Vec<T> {
    fn reset(&mut self) {
        self.clear();
    }
}

impl<T> Reset for VecDeque<T> {
    fn reset(&mut self) {
        self.clear();
    }
}

impl Reset for String {
    fn reset(&mut self) {
        self.clear();
    }
}
