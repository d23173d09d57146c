//! Compares the figures of a case with its row's goal, and prints them on standard error.

use std::fmt;

use human_repr::{HumanCount, HumanDuration};
use serde_json::json;

/// What a row must reach.
#[derive(Clone, Copy)]
pub enum Goal {
    /// The best peer's figure divided by ours.
    Ratio(f64),
    /// A time of our own. It is for a row in which nothing can be much faster than the peer.
    Nanoseconds(f64),
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ratio(ratio) => write!(f, "{ratio}"),
            Self::Nanoseconds(limit) => write!(f, "under {limit} ns"),
        }
    }
}

/// What the figures of a case count. Less is better.
#[derive(Clone, Copy)]
pub enum Unit {
    Nanoseconds,
    Bytes,
}

impl Unit {
    fn name(self) -> &'static str {
        match self {
            Self::Nanoseconds => "ns",
            Self::Bytes => "bytes",
        }
    }

    /// The figure as the table shows it, such as `1.2ms`.
    fn format(self, figure: f64) -> String {
        match self {
            Self::Nanoseconds => (figure / 1e9).human_duration().to_string(),
            Self::Bytes => figure.human_count_bytes().to_string(),
        }
    }
}

pub struct PeerFigure {
    pub name: String,
    pub figure: f64,
}

/// The result of one case.
pub struct Report {
    pub row: &'static str,
    pub goal: Goal,
    pub case: String,
    pub unit: Unit,
    pub ours: f64,
    pub peers: Vec<PeerFigure>,
}

impl Report {
    fn best_peer(&self) -> &PeerFigure {
        self.peers
            .iter()
            .min_by(|left, right| left.figure.total_cmp(&right.figure))
            .expect("a case has a peer")
    }

    fn ratio(&self) -> f64 {
        self.best_peer().figure / self.ours
    }

    /// The least ratio that meets the goal.
    fn least_ratio(&self) -> f64 {
        match self.goal {
            Goal::Ratio(ratio) => ratio,
            Goal::Nanoseconds(limit) => self.best_peer().figure / limit,
        }
    }

    /// How much of its goal the case has reached. Under 1, it falls short.
    pub fn share_of_goal(&self) -> f64 {
        self.ratio() / self.least_ratio()
    }

    /// Prints every entrant's figure, for a person to read.
    pub fn print_figures(&self) {
        let peers: Vec<_> = self
            .peers
            .iter()
            .map(|peer| (&peer.name, peer.figure))
            .collect();
        eprintln!(
            "{row} [{case}]: ratio {ratio:.2}, goal {goal}; {unit}: {ours:.2}, {peers:.2?}",
            row = self.row,
            case = self.case,
            ratio = self.ratio(),
            goal = self.goal,
            unit = self.unit.name(),
            ours = self.ours,
        );
    }

    /// Prints the line of JSON that `cargo xtask bench` reads.
    pub fn print_json(&self) {
        let peer = self.best_peer();
        let ratio = self.ratio();
        let least_ratio = self.least_ratio();

        let mut goal = self.goal.to_string();
        if ratio < least_ratio {
            goal += ", short";
        }
        let line = json!({
            "cells": [
                self.row,
                self.case,
                self.unit.format(self.ours),
                peer.name,
                self.unit.format(peer.figure),
                format!("{ratio:.2}"),
                goal,
            ],
            "figures": {
                "row": self.row,
                "unit": self.unit.name(),
                "ours": self.ours,
                "peer": peer.figure,
                "peer_name": peer.name,
                "ratio": ratio,
            },
            "least_ratio": least_ratio,
        });
        eprintln!("{line}");
    }
}
