//! Objects that others refer to.

mod traits;

use alloc::vec::Vec;
use core::{
    iter::{Copied, Zip},
    slice,
};

use crate::{Handle, Reset};

/// Objects behind [`Handle`]s.
///
/// Any type goes in and out by value, with [`insert`](Self::insert) and [`remove`](Self::remove).
///
/// ```
/// let mut health = sortie_pool::Slots::new();
/// let (knight, archer) = (health.insert(30), health.insert(18));
/// health[archer] -= 18;
/// health.retain(|_, points| *points > 0);
/// assert_eq!(health.get(archer), None);
/// assert_eq!(health.remove(knight), Some(30));
/// ```
///
/// A type with buffers to keep implements [`Reset`], and uses [`spawn`](Self::spawn) and
/// [`despawn`](Self::despawn). Its dead objects stay here, idle, for later spawns.
///
/// The live objects lie side by side. They are visited in the order in which they came, except
/// that gaps are filled from the end: the same calls always give the same order.
//
// The first `live` handles name the first `live` objects. The later handles wait, in order, for the
// next objects. A handle's slot looks up its position, and the handle found there must equal it.
//
//              live | idle
//   objects   [ c  a | -  ]
//   handles   [2v1 0v1|1v2 3v5]    slot 1's first object has died, so 1v1 finds nothing
//   positions [ 1  2  0  3 ]       by slot
pub struct Slots<T> {
    objects: Vec<T>,
    handles: Vec<Handle<T>>,
    positions: Vec<u32>,
    live: usize,
    /// [`Self::despawn_from`], once a spawn, despawn or prewarm has shown that `T` is `Reset`.
    despawner: Option<fn(&mut Self, usize)>,
    /// Scratch space for `retain`.
    sorted: Vec<u32>,
}

type WithHandles<'a, T, Objects> = Zip<Copied<slice::Iter<'a, Handle<T>>>, Objects>;

impl<T> Slots<T> {
    /// No objects, and no memory yet.
    pub const fn new() -> Self {
        Self {
            objects: Vec::new(),
            handles: Vec::new(),
            positions: Vec::new(),
            live: 0,
            despawner: None,
            sorted: Vec::new(),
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
        self.objects.len() - self.live
    }

    /// Adds `object`, in place of an idle one if there is any, and gives its handle.
    ///
    /// # Panics
    /// Beyond 2³² objects.
    pub fn insert(&mut self, object: T) -> Handle<T> {
        match self.objects.get_mut(self.live) {
            Some(idle) => *idle = object,
            None => self.objects.push(object),
        }
        self.next_handle()
    }

    /// Takes the handle's object out, if it is live.
    pub fn remove(&mut self, handle: Handle<T>) -> Option<T> {
        self.move_to_end(handle)?;
        self.expire_last();
        Some(self.objects.swap_remove(self.live))
    }

    /// Visits every live object in order, then ends the life of those for which `keep` was false.
    /// They are despawned if this `Slots` has ever spawned, despawned or prewarmed, else dropped.
    ///
    /// ```
    /// let mut fuses = sortie_pool::Slots::new();
    /// let (short, _long) = (fuses.insert(1), fuses.insert(5));
    /// let mut explosions = Vec::new();
    /// fuses.retain(|handle, turns| {
    ///     *turns -= 1;
    ///     explosions.extend((*turns == 0).then_some(handle));
    ///     *turns > 0
    /// });
    /// assert_eq!((explosions, fuses.len()), (vec![short], 1));
    /// ```
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(Handle<T>, &mut T) -> bool) {
        let handles = &mut self.handles[..self.live];
        let objects = &mut self.objects[..self.live];
        // Who dies is hard to predict, so the positions are sorted with no branch: those of the
        // survivors from the front, and those of the dead from the back.
        self.sorted.resize(self.live, 0);
        let (sorted, mut survivors) = (&mut self.sorted[..self.live], 0);
        for (position, (&handle, object)) in handles.iter().zip(&mut *objects).enumerate() {
            sorted[survivors] = position as u32;
            sorted[sorted.len() - 1 - (position - survivors)] = position as u32;
            survivors += usize::from(keep(handle, object));
        }
        // The survivors that lie past the new end fill the gaps before it.
        let (alive, dead) = sorted.split_at(survivors);
        let movers = &alive[alive.partition_point(|&at| (at as usize) < survivors)..];
        for (&mover, &gap) in movers.iter().zip(dead.iter().rev()) {
            swap(handles, objects, &mut self.positions, [mover, gap]);
        }
        self.truncate(survivors);
    }

