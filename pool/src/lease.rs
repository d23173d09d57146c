//! The guard that brings an object back.

#![expect(private_bounds, reason = "only this crate lends")]

use alloc::boxed::Box;
use core::{
    fmt,
    mem::ManuallyDrop,
    ops::{Deref, DerefMut},
};

use crate::{
    Pool,
    stack::{Link, Node, Stack},
};

/// What a lease needs of the `Pool` or `Local` that it came from.
pub(crate) trait Lender<T> {
    fn stack(&self) -> &Stack<T, impl Sized>;

    /// The user's reset.
    fn clean(&self, object: &mut T) -> bool;

    /// Takes a clean object for which the stack had no room.
    fn overflow(&self, object: T);

    /// Notes that a lease has ended, and that its object stays out.
    fn count_as_allocated(&self) {}
}

/// An object on loan, which is recycled when this is dropped. `L` is where it came from: a
/// [`Pool`], or a thread's `Local`.
///
/// ```
/// let pool = sortie_pool::Pool::new(Vec::new).reset(Vec::clear);
/// let mut path = pool.lease();
/// path.push((3, 4));
/// drop(path);
/// assert!(pool.idle() == 1 && pool.lease().is_empty());
/// ```
#[must_use = "a lease that is not kept goes straight back"]
#[doc(alias = "PooledObject")]
pub struct Lease<'a, T, L: Lender<T> = Pool<T>> {
    /// `drop` takes the node, and leaves nothing to drop.
    node: ManuallyDrop<Link<T>>,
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
    /// assert_eq!((pool.idle(), pool.stats().out), (0, 1));
    /// pool.recycle(text);
    /// ```
    pub fn into_inner(mut self) -> T {
        let node = self.node.take();
        let object = node.and_then(|node| self.lender.stack().empty_node(node));
        self.lender.count_as_allocated();
        object.expect("a lease holds its object")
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
            return;
        };
        let (lender, stack) = (self.lender, self.lender.stack());
        let object = node.object.as_mut();
        if !stack.guarded(|| object.is_some_and(|object| lender.clean(object))) {
            end(lender, node, false);
        } else if let Some(node) = stack.push_node(node) {
            end(lender, node, true);
        }
    }
}

/// Ends a lease whose node does not go back on the stack.
#[cold]
#[inline(never)]
fn end<T>(lender: &impl Lender<T>, node: Box<Node<T>>, clean: bool) {
    if let Some(object) = lender.stack().empty_node(node).filter(|_| clean) {
        lender.overflow(object);
    }
}

impl<T: fmt::Debug, L: Lender<T>> fmt::Debug for Lease<'_, T, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}
