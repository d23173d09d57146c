//! A list of links, which join distant cells.

use alloc::vec::Vec;

use crate::error::Error;
use crate::limits::MAX_LINKS;
use crate::storage::clone_reusing_memory;

/// A link from one index to another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Link {
    pub from: usize,
    pub to: usize,
    /// What it costs on top of the terrain that it leads to.
    pub extra: u8,
}

#[derive(Default, PartialEq, Eq)]
pub(crate) struct LinkList {
    /// Sorted by `from`, and then by `to`.
    links: Vec<Link>,
}

clone_reusing_memory!(LinkList: links);

impl LinkList {
    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Link> {
        self.links.iter()
    }

    /// The extra cost of the link between two indices, if there is one.
    pub fn extra_cost(&self, from: usize, to: usize) -> Option<u8> {
        let position = self.position(from, to).ok()?;
        Some(self.links[position].extra)
    }

    /// The indices that links lead to from an index.
    pub fn ends_from(&self, at: usize) -> impl Iterator<Item = usize> {
        let first = self.links.partition_point(|link| link.from < at);
        self.links[first..]
            .iter()
            .take_while(move |link| link.from == at)
            .map(|link| link.to)
    }

    /// Adds a link, or changes its extra cost.
    pub fn insert(&mut self, from: usize, to: usize, extra: u8) -> Result<(), Error> {
        match self.position(from, to) {
            Ok(position) => self.links[position].extra = extra,
            Err(_) if self.links.len() == MAX_LINKS => return Err(Error::TooManyLinks),
            Err(position) => self.links.insert(position, Link { from, to, extra }),
        }
        Ok(())
    }

    pub fn remove(&mut self, from: usize, to: usize) {
        if let Ok(position) = self.position(from, to) {
            self.links.remove(position);
        }
    }

    /// Where a link is in the list, or else where it would go.
    fn position(&self, from: usize, to: usize) -> Result<usize, usize> {
        self.links
            .binary_search_by_key(&(from, to), |link| (link.from, link.to))
    }
}
