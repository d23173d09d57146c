//! The standard traits of `Slots`: cloning, collecting, loops and indexing.

use alloc::vec::Vec;
use core::{
    fmt,
    ops::{Index, IndexMut},
};

use super::Slots;
use crate::{
    Handle,
    iter::{IntoIter, Iter, IterMut},
};

impl<T: Clone> Clone for Slots<T> {
    fn clone(&self) -> Self {
        Self {
            objects: self.objects.clone(),
            table: self.table.clone(),
            partitioner: self.partitioner.clone(),
            drained_handles: Vec::new(),
        }
    }

    /// Takes or restores a snapshot in the memory that `self` has, and keeps its idle objects.
    /// Objects are overwritten with `T::clone_from`. To reuse their buffers, write that method by
    /// hand: `#[derive(Clone)]` does not reuse them.
    ///
    /// If `self` has more live objects than `source`, the extra ones are dropped. To keep them
    /// for later spawns, call [`Slots::despawn_all`] first:
    ///
    /// ```
    /// let mut world = sortie_pool::Slots::<String>::new();
    /// let snapshot = world.clone();
    /// world.spawn();
    ///
    /// world.despawn_all();
    /// world.clone_from(&snapshot);
    /// assert_eq!(world.idle(), 1);
    /// ```
    fn clone_from(&mut self, source: &Self) {
        if self.len() > source.len() {
            self.drop_from(source.len());
        }

        // An object is made live before it is overwritten, and a new one only once it exists. So
        // if a clone panics, every live handle has an object, and every idle object is still reset.
        let overwritten = source.len().min(self.objects.len());
        let (to_overwrite, to_add) = source.live_objects().split_at(overwritten);
        self.table.copy_from(&source.table, overwritten);
        self.objects[..overwritten].clone_from_slice(to_overwrite);
        for object in to_add {
            self.objects.push(object.clone());
            self.table.push();
        }
    }
}

/// Inserts each object in turn. [`Slots::iter`] then gives their handles, in the same order.
///
/// ```
/// let mut party: sortie_pool::Slots<&str> = ["Ash", "Bea"].into_iter().collect();
/// party.extend(["Cid"]);
/// assert!(party.values().eq(&["Ash", "Bea", "Cid"]));
/// ```
impl<T> FromIterator<T> for Slots<T> {
    fn from_iter<I: IntoIterator<Item = T>>(objects: I) -> Self {
        let mut slots = Self::new();
        slots.extend(objects);
        slots
    }
}

/// Inserts each object in turn, so that they come last in [`Slots::iter`].
impl<T> Extend<T> for Slots<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, objects: I) {
        let objects = objects.into_iter();
        let (at_least, _) = objects.size_hint();
        self.reserve_total(self.len().saturating_add(at_least));

        for object in objects {
            self.insert(object);
        }
    }
}

impl<T> IntoIterator for Slots<T> {
    type Item = (Handle<T>, T);
    type IntoIter = IntoIter<T>;

    fn into_iter(mut self) -> Self::IntoIter {
        self.objects.truncate(self.len());
        let handles = self.table.into_live_handles();
        IntoIter::new(handles, self.objects)
    }
}

impl<'a, T> IntoIterator for &'a Slots<T> {
    type Item = (Handle<T>, &'a T);
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Slots<T> {
    type Item = (Handle<T>, &'a mut T);
    type IntoIter = IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Panics if the object is not live.
impl<T> Index<Handle<T>> for Slots<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, handle: Handle<T>) -> &T {
        match self.get(handle) {
            Some(object) => object,
            None => panic_not_live(handle),
        }
    }
}

/// Panics if the object is not live.
impl<T> IndexMut<Handle<T>> for Slots<T> {
    #[track_caller]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        match self.get_mut(handle) {
            Some(object) => object,
            None => panic_not_live(handle),
        }
    }
}

#[track_caller]
fn panic_not_live<T>(handle: Handle<T>) -> ! {
    panic!("{handle:?} has no live object")
}

impl<T: fmt::Debug> fmt::Debug for Slots<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
