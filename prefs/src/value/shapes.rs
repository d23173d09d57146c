//! Shapes: the field names of each kind of struct, written once at the head of a value.

use std::{iter, ptr};

use hashbrown::HashMap;

use super::MAX_NAME;
use super::fault::{Fault, Result};
use super::token::{put, tag, take_tagged};

pub(super) type Shape<'a> = Vec<&'a str>;

/// The shapes met while writing. serde gives names one at a time, so they form a trie, and a
/// struct's shape is the node that its names lead to.
pub(super) struct ShapeTrie {
    nodes: Vec<TrieNode>,
    /// From a node's index and a name to the child's index.
    children: HashMap<(usize, &'static str), usize>,
    /// In the order of their numbers.
    shapes: Vec<Shape<'static>>,
    first_number: usize,
}

#[derive(Default)]
struct TrieNode {
    /// The node before this one, and the name that leads here from it.
    parent: Option<(usize, &'static str)>,
    /// The child that was taken last time, which in a list is nearly always the one wanted.
    recent: Option<(&'static str, usize)>,
    number: Option<usize>,
}

impl ShapeTrie {
    pub(super) const ROOT: usize = 0;

    pub(super) fn new(first_number: usize) -> Self {
        Self {
            nodes: vec![TrieNode::default()],
            children: HashMap::new(),
            shapes: Vec::new(),
            first_number,
        }
    }

    #[inline]
    pub(super) fn child(&mut self, node: usize, name: &'static str) -> usize {
        match self.nodes[node].recent {
            Some((recent, child)) if ptr::eq(recent, name) => child,
            _ => self.find_child(node, name),
        }
    }

    #[cold]
    fn find_child(&mut self, parent: usize, name: &'static str) -> usize {
        let child = *self.children.entry((parent, name)).or_insert_with(|| {
            self.nodes.push(TrieNode::default());
            self.nodes.len() - 1
        });
        self.nodes[child].parent = Some((parent, name));
        self.nodes[parent].recent = Some((name, child));
        child
    }

    /// The number of the shape that ends at `node`.
    #[inline]
    pub(super) fn number(&mut self, node: usize) -> usize {
        let number = self.nodes[node].number;
        number.unwrap_or_else(|| self.add_shape(node))
    }

    #[cold]
    fn add_shape(&mut self, node: usize) -> usize {
        let steps = iter::successors(self.nodes[node].parent, |step| self.nodes[step.0].parent);
        let mut names = Vec::from_iter(steps.map(|(_, name)| name));
        names.reverse();
        let number = self.first_number + self.shapes.len();
        self.shapes.push(names);
        *self.nodes[node].number.insert(number)
    }

    /// Puts the shapes, if any, before the value in `out`.
    pub(super) fn prepend_to(&self, out: &mut Vec<u8>) -> Result {
        if !self.shapes.is_empty() {
            let value_len = out.len();
            put(out, &(tag::SHAPES, &self.shapes));
            out.rotate_left(value_len);
        }
        check(&self.shapes)
    }
}

/// Takes the shapes, if any, off the front of a value.
pub(super) fn take<'a>(input: &mut &'a [u8]) -> Result<Vec<Shape<'a>>> {
    let shapes: Vec<_> = take_tagged(input, tag::SHAPES).unwrap_or_default();
    check(&shapes).map(|()| shapes)
}

/// A name is stored once and used many times, so its length bounds how far a value can expand.
fn check(shapes: &[Shape<'_>]) -> Result {
    if shapes.iter().flatten().any(|name| name.len() > MAX_NAME) {
        let reason = format!("a name is past the limit of {MAX_NAME} bytes");
        return Err(Fault::other(reason));
    }
    Ok(())
}
