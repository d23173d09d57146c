//! The calls of `Slots` that reset objects and keep them for reuse.

use super::Slots;
use crate::{Handle, Reset};

impl<T: Reset> Slots<T> {
    /// Makes idle objects until there are `count`, and the room to keep track of them.
    #[must_use]
    pub fn prewarm(mut self, count: usize) -> Self {
        while self.idle() < count {
            self.add_idle();
        }
        self.reserve_total(self.objects.len());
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
    /// assert!(name.is_empty());
    /// assert!(name.capacity() >= 3);
    /// ```
    ///
    /// # Panics
    /// Beyond 2³² objects.
    #[inline]
    #[doc(alias = "Instantiate")]
    pub fn spawn(&mut self) -> (Handle<T>, &mut T) {
        let position = self.len();
        if position >= self.objects.len() {
            self.add_idle();
        }
        let handle = self.table.push();
        (handle, &mut self.objects[position])
    }

    /// Resets the handle's object and keeps it for a later spawn. False if it was not live.
    #[inline]
    #[doc(alias = "Destroy", alias = "Unspawn")]
    pub fn despawn(&mut self, handle: Handle<T>) -> bool {
        let Some(position) = self.table.position(handle) else {
            return false;
        };
        let last = self.move_to_end(position);
        self.despawn_from(last);
        true
    }

    /// Visits every live object in order, then despawns those for which `keep` was false.
    ///
    /// ```
    /// let mut paths = sortie_pool::Slots::<Vec<u32>>::new();
    /// let (_, path) = paths.spawn();
    /// path.push(7);
    ///
    /// paths.retain_or_despawn(|_, path| {
    ///     path.pop();
    ///     !path.is_empty()
    /// });
    /// assert_eq!(paths.len(), 0);
    /// assert_eq!(paths.idle(), 1);
    /// ```
    #[inline]
    pub fn retain_or_despawn(&mut self, keep: impl FnMut(Handle<T>, &mut T) -> bool) {
        let kept = self.move_kept_to_front(keep);
        self.despawn_from(kept);
    }

    /// Resets every live object, and keeps it for a later spawn.
    pub fn despawn_all(&mut self) {
        self.despawn_from(0);
    }

    #[cold]
    fn add_idle(&mut self) {
        self.objects.push(T::default());
    }

    /// Despawns the live objects from position `start` on.
    #[inline]
    fn despawn_from(&mut self, start: usize) {
        let end = self.len();
        for object in self.objects[start..end].iter_mut().rev() {
            // Reset first. If that panics, the object stays live, and no spawn takes it for new.
            object.reset();
            self.table.expire_last();
        }
    }
}
