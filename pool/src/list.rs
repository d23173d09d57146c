//! A linked list of boxed objects. A lease takes a node from it and puts the node back, so the
//! object itself is never copied.

use alloc::boxed::Box;
use core::{cell::Cell, mem};

/// A box that holds an object during a lease, and while the object waits for the next lease.
pub struct Node<T> {
    /// `None` in a spare node.
    pub object: Option<T>,
    /// `None` unless the node is in a list.
    next: Link<T>,
}

type Link<T> = Option<Box<Node<T>>>;

impl<T> Node<T> {
    /// A node with no object.
    pub fn spare() -> Box<Self> {
        Box::new(Self {
            object: None,
            next: None,
        })
    }
}

/// The node that was pushed last is popped first.
pub struct List<T> {
    /// The first node. It is kept out of `rest`, so that one lease at a time links nothing.
    top: Cell<Link<T>>,
    rest: Cell<Link<T>>,
    rest_len: Cell<usize>,
}

impl<T> List<T> {
    pub fn new() -> Self {
        Self {
            top: Cell::new(None),
            rest: Cell::new(None),
            rest_len: Cell::new(0),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        let top = self.top.take();
        let len = self.rest_len.get() + usize::from(top.is_some());
        set_empty_link(&self.top, top);
        len
    }

    #[inline]
    pub fn push(&self, node: Box<Node<T>>) {
        if let Some(mut old_top) = self.top.take() {
            unlikely();
            set_empty_link(Cell::from_mut(&mut old_top.next), self.rest.take());
            set_empty_link(&self.rest, Some(old_top));
            self.rest_len.update(|len| len + 1);
        }
        set_empty_link(&self.top, Some(node));
    }

    #[inline]
    pub fn pop(&self) -> Option<Box<Node<T>>> {
        if let Some(node) = self.top.take() {
            return Some(node);
        }

        unlikely();
        let mut node = self.rest.take()?;
        set_empty_link(&self.rest, node.next.take());
        self.rest_len.update(|len| len - 1);
        Some(node)
    }
}

/// Sets a link that is known to be `None`. `Cell::set` would add code to drop the old value, and
/// that slows every lease.
#[inline]
fn set_empty_link<T>(link: &Cell<Link<T>>, value: Link<T>) {
    let empty = link.replace(value);
    mem::forget(empty);
}

/// Marks the caller's branch as rare, so that one lease at a time takes no jump.
#[cold]
#[inline]
fn unlikely() {}
