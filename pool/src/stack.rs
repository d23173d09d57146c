//! One thread's idle objects, laid out so that a lease and its return move one pointer.
//!
//! ```text
//!   lease, return ──► top ─► list ─► list      objects still in the boxed nodes of their leases
//!                      │
//!                      ▼ `unboxed` moves them down first
//!   everything else ─► [ objects ]  counts     the empty nodes wait in `spare`
//! ```
//!
//! An object is in a node only if nothing but leases and returns has happened since it was out. So
//! lending it again can break no limit, set no peak, and reach no object that a trim thinks unused:
//! it needs no check. That holds because [`Stack::unboxed`] is the only way to change the `Vec` or
//! the owner's counts.
//!
//! The user's code (factory, reset, `Drop`) must not run inside `unboxed`: it may use the pool.

use alloc::{boxed::Box, vec::Vec};
use core::{
    cell::{Cell, RefCell},
    mem,
};

pub type Link<T> = Option<Box<Node<T>>>;

pub struct Node<T> {
    /// `None` in a spare node.
    pub object: Option<T>,
    next: Link<T>,
}

pub struct Stack<T, Counts> {
    /// The first node. It is kept out of the list so that one lease at a time links nothing.
    top: Cell<Link<T>>,
    list: Cell<Link<T>>,
    listed: Cell<usize>,
    /// `capacity`, less the objects in the `Vec`.
    room: Cell<usize>,
    capacity: usize,
    /// Nodes in leases, in `top` and in `list`.
    nodes: Cell<usize>,
    unboxed: RefCell<(Vec<T>, Counts)>,
    spare: RefCell<Vec<Box<Node<T>>>>,
}

impl<T, Counts> Stack<T, Counts> {
    pub fn new(capacity: usize, counts: Counts) -> Self {
        Self {
            top: Cell::new(None),
            list: Cell::new(None),
            listed: Cell::new(0),
            room: Cell::new(capacity),
            capacity,
            nodes: Cell::new(0),
            unboxed: RefCell::new((Vec::new(), counts)),
            spare: RefCell::default(),
        }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Drops the objects that no longer fit.
    pub fn set_capacity(&mut self, capacity: usize) {
        let _surplus = self.unboxed(|objects, _| objects.split_off(capacity.min(objects.len())));
        self.capacity = capacity;
        self.fit_spare_nodes();
    }

    pub fn len(&self) -> usize {
        self.capacity - self.room.get() + self.filled_nodes()
    }

    pub fn leases(&self) -> usize {
        self.nodes.get() - self.filled_nodes()
    }

    pub fn counts(&self) -> Counts
    where
        Counts: Copy,
    {
        self.unboxed.borrow().1
    }

    /// Runs `change` on all the objects, bottom first. It must leave no more than the capacity.
    #[inline]
    pub fn unboxed<R>(&self, change: impl FnOnce(&mut Vec<T>, &mut Counts) -> R) -> R {
        let (objects, counts) = &mut *self.unboxed.borrow_mut();
        if self.nodes.get() > 0 {
            self.unbox_into(objects);
        }
        let result = change(objects, counts);
        self.room.set(self.capacity - objects.len());
        result
    }

    /// Puts `object` on top, or gives it back when the stack is full.
    #[inline]
    pub fn push(&self, object: T) -> Result<(), T> {
        self.unboxed(|objects, _| {
            if objects.len() == self.capacity {
                return Err(object);
            }
            objects.push(object);
            Ok(())
        })
    }

    /// Leaves one spare node for each object, so that leasing them all allocates nothing.
    pub fn fit_spare_nodes(&self) {
        let count = self.unboxed(|objects, _| objects.len());
        self.spare.borrow_mut().resize_with(count, Node::spare);
    }

    /// The top object, if it is in a node.
    #[inline]
    pub fn pop_node(&self) -> Link<T> {
        if let Some(node) = self.top.take() {
            return Some(node);
        }
        unlikely();
        let mut node = self.list.take()?;
        fill(&self.list, node.next.take());
        self.listed.set(self.listed.get() - 1);
        Some(node)
    }

    /// A node for a new lease, which counts as out while `take` finds its object.
    pub fn fill_node(&self, take: impl FnOnce() -> T) -> Box<Node<T>> {
        let mut node = self.spare.borrow_mut().pop().unwrap_or_else(Node::spare);
        self.nodes.set(self.nodes.get() + 1);
        node.object = Some(self.guarded(take));
        node
    }

    /// Puts a lease's node on top, or gives it back when the stack is full.
    #[inline]
    pub fn push_node(&self, node: Box<Node<T>>) -> Link<T> {
        let (listed, room) = (self.listed.get(), self.room.get());
        match self.top.take() {
            None if listed < room => {}
            Some(mut below) if listed + 1 < room => {
                unlikely();
                fill(Cell::from_mut(&mut below.next), self.list.take());
                fill(&self.list, Some(below));
                self.listed.set(listed + 1);
            }
            top => {
                unlikely();
                fill(&self.top, top);
                return Some(node);
            }
        }
        fill(&self.top, Some(node));
        None
    }

    /// Ends a lease, and gives its object.
    pub fn empty_node(&self, mut node: Box<Node<T>>) -> Option<T> {
        let object = node.object.take();
        self.spare.borrow_mut().push(node);
        self.nodes.set(self.nodes.get() - 1);
        object
    }

    /// Runs the user's code on behalf of a lease. If that panics, the lease no longer counts.
    #[inline]
    pub fn guarded<R>(&self, code: impl FnOnce() -> R) -> R {
        struct Uncount<'a>(&'a Cell<usize>);

        impl Drop for Uncount<'_> {
            fn drop(&mut self) {
                self.0.set(self.0.get() - 1);
            }
        }

        let on_panic = Uncount(&self.nodes);
        let result = code();
        mem::forget(on_panic);
        result
    }

    #[inline]
    fn filled_nodes(&self) -> usize {
        let top = self.top.take();
        let count = self.listed.get() + usize::from(top.is_some());
        fill(&self.top, top);
        count
    }

    #[cold]
    #[inline(never)]
    fn unbox_into(&self, objects: &mut Vec<T>) {
        let bottom = objects.len();
        while let Some(node) = self.pop_node() {
            objects.extend(self.empty_node(node));
        }
        objects[bottom..].reverse();
    }
}

impl<T, Counts> Drop for Stack<T, Counts> {
    fn drop(&mut self) {
        // Left to itself, a long list would drop by recursion and overflow the call stack.
        self.unboxed(|_, _| ());
    }
}

impl<T> Node<T> {
    fn spare() -> Box<Self> {
        Box::new(Self {
            object: None,
            next: None,
        })
    }
}

/// Sets a link that is known to be empty, without the code to drop what it held.
#[inline]
fn fill<T>(link: &Cell<Link<T>>, value: Link<T>) {
    mem::forget(link.replace(value));
}

/// Marks the caller's branch as rare, so that one lease at a time takes no jump.
#[cold]
#[inline]
fn unlikely() {}
