//! The pool for one thread: its bounds and its counters.

use alloc::{boxed::Box, vec::Vec};
use core::{cell::Cell, fmt};

use crate::{
    lease::{Lease, Lender},
    stack::{Link, Stack},
};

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
    reset: Box<Resetter<T>>,
    reused: Cell<u64>,
}

/// What a lease must check or update when it finds no object in a node.
#[derive(Clone, Copy, Default)]
struct Counts {
    limit: Option<usize>,
    /// How many at the bottom of the stack have not been out since the last trim.
    unused: usize,
    allocated: usize,
    created: u64,
    peak_out: usize,
}

type Resetter<T> = dyn Fn(&mut T) -> bool;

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
        self.count(|counts| counts.unused = counts.unused.min(count));
        self
    }

    /// Allows at most `count` leases at once: see [`try_lease`](Self::try_lease). Objects from
    /// [`allocate`](Self::allocate) do not count, as they need never come back.
    #[must_use]
    pub fn limit(self, count: usize) -> Self {
        self.count(|counts| counts.limit = Some(count));
        self
    }

    /// Makes objects until `count` are idle, or `max_idle` if that is less.
    #[must_use]
    #[doc(alias = "defaultCapacity")]
    pub fn prewarm(self, count: usize) -> Self {
        let count = count.min(self.stack.capacity());
        let missing = count.saturating_sub(self.idle());
        self.stack.unboxed(|objects, _| objects.reserve(missing));
        while self.idle() < count {
            drop(self.stack.push(self.create()));
        }
        self.stack
            .unboxed(|objects, counts| counts.unused = objects.len());
        self.stack.fit_spare_nodes();
        self
    }

    /// An idle object or a new one, to give to [`recycle`](Self::recycle) or to keep.
    #[inline]
    #[must_use]
    #[doc(alias = "Get", alias = "Acquire")]
    pub fn allocate(&self) -> T {
        let object = self.take();
        self.count_out(1);
        object
    }

    /// Resets `object` and keeps it. False if it was dropped, because the reset refused it or
    /// the pool is full. It need not have come from this pool.
    #[inline]
    #[doc(alias = "Release")]
    pub fn recycle(&self, mut object: T) -> bool {
        self.count(|counts| counts.allocated = counts.allocated.saturating_sub(1));
        (self.reset)(&mut object) && self.stack.push(object).is_ok()
    }

    /// An idle object or a new one, which is recycled when the guard is dropped.
    ///
    /// # Panics
    /// At the [`limit`](Self::limit), if there is one.
    #[inline]
    #[track_caller]
    pub fn lease(&self) -> Lease<'_, T> {
        let lease = self.try_lease();
        lease.expect("the pool has reached its lease limit; `try_lease` gives `None` here")
    }

    /// As [`lease`](Self::lease), but `None` at the [`limit`](Self::limit).
    ///
    /// ```
    /// let voices = sortie_pool::Pool::new(Vec::<f32>::new).limit(1);
    /// let playing = voices.try_lease();
    /// assert!(playing.is_some() && voices.try_lease().is_none());
    /// ```
    #[inline]
    pub fn try_lease(&self) -> Option<Lease<'_, T>> {
        let node = match self.stack.pop_node() {
            Some(node) => {
                self.reused.update(|count| count + 1);
                node
            }
            None => self.new_lease()?,
        };
        Some(Lease::new(node, self))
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
        let unused = self.stack.unboxed(|objects, counts| {
            let unused = Vec::from_iter(objects.drain(..counts.unused));
            counts.unused = objects.len();
            unused
        });
        if !unused.is_empty() {
            self.stack.unboxed(|objects, _| objects.shrink_to_fit());
            self.stack.fit_spare_nodes();
        }
        unused.len()
    }

    /// The pool's counters.
    pub fn stats(&self) -> Stats {
        let counts = self.stack.counts();
        Stats {
            created: counts.created,
            reused: self.reused.get(),
            out: counts.allocated + self.stack.leases(),
            peak_out: counts.peak_out,
        }
    }

    #[inline]
    fn count(&self, change: impl FnOnce(&mut Counts)) {
        self.stack.unboxed(|_, counts| change(counts));
    }

    /// Counts `allocated` more objects as out, and notes a new peak.
    #[inline]
    fn count_out(&self, allocated: usize) {
        self.count(|counts| {
            counts.allocated += allocated;
            counts.peak_out = counts.peak_out.max(counts.allocated + self.stack.leases());
        });
    }

    #[cold]
    fn create(&self) -> T {
        let object = (self.factory)();
        self.count(|counts| counts.created += 1);
        object
    }

    #[inline]
    fn take(&self) -> T {
        let idle = self.stack.unboxed(|objects, counts| {
            let object = objects.pop()?;
            counts.unused = counts.unused.min(objects.len());
            self.reused.update(|count| count + 1);
            Some(object)
        });
        idle.unwrap_or_else(|| self.create())
    }

    #[cold]
    fn new_lease(&self) -> Link<T> {
        if self.stack.leases() >= self.stack.counts().limit.unwrap_or(usize::MAX) {
            return None;
        }
        let node = self.stack.fill_node(|| self.take());
        self.count_out(0);
        Some(node)
    }
}

impl<T> Lender<T> for Pool<T> {
    fn stack(&self) -> &Stack<T, impl Sized> {
        &self.stack
    }

    fn clean(&self, object: &mut T) -> bool {
        (self.reset)(object)
    }

    fn overflow(&self, _dropped: T) {}

    fn count_as_allocated(&self) {
        self.count_out(1);
    }
}

impl<T> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pool = f.debug_struct("Pool");
        pool.field("idle", &self.idle())
            .field("stats", &self.stats())
            .finish()
    }
}
