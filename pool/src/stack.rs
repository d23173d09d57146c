//! One thread's idle objects, for both `Pool` and `Local`.
//!
//! The stack has two parts. The objects that came back from leases are on top, each still in the
//! boxed node of its lease. All the others are in a `Vec` below them.
//!
//! ```text
//!   lease and return ──►  returned: node ─► node ─► node     the top of the stack
//!                            │
//!                            │ `with_objects` first moves these objects down,
//!                            ▼ and keeps their empty nodes in `spare_nodes`
//!   everything else ───►  objects: [ a b c ]   counts        the bottom of the stack
//! ```
//!
//! The list, `returned`, makes leases fast: a lease from it moves one pointer and checks nothing.
//! No check is needed, because every other change to the stack empties the list. So a lease from
//! the list only takes the place of a lease that has ended since the counts last changed. It cannot
//! break the pool's limit, set a new peak, or take an object that `trim` counts as unused.
//!
//! Two rules keep the stack right:
//!
//! - Only [`Stack::with_objects`] changes the `Vec` or the counts, and it empties the list first.
//! - The user's code (the factory, the reset, an object's `Drop`) never runs inside
//!   `with_objects`. That code may use the pool, and would find the `RefCell` borrowed.

use alloc::{boxed::Box, vec::Vec};
use core::{
    cell::{Cell, RefCell},
    mem,
};

use crate::list::{List, Node};

/// Idle objects, and the `Counts` that their owner keeps about them.
pub struct Stack<T, Counts> {
    /// The nodes that leases have given back, each with its object.
    returned: List<T>,
    bottom: RefCell<Bottom<T, Counts>>,
    /// The most objects that the list and the `Vec` may hold together. This is a limit, and
    /// reserves no memory.
    capacity: usize,
    /// The most objects that the list may hold: `capacity`, less the objects in the `Vec`.
    list_capacity: Cell<usize>,
    /// How many nodes are in leases or in the list.
    nodes_in_use: Cell<usize>,
    /// Empty nodes, kept so that a new lease does not allocate.
    spare_nodes: RefCell<Vec<Box<Node<T>>>>,
}

/// The part of a stack that may change only while the list is empty.
struct Bottom<T, Counts> {
    objects: Vec<T>,
    counts: Counts,
}

