//! Choosing the deltas that a player fetches.
//!
//! Deltas share blocks and bases, so the exact cheapest choice is a hard problem. This module finds
//! a good choice in three steps:
//!
//! 1. [`Candidates::find`] goes forward through the manifest's deltas. It keeps those that the
//!    player could apply, and notes the best source of each block.
//! 2. [`Candidates::assign`] gives each needed block to its best source.
//! 3. [`Candidates::weigh`] goes backward, and checks that each delta saves more than its length.
//!
//! The deltas that fail that check are ruled out, and the steps run again.
//!
//! The best source has the lowest *rate*: the bytes fetched for each byte that comes out.

use hashbrown::{HashMap, HashSet};

use super::part::{Part, PartBlock, WholeBlock};
use crate::format::manifest::{Delta, Hash, Span};

/// This bounds the time. Two or three tries are usual.
const MAX_TRIES: usize = 16;
/// Added to each delta's rate, for its disk and processor time, so that shorter chains win a tie.
const DELTA_RATE: f64 = 1.0 / 1024.0;

/// The blocks that the player has to fetch.
pub(super) type Needs<'a> = HashMap<&'a Hash, WholeBlock>;

/// The deltas to fetch for some of `needs`. They are never longer than those blocks are whole.
/// `can_be_base` tells the blocks that the player has, and that a delta can start from.
pub(super) fn choose_deltas<'a>(
    deltas: &'a [Delta],
    needs: &Needs<'a>,
    can_be_base: impl Fn(&Hash) -> bool,
) -> Vec<Part<'a>> {
    if needs.is_empty() {
        return Vec::new();
    }
    let mut best = Choice::default();
    let mut ruled_out: HashSet<Span> = HashSet::new();
    for _ in 0..MAX_TRIES {
        let allowed = deltas
            .iter()
            .filter(|delta| !ruled_out.contains(&delta.span));
        let mut candidates = Candidates::find(allowed, &can_be_base);
        candidates.assign(needs);
        let choice = candidates.weigh(needs);

        let is_settled = choice.wasteful.is_empty();
        ruled_out.extend(&choice.wasteful);
        if choice.saved > best.saved {
            best = choice;
        }
        if is_settled {
            break;
        }
    }
    best.parts
}

/// The result of one try.
#[derive(Default)]
struct Choice<'a> {
    parts: Vec<Part<'a>>,
    /// How many bytes fewer the player fetches than with whole blocks. It can be negative.
    saved: i64,
    /// Those of the parts that do not pay for themselves.
    wasteful: Vec<Span>,
}

/// A delta that the player could apply.
struct Candidate<'a> {
    delta: &'a Delta,
    part: Part<'a>,
    /// The earlier candidates that give the blocks of its base that the player lacks.
    inputs: Vec<usize>,
    /// Its rate, with a share of the rates of its inputs.
    rate: f64,
    /// Its share of the bytes that later deltas save by building on it.
    credit: f64,
}

/// Where a block can be had.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    /// A position in the list of candidates.
    candidate: usize,
    /// The block's offset in that candidate's expanded bytes.
    offset: usize,
}

/// The deltas that the player could apply. Each comes after its inputs.
#[derive(Default)]
struct Candidates<'a> {
    list: Vec<Candidate<'a>>,
    /// The source with the lowest rate for each block.
    best_sources: HashMap<&'a Hash, Source>,
}

impl<'a> Candidates<'a> {
    /// Each delta whose base the player has, or can make from earlier deltas.
    fn find(deltas: impl Iterator<Item = &'a Delta>, can_be_base: impl Fn(&Hash) -> bool) -> Self {
        let mut candidates = Self::default();
        for delta in deltas {
            if let Some(inputs) = candidates.inputs_of(delta, &can_be_base) {
                let candidate = candidates.make_candidate(delta, inputs);
                candidates.add(candidate);
            }
        }
        candidates
    }

    /// The candidates that give what the player lacks of a delta's base, or `None` if some block of
    /// the base cannot be had.
    fn inputs_of(&self, delta: &Delta, can_be_base: impl Fn(&Hash) -> bool) -> Option<Vec<usize>> {
        let mut inputs = Vec::new();
        for hash in &delta.base {
            if !can_be_base(hash) {
                let source = self.best_sources.get(hash)?;
                inputs.push(source.candidate);
            }
        }
        Some(inputs)
    }

