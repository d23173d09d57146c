//! One stack of idle objects for many threads, and each thread's own batches of it.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::{fmt, mem};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{
    lease::{Lease, Lender},
    stack::{Node, Stack},
};

/// Idle objects for many threads. Each thread works through its own [`Local`], and an object
/// may go out on one thread and come back on another.
///
/// The shared stack holds at most [`max_idle`](Self::max_idle) objects, and each `Local` at
/// most two [batches](Self::batch) more. A clone is the same pool. Finish the settings before
/// the first clone or `Local`, since each copies them.
///
/// ```
/// let shared = sortie_pool::Shared::new(String::new).reset(String::clear);
/// let local = shared.local();
/// let line = std::thread::spawn(move || local.allocate() + "decoded").join().unwrap();
///
/// shared.local().recycle(line);
/// assert_eq!(shared.idle(), 1);
/// ```
///
/// Objects that must stay on their thread cannot be shared:
///
/// ```compile_fail,E0277
/// let shared = sortie_pool::Shared::new(|| std::rc::Rc::new(0));
/// let local = shared.local();
/// std::thread::spawn(move || drop(local.allocate()));
/// ```
pub struct Shared<T> {
    stack: Arc<Mutex<Vec<T>>>,
    factory: Arc<dyn Fn() -> T + Send + Sync>,
    reset: Arc<Resetter<T>>,
    max_idle: usize,
    batch: usize,
}

/// Boxed again, since a call through `Arc<dyn>` first has to work out where the closure lies.
type Resetter<T> = Box<dyn Fn(&mut T) -> bool + Send + Sync>;

impl<T> Shared<T> {
    /// An empty pool that calls `factory` whenever a thread finds no idle object. Until it has
    /// a [`reset`](Self::reset), objects go out again as they came back.
    pub fn new(factory: impl Fn() -> T + Send + Sync + 'static) -> Self {
        Self {
            stack: Arc::default(),
            factory: Arc::new(factory),
            reset: Arc::new(Box::new(|_| true)),
            max_idle: usize::MAX,
            batch: 512,
        }
    }

    /// Runs `reset` on each object that comes back.
    #[must_use]
    pub fn reset(self, reset: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        self.reset_or_drop(move |object| {
            reset(object);
            true
        })
    }

    /// A [`reset`](Self::reset) that can refuse: when it gives false, the object is dropped.
    #[must_use]
    pub fn reset_or_drop(mut self, reset: impl Fn(&mut T) -> bool + Send + Sync + 'static) -> Self {
        self.reset = Arc::new(Box::new(reset));
        self
    }

    /// Keeps at most `count` objects in the shared stack, and drops any more that reach it.
    #[must_use]
    pub fn max_idle(mut self, count: usize) -> Self {
        self.max_idle = count;
        let old = mem::take(&mut *self.lock());
        self.add(old.into_iter());
        self
    }

    /// How many objects a [`Local`] fetches or hands back under one lock. The default is 512,
    /// which suits small objects; lower it for large ones. It is never more than `max_idle`,
    /// nor less than 1.
    #[must_use]
    pub fn batch(mut self, count: usize) -> Self {
        self.batch = count;
        self
    }

    /// Makes objects until the shared stack has `count`, or `max_idle` if that is less.
    #[must_use]
    pub fn prewarm(self, count: usize) -> Self {
        let missing = self.idle()..count.min(self.max_idle);
        self.add(missing.map(|_| (self.factory)()));
        self
    }

    /// One thread's way into the pool. Keep it: a new one starts with no objects.
    pub fn local(&self) -> Local<T> {
        let mut shared = self.clone();
        shared.batch = self.batch.min(self.max_idle).max(1);
        Local {
            own: Stack::new(shared.batch.saturating_mul(2), ()),
            shared,
        }
    }

    /// How many objects wait in the shared stack. Those in a [`Local`] are not counted.
    pub fn idle(&self) -> usize {
        self.lock().len()
    }

    fn add(&self, objects: impl Iterator<Item = T>) {
        let local = self.local();
        objects.for_each(|object| local.keep(object));
    }

