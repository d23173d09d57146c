//! Objects that others refer to.

use alloc::vec::Vec;
use core::{
    fmt,
    ops::{Index, IndexMut},
};

use crate::{Handle, Reset, marks::Marks};

/// Objects behind [`Handle`]s. A despawned object is [`Reset`] and kept for the next spawn.
///
/// The live objects lie side by side. They are visited in the order of their spawning, except
/// that gaps are filled from the end: the same calls always give the same order.
///
/// ```
/// let mut names = sortie_pool::Slots::<String>::new();
/// let (first, name) = names.spawn();
/// name.push_str("Ash");
/// assert_eq!(names[first], "Ash");
///
/// names.despawn(first);
/// let (_, name) = names.spawn();
/// assert!(name.is_empty() && name.capacity() >= 3);
/// assert_eq!(names.get(first), None);
/// ```
#[derive(Clone)]
pub struct Slots<T> {
    /// The live objects, then the idle ones, which are reset and have their next handles.
    entries: Vec<Entry<T>>,
    /// Handles for the spawns after those, last first.
    free: Vec<Handle<T>>,
    /// For each slot, where its entry is, if it has one.
    places: Vec<u32>,
    live: usize,
    /// Scratch for `retain`.
    kept: Marks,
}

/// The handle lies beside its object, so that checking it costs no further cache miss.
#[derive(Clone)]
struct Entry<T> {
    handle: Handle<T>,
    object: T,
}

impl<T> Slots<T> {
    /// No objects, and no memory yet.
    pub const fn new() -> Self {
        Self {
            entries: Vec::new(),
            free: Vec::new(),
            places: Vec::new(),
            live: 0,
            kept: Marks::new(),
        }
    }

    /// How many objects are live.
    pub fn len(&self) -> usize {
        self.live
    }

    /// Whether no object is live.
    pub fn is_empty(&self) -> bool {
        self.live == 0
    }

    /// How many objects wait for a spawn.
    pub fn idle(&self) -> usize {
        self.entries.len() - self.live
    }

    /// Whether the handle's object is live.
    pub fn contains(&self, handle: Handle<T>) -> bool {
        self.place(handle).is_some()
    }

    /// The handle's object, if it is live.
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        Some(&self.entries[self.place(handle)?].object)
    }

    /// The handle's object, if it is live.
    pub fn get_mut(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let place = self.place(handle)?;
        Some(&mut self.entries[place].object)
    }

    /// Several objects at once, such as an attacker and its target. `None` if one is not live,
    /// or is named twice.
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        handles: [Handle<T>; N],
    ) -> Option<[&mut T; N]> {
        let places = handles.map(|handle| self.place(handle).unwrap_or(usize::MAX));
        let entries = self.entries.get_disjoint_mut(places).ok()?;
        Some(entries.map(|entry| &mut entry.object))
    }

    /// The live objects, with their handles.
    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<Item = (Handle<T>, &T)> + DoubleEndedIterator + Clone {
        let live = self.entries[..self.live].iter();
        live.map(|entry| (entry.handle, &entry.object))
    }

    /// The live objects, with their handles.
    pub fn iter_mut(
        &mut self,
    ) -> impl ExactSizeIterator<Item = (Handle<T>, &mut T)> + DoubleEndedIterator {
        let live = self.entries[..self.live].iter_mut();
        live.map(|entry| (entry.handle, &mut entry.object))
    }

    /// The live objects.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &T> + DoubleEndedIterator + Clone {
        self.iter().map(|(_, object)| object)
    }

    /// The live objects.
    pub fn values_mut(&mut self) -> impl ExactSizeIterator<Item = &mut T> + DoubleEndedIterator {
        self.iter_mut().map(|(_, object)| object)
    }

    /// Drops the idle objects, and the memory in them. Handles are not affected.
    pub fn drop_idle(&mut self) {
        let idle = self.entries[self.live..].iter().rev();
        self.free.extend(idle.map(|entry| entry.handle));
        self.entries.truncate(self.live);
        self.entries.shrink_to_fit();
    }

    #[inline]
    fn place(&self, handle: Handle<T>) -> Option<usize> {
        let place = *self.places.get(handle.slot())? as usize;
        (self.entries.get(..self.live)?.get(place)?.handle == handle).then_some(place)
    }
}

impl<T: Reset> Slots<T> {
    /// Makes idle objects until there are `count`, and the room to keep track of them.
    #[must_use]
    pub fn prewarm(mut self, count: usize) -> Self {
        (self.idle()..count).for_each(|_| self.add_idle());
        self.kept.reserve(self.entries.len());
        self
    }