    /// Ends the life of every object, as [`retain`](Self::retain) does.
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// Whether the handle's object is live.
    pub fn contains(&self, handle: Handle<T>) -> bool {
        self.position(handle).is_some()
    }

    /// The handle's object, if it is live.
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        self.objects.get(self.position(handle)?)
    }

    /// The handle's object, if it is live.
    pub fn get_mut(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let position = self.position(handle)?;
        self.objects.get_mut(position)
    }

    /// Several objects at once, such as an attacker and its target. `None` if one is not live,
    /// or is named twice.
    ///
    /// ```
    /// let mut gold = sortie_pool::Slots::new();
    /// let (thief, merchant) = (gold.insert(0), gold.insert(50));
    /// if let Some([taker, giver]) = gold.get_disjoint_mut([thief, merchant]) {
    ///     *taker += std::mem::take(giver);
    /// }
    /// assert_eq!((gold[thief], gold[merchant]), (50, 0));
    /// ```
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        handles: [Handle<T>; N],
    ) -> Option<[&mut T; N]> {
        let positions = handles.map(|handle| self.position(handle).unwrap_or(usize::MAX));
        self.objects.get_disjoint_mut(positions).ok()
    }

    /// The live objects, with their handles.
    pub fn iter(&self) -> WithHandles<'_, T, slice::Iter<'_, T>> {
        self.handles[..self.live].iter().copied().zip(self.values())
    }

    /// The live objects, with their handles.
    pub fn iter_mut(&mut self) -> WithHandles<'_, T, slice::IterMut<'_, T>> {
        let objects = &mut self.objects[..self.live];
        self.handles[..self.live].iter().copied().zip(objects)
    }

    /// The live objects.
    pub fn values(&self) -> slice::Iter<'_, T> {
        self.objects[..self.live].iter()
    }

    /// The live objects.
    pub fn values_mut(&mut self) -> slice::IterMut<'_, T> {
        self.objects[..self.live].iter_mut()
    }

    /// Drops the idle objects, and the memory in them. Handles are not affected.
    pub fn drop_idle(&mut self) {
        self.objects.truncate(self.live);
        self.objects.shrink_to_fit();
    }

    #[inline]
    fn position(&self, handle: Handle<T>) -> Option<usize> {
        let position = *self.positions.get(handle.slot())? as usize;
        (*self.handles.get(..self.live)?.get(position)? == handle).then_some(position)
    }

    /// Makes the first idle object live.
    #[inline]
    fn next_handle(&mut self) -> Handle<T> {
        let position = self.live;
        if position >= self.handles.len() {
            self.handles.push(new_slot(&mut self.positions, position));
        }
        self.live = position + 1;
        self.handles[position]
    }

    /// Makes the handle's object the last live one, or gives `None` if it is not live.
    #[inline]
    fn move_to_end(&mut self, handle: Handle<T>) -> Option<()> {
        let pair = [self.position(handle)?, self.live - 1].map(|it| it as u32);
        let (handles, objects) = (&mut self.handles, &mut self.objects);
        swap(handles, objects, &mut self.positions, pair);
        Some(())
    }

    /// Makes the last live object idle, and its handle stale.
    #[inline]
    fn expire_last(&mut self) {
        self.live -= 1;
        expire(&mut self.handles[self.live], &mut self.positions, self.live);
    }

    /// Ends the life of all but the first `count` objects.
    fn truncate(&mut self, count: usize) {
        if let Some(despawn_from) = self.despawner {
            return despawn_from(self, count);
        }
        (count..self.live).for_each(|_| self.expire_last());
        self.objects.truncate(self.live);
    }
}

