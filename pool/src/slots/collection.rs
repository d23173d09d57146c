//! The type `Slots`, and its calls that work for any object.

use alloc::vec::Vec;

use super::{partition::Partitioner, table::HandleTable};
use crate::{
    Handle,
    iter::{Drain, Iter, IterMut, Values, ValuesMut},
};

/// Objects behind [`Handle`]s.
///
/// Any type goes in and out by value, with [`insert`](Self::insert) and [`remove`](Self::remove).
///
/// ```
/// let mut health = sortie_pool::Slots::new();
/// let knight = health.insert(30);
/// let archer = health.insert(18);
/// health[archer] -= 18;
/// health.retain(|_, points| *points > 0);
/// assert_eq!(health.get(archer), None);
/// assert_eq!(health.remove(knight), Some(30));
/// ```
///
/// A type with buffers to keep implements [`Reset`](crate::Reset), and uses a second set of calls.
/// When an object ends, they reset it and keep it here, *idle*, for a later spawn.
///
/// | To | Without reuse | With reuse |
/// |---|---|---|
/// | add an object | [`insert`](Self::insert) | [`spawn`](Self::spawn) |
/// | end one | [`remove`](Self::remove) | [`despawn`](Self::despawn) |
/// | end some | [`retain`](Self::retain) | [`retain_or_despawn`](Self::retain_or_despawn) |
/// | end all | [`clear`](Self::clear), [`drain`](Self::drain) | [`despawn_all`](Self::despawn_all) |
///
/// The two sets can be mixed, and they give the same handles and the same order.
///
/// The live objects lie side by side. They are visited in the order in which they came, except
/// that gaps are filled from the end: the same calls always give the same order.
pub struct Slots<T> {
    /// The live objects, one for each live handle of `table`, and then the idle ones. Every idle
    /// object is equal to `T::default()`.
    pub(super) objects: Vec<T>,
    pub(super) table: HandleTable<T>,
    pub(super) partitioner: Partitioner,
    /// Scratch space for `drain`: the handles that it has expired, and has yet to give.
    pub(super) drained_handles: Vec<Handle<T>>,
}

impl<T> Slots<T> {
    /// No objects, and no memory yet.
    pub const fn new() -> Self {
        Self {
            objects: Vec::new(),
            table: HandleTable::new(),
            partitioner: Partitioner::new(),
            drained_handles: Vec::new(),
        }
    }

    /// No objects, but room to insert `capacity` of them without allocating.
    ///
    /// This makes no objects. To make them ahead of a spawn, use [`prewarm`](Self::prewarm).
    pub fn with_capacity(capacity: usize) -> Self {
        let mut slots = Self::new();
        slots.reserve_total(capacity);
        slots
    }

    /// How many objects are live.
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// Whether no object is live.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many objects wait for a spawn.
    pub fn idle(&self) -> usize {
        self.objects.len() - self.len()
    }

    /// Adds `object`, in place of an idle one if there is any, and gives its handle.
    ///
    /// # Panics
    /// Beyond 2³² objects.
    pub fn insert(&mut self, object: T) -> Handle<T> {
        let position = self.len();
        let Some(idle) = self.objects.get_mut(position) else {
            self.objects.push(object);
            return self.table.push();
        };

        // Make the position live first. If the idle object's `Drop` panics, `object` still takes
        // its place, and a later spawn must not give it out as new.
        let handle = self.table.push();
        *idle = object;
        handle
    }

    /// Takes the handle's object out, if it is live.
    pub fn remove(&mut self, handle: Handle<T>) -> Option<T> {
        let position = self.table.position(handle)?;
        let last = self.move_to_end(position);
        self.table.expire_last();
        // If there are idle objects, one of them fills the gap.
        Some(self.objects.swap_remove(last))
    }

    /// Visits every live object in order, then drops those for which `keep` was false. To keep
    /// them for later spawns, use [`retain_or_despawn`](Self::retain_or_despawn).
    ///
    /// ```
    /// let mut fuses = sortie_pool::Slots::new();
    /// let short = fuses.insert(1);
    /// fuses.insert(5);
    ///
    /// let mut explosions = Vec::new();
    /// fuses.retain(|handle, turns| {
    ///     *turns -= 1;
    ///     if *turns == 0 {
    ///         explosions.push(handle);
    ///     }
    ///     *turns > 0
    /// });
    /// assert_eq!(explosions, [short]);
    /// assert_eq!(fuses.len(), 1);
    /// ```
    #[inline]
    pub fn retain(&mut self, keep: impl FnMut(Handle<T>, &mut T) -> bool) {
        let kept = self.move_kept_to_front(keep);
        self.drop_from(kept);
    }

