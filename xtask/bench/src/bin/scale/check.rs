//! The kinds of bound: how a feature grows, and how it compares with its nearest tuned case.

use std::hint::black_box;
use std::time::{Duration, Instant};

use harness::is_selected;
use peak_alloc::PeakAlloc;
use serde_json::json;
use stats_alloc::StatsAlloc;

use crate::meter::Meter;

/// The most that ten times the work may cost, in time and in memory. A quadratic fails this, and
/// work that merely leaves a cache does not.
const MAX_GROWTH: u64 = 30;

/// It counts calls, and keeps the peak for a [`Meter`].
#[global_allocator]
static HEAP: StatsAlloc<PeakAlloc> = StatsAlloc::new(PeakAlloc);

/// Runs `work` with `n` of `what`, and with ten times that. It sets up, then uses the meter.
pub fn growth(name: &str, what: &str, n: usize, work: impl FnMut(usize, &mut Meter)) {
    if is_selected(name) {
        let [usual, large] = take_turns([n, n * 10], work);
        let time = format!("percent of {:.2?}, for {n} {what}", usual.time);
        let growth = percent(large.time.as_secs_f64(), usual.time.as_secs_f64());
        bound(&format!("{name}/time"), &time, MAX_GROWTH * 100, || growth);
        let heap = format!("percent of {} bytes", usual.heap);
        let growth = percent(large.heap as f64, usual.heap as f64);
        bound(&format!("{name}/heap"), &heap, MAX_GROWTH * 100, || growth);
    }
}

/// Checks that the figure that `measure` gives, a count of `what`, is at most `limit`.
pub fn bound(name: &str, what: &str, limit: u64, measure: impl FnOnce() -> u64) {
    if is_selected(name) {
        let figure = measure();
        let figures = json!({ "name": name, "what": what, "figure": figure, "limit": limit });
        let cells = [name, &figure.to_string(), what, &limit.to_string()];
        let line = json!({ "cells": cells, "figures": figures, "is_past_limit": figure > limit });
        eprintln!("{name}: {figure} {what}, limit {limit}\n{line}");
    }
}

/// Checks that `work` takes at most `times` as long on the second of `cases` as on the first,
/// which `first` describes.
pub fn against<C: Copy>(
    name: &str,
    first: &str,
    times: u64,
    cases: [C; 2],
    work: impl FnMut(C, &mut Meter),
) {
    bound(name, &format!("percent of {first}"), times * 100, || {
        let [base, other] = take_turns(cases, work).map(|meter| meter.time);
        percent(other.as_secs_f64(), base.as_secs_f64())
    });
}

/// Checks that a `frame` never allocates, once two have warmed up.
pub fn warm_frame<T>(name: &str, mut frame: impl FnMut() -> T) {
    bound(name, "allocations in 100 frames", 0, || {
        let mut run = |frames| (0..frames).for_each(|_| drop(black_box(frame())));
        run(2);
        let before = HEAP.stats();
        run(100);
        let calls = HEAP.stats() - before;
        (calls.allocations + calls.reallocations) as u64
    });
}

fn percent(part: f64, whole: f64) -> u64 {
    (100.0 * part / whole).ceil() as u64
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
