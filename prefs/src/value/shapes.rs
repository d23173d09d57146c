//! Shapes: the field names of each kind of struct, written once at the head of a value.

use std::cell::Cell;
use std::ptr;

use super::MAX_NAME;
use super::fault::Fault;
use super::token::{put, tag, take_tagged};

/// The shapes met while writing. serde gives names one at a time, so they form a trie, and a
/// struct's shape is the node that its names lead to.
pub(super) struct ShapeTrie {
    nodes: Vec<TrieNode>,
    /// The names of each shape, in the order of their numbers.
    shapes: Vec<Vec<&'static str>>,
    first_number: usize,
}

/// Links are indexes into `nodes`.
#[derive(Default)]
struct TrieNode {
    name: &'static str,
    parent: usize,
    children: Vec<usize>,
    /// The child that was taken last time, which in a list is nearly always the one wanted.
    recent: Option<(&'static str, usize)>,
    shape: Option<usize>,
}

impl ShapeTrie {
    pub(super) const ROOT: usize = 0;

    pub(super) fn new(first_number: usize) -> Self {
        Self {
            nodes: vec![TrieNode::default()],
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
        let mut children = self.nodes[parent].children.iter().copied();
        let known = children.find(|&child| self.nodes[child].name == name);
        let child = known.unwrap_or(self.nodes.len());
        if known.is_none() {
            self.nodes[parent].children.push(child);
            self.nodes.push(TrieNode {
                name,
                parent,
                ..TrieNode::default()
            });
        }
        self.nodes[parent].recent = Some((name, child));
        child
    }

    /// The number of the shape that ends at `node`.
    #[inline]
    pub(super) fn number(&mut self, node: usize) -> usize {
        let known = self.nodes[node].shape;
        known.unwrap_or_else(|| self.add_shape(node))
    }

    #[cold]
    fn add_shape(&mut self, mut node: usize) -> usize {
        let number = self.first_number + self.shapes.len();
        self.nodes[node].shape = Some(number);
        let mut names = Vec::new();
        while node != Self::ROOT {
            names.push(self.nodes[node].name);
            node = self.nodes[node].parent;
        }
        names.reverse();
        self.shapes.push(names);
        number
    }

    /// Puts the shapes, if any, before the value in `out`.
    pub(super) fn prepend_to(&self, mut out: Vec<u8>) -> Result<Vec<u8>, Fault> {
        if !self.shapes.is_empty() {
            let value_len = out.len();
            put(&mut out, &(tag::SHAPES, &self.shapes));
            out.rotate_left(value_len);
        }
        check(&self.shapes).map(|()| out)
    }
}

/// A shape as it is read.
#[derive(Clone)]
pub(super) struct Shape<'a> {
    pub(super) names: Vec<&'a str>,
    /// The list of a type's fields that was last found equal to `names`.
    equal: Cell<Option<&'static [&'static str]>>,
}

impl<'a> Shape<'a> {
    /// Takes the shapes, if any, off the front of a value.
    pub(super) fn read_all(input: &mut &'a [u8]) -> Result<Vec<Self>, Fault> {
        let shapes: Vec<Vec<&str>> = take_tagged(input, tag::SHAPES).unwrap_or_default();
        check(&shapes)?;
        let shape = |names| Self {
            names,
            equal: Cell::default(),
        };
        Ok(shapes.into_iter().map(shape).collect())
    }

    /// Whether a type has just these fields, in this order.
    #[inline]
    pub(super) fn is(&self, fields: &'static [&'static str]) -> bool {
        let equal =
            self.equal.get().is_some_and(|seen| ptr::eq(seen, fields)) || self.names == fields;
        if equal {
            self.equal.set(Some(fields));
        }
        equal
    }
}

/// A name is stored once and used many times, so its length bounds how far a value can expand.
fn check(shapes: &[Vec<&str>]) -> Result<(), Fault> {
    if shapes.iter().flatten().any(|name| name.len() > MAX_NAME) {
        let reason = format!("a name is past the limit of {MAX_NAME} bytes");
        return Err(Fault::other(reason));
    }
    Ok(())
}