impl<T: Reset> Slots<T> {
    /// Makes idle objects until there are `count`, and the room to keep track of them.
    #[must_use]
    pub fn prewarm(mut self, count: usize) -> Self {
        (self.idle()..count).for_each(|_| self.add_idle());
        let total = self.objects.len();
        let new_slots = total.saturating_sub(self.handles.len());
        self.handles.reserve(new_slots);
        self.positions.reserve(new_slots);
        self.sorted.resize(total, 0);
        self
    }

    /// A new live object, equal to `T::default()`, and its handle.
    ///
    /// ```
    /// let mut names = sortie_pool::Slots::<String>::new();
    /// let (first, name) = names.spawn();
    /// name.push_str("Ash");
    /// names.despawn(first);
    ///
    /// let (_, name) = names.spawn();
    /// assert!(name.is_empty() && name.capacity() >= 3);
    /// ```
    ///
    /// # Panics
    /// Beyond 2³² objects.
    #[inline]
    #[doc(alias = "Instantiate")]
    pub fn spawn(&mut self) -> (Handle<T>, &mut T) {
        let position = self.live;
        if position >= self.objects.len() {
            self.add_idle();
        }
        (self.next_handle(), &mut self.objects[position])
    }

    /// Resets the handle's object and keeps it for a later spawn. False if it was not live.
    #[inline]
    #[doc(alias = "Destroy", alias = "Unspawn")]
    pub fn despawn(&mut self, handle: Handle<T>) -> bool {
        let was_live = self.move_to_end(handle).is_some();
        if was_live {
            self.despawn_from(self.live - 1);
        }
        was_live
    }

    #[cold]
    fn add_idle(&mut self) {
        self.despawner = Some(Self::despawn_from);
        self.objects.push(T::default());
    }

    /// Despawns all but the first `count` objects.
    #[inline]
    fn despawn_from(&mut self, count: usize) {
        self.despawner = Some(Self::despawn_from);
        let dead = count..self.live;
        let objects = self.objects[dead.clone()].iter_mut();
        let handles = &mut self.handles[dead.clone()];
        for ((object, handle), position) in objects.zip(handles).zip(dead).rev() {
            // First, so that an object whose reset panics is never given out as new.
            object.reset();
            expire(handle, &mut self.positions, position);
            self.live = position;
        }
    }
}

#[inline]
fn swap<T>(handles: &mut [Handle<T>], objects: &mut [T], positions: &mut [u32], pair: [u32; 2]) {
    let [a, b] = pair.map(|position| position as usize);
    positions[handles[a].slot()] = b as u32;
    positions[handles[b].slot()] = a as u32;
    handles.swap(a, b);
    objects.swap(a, b);
}

/// Moves `handle` on to its next generation. A slot that has used them all is never used again.
#[inline]
fn expire<T>(handle: &mut Handle<T>, positions: &mut Vec<u32>, position: usize) {
    *handle = handle
        .next()
        .unwrap_or_else(|| new_slot(positions, position));
}

#[cold]
fn new_slot<T>(positions: &mut Vec<u32>, position: usize) -> Handle<T> {
    let slot = u32::try_from(positions.len()).expect("more than 2^32 slots");
    positions.push(position as u32);
    Handle::first(slot)
}

#[cfg(feature = "serde")]
impl<T> Slots<T> {
    /// The handles of the next objects, and the slots that have used up their generations.
    pub(crate) fn unused(&self) -> (&[Handle<T>], Vec<u32>) {
        let is_retired = |&slot: &usize| {
            let handle = self.handles.get(self.positions[slot] as usize);
            handle.is_none_or(|handle| handle.slot() != slot)
        };
        let retired = (0..self.positions.len()).filter(is_retired);
        (
            &self.handles[self.live..],
            retired.map(|slot| slot as u32).collect(),
        )
    }

    /// The first `handles` name the `objects`. All must name different slots, below `slots`.
    pub(crate) fn from_parts(handles: Vec<Handle<T>>, objects: Vec<T>, slots: usize) -> Self {
        let mut positions = alloc::vec![0; slots];
        for (position, handle) in handles.iter().enumerate() {
            positions[handle.slot()] = position as u32;
        }
        Self {
            live: objects.len(),
            objects,
            handles,
            positions,
            ..Self::new()
        }
    }
}
