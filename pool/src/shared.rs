//! One stack of idle objects for many threads, and each thread's own batches of it.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::{fmt, mem};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Lease, lender::Lender, list::Node, stack::Stack};

/// How many objects move under one lock, unless the user sets [`Shared::batch`].
const DEFAULT_BATCH: usize = 512;

/// How many batches a [`Local`] can hold. With two, a `Local` that has just fetched or handed
/// back a batch has both objects to give and room to take them.
const BATCHES_PER_LOCAL: usize = 2;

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
    reset: Arc<ResetFn<T>>,
    max_idle: usize,
    batch: usize,
}

/// Resets an object, and tells whether to keep it.
///
/// It is a `Box` inside the `Arc`, because a call through `Arc<dyn Fn>` is slower: it must first
/// work out where in the `Arc` the closure starts.
type ResetFn<T> = Box<dyn Fn(&mut T) -> bool + Send + Sync>;

impl<T> Shared<T> {
    /// An empty pool that calls `factory` whenever a thread finds no idle object. Until it has
    /// a [`reset`](Self::reset), objects go out again as they came back.
    pub fn new(factory: impl Fn() -> T + Send + Sync + 'static) -> Self {
        Self {
            stack: Arc::default(),
            factory: Arc::new(factory),
            reset: Arc::new(Box::new(|_| true)),
            max_idle: usize::MAX,
            batch: DEFAULT_BATCH,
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

        // Take all the objects out and add them again, which drops those that no longer fit.
        let objects = mem::take(&mut *self.lock());
        let local = self.local();
        for object in objects {
            local.make_idle(object);
        }
        local.flush();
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
        let target = count.min(self.max_idle);
        let missing = target.saturating_sub(self.idle());

        let local = self.local();
        for _ in 0..missing {
            local.make_idle(self.create());
        }
        local.flush();
        self
    }

    /// One thread's way into the pool. Keep it: a new one starts with no objects.
    pub fn local(&self) -> Local<T> {
        let mut shared = self.clone();
        shared.batch = self.batch.min(self.max_idle).max(1);

        let capacity = shared.batch.saturating_mul(BATCHES_PER_LOCAL);
        Local {
            own: Stack::new(capacity, ()),
            shared,
        }
    }

    /// How many objects wait in the shared stack. Those in a [`Local`] are not counted.
    pub fn idle(&self) -> usize {
        self.lock().len()
    }

    fn create(&self) -> T {
        (self.factory)()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<T>> {
        // None of the user's code runs under the lock, so a panic cannot leave the stack wrong.
        self.stack.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self {
            stack: Arc::clone(&self.stack),
            factory: Arc::clone(&self.factory),
            reset: Arc::clone(&self.reset),
            max_idle: self.max_idle,
            batch: self.batch,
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
    /// This thread's idle objects. A `Local` keeps no counts.
    own: Stack<T, ()>,
    /// A clone of the pool, whose `batch` is at least 1.
    shared: Shared<T>,
}

impl<T> Local<T> {
    /// An idle object or a new one, to keep or to give to any `Local`'s
    /// [`recycle`](Self::recycle).
    #[inline]
    #[must_use]
    pub fn allocate(&self) -> T {
        let idle = self.own.with_objects(|own, ()| own.pop());
        idle.unwrap_or_else(|| self.fetch_or_create())
    }

    /// Resets `object` and keeps it. False if the reset refused it.
    #[inline]
    pub fn recycle(&self, mut object: T) -> bool {
        if !self.reset_object(&mut object) {
            return false;
        }
        self.make_idle(object);
        true
    }

    /// An idle object or a new one, which is recycled when the guard is dropped.
    #[inline]
    pub fn lease(&self) -> Lease<'_, T, Self> {
        let node = match self.own.pop_node() {
            Some(node) => node,
            None => self.start_lease_in_spare_node(),
        };
        Lease::new(node, self)
    }

    /// How many objects wait in this `Local`.
    pub fn idle(&self) -> usize {
        self.own.len()
    }

    /// Hands every object back now, for other threads to use while this one sleeps.
    pub fn flush(&self) {
        while self.idle() > 0 {
            self.hand_back_batch();
        }
    }

    /// Makes `object` idle. If this `Local` is full, it hands a batch back first.
    #[inline]
    fn make_idle(&self, mut object: T) {
        // One batch may not be enough: handing it back can drop objects, and their `Drop` may
        // fill this `Local` again.
        while let Err(overflow) = self.own.push(object) {
            object = overflow;
            self.hand_back_batch();
        }
    }

    /// The slow way to start a lease, for when no returned node is waiting.
    #[cold]
    fn start_lease_in_spare_node(&self) -> Box<Node<T>> {
        self.own.start_lease_with(|| self.allocate())
    }

    /// Fetches a batch and gives its top object, or a new object if the shared stack is empty.
    #[cold]
    fn fetch_or_create(&self) -> T {
        let count = self.fetch_count();
        let top = self.own.with_objects(|own, ()| {
            let mut shared = self.shared.lock();
            let batch_start = shared.len().saturating_sub(count);
            own.extend(shared.drain(batch_start..));
            own.pop()
        });
        top.unwrap_or_else(|| self.shared.create())
    }

    /// How many objects to fetch: a batch, or fewer, to leave room for the leases that are out.
    ///
    /// Without that room, this `Local` would overflow when the leases return, and hand a batch
    /// back. It would then fetch and hand back that batch in every frame.
    fn fetch_count(&self) -> usize {
        let batch = self.shared.batch;
        let Some(room) = self.own.capacity().checked_sub(self.own.leases()) else {
            // The leases do not fit, however few objects are fetched.
            return batch;
        };
        // One of the objects goes straight out, so it needs none of that room.
        batch.min(room.saturating_add(1))
    }

    /// Moves the top batch to the shared stack, and drops the objects that do not fit there.
    #[cold]
    fn hand_back_batch(&self) {
        let surplus = self.own.with_objects(|own, ()| {
            let batch_start = own.len().saturating_sub(self.shared.batch);
            let batch_len = own.len() - batch_start;

            let mut shared = self.shared.lock();
            let room = self.shared.max_idle.saturating_sub(shared.len());
            let surplus_start = batch_start + batch_len.min(room);
            let surplus = own.split_off(surplus_start);
            shared.extend(own.drain(batch_start..));
            surplus
        });

        // Drop them only after the lock is released, since an object's `Drop` may use the pool.
        drop(surplus);
    }
}

impl<T> Lender<T> for Local<T> {
    type Counts = ();

    fn stack(&self) -> &Stack<T, ()> {
        &self.own
    }

    fn reset_object(&self, object: &mut T) -> bool {
        (self.shared.reset)(object)
    }

    fn take_overflow(&self, object: T) {
        self.make_idle(object);
    }

    fn count_as_allocated(&self) {
        // A `Local` keeps no counts.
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
