//! The bounds: how a feature grows, and how it compares with its nearest tuned case.

use std::hint::black_box;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clap::Parser;
use serde_json::json;

use crate::args::Args;
use crate::meter::{ALLOCATIONS, Meter};

/// The most that ten times the work may cost, in time and in memory. A quadratic fails this, and
/// work that merely leaves a cache does not.
const MAX_GROWTH: f64 = 30.0;

/// The checks of one binary, run as `BINARY [PREFIX] [--assets OLD NEW]`.
pub struct Scale(Args);

impl Scale {
    /// Reads the command line.
    pub fn from_args() -> Self {
        let args = Args::parse();
        assert!(ALLOCATIONS.load(Relaxed) > 0, "`Heap` is not the allocator");
        Self(args)
    }

    /// Runs `work` with `n` of `what`, and with ten times that. It sets up, then uses the meter.
    pub fn feature(&self, name: &str, what: &str, n: usize, work: impl FnMut(usize, &mut Meter)) {
        if !name.starts_with(&self.0.prefix) {
            return;
        }
        let meters = take_turns([n, n * 10], work);
        let time = [0, 1].map(|size| meters[size].time.as_nanos() as f64);
        let heap = [0, 1].map(|size| meters[size].heap as f64);
        let holds = time[1] <= MAX_GROWTH * time[0] && heap[1] <= MAX_GROWTH * heap[0];
        eprintln!("{name} [{n} {what}, and ten times that]: {meters:?}; holds: {holds}");
        self.0.record(json!({
            "feature": name, "what": what, "size": n, "nanoseconds": time, "heap": heap,
            "holds": holds,
        }));
    }

    /// Checks that the figure that `measure` gives, a count of `what`, is at most `limit`.
    pub fn bound(&self, name: &str, what: &str, limit: u64, measure: impl FnOnce() -> u64) {
        if !name.starts_with(&self.0.prefix) {
            return;
        }
        let figure = measure();
        let holds = figure <= limit;
        eprintln!("{name}: {figure} {what}, limit {limit}; holds: {holds}");
        self.0.record(json!({
            "bound": name, "what": what, "figure": figure, "limit": limit, "holds": holds,
        }));
    }

    /// Checks that `work` takes at most `times` as long on the second of `cases` as on the first,
    /// which `first` describes.
    pub fn against<C: Copy>(
        &self,
        name: &str,
        first: &str,
        times: u64,
        cases: [C; 2],
        work: impl FnMut(C, &mut Meter),
    ) {
        self.bound(name, &format!("percent of {first}"), times * 100, || {
            let [base, other] = take_turns(cases, work).map(|meter| meter.time);
            (100.0 * other.div_duration_f64(base)).ceil() as u64
        });
    }

    /// Checks that a `frame` never allocates, once two have warmed up.
    pub fn warm_frame<T>(&self, name: &str, mut frame: impl FnMut() -> T) {
        self.bound(name, "allocations in 100 frames", 0, || {
            let mut run = |frames| (0..frames).for_each(|_| drop(black_box(frame())));
            run(2);
            let before = ALLOCATIONS.load(Relaxed);
            run(100);
            ALLOCATIONS.load(Relaxed) - before
        });
    }
}

/// Runs the two cases in turn, so that both meet the same machine, and keeps each one's quickest run.
/// There are five turns, or two for slow work.
fn take_turns<C: Copy>(cases: [C; 2], mut work: impl FnMut(C, &mut Meter)) -> [Meter; 2] {
    let (start, mut runs) = (Instant::now(), [Vec::new(), Vec::new()]);
    for _ in (0..5).take_while(|&turn| turn < 2 || start.elapsed() < Duration::from_secs(3)) {
        for (case, runs) in cases.into_iter().zip(&mut runs) {
            let mut meter = Meter::default();
            work(case, &mut meter);
            assert!(!meter.time.is_zero(), "the work did not use its meter");
            runs.push(meter);
        }
    }
    runs.map(|runs| runs.into_iter().min_by_key(|meter| meter.time).unwrap())
}
