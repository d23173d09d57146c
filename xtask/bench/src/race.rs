//! Times the entrants of one case with criterion.

use std::fs;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};

use crate::paths::scratch;
use crate::work::Work;

/// Entrants take turns, and each keeps its best median, so that a noisy moment hurts none alone.
const ROUNDS: usize = 3;

/// A peer that is this many times slower than the best peer sits out the later rounds.
const OUT_OF_THE_RACE: f64 = 2.0;

/// Work that takes this long gets only one round.
const SLOW_NANOSECONDS: f64 = 100e6;

/// Sortie or a peer.
pub struct Entrant<'a> {
    pub name: &'a str,
    work: Box<dyn Work + 'a>,
    /// The best of its medians so far.
    pub nanoseconds: f64,
}

impl<'a> Entrant<'a> {
    pub fn new(name: &'a str, work: impl Work + 'a) -> Self {
        Self {
            name,
            work: Box::new(work),
            nanoseconds: f64::INFINITY,
        }
    }

    fn run_round(&mut self) {
        let median = median_nanoseconds(&mut *self.work);
        self.nanoseconds = self.nanoseconds.min(median);
    }

    fn is_slow(&self) -> bool {
        self.nanoseconds >= SLOW_NANOSECONDS
    }
}

/// Times everyone, and leaves each result in its entrant.
pub fn race(ours: &mut Entrant, peers: &mut [Entrant]) {
    ours.run_round();
    for peer in &mut *peers {
        peer.run_round();
    }

    for _ in 1..ROUNDS {
        let peer_times = peers.iter().map(|peer| peer.nanoseconds);
        let best_peer = peer_times.fold(f64::INFINITY, f64::min);

        if !ours.is_slow() {
            ours.run_round();
        }
        for peer in &mut *peers {
            let is_in_the_race = peer.nanoseconds < OUT_OF_THE_RACE * best_peer;
            if is_in_the_race && !peer.is_slow() {
                peer.run_round();
            }
        }
    }
}

/// The median time of one iteration, over ten samples.
fn median_nanoseconds(work: &mut dyn Work) -> f64 {
    let folder = scratch();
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

    // Criterion gives its results only as files.
    let json = fs::read(folder.path().join("case/work/new/estimates.json")).unwrap();
    let estimates: serde_json::Value = serde_json::from_slice(&json).unwrap();
    estimates["median"]["point_estimate"].as_f64().unwrap()
}
