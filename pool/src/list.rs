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
    /// In a list, the number of nodes from this one to the end. A count in `List` itself would
    /// have to change at each `pop` too, which makes a lease slower.
    len: usize,
}

type Link<T> = Option<Box<Node<T>>>;

impl<T> Node<T> {
    /// A node with no object.
    pub fn spare() -> Box<Self> {
        Box::new(Self {
            object: None,
            next: None,
            len: 0,
        })
    }
}

/// The node that was pushed last is popped first.
pub struct List<T> {
    first: Cell<Link<T>>,
}

impl<T> List<T> {
    pub fn new() -> Self {
        Self {
            first: Cell::new(None),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        // A `Cell` lends no reference, so take the node out to read it, and put it back.
        let first = self.first.take();
        let len = first.as_ref().map_or(0, |node| node.len);
        set_empty_link(&self.first, first);
        len
    }

    #[inline]
    pub fn push(&self, mut node: Box<Node<T>>) {
        node.len = self.len() + 1;
        let rest = self.first.take();
        set_empty_link(Cell::from_mut(&mut node.next), rest);
        set_empty_link(&self.first, Some(node));
    }

    #[inline]
    pub fn pop(&self) -> Option<Box<Node<T>>> {
        let mut node = self.first.take()?;
        let rest = node.next.take();
        set_empty_link(&self.first, rest);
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