    fn make_candidate(&self, delta: &'a Delta, inputs: Vec<usize>) -> Candidate<'a> {
        let mut round = 0;
        let mut input_rates = 0.0;
        for &input in &inputs {
            let input = &self.list[input];
            round = round.max(input.part.round + 1);
            input_rates += input.rate;
        }
        let size = PartBlock::all_of(delta).map(|block| block.size).sum();
        let own_rate = f64::from(delta.span.len) / size as f64;
        let inherited_rate = input_rates / delta.base.len().max(1) as f64;
        Candidate {
            delta,
            part: Part {
                span: delta.span,
                delta: Some(delta),
                size,
                needs: Vec::new(),
                round,
                last_use: None,
            },
            inputs,
            rate: own_rate + inherited_rate + DELTA_RATE,
            credit: 0.0,
        }
    }

    /// Adds a candidate, and makes it the source of each block for which it beats the earlier ones.
    fn add(&mut self, candidate: Candidate<'a>) {
        let position = self.list.len();
        let delta = candidate.delta;
        let rate = candidate.rate;
        self.list.push(candidate);
        for block in PartBlock::all_of(delta) {
            let is_best = match self.best_sources.get(block.hash) {
                Some(known) => rate < self.list[known.candidate].rate,
                None => true,
            };
            if is_best {
                let source = Source {
                    candidate: position,
                    offset: block.offset,
                };
                self.best_sources.insert(block.hash, source);
            }
        }
    }

    /// Gives each needed block to its best source. It walks the deltas and not `needs`, whose
    /// order is random, so that a part's blocks are always written in the same order.
    fn assign(&mut self, needs: &Needs) {
        for (position, candidate) in self.list.iter_mut().enumerate() {
            for block in PartBlock::all_of(candidate.delta) {
                let source = Source {
                    candidate: position,
                    offset: block.offset,
                };
                let need = needs.get(block.hash);
                let is_needed = need.is_some_and(|need| need.size == block.size);
                if is_needed && self.best_sources[block.hash] == source {
                    candidate.part.needs.push(block);
                }
            }
        }
    }

    /// Takes the candidates that give a needed block or lead to one, and adds up what they save.
    ///
    /// It starts with the last, since a delta may save nothing itself and make later ones possible.
    fn weigh(mut self, needs: &Needs) -> Choice<'a> {
        let mut choice = Choice::default();
        while let Some(candidate) = self.list.pop() {
            if candidate.part.needs.is_empty() && !candidate.part.is_base() {
                continue;
            }
            let own_saving = saving(&candidate.part, needs);
            let total_saving = own_saving as f64 + candidate.credit;
            if total_saving <= 0.0 {
                choice.wasteful.push(candidate.part.span);
            }
            self.credit_inputs(&candidate, total_saving.max(0.0));
            choice.saved += own_saving;
            choice.parts.push(candidate.part);
        }
        choice
    }

    /// Notes that `user` builds on its inputs, and shares its saving among them by their cost.
    fn credit_inputs(&mut self, user: &Candidate, saving: f64) {
        let costs = user.inputs.iter().map(|&input| self.list[input].cost());
        let total_cost: f64 = costs.sum();
        for &input in &user.inputs {
            let input = &mut self.list[input];
            input.credit += saving * input.cost() / total_cost;
            input.part.last_use = input.part.last_use.max(Some(user.part.round));
        }
    }
}

impl Candidate<'_> {
    /// About how many bytes it takes to get its blocks, with those of its inputs.
    fn cost(&self) -> f64 {
        self.rate * self.part.size as f64
    }
}

/// How much shorter a delta is than the needed blocks that it gives would be whole.
fn saving(part: &Part, needs: &Needs) -> i64 {
    let spans = part.needs.iter().map(|block| needs[block.hash].span);
    let whole: i64 = spans.map(|span| i64::from(span.len)).sum();
    whole - i64::from(part.span.len)
}
