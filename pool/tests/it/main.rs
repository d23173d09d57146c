//! The crate's behaviour, through its public API.

mod census;
mod iter;
mod pool;
mod pool_model;
#[cfg(feature = "serde")]
mod saved;
#[cfg(feature = "std")]
mod shared;
mod slots;
mod slots_model;

use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn panics<T>(work: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_err()
}

/// How often `frame` allocates, once it has run twice.
fn warm_allocations(mut frame: impl FnMut()) -> u64 {
    frame();
    frame();
    let allocations = allocation_counter::measure(|| {
        for _ in 0..10 {
            frame();
        }
    });
    allocations.count_total
}