impl<T, Counts> Stack<T, Counts> {
    pub fn new(capacity: usize, counts: Counts) -> Self {
        let bottom = Bottom {
            objects: Vec::new(),
            counts,
        };
        Self {
            returned: List::new(),
            bottom: RefCell::new(bottom),
            capacity,
            list_capacity: Cell::new(capacity),
            nodes_in_use: Cell::new(0),
            spare_nodes: RefCell::default(),
        }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Changes the capacity, and drops the objects that no longer fit.
    pub fn set_capacity(&mut self, capacity: usize) {
        let kept = self.len().min(capacity);
        let surplus = self.with_objects(|objects, _| objects.split_off(kept));

        self.capacity = capacity;
        self.list_capacity.set(capacity - kept);
        self.fit_spare_nodes();
        drop(surplus);
    }

    /// How many objects are idle.
    pub fn len(&self) -> usize {
        let in_vec = self.capacity - self.list_capacity.get();
        in_vec + self.returned.len()
    }

    /// How many leases are out.
    pub fn leases(&self) -> usize {
        self.nodes_in_use.get() - self.returned.len()
    }

    /// A copy of the owner's counts.
    pub fn counts(&self) -> Counts
    where
        Counts: Copy,
    {
        self.bottom.borrow().counts
    }

    /// Runs `change` on all the idle objects, bottom first, and on the counts.
    ///
    /// `change` must leave no more objects than the capacity, and must not run the user's code.
    #[inline]
    pub fn with_objects<R>(&self, change: impl FnOnce(&mut Vec<T>, &mut Counts) -> R) -> R {
        let mut bottom = self.bottom.borrow_mut();
        let Bottom { objects, counts } = &mut *bottom;
        // With no node in use, the list must be empty, and the call can be skipped.
        if self.nodes_in_use.get() > 0 {
            self.move_list_into(objects);
        }

        let result = change(objects, counts);
        self.list_capacity.set(self.capacity - objects.len());
        result
    }

    /// Puts `object` on top, or gives it back if the stack is full.
    #[inline]
    pub fn push(&self, object: T) -> Result<(), T> {
        self.with_objects(|objects, _| {
            if objects.len() == self.capacity {
                return Err(object);
            }
            objects.push(object);
            Ok(())
        })
    }

    /// Leaves one spare node for each idle object, so that leasing them all allocates nothing.
    pub fn fit_spare_nodes(&self) {
        let idle = self.with_objects(|objects, _| objects.len());
        self.spare_nodes.borrow_mut().resize_with(idle, Node::spare);
    }

    /// Starts a lease with the node that came back last, if the list has any.
    #[inline]
    pub fn pop_node(&self) -> Option<Box<Node<T>>> {
        self.returned.pop()
    }

    /// Starts a lease with a spare node, and fills it with the object that `find_object` gives.
    pub fn start_lease_with(&self, find_object: impl FnOnce() -> T) -> Box<Node<T>> {
        let spare = self.spare_nodes.borrow_mut().pop();
        let mut node = spare.unwrap_or_else(Node::spare);

        // Count the lease first. `find_object` may run a factory that takes a lease of its own,
        // and the pool's limit must hold for the two together.
        self.nodes_in_use.update(|count| count + 1);
        let object = self.end_lease_on_panic(find_object);
        node.object = Some(object);
        node
    }

    /// Ends a lease by putting its node on top. Gives the node back if the stack is full.
    #[inline]
    pub fn push_node(&self, node: Box<Node<T>>) -> Result<(), Box<Node<T>>> {
        if self.returned.len() >= self.list_capacity.get() {
            return Err(node);
        }
        self.returned.push(node);
        Ok(())
    }

    /// Takes the object out of a node that is in use, and keeps the node as a spare. If the node
    /// belongs to a lease, this ends the lease.
    pub fn take_object(&self, mut node: Box<Node<T>>) -> T {
        let object = node.object.take();
        self.spare_nodes.borrow_mut().push(node);
        self.nodes_in_use.update(|count| count - 1);
        object.expect("a node in use holds an object")
    }

    /// Runs the user's code for a lease. If the code panics, the lease no longer counts as out.
    #[inline]
    pub fn end_lease_on_panic<R>(&self, user_code: impl FnOnce() -> R) -> R {
        let guard = EndLeaseOnDrop {
            nodes_in_use: &self.nodes_in_use,
        };
        let result = user_code();
        mem::forget(guard);
        result
    }

    /// Moves the list's objects to the end of `objects`, and keeps the order of the stack.
    #[cold]
    #[inline(never)]
    fn move_list_into(&self, objects: &mut Vec<T>) {
        let first_moved = objects.len();
        while let Some(node) = self.returned.pop() {
            objects.push(self.take_object(node));
        }
        // The list gave its top object first, but the top of the `Vec` is its end.
        objects[first_moved..].reverse();
    }
}

impl<T, Counts> Drop for Stack<T, Counts> {
    fn drop(&mut self) {
        // Left to itself, a long list would drop by recursion and overflow the call stack.
        self.move_list_into(&mut self.bottom.borrow_mut().objects);
    }
}

/// The guard of [`Stack::end_lease_on_panic`]. Only a panic drops it.
struct EndLeaseOnDrop<'a> {
    nodes_in_use: &'a Cell<usize>,
}

impl Drop for EndLeaseOnDrop<'_> {
    fn drop(&mut self) {
        self.nodes_in_use.update(|count| count - 1);
    }
}
