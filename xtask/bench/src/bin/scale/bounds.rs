//! The kinds of bound. Each measures nothing unless the command line selects its name.

use std::hint::black_box;
use std::time::{Duration, Instant};

use harness::is_selected;
use peak_alloc::PeakAlloc;
use serde_json::json;
use stats_alloc::StatsAlloc;

use crate::meter::Meter;

/// The most that ten times the work may cost, in time and in memory. Quadratic work fails this, and
/// work that merely outgrows a cache does not.
const MAX_GROWTH: u64 = 30;

/// Two cases that are compared run this many times each.
const MAX_TURNS: usize = 5;
/// Slow cases stop early, once they have had this many turns and have used up [`TIME_FOR_TURNS`].
const MIN_TURNS: usize = 2;
const TIME_FOR_TURNS: Duration = Duration::from_secs(3);

/// The allocator counts its calls for [`warm_frame`], and keeps the peak for a [`Meter`].
#[global_allocator]
static HEAP: StatsAlloc<PeakAlloc> = StatsAlloc::new(PeakAlloc);

/// Reports the figure that `measure` gives, and whether it is over `limit`. `what` says what the
/// figure counts.
pub fn bound(name: &str, what: &str, limit: u64, measure: impl FnOnce() -> u64) {
    if !is_selected(name) {
        return;
    }
    let figure = measure();
    eprintln!("{name}: {figure} {what}, limit {limit}");

    // `cargo xtask bench` reads this line.
    let line = json!({
        "cells": [name, figure.to_string(), what, limit.to_string()],
        "figures": { "name": name, "what": what, "figure": figure, "limit": limit },
        "is_past_limit": figure > limit,
    });
    eprintln!("{line}");
}

/// Checks how time and heap grow from `size` to ten times that. `what` says what the size counts.
///
/// `work` is given a size. It sets up, and then runs the part to be measured through the meter.
pub fn growth(name: &str, what: &str, size: usize, work: impl FnMut(usize, &mut Meter)) {
    if !is_selected(name) {
        return;
    }
    let [usual, large] = take_turns([size, size * 10], work);
    let limit = MAX_GROWTH * 100;

    let of_usual_time = format!("percent of {:.2?}, for {size} {what}", usual.time);
    bound(&format!("{name}/time"), &of_usual_time, limit, || {
        percent(large.time.as_secs_f64(), usual.time.as_secs_f64())
    });

    let of_usual_heap = format!("percent of {} bytes", usual.heap);
    bound(&format!("{name}/heap"), &of_usual_heap, limit, || {
        percent(large.heap as f64, usual.heap as f64)
    });
}

/// Two cases of the same work, one of which may be only so much slower than the other.
pub struct Comparison<C> {
    pub baseline: C,
    /// The baseline in words, to follow "percent of".
    pub baseline_name: &'static str,
    pub case: C,
    /// How many times as long as the baseline the case may take.
    pub max_times: u64,
}

/// Checks the time that `work` takes on one case against its time on another.
pub fn compare<C: Copy>(name: &str, comparison: Comparison<C>, work: impl FnMut(C, &mut Meter)) {
    let what = format!("percent of {}", comparison.baseline_name);
    bound(name, &what, comparison.max_times * 100, || {
        let [baseline, case] = take_turns([comparison.baseline, comparison.case], work);
        percent(case.time.as_secs_f64(), baseline.time.as_secs_f64())
    });
}

/// Checks that a `frame` never allocates, once two frames have warmed it up.
pub fn warm_frame<T>(name: &str, mut frame: impl FnMut() -> T) {
    bound(name, "allocations in 100 frames", 0, || {
        for _ in 0..2 {
            black_box(frame());
        }
        let before = HEAP.stats();
        for _ in 0..100 {
            black_box(frame());
        }
        let calls = HEAP.stats() - before;
        (calls.allocations + calls.reallocations) as u64
    });
}

/// `part` as a percentage of `whole`, rounded up.
pub fn percent(part: f64, whole: f64) -> u64 {
    (100.0 * part / whole).ceil() as u64
}

/// Runs two cases in turn, so that both meet the same machine. Returns each one's quickest run.
pub fn take_turns<C: Copy>(cases: [C; 2], mut work: impl FnMut(C, &mut Meter)) -> [Meter; 2] {
    let start = Instant::now();
    let mut runs_of_each = [Vec::new(), Vec::new()];
    for turn in 0..MAX_TURNS {
        if turn >= MIN_TURNS && start.elapsed() >= TIME_FOR_TURNS {
            break;
        }
        for (case, runs) in cases.into_iter().zip(&mut runs_of_each) {
            let mut meter = Meter::default();
            work(case, &mut meter);
            assert!(!meter.time.is_zero(), "the work did not use its meter");
            runs.push(meter);
        }
    }
    runs_of_each.map(quickest)
}

fn quickest(runs: Vec<Meter>) -> Meter {
    runs.into_iter().min_by_key(|meter| meter.time).unwrap()
}
