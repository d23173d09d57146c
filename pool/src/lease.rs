//! The guard that brings an object back, and the calls that take one from a `Pool`.

#![expect(private_bounds, reason = "only this crate lends")]

use alloc::boxed::Box;
use core::{
    fmt,
    mem::ManuallyDrop,
    ops::{Deref, DerefMut},
};

use crate::{Pool, lender::Lender, list::Node};

impl<T> Pool<T> {
    /// An idle object or a new one, which is recycled when the guard is dropped.
    ///
    /// # Panics
    /// At the [`limit`](Self::limit), if there is one.
    #[inline]
    #[track_caller]
    pub fn lease(&self) -> Lease<'_, T> {
        self.try_lease()
            .expect("the pool has reached its lease limit; `try_lease` gives `None` here")
    }

    /// As [`lease`](Self::lease), but `None` at the [`limit`](Self::limit).
    ///
    /// ```
    /// let voices = sortie_pool::Pool::new(Vec::<f32>::new).limit(1);
    /// let playing = voices.try_lease();
    /// assert!(playing.is_some());
    /// assert!(voices.try_lease().is_none());
    /// ```
    #[inline]
    pub fn try_lease(&self) -> Option<Lease<'_, T>> {
        let node = self.start_lease()?;
        Some(Lease::new(node, self))
    }
}

/// An object on loan, which is recycled when this is dropped. `L` is where it came from: a
/// [`Pool`], or a thread's `Local`.
///
/// ```
/// let pool = sortie_pool::Pool::new(Vec::new).reset(Vec::clear);
/// let mut path = pool.lease();
/// path.push((3, 4));
/// drop(path);
/// assert_eq!(pool.idle(), 1);
/// assert!(pool.lease().is_empty());
/// ```
#[must_use = "a lease that is not kept goes straight back"]
#[doc(alias = "PooledObject")]
pub struct Lease<'a, T, L: Lender<T> = Pool<T>> {
    /// `None` once the lease has ended. Our `drop` always leaves `None` here, so nothing leaks.
    /// Without `ManuallyDrop`, the compiler would check the field again after each `drop`.
    node: ManuallyDrop<Option<Box<Node<T>>>>,
    lender: &'a L,
}

impl<'a, T, L: Lender<T>> Lease<'a, T, L> {
    #[inline]
    pub(crate) fn new(node: Box<Node<T>>, lender: &'a L) -> Self {
        let node = ManuallyDrop::new(Some(node));
        Self { node, lender }
    }

    /// Ends the lease and keeps its object, as if it had come from `allocate`.
    ///
    /// ```
    /// let pool = sortie_pool::Pool::new(String::new);
    /// let text: String = pool.lease().into_inner();
    /// assert_eq!(pool.idle(), 0);
    /// assert_eq!(pool.stats().out, 1);
    /// pool.recycle(text);
    /// ```
    pub fn into_inner(mut self) -> T {
        let node = self.node.take().expect("a lease holds its object");
        let object = self.lender.stack().take_object(node);
        self.lender.count_as_allocated();
        object
    }
}

impl<T, L: Lender<T>> Deref for Lease<'_, T, L> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        let object = self.node.as_ref().and_then(|node| node.object.as_ref());
        object.expect("a lease holds its object")
    }
}

impl<T, L: Lender<T>> DerefMut for Lease<'_, T, L> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        let object = self.node.as_mut().and_then(|node| node.object.as_mut());
        object.expect("a lease holds its object")
    }
}

impl<T, L: Lender<T>> Drop for Lease<'_, T, L> {
    #[inline]
    fn drop(&mut self) {
        let Some(mut node) = self.node.take() else {
            // `into_inner` has ended the lease.
            return;
        };
        let lender = self.lender;
        let stack = lender.stack();

        let object = node.object.as_mut().expect("a lease holds its object");
        let is_reusable = stack.end_lease_on_panic(|| lender.reset_object(object));
        if !is_reusable {
            end_refused(lender, node);
            return;
        }

        if let Err(node) = stack.push_node(node) {
            end_without_room(lender, node);
        }
    }
}

/// Ends a lease whose object the reset has refused.
#[cold]
#[inline(never)]
fn end_refused<T>(lender: &impl Lender<T>, node: Box<Node<T>>) {
    let object = lender.stack().take_object(node);
    drop(object);
}

/// Ends a lease that came back to a full stack.
#[cold]
#[inline(never)]
fn end_without_room<T>(lender: &impl Lender<T>, node: Box<Node<T>>) {
    let object = lender.stack().take_object(node);
    lender.take_overflow(object);
}

impl<T: fmt::Debug, L: Lender<T>> fmt::Debug for Lease<'_, T, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}
