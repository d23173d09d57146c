//! The ways to say what an entrant does, and which part of it is timed.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BatchSize, Bencher};

/// Something to time. A closure is timed whole, with the drop of its result.
pub trait Work {
    fn sample(&mut self, bencher: &mut Bencher);
}

impl<T, F: FnMut() -> T> Work for F {
    fn sample(&mut self, bencher: &mut Bencher) {
        bencher.iter(self);
    }
}

/// Work that chooses its own timing loop from criterion's.
struct CustomLoop<F>(F);

impl<F: FnMut(&mut Bencher)> Work for CustomLoop<F> {
    fn sample(&mut self, bencher: &mut Bencher) {
        self.0(bencher);
    }
}

/// Does `work` on each of `items`.
pub fn over<I, T>(items: &[I], mut work: impl FnMut(&I) -> T) -> impl Work {
    move || {
        for item in items {
            black_box(work(item));
        }
    }
}

/// Gives `work` a new result of `setup` each time. The setup is not timed, and nor is the drop of
/// either result.
pub fn with_setup<I, T>(setup: impl Fn() -> I, work: impl Fn(&mut I) -> T) -> impl Work {
    CustomLoop(move |bencher: &mut Bencher| {
        bencher.iter_batched_ref(&setup, &work, BatchSize::PerIteration);
    })
}

/// `work` is given a number of iterations, and says how long they took.
pub fn self_timed(mut work: impl FnMut(u64) -> Duration) -> impl Work {
    CustomLoop(move |bencher: &mut Bencher| bencher.iter_custom(&mut work))
}

/// How long `work` takes, without the drop of its result.
pub fn stopwatch<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _result = work();
    start.elapsed()
}
