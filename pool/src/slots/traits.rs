//! The standard traits of `Slots`: cloning, loops and indexing.

use alloc::vec;
use core::{
    fmt,
    iter::Zip,
    ops::{Index, IndexMut},
    slice,
};

use super::{Slots, WithHandles};
use crate::Handle;

impl<T: Clone> Clone for Slots<T> {
    fn clone(&self) -> Self {
        Self {
            objects: self.objects.clone(),
            handles: self.handles.clone(),
            positions: self.positions.clone(),
            sorted: self.sorted.clone(),
            ..*self
        }
    }

    /// Takes or restores a snapshot in the memory that `self` has, and keeps its idle objects.
    /// Each object goes through `T::clone_from`, which reuses no buffer if it is derived.
    fn clone_from(&mut self, source: &Self) {
        self.despawner = self.despawner.or(source.despawner);
        self.truncate(source.live.min(self.live));
        self.handles.clone_from(&source.handles);
        self.positions.clone_from(&source.positions);
        self.live = source.live.min(self.objects.len());
        let (overwritten, added) = source.objects[..source.live].split_at(self.live);
        self.objects[..self.live].clone_from_slice(overwritten);
        for object in added {
            self.objects.push(object.clone());
            self.live += 1;
        }
    }
}

impl<T> IntoIterator for Slots<T> {
    type Item = (Handle<T>, T);
    type IntoIter = Zip<vec::IntoIter<Handle<T>>, vec::IntoIter<T>>;

    fn into_iter(mut self) -> Self::IntoIter {
        self.handles.truncate(self.live);
        self.objects.truncate(self.live);
        self.handles.into_iter().zip(self.objects)
    }
}

impl<'a, T> IntoIterator for &'a Slots<T> {
    type Item = (Handle<T>, &'a T);
    type IntoIter = WithHandles<'a, T, slice::Iter<'a, T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Slots<T> {
    type Item = (Handle<T>, &'a mut T);
    type IntoIter = WithHandles<'a, T, slice::IterMut<'a, T>>;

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
        let Some(object) = self.get(handle) else {
            stale(handle)
        };
        object
    }
}

/// Panics if the object is not live.
impl<T> IndexMut<Handle<T>> for Slots<T> {
    #[track_caller]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        let Some(object) = self.get_mut(handle) else {
            stale(handle)
        };
        object
    }
}

#[track_caller]
fn stale<T>(handle: Handle<T>) -> ! {
    panic!("{handle:?} has no live object")
}

impl<T: fmt::Debug> fmt::Debug for Slots<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
