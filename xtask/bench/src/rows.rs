//! Sortie beside its peers.

use serde_json::json;

use crate::work::{Work, median_nanoseconds};

const OURS: &str = "sortie";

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

/// Calls `cases` if the command line selects the row.
pub fn row(name: &'static str, goal: Goal, cases: impl FnOnce(&Row)) {
    if crate::args::is_selected(name) {
        cases(&Row { name, goal });
    }
}

/// One row. Its figure in the table is that of its worst case.
pub struct Row {
    name: &'static str,
    goal: Goal,
}

impl Row {
    /// Starts a timed case, such as one size.
    pub fn case(&self, name: impl Into<String>) -> Case<'_> {
        Case {
            row: self,
            name: name.into(),
            operations: 1,
            entrants: Vec::new(),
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
        let result = json!({
            "row": row, "case": case, "unit": unit, "ours": ours, "goal": goal,
            "peer": peer, "peer_name": peer_name, "ratio": ratio, "least_ratio": least_ratio,
        });
        eprintln!("{result}");
    }
}

/// One piece of work, and everyone who does it.
#[must_use = "a case does nothing until `run`"]
pub struct Case<'a> {
    row: &'a Row,
    name: String,
    operations: usize,
    entrants: Vec<Entrant<'a>>,
}

struct Entrant<'a> {
    name: &'a str,
    work: Box<dyn Work + 'a>,
    best: f64,
}

impl<'a> Case<'a> {
    /// Says that one iteration holds this many operations. The figures are for one.
    pub fn per(self, operations: usize) -> Self {
        Self { operations, ..self }
    }

    /// Sortie's way to do the work.
    pub fn ours(self, work: impl Work + 'a) -> Self {
        self.peer(OURS, work)
    }

    /// A peer's way to do the work.
    pub fn peer(mut self, name: &'a str, work: impl Work + 'a) -> Self {
        let (work, best) = (Box::new(work), f64::INFINITY);
        self.entrants.push(Entrant { name, work, best });
        self
    }

    /// A peer that can do only some of the cases.
    pub fn peer_if(self, can: bool, name: &'a str, work: impl Work + 'a) -> Self {
        if can { self.peer(name, work) } else { self }
    }

    /// Times everyone. Criterion's report goes to standard output, the result to standard error.
    pub fn run(mut self) {
        for round in 0..ROUNDS {
            let peers = self.entrants.iter().filter(|entrant| entrant.name != OURS);
            let cut = OUT_OF_THE_RACE * peers.map(|peer| peer.best).fold(f64::INFINITY, f64::min);
            for entrant in &mut self.entrants {
                let racing = entrant.name == OURS || entrant.best < cut;
                if round == 0 || (racing && entrant.best < SLOW) {
                    entrant.best = entrant.best.min(median_nanoseconds(&mut *entrant.work));
                }
            }
        }
        let figure = |entrant: &Entrant<'a>| (entrant.name, entrant.best / self.operations as f64);
        let figures = self.entrants.iter().map(figure);
        let (ours, peers): (Vec<_>, Vec<_>) = figures.partition(|&(name, _)| name == OURS);
        self.row.report(&self.name, "ns", ours[0].1, &peers);
    }
}
