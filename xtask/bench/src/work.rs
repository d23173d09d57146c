//! What an entrant does, and how criterion times it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BatchSize, Bencher, Criterion, SamplingMode};

/// Something to time. A closure is timed whole, with the drop of its result.
pub trait Work {
    fn sample(&mut self, bencher: &mut Bencher);
}

impl<T, F: FnMut() -> T> Work for F {
    fn sample(&mut self, bencher: &mut Bencher) {
        bencher.iter(self);
    }
}

struct Custom<F>(F);

impl<F: FnMut(&mut Bencher)> Work for Custom<F> {
    fn sample(&mut self, bencher: &mut Bencher) {
        self.0(bencher);
    }
}

/// Does `work` on each of `items`.
pub fn over<I, T>(items: &[I], mut work: impl FnMut(&I) -> T) -> impl Work {
    move || items.iter().for_each(|item| drop(black_box(work(item))))
}

/// Times neither `setup`, nor the drop of its result or of `work`'s.
pub fn with_setup<I, T>(setup: impl Fn() -> I, work: impl Fn(&mut I) -> T) -> impl Work {
    Custom(move |it: &mut Bencher| it.iter_batched_ref(&setup, &work, BatchSize::PerIteration))
}

/// `work` is given a number of iterations, and says how long they took.
pub fn self_timed(mut work: impl FnMut(u64) -> Duration) -> impl Work {
    Custom(move |bencher: &mut Bencher| bencher.iter_custom(&mut work))
}

/// How long `work` takes, without the drop of its result.
pub fn stopwatch<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _result = work();
    start.elapsed()
}

pub(crate) fn median_nanoseconds(work: &mut dyn Work) -> f64 {
    let folder = crate::scratch();
    let mut criterion = Criterion::default()
        .output_directory(folder.path())
        .without_plots()
        .nresamples(1001)
        .sample_size(10)
        .warm_up_time(Duration::from_millis(60))
        .measurement_time(Duration::from_millis(240));
    let mut group = criterion.benchmark_group("case");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("work", |bencher| work.sample(bencher));
    group.finish();
    let estimates = std::fs::read(folder.path().join("case/work/new/estimates.json")).unwrap();
    let estimates: serde_json::Value = serde_json::from_slice(&estimates).unwrap();
    estimates["median"]["point_estimate"].as_f64().unwrap()
}
