//! The peers that threads can share, which `pool/threads` and `pool/handoff` both race.

use harness::{Case, Work};
use lockfree_object_pool::{LinearObjectPool, MutexObjectPool, SpinLockObjectPool};

use crate::buffer::{Held, MANY, OpoolAllocator, Owned, new_buffer};

/// How many buffers a shared pool starts with: enough for two threads.
pub const POOL_SIZE: usize = 2 * MANY;

/// What a row does with a peer's pool. It is not a closure, since each pool has its own type of
/// guard.
pub trait Workload: Copy {
    /// `take` takes a buffer from the pool, and dropping the buffer returns it.
    fn on<H: Held + Send>(self, take: impl Fn() -> H + Copy + Sync) -> impl Work;
}

/// Adds every peer to `case`, and runs it.
pub fn run_with_peers(case: Case, workload: impl Workload) {
    let object_pool = object_pool::Pool::new(POOL_SIZE, new_buffer);
    let opool = opool::Pool::new_prefilled(POOL_SIZE, OpoolAllocator);
    let linear = LinearObjectPool::new(new_buffer, Vec::clear);
    let spin = SpinLockObjectPool::new(new_buffer, Vec::clear);
    let mutex = MutexObjectPool::new(new_buffer, Vec::clear);

    // `object-pool` has no reset of its own.
    let pull_and_clear = || {
        let mut buffer = object_pool.pull(new_buffer);
        buffer.clear();
        buffer
    };
    case.peer("object-pool", workload.on(pull_and_clear))
        .peer("opool", workload.on(|| opool.get()))
        .peer(
            "lockfree-object-pool (linear)",
            workload.on(|| linear.pull()),
        )
        .peer("lockfree-object-pool (spin)", workload.on(|| spin.pull()))
        .peer("lockfree-object-pool (mutex)", workload.on(|| mutex.pull()))
        .peer("mimalloc", workload.on(|| Owned(new_buffer())))
        .run();
}
