//! Which handle names which object.
//!
//! An object's *position* is its index in the `Vec` of objects, and changes when the object fills
//! a gap. A handle's *slot* never changes. The table leads from one to the other:
//!
//! ```text
//!                 live   │ free
//!   objects    [ c   a   │ -       ]    by position; `Slots` holds these
//!   handles    [ 2v1 0v1 │ 1v2 3v5 ]    by position; 2v1 is slot 2, generation 1
//!   positions  [ 1   2     0   3   ]    by slot
//! ```
//!
//! To look up 0v1, read the position of slot 0, which is 1. That position is live and its handle
//! is 0v1, so the object is `a`. Slot 1's first object has gone, and 1v1 finds nothing.
//!
//! The free handles have not been given out yet. New objects get them in order. A slot that has
//! used up its generations is *retired*: no handle in the table names it again.

use alloc::vec::Vec;

use crate::Handle;

pub struct HandleTable<T> {
    /// The live handles, and then the free ones.
    handles: Vec<Handle<T>>,
    /// For each slot, the index of its handle in `handles`. A retired slot's entry means nothing.
    positions: Vec<u32>,
    /// How many of `handles` are live.
    live: usize,
}

impl<T> HandleTable<T> {
    pub const fn new() -> Self {
        Self {
            handles: Vec::new(),
            positions: Vec::new(),
            live: 0,
        }
    }

    /// How many handles are live.
    #[inline]
    pub fn len(&self) -> usize {
        self.live
    }

    /// The live handles, by position.
    #[inline]
    pub fn live_handles(&self) -> &[Handle<T>] {
        &self.handles[..self.live]
    }

    /// The live handles, by position.
    pub fn into_live_handles(mut self) -> Vec<Handle<T>> {
        self.handles.truncate(self.live);
        self.handles
    }

    /// The position of the handle's object, if it is live.
    #[inline]
    pub fn position(&self, handle: Handle<T>) -> Option<usize> {
        let position = *self.positions.get(handle.slot())? as usize;
        let is_live = position < self.live && self.handles.get(position) == Some(&handle);
        is_live.then_some(position)
    }

    /// Makes room for `total` live handles.
    pub fn reserve_total(&mut self, total: usize) {
        let new_slots = total.saturating_sub(self.handles.len());
        self.handles.reserve(new_slots);
        self.positions.reserve(new_slots);
    }

    /// Makes the first free handle live, and gives it. If none is free, adds a slot first.
    #[inline]
    pub fn push(&mut self) -> Handle<T> {
        let position = self.live;
        if position >= self.handles.len() {
            let handle = self.new_slot(position);
            self.handles.push(handle);
        }
        self.live = position + 1;
        self.handles[position]
    }

    /// Makes the last live handle stale. Its slot's next generation becomes the first free handle.
    #[inline]
    pub fn expire_last(&mut self) {
        let position = self.live - 1;
        self.handles[position] = match self.handles[position].next() {
            Some(next) => next,
            // The slot retires, and a new one takes its place.
            None => self.new_slot(position),
        };
        self.live = position;
    }

    /// Makes the live handles from position `start` on stale.
    pub fn expire_from(&mut self, start: usize) {
        while self.live > start {
            self.expire_last();
        }
    }

    /// Exchanges the handles at two positions. The caller must exchange their objects too.
    #[inline]
    pub fn swap(&mut self, first: usize, second: usize) {
        let first_slot = self.handles[first].slot();
        let second_slot = self.handles[second].slot();
        self.handles.swap(first, second);
        self.positions[first_slot] = second as u32;
        self.positions[second_slot] = first as u32;
    }

    /// Copies `source` into the memory that `self` has, but makes only the first `live` handles
    /// live. Each later [`push`](Self::push) gives the next handle of `source`.
    pub fn copy_from(&mut self, source: &Self, live: usize) {
        self.handles.clone_from(&source.handles);
        self.positions.clone_from(&source.positions);
        self.live = live;
    }

    /// Adds a slot that leads to `position`, and gives its first handle.
    #[cold]
    fn new_slot(&mut self, position: usize) -> Handle<T> {
        let slot = u32::try_from(self.positions.len()).expect("more than 2^32 slots");
        self.positions.push(position as u32);
        Handle::first(slot)
    }
}

#[cfg(feature = "serde")]
impl<T> HandleTable<T> {
    /// A table in which the first `live` of `handles` are live, and the rest are free.
    ///
    /// The handles must name different slots, all below `slot_count`. The other slots are retired.
    pub fn from_handles(handles: Vec<Handle<T>>, live: usize, slot_count: usize) -> Self {
        let mut positions = alloc::vec![0; slot_count];
        for (position, handle) in handles.iter().enumerate() {
            positions[handle.slot()] = position as u32;
        }
        Self {
            handles,
            positions,
            live,
        }
    }

    /// The handles of the next objects, in order.
    pub fn free_handles(&self) -> &[Handle<T>] {
        &self.handles[self.live..]
    }

    /// The slots that have used up their generations.
    pub fn retired_slots(&self) -> Vec<u32> {
        (0..self.positions.len())
            .filter(|&slot| self.is_retired(slot))
            .map(|slot| slot as u32)
            .collect()
    }

    fn is_retired(&self, slot: usize) -> bool {
        let position = self.positions[slot] as usize;
        let handle = self.handles.get(position);
        handle.is_none_or(|handle| handle.slot() != slot)
    }
}

// Not derived, because a derive would require `T: Clone`.
impl<T> Clone for HandleTable<T> {
    fn clone(&self) -> Self {
        Self {
            handles: self.handles.clone(),
            positions: self.positions.clone(),
            live: self.live,
        }
    }
}