    /// A new live object, equal to `T::default()`, and its handle.
    ///
    /// # Panics
    /// Beyond 2³² objects.
    #[inline]
    #[doc(alias = "Instantiate", alias = "insert")]
    pub fn spawn(&mut self) -> (Handle<T>, &mut T) {
        let place = self.live;
        if place >= self.entries.len() {
            self.add_idle();
        }
        let entry = &mut self.entries[place];
        self.live = place + 1;
        (entry.handle, &mut entry.object)
    }

    /// Resets the handle's object and keeps it for a later spawn. False if it was not live.
    #[inline]
    #[doc(alias = "Destroy", alias = "Unspawn", alias = "remove")]
    pub fn despawn(&mut self, handle: Handle<T>) -> bool {
        let Some(place) = self.place(handle) else {
            return false;
        };
        let last = self.live - 1;
        swap(&mut self.entries, &mut self.places, place, last);
        self.truncate(last);
        true
    }

    /// Visits every live object in order, then despawns those for which `keep` was false.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        let live = &mut self.entries[..self.live];
        let survivors = self.kept.mark(live, |entry| keep(&mut entry.object));
        // Before `survivors` there are as many gaps as there are survivors after it.
        let (movers, gaps) = (self.kept.find(true, survivors), self.kept.find(false, 0));
        for (mover, gap) in movers.zip(gaps) {
            swap(live, &mut self.places, mover, gap);
        }
        self.truncate(survivors);
    }

    /// Despawns every object.
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    #[cold]
    fn add_idle(&mut self) {
        let (object, place) = (T::default(), self.entries.len());
        let handle = self
            .free
            .pop()
            .unwrap_or_else(|| new_slot(&mut self.places, place));
        self.places[handle.slot()] = place as u32;
        self.entries.push(Entry { handle, object });
    }

    /// Despawns all but the first `count`.
    #[inline]
    fn truncate(&mut self, count: usize) {
        let dead = (count..self.live).zip(&mut self.entries[count..self.live]);
        for (place, Entry { handle, object }) in dead.rev() {
            // First, so that an object whose reset panics is never given out as new.
            object.reset();
            // A slot that has used up its generations is never used again.
            *handle = handle
                .next()
                .unwrap_or_else(|| new_slot(&mut self.places, place));
            self.live = place;
        }
    }
}

#[inline]
fn swap<T>(entries: &mut [Entry<T>], places: &mut [u32], a: usize, b: usize) {
    places[entries[a].handle.slot()] = b as u32;
    places[entries[b].handle.slot()] = a as u32;
    entries.swap(a, b);
}

#[cold]
fn new_slot<T>(places: &mut Vec<u32>, place: usize) -> Handle<T> {
    let slot = u32::try_from(places.len()).expect("more than 2^32 slots");
    places.push(place as u32);
    Handle::first(slot)
}

#[cfg(feature = "serde")]
impl<T> Slots<T> {
    /// The handles of the next spawns, and the slots that have used up their generations.
    pub(crate) fn unused(&self) -> (Vec<Handle<T>>, Vec<u32>) {
        let entries = self.entries.iter().map(|entry| entry.handle);
        let handles = entries.chain(self.free.iter().rev().copied());
        let mut in_use = alloc::vec![false; self.places.len()];
        handles
            .clone()
            .for_each(|handle| in_use[handle.slot()] = true);
        let retired = (0..)
            .zip(in_use)
            .filter_map(|(slot, in_use)| (!in_use).then_some(slot));
        (handles.skip(self.live).collect(), retired.collect())
    }

    /// The handles must name different slots, all below `slots`.
    pub(crate) fn from_parts(
        live: Vec<(Handle<T>, T)>,
        mut free: Vec<Handle<T>>,
        slots: usize,
    ) -> Self {
        let mut places = alloc::vec![0; slots];
        for (place, (handle, _)) in (0..).zip(&live) {
            places[handle.slot()] = place;
        }
        free.reverse();
        let entry = |(handle, object)| Entry { handle, object };
        Self {
            live: live.len(),
            entries: live.into_iter().map(entry).collect(),
            free,
            places,
            kept: Marks::new(),
        }
    }
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Panics if the object is not live.
impl<T> Index<Handle<T>> for Slots<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, handle: Handle<T>) -> &T {
        let Some(object) = self.get(handle) else {
            stale(handle)
        };
        object
    }
}

/// Panics if the object is not live.
impl<T> IndexMut<Handle<T>> for Slots<T> {
    #[track_caller]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        let Some(object) = self.get_mut(handle) else {
            stale(handle)
        };
        object
    }
}

#[track_caller]
fn stale<T>(handle: Handle<T>) -> ! {
    panic!("{handle:?} has no live object")
}

impl<T: fmt::Debug> fmt::Debug for Slots<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
