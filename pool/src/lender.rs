//! What a lease needs from the pool that it came from.

use crate::stack::Stack;

/// A `Pool` or a `Local`, as a lease sees it.
pub(crate) trait Lender<T> {
    /// What the lender counts in its stack.
    type Counts;

    /// The stack that the lease's node goes back to.
    fn stack(&self) -> &Stack<T, Self::Counts>;

    /// Runs the user's reset. False means that the object must be dropped.
    fn reset_object(&self, object: &mut T) -> bool;

    /// Takes an object that has been reset, but for which the stack had no room.
    fn take_overflow(&self, object: T);

    /// Notes that a lease has ended, and that the user keeps its object.
    fn count_as_allocated(&self);
}
