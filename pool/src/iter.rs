//! The iterators of [`Slots`](crate::Slots).
//!
//! They all visit the live objects in the same order. Each knows its length, and can also run
//! from the back.

use alloc::vec::{self, Vec};
use core::{
    fmt,
    iter::{Copied, FusedIterator, Zip},
    slice,
};

use crate::Handle;

/// Implements `Debug` and the iterator traits for a struct, by passing each call to its `inner`.
macro_rules! forward_to_inner {
    ($name:ident $(<$lifetime:lifetime>)?, Item = $item:ty) => {
        impl<$($lifetime,)? T> Iterator for $name<$($lifetime,)? T> {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                self.inner.next()
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.inner.size_hint()
            }

            #[inline]
            fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
                self.inner.nth(skipped)
            }

            #[inline]
            fn fold<B, F: FnMut(B, Self::Item) -> B>(self, start: B, step: F) -> B {
                self.inner.fold(start, step)
            }
        }

        impl<$($lifetime,)? T> DoubleEndedIterator for $name<$($lifetime,)? T> {
            #[inline]
            fn next_back(&mut self) -> Option<Self::Item> {
                self.inner.next_back()
            }
        }

        impl<$($lifetime,)? T> ExactSizeIterator for $name<$($lifetime,)? T> {}

        impl<$($lifetime,)? T> FusedIterator for $name<$($lifetime,)? T> {}

        impl<$($lifetime,)? T> fmt::Debug for $name<$($lifetime,)? T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("remaining", &self.len()).finish()
            }
        }
    };
}

type Handles<'a, T> = Copied<slice::Iter<'a, Handle<T>>>;

/// Handles and references to their objects, from [`Slots::iter`](crate::Slots::iter).
#[must_use = "an iterator does nothing until it is used"]
pub struct Iter<'a, T> {
    inner: Zip<Handles<'a, T>, slice::Iter<'a, T>>,
}

impl<'a, T> Iter<'a, T> {
    pub(crate) fn new(handles: &'a [Handle<T>], objects: &'a [T]) -> Self {
        let inner = handles.iter().copied().zip(objects);
        Self { inner }
    }
}

// Not derived, because a derive would require `T: Clone`.
impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        let inner = self.inner.clone();
        Self { inner }
    }
}

forward_to_inner!(Iter<'a>, Item = (Handle<T>, &'a T));

/// Handles and mutable references to their objects, from
/// [`Slots::iter_mut`](crate::Slots::iter_mut).
#[must_use = "an iterator does nothing until it is used"]
pub struct IterMut<'a, T> {
    inner: Zip<Handles<'a, T>, slice::IterMut<'a, T>>,
}

impl<'a, T> IterMut<'a, T> {
    pub(crate) fn new(handles: &'a [Handle<T>], objects: &'a mut [T]) -> Self {
        let inner = handles.iter().copied().zip(objects);
        Self { inner }
    }
}

forward_to_inner!(IterMut<'a>, Item = (Handle<T>, &'a mut T));

/// References to the objects, from [`Slots::values`](crate::Slots::values).
#[must_use = "an iterator does nothing until it is used"]
pub struct Values<'a, T> {
    inner: slice::Iter<'a, T>,
}

impl<'a, T> Values<'a, T> {
    pub(crate) fn new(objects: &'a [T]) -> Self {
        let inner = objects.iter();
        Self { inner }
    }
}

// Not derived, because a derive would require `T: Clone`.
impl<T> Clone for Values<'_, T> {
    fn clone(&self) -> Self {
        let inner = self.inner.clone();
        Self { inner }
    }
}

forward_to_inner!(Values<'a>, Item = &'a T);

/// Mutable references to the objects, from [`Slots::values_mut`](crate::Slots::values_mut).
#[must_use = "an iterator does nothing until it is used"]
pub struct ValuesMut<'a, T> {
    inner: slice::IterMut<'a, T>,
}

impl<'a, T> ValuesMut<'a, T> {
    pub(crate) fn new(objects: &'a mut [T]) -> Self {
        let inner = objects.iter_mut();
        Self { inner }
    }
}

forward_to_inner!(ValuesMut<'a>, Item = &'a mut T);

/// Handles and their objects, from a `for` loop that consumes a [`Slots`](crate::Slots).
#[derive(Clone)]
#[must_use = "an iterator does nothing until it is used"]
pub struct IntoIter<T> {
    inner: Zip<vec::IntoIter<Handle<T>>, vec::IntoIter<T>>,
}

impl<T> IntoIter<T> {
    pub(crate) fn new(handles: Vec<Handle<T>>, objects: Vec<T>) -> Self {
        let inner = handles.into_iter().zip(objects);
        Self { inner }
    }
}

forward_to_inner!(IntoIter, Item = (Handle<T>, T));

/// Objects and the handles that they had, from [`Slots::drain`](crate::Slots::drain). Dropping
/// it drops the objects that it has not given.
pub struct Drain<'a, T> {
    inner: Zip<vec::Drain<'a, Handle<T>>, vec::Drain<'a, T>>,
}

impl<'a, T> Drain<'a, T> {
    pub(crate) fn new(handles: vec::Drain<'a, Handle<T>>, objects: vec::Drain<'a, T>) -> Self {
        let inner = handles.zip(objects);
        Self { inner }
    }
}

forward_to_inner!(Drain<'a>, Item = (Handle<T>, T));
