//! The pool for one thread: its bounds and its counters. `Pool::lease` is in `lease.rs`.

use alloc::{boxed::Box, vec::Vec};
use core::{cell::Cell, fmt};

use crate::{lender::Lender, list::Node, stack::Stack};

/// Idle objects for one thread. The one that came back last goes out first.
///
/// ```
/// let pool = sortie_pool::Pool::new(String::new).reset(String::clear).prewarm(100);
/// let text = pool.allocate();
/// assert_eq!(pool.idle(), 99);
/// pool.recycle(text);
///
/// pool.lease().push_str("returned at the semicolon");
/// assert_eq!(pool.idle(), 100);
/// ```
///
/// An object cannot be recycled twice,
///
/// ```compile_fail,E0382
/// let pool = sortie_pool::Pool::new(String::new);
/// let text = pool.allocate();
/// pool.recycle(text);
/// pool.recycle(text);
/// ```
///
/// or be used once it is back.
///
/// ```compile_fail,E0382
/// let pool = sortie_pool::Pool::new(String::new);
/// let mut text = pool.allocate();
/// pool.recycle(text);
/// text.push('!');
/// ```
#[doc(
    alias = "ObjectPool",
    alias = "SimpleObjectPool",
    alias = "ReferencePool"
)]
pub struct Pool<T> {
    stack: Stack<T, Counts>,
    factory: Box<dyn Fn() -> T>,
    reset: ResetFn<T>,
    /// How often an idle object went out. It is not in `Counts`, because a fast lease adds to it,
    /// and changing `Counts` would make the next lease slow: see `stack.rs`.
    reused: Cell<u64>,
}

/// Resets an object, and tells whether to keep it.
type ResetFn<T> = Box<dyn Fn(&mut T) -> bool>;

/// The pool's lease limit and counters. A fast lease neither checks nor updates them: `stack.rs`
/// explains why that is safe.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    /// The most leases that may be out at once.
    limit: Option<usize>,
    /// How many objects at the bottom of the stack have not been out since the last trim.
    unused: usize,
    /// How many objects are out without a lease.
    allocated: usize,
    /// See [`Stats::created`].
    created: u64,
    /// See [`Stats::peak_out`].
    peak_out: usize,
}

/// What a [`Pool`] has done so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Objects that the factory made, prewarmed ones included.
    #[doc(alias = "CountAll")]
    pub created: u64,
    /// Times that an idle object went out.
    pub reused: u64,
    /// Objects that are leased, or allocated and not recycled.
    #[doc(alias = "CountActive")]
    pub out: usize,
    /// The most that were out at once: the number to prewarm.
    pub peak_out: usize,
}

impl<T> Pool<T> {
    /// An empty pool that calls `factory` whenever it has no idle object. Until it has a
    /// [`reset`](Self::reset), objects go out again as they came back.
    #[doc(alias = "createFunc")]
    pub fn new(factory: impl Fn() -> T + 'static) -> Self {
        Self {
            stack: Stack::new(usize::MAX, Counts::default()),
            factory: Box::new(factory),
            reset: Box::new(|_| true),
            reused: Cell::new(0),
        }
    }

    /// Runs `reset` on each object that comes back.
    #[must_use]
    #[doc(alias = "actionOnRelease")]
    pub fn reset(self, reset: impl Fn(&mut T) + 'static) -> Self {
        self.reset_or_drop(move |object| {
            reset(object);
            true
        })
    }

    /// A [`reset`](Self::reset) that can refuse: when it gives false, the object is dropped.
    ///
    /// ```
    /// let pool = sortie_pool::Pool::new(String::new).reset_or_drop(|text| {
    ///     text.clear();
    ///     text.capacity() <= 4096
    /// });
    /// assert!(!pool.recycle("long".repeat(10_000)));
    /// ```
    #[must_use]
    pub fn reset_or_drop(mut self, reset: impl Fn(&mut T) -> bool + 'static) -> Self {
        self.reset = Box::new(reset);
        self
    }

    /// Keeps at most `count` idle objects, and drops any more that come back.
    #[must_use]
    #[doc(alias = "maxSize")]
    pub fn max_idle(mut self, count: usize) -> Self {
        self.stack.set_capacity(count);
        self.change_counts(|counts| counts.unused = counts.unused.min(count));
        self
    }

    /// Allows at most `count` leases at once: see [`try_lease`](Self::try_lease). Objects from
    /// [`allocate`](Self::allocate) do not count, as they need never come back.
    #[must_use]
    pub fn limit(self, count: usize) -> Self {
        self.change_counts(|counts| counts.limit = Some(count));
        self
    }

    /// Makes objects until `count` are idle, or `max_idle` if that is less.
    #[must_use]
    #[doc(alias = "defaultCapacity")]
    pub fn prewarm(self, count: usize) -> Self {
        let target = count.min(self.stack.capacity());
        let missing = target.saturating_sub(self.idle());
        self.stack
            .with_objects(|objects, _| objects.reserve(missing));

        while self.idle() < target {
            let object = self.create();
            self.make_idle(object);
        }

        // The next trim drops each of these objects that has not gone out by then.
        self.stack
            .with_objects(|objects, counts| counts.unused = objects.len());
        self.stack.fit_spare_nodes();
        self
    }