    /// Drops every live object. To keep them for later spawns, use
    /// [`despawn_all`](Self::despawn_all). Objects that are already idle stay.
    pub fn clear(&mut self) {
        self.drop_from(0);
    }

    /// Takes every live object out, with the handle that it had. All those handles are stale at
    /// once, and the objects that you do not take are dropped. Idle objects stay.
    ///
    /// ```
    /// let mut chest = sortie_pool::Slots::new();
    /// let sword = chest.insert("sword");
    /// let loot: Vec<_> = chest.drain().collect();
    /// assert_eq!(loot, [(sword, "sword")]);
    /// assert!(!chest.contains(sword));
    /// ```
    pub fn drain(&mut self) -> Drain<'_, T> {
        let live = self.len();

        // Copy the handles first, since expiring them overwrites them.
        self.drained_handles
            .extend_from_slice(self.table.live_handles());
        self.table.expire_from(0);

        let handles = self.drained_handles.drain(..);
        let objects = self.objects.drain(..live);
        Drain::new(handles, objects)
    }

    /// Whether the handle's object is live.
    pub fn contains(&self, handle: Handle<T>) -> bool {
        self.table.position(handle).is_some()
    }

    /// The handle's object, if it is live.
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        let position = self.table.position(handle)?;
        self.objects.get(position)
    }

    /// The handle's object, if it is live.
    pub fn get_mut(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let position = self.table.position(handle)?;
        self.objects.get_mut(position)
    }

    /// Several objects at once, such as an attacker and its target. `None` if one is not live,
    /// or is named twice.
    ///
    /// ```
    /// let mut gold = sortie_pool::Slots::new();
    /// let thief = gold.insert(0);
    /// let merchant = gold.insert(50);
    /// if let Some([taker, giver]) = gold.get_disjoint_mut([thief, merchant]) {
    ///     *taker += std::mem::take(giver);
    /// }
    /// assert_eq!((gold[thief], gold[merchant]), (50, 0));
    /// ```
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        handles: [Handle<T>; N],
    ) -> Option<[&mut T; N]> {
        let mut positions = [0; N];
        for (position, handle) in positions.iter_mut().zip(handles) {
            *position = self.table.position(handle)?;
        }
        self.objects.get_disjoint_mut(positions).ok()
    }

    /// The live objects, with their handles.
    pub fn iter(&self) -> Iter<'_, T> {
        Iter::new(self.table.live_handles(), self.live_objects())
    }

    /// The live objects, with their handles.
    pub fn iter_mut(&mut self) -> IterMut<'_, T> {
        let handles = self.table.live_handles();
        let objects = &mut self.objects[..handles.len()];
        IterMut::new(handles, objects)
    }

    /// The live objects.
    pub fn values(&self) -> Values<'_, T> {
        Values::new(self.live_objects())
    }

    /// The live objects.
    pub fn values_mut(&mut self) -> ValuesMut<'_, T> {
        let live = self.len();
        ValuesMut::new(&mut self.objects[..live])
    }

    /// Drops the idle objects, and the memory in them. Handles are not affected.
    pub fn drop_idle(&mut self) {
        self.objects.truncate(self.len());
        self.objects.shrink_to_fit();
    }

    pub(super) fn live_objects(&self) -> &[T] {
        &self.objects[..self.len()]
    }

    /// Makes room for `total` live objects.
    pub(super) fn reserve_total(&mut self, total: usize) {
        let missing = total.saturating_sub(self.objects.len());
        self.objects.reserve(missing);
        self.table.reserve_total(total);
        self.partitioner.reserve_total(total);
    }

    /// Exchanges the live object at `position` with the last live one, and gives its new position.
    #[inline]
    pub(super) fn move_to_end(&mut self, position: usize) -> usize {
        let last = self.len() - 1;
        self.table.swap(position, last);
        self.objects.swap(position, last);
        last
    }

    /// Moves the live objects that `keep` accepts to the front, and tells how many they are.
    #[inline]
    pub(super) fn move_kept_to_front(
        &mut self,
        keep: impl FnMut(Handle<T>, &mut T) -> bool,
    ) -> usize {
        let objects = &mut self.objects[..self.table.len()];
        self.partitioner.partition(&mut self.table, objects, keep)
    }

    /// Drops the live objects from position `start` on. The idle objects stay.
    pub(super) fn drop_from(&mut self, start: usize) {
        let end = self.len();
        // Expire the handles first, so that none is left without an object if a `Drop` panics.
        self.table.expire_from(start);
        self.objects.drain(start..end);
    }
}
