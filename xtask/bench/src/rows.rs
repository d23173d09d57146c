//! Sortie beside its peers.

use std::cell::RefCell;

use human_repr::{HumanCount, HumanDuration};
use serde_json::{Value, json};

use crate::work::{Work, median_nanoseconds};

/// Entrants take turns, and each keeps its best median, so that a noisy moment hurts none alone.
const ROUNDS: usize = 3;

/// A peer that is this many times slower than the best peer sits out the later rounds.
const OUT_OF_THE_RACE: f64 = 2.0;

/// Work that takes this many nanoseconds gets one round, of ten samples.
const SLOW: f64 = 100e6;

/// What a row must reach.
pub enum Goal {
    /// The best peer's figure divided by ours.
    Ratio(f64),
    /// A time of our own, where the peer is itself at the limit.
    Nanoseconds(f64),
}

/// If the command line selects the row, calls `cases`, and reports the one furthest behind the goal.
pub fn row(name: &'static str, goal: Goal, cases: impl FnOnce(&Row)) {
    if crate::args::is_selected(name) {
        let worst = RefCell::new((f64::INFINITY, Value::Null));
        let row = Row { name, goal, worst };
        cases(&row);
        eprintln!("{}", row.worst.take().1);
    }
}

pub struct Row {
    name: &'static str,
    goal: Goal,
    /// The least share of the goal that a case has reached, and that case's line.
    worst: RefCell<(f64, Value)>,
}

impl Row {
    /// Starts a timed case, such as one size, with Sortie's way to do the work.
    pub fn case<'a>(&'a self, name: impl Into<String>, ours: impl Work + 'a) -> Case<'a> {
        Case {
            row: self,
            name: name.into(),
            operations: 1,
            entrants: vec![("sortie", Box::new(ours))],
        }
    }

    /// Records a case that counts bytes instead of time.
    pub fn bytes(&self, case: &str, ours: u64, peers: &[(&str, u64)]) {
        let peers = Vec::from_iter(peers.iter().map(|&(name, bytes)| (name, bytes as f64)));
        self.report(case, "bytes", ours as f64, &peers);
    }

    fn report(&self, case: &str, unit: &str, ours: f64, peers: &[(&str, f64)]) {
        let best = peers.iter().min_by(|a, b| a.1.total_cmp(&b.1));
        let &(peer_name, peer) = best.expect("a case has a peer");
        let (row, ratio) = (self.name, peer / ours);
        let (goal, least_ratio) = match self.goal {
            Goal::Ratio(ratio) => (ratio.to_string(), ratio),
            Goal::Nanoseconds(limit) => (format!("under {limit} ns"), peer / limit),
        };
        eprintln!("{row} [{case}]: ratio {ratio:.2}, goal {goal}; {unit}: {ours:.2}, {peers:.2?}");
        let show = |count: f64| match unit {
            "ns" => (count / 1e9).human_duration().to_string(),
            _ => count.human_count_bytes().to_string(),
        };
        let goal = goal + if ratio < least_ratio { ", short" } else { "" };
        let line = json!({
            "cells": [row, case, show(ours), peer_name, show(peer), format!("{ratio:.2}"), goal],
            "figures": {
                "row": row, "unit": unit, "ours": ours, "peer": peer, "peer_name": peer_name, "ratio": ratio,
            },
            "least_ratio": least_ratio,
        });
        if ratio / least_ratio < self.worst.borrow().0 {
            self.worst.replace((ratio / least_ratio, line));
        }
    }
}

/// One piece of work, and everyone who does it.
#[must_use = "a case does nothing until `run`"]
pub struct Case<'a> {
    row: &'a Row,
    name: String,
    operations: usize,
    /// Each one's name and work. Sortie comes first.
    entrants: Vec<(&'a str, Box<dyn Work + 'a>)>,
}

impl<'a> Case<'a> {
    /// Says that one iteration holds this many operations. The figures are for one.
    pub fn per(self, operations: usize) -> Self {
        Self { operations, ..self }
    }

    /// A peer's way to do the work.
    pub fn peer(mut self, name: &'a str, work: impl Work + 'a) -> Self {
        self.entrants.push((name, Box::new(work)));
        self
    }

    /// A peer that can do only some of the cases.
    pub fn peer_if(self, can: bool, name: &'a str, work: impl Work + 'a) -> Self {
        if can { self.peer(name, work) } else { self }
    }

    /// Times everyone. Criterion's report goes to standard output, the result to standard error.
    pub fn run(mut self) {
        let mut bests = vec![f64::INFINITY; self.entrants.len()];
        for round in 0..ROUNDS {
            let cut = OUT_OF_THE_RACE * bests[1..].iter().copied().fold(f64::INFINITY, f64::min);
            for (nth, (_, work)) in self.entrants.iter_mut().enumerate() {
                if round == 0 || (bests[nth] < SLOW && (nth == 0 || bests[nth] < cut)) {
                    bests[nth] = bests[nth].min(median_nanoseconds(&mut **work));
                }
            }
        }
        let times = bests.iter().map(|best| best / self.operations as f64);
        let figures = Vec::from_iter(self.entrants.iter().map(|it| it.0).zip(times));
        self.row
            .report(&self.name, "ns", figures[0].1, &figures[1..]);
    }
}