    /// An idle object or a new one, to give to [`recycle`](Self::recycle) or to keep.
    #[inline]
    #[must_use]
    #[doc(alias = "Get", alias = "Acquire")]
    pub fn allocate(&self) -> T {
        let object = self.take_or_create();
        self.count_as_allocated();
        object
    }

    /// Resets `object` and keeps it. False if it was dropped, because the reset refused it or
    /// the pool is full. It need not have come from this pool.
    #[inline]
    #[doc(alias = "Release")]
    pub fn recycle(&self, mut object: T) -> bool {
        self.change_counts(|counts| counts.allocated = counts.allocated.saturating_sub(1));
        if !self.reset_object(&mut object) {
            return false;
        }
        self.make_idle(object)
    }

    /// How many objects wait in the pool.
    #[doc(alias = "CountInactive", alias = "CurCount")]
    pub fn idle(&self) -> usize {
        self.stack.len()
    }

    /// Drops the objects that have stayed idle since the last trim, and tells how many. Called
    /// every few seconds, it shrinks the pool to what the game now needs.
    ///
    /// ```
    /// let pool = sortie_pool::Pool::new(String::new).prewarm(10);
    /// drop(pool.lease());
    /// assert_eq!(pool.trim(), 9);
    /// ```
    #[doc(alias = "ReleaseAllUnused")]
    pub fn trim(&self) -> usize {
        let unused = self.stack.with_objects(|objects, counts| {
            let unused: Vec<T> = objects.drain(..counts.unused).collect();
            counts.unused = objects.len();
            unused
        });
        let dropped = unused.len();

        if dropped > 0 {
            self.stack
                .with_objects(|objects, _| objects.shrink_to_fit());
            self.stack.fit_spare_nodes();
        }

        // Drop them last, since an object's `Drop` may use the pool.
        drop(unused);
        dropped
    }

    /// The pool's counters.
    pub fn stats(&self) -> Stats {
        let counts = self.stack.counts();
        Stats {
            created: counts.created,
            reused: self.reused.get(),
            out: self.out(&counts),
            peak_out: counts.peak_out,
        }
    }

    /// Starts a lease and gives its node, or `None` at the limit.
    #[inline]
    pub(crate) fn start_lease(&self) -> Option<Box<Node<T>>> {
        let Some(node) = self.stack.pop_node() else {
            return self.start_lease_in_spare_node();
        };
        self.reused.update(|count| count + 1);
        Some(node)
    }

    /// The slow way to start a lease, for when no returned node is waiting.
    #[cold]
    fn start_lease_in_spare_node(&self) -> Option<Box<Node<T>>> {
        if let Some(limit) = self.stack.counts().limit
            && self.stack.leases() >= limit
        {
            return None;
        }

        let node = self.stack.start_lease_with(|| self.take_or_create());
        self.change_counts(|counts| self.update_peak(counts));
        Some(node)
    }

    /// The top idle object, or a new one. The caller counts it as out.
    #[inline]
    fn take_or_create(&self) -> T {
        let idle = self.stack.with_objects(|objects, counts| {
            let object = objects.pop()?;
            counts.unused = counts.unused.min(objects.len());
            self.reused.update(|count| count + 1);
            Some(object)
        });
        idle.unwrap_or_else(|| self.create())
    }

    #[cold]
    fn create(&self) -> T {
        // Count afterwards, since a factory that panics has made nothing.
        let object = (self.factory)();
        self.change_counts(|counts| counts.created += 1);
        object
    }

    /// Makes `object` idle. If the pool is full, drops it and gives false.
    #[inline]
    fn make_idle(&self, object: T) -> bool {
        self.stack.push(object).is_ok()
    }

    #[inline]
    fn change_counts(&self, change: impl FnOnce(&mut Counts)) {
        self.stack.with_objects(|_, counts| change(counts));
    }

    /// How many objects are out, with or without a lease.
    #[inline]
    fn out(&self, counts: &Counts) -> usize {
        counts.allocated + self.stack.leases()
    }

    #[inline]
    fn update_peak(&self, counts: &mut Counts) {
        counts.peak_out = counts.peak_out.max(self.out(counts));
    }
}

impl<T> Lender<T> for Pool<T> {
    type Counts = Counts;

    fn stack(&self) -> &Stack<T, Counts> {
        &self.stack
    }

    fn reset_object(&self, object: &mut T) -> bool {
        (self.reset)(object)
    }

    fn take_overflow(&self, object: T) {
        drop(object);
    }

    #[inline]
    fn count_as_allocated(&self) {
        self.change_counts(|counts| {
            counts.allocated += 1;
            self.update_peak(counts);
        });
    }
}

impl<T> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool")
            .field("idle", &self.idle())
            .field("stats", &self.stats())
            .finish()
    }
}