    fn lock(&self) -> MutexGuard<'_, Vec<T>> {
        // None of the user's code runs under the lock.
        self.stack.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self {
            stack: Arc::clone(&self.stack),
            factory: Arc::clone(&self.factory),
            reset: Arc::clone(&self.reset),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shared")
            .field("idle", &self.idle())
            .finish()
    }
}

/// One thread's part of a [`Shared`] pool. It takes the lock only when it has no object left,
/// or has two batches. It can be sent to another thread, and hands its objects back when dropped.
///
/// ```
/// let shared = sortie_pool::Shared::new(String::new).reset(String::clear);
/// let local = shared.local();
/// local.lease().push_str("packet");
/// assert_eq!((local.idle(), shared.idle()), (1, 0));
/// local.flush();
/// assert_eq!((local.idle(), shared.idle()), (0, 1));
/// ```
pub struct Local<T> {
    own: Stack<T, ()>,
    shared: Shared<T>,
}

impl<T> Local<T> {
    /// An idle object or a new one, to keep or to give to any `Local`'s
    /// [`recycle`](Self::recycle).
    #[inline]
    #[must_use]
    pub fn allocate(&self) -> T {
        let idle = self.own.unboxed(|own, ()| own.pop());
        idle.unwrap_or_else(|| self.fetch())
    }

    /// Resets `object` and keeps it. False if the reset refused it.
    #[inline]
    pub fn recycle(&self, mut object: T) -> bool {
        let keep = self.clean(&mut object);
        if keep {
            self.keep(object);
        }
        keep
    }

    /// An idle object or a new one, which is recycled when the guard is dropped.
    #[inline]
    pub fn lease(&self) -> Lease<'_, T, Self> {
        let node = self.own.pop_node();
        Lease::new(node.unwrap_or_else(|| self.new_lease()), self)
    }

    /// How many objects wait in this `Local`.
    pub fn idle(&self) -> usize {
        self.own.len()
    }

    /// Hands every object back now, for other threads to use while this one sleeps.
    pub fn flush(&self) {
        while self.idle() > 0 {
            self.hand_back();
        }
    }

    #[inline]
    fn keep(&self, mut object: T) {
        while let Err(refused) = self.own.push(object) {
            object = refused;
            self.hand_back();
        }
    }

    #[cold]
    fn new_lease(&self) -> Box<Node<T>> {
        self.own.fill_node(|| self.allocate())
    }

    /// Fetches a batch and gives its top object, or a new one if the shared stack is empty.
    #[cold]
    fn fetch(&self) -> T {
        // No more than there is room for once the leases are back, this one among them. Else a
        // frame whose leases just fit would hand a batch back and fetch it again, for ever.
        let count = match self.own.capacity().checked_sub(self.own.leases()) {
            Some(room) => self.shared.batch.min(room.saturating_add(1)),
            None => self.shared.batch,
        };
        let top = self.own.unboxed(|own, ()| {
            let mut shared = self.shared.lock();
            let start = shared.len().saturating_sub(count);
            own.extend(shared.drain(start..));
            own.pop()
        });
        top.unwrap_or_else(|| (self.shared.factory)())
    }

    /// Moves the top batch to the shared stack, and drops what does not fit there.
    #[cold]
    fn hand_back(&self) {
        let _surplus = self.own.unboxed(|own, ()| {
            let start = own.len().saturating_sub(self.shared.batch);
            let mut shared = self.shared.lock();
            let room = self.shared.max_idle.saturating_sub(shared.len());
            let surplus = own.split_off(own.len().min(start.saturating_add(room)));
            shared.extend(own.drain(start..));
            surplus
        });
    }
}

impl<T> Lender<T> for Local<T> {
    fn stack(&self) -> &Stack<T, impl Sized> {
        &self.own
    }

    fn clean(&self, object: &mut T) -> bool {
        (self.shared.reset)(object)
    }

    fn overflow(&self, object: T) {
        self.keep(object);
    }
}

impl<T> Drop for Local<T> {
    fn drop(&mut self) {
        self.flush();
    }
}

impl<T> fmt::Debug for Local<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Local").field("idle", &self.idle()).finish()
    }
}
