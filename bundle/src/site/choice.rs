//! Choosing the deltas that a player fetches.
//!
//! Deltas share blocks and bases, so the exact cheapest choice is a hard problem. This one goes
//! forward through the manifest's deltas, to find the best source of each block that can be reached.
//! It then goes backward, to check that each delta saves more than its length. Those that do not
//! are ruled out, and it tries again.
//!
//! The "best" source has the lowest *rate*: the bytes fetched for each byte that comes out.

use hashbrown::{HashMap, HashSet};

use super::route::Part;
use crate::format::manifest::{Delta, Hash, Span};

/// This bounds the time. Two or three tries are usual.
const MAX_TRIES: usize = 16;
/// Added to each delta's rate, for its disk and processor time, so that shorter chains win a tie.
const DELTA_RATE: f64 = 1.0 / 1024.0;

/// For each block to fetch: where the site has it whole, and its size.
type Needs<'a> = HashMap<&'a Hash, (Span, usize)>;

/// A delta that the player could apply.
struct Candidate<'a> {
    part: Part<'a>,
    /// The earlier candidates that give the blocks of its base that the player lacks.
    inputs: Vec<usize>,
    /// Its rate, with a share of the rates of its inputs.
    rate: f64,
}

/// The deltas to fetch for some of `needs`. They are never longer than those blocks are whole.
pub(super) fn choose_deltas<'a>(
    deltas: &'a [Delta],
    needs: &Needs<'a>,
    is_base: impl Fn(&Hash) -> bool,
) -> Vec<Part<'a>> {
    let (mut best, mut ruled_out) = ((0, Vec::new()), HashSet::new());
    for _ in 0..if needs.is_empty() { 0 } else { MAX_TRIES } {
        let before = ruled_out.len();
        let deltas = deltas.iter().filter(|d| !ruled_out.contains(&d.span));
        let mut candidates = reachable(deltas, needs, &is_base);
        // A delta may save nothing itself, and make later ones possible. Their savings count for it.
        let mut credit = vec![0.0; candidates.len()];
        let (mut saved, mut parts) = (0, Vec::new());
        while let Some(Candidate { part, inputs, .. }) = candidates.pop() {
            if part.needs.is_empty() && part.last_use == 0 {
                continue;
            }
            let wholes = part.needs.iter().map(|need| i64::from(needs[need.0].0.len));
            let own = wholes.sum::<i64>() - i64::from(part.span.len);
            let saving = own as f64 + credit[candidates.len()];
            if saving <= 0.0 {
                ruled_out.insert(part.span);
            }
            // Each input gets a share in proportion to its cost.
            let cost = |candidate: &Candidate| candidate.rate * candidate.part.size as f64;
            let total: f64 = inputs.iter().map(|&input| cost(&candidates[input])).sum();
            for input in inputs {
                credit[input] += saving.max(0.0) * cost(&candidates[input]) / total;
                candidates[input].part.last_use = part.round.max(candidates[input].part.last_use);
            }
            saved += own;
            parts.push(part);
        }
        if saved > best.0 {
            best = (saved, parts);
        }
        if ruled_out.len() == before {
            break;
        }
    }
    best.1
}

/// Each delta whose base the player has or can reach, with the needs that it meets best.
fn reachable<'a>(
    deltas: impl Iterator<Item = &'a Delta>,
    needs: &Needs<'a>,
    is_base: impl Fn(&Hash) -> bool,
) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<Candidate> = Vec::new();
    // The candidate with the lowest rate for each block, and the block's offset in it.
    let mut sources: HashMap<&Hash, (usize, usize)> = HashMap::new();
    for delta in deltas {
        let missing = delta.base.iter().filter(|hash| !is_base(hash));
        let inputs: Option<Vec<_>> = missing.map(|hash| Some(sources.get(hash)?.0)).collect();
        let Some(inputs) = inputs else { continue };
        let size = delta.sized_blocks().map(|(_, _, size)| size).sum();
        let rates: f64 = inputs.iter().map(|&input| candidates[input].rate).sum();
        let inherited = rates / delta.base.len().max(1) as f64;
        let rate = f64::from(delta.span.len) / size as f64 + inherited + DELTA_RATE;
        for (hash, offset, _) in delta.sized_blocks() {
            // A block that is twice in this delta already has this candidate as its source.
            let is_worse = |candidate: &Candidate| rate < candidate.rate;
            if (sources.get(hash)).is_none_or(|s| candidates.get(s.0).is_some_and(is_worse)) {
                sources.insert(hash, (candidates.len(), offset));
            }
        }
        let rounds = inputs.iter().map(|&input| candidates[input].part.round + 1);
        let part = Part {
            span: delta.span,
            delta: Some(delta),
            size,
            needs: Vec::new(),
            round: rounds.max().unwrap_or(0),
            last_use: 0,
        };
        candidates.push(Candidate { part, inputs, rate });
    }
    // Blocks go by their offsets, so that no hash order reaches the player's disk.
    for (nth, Candidate { part, .. }) in candidates.iter_mut().enumerate() {
        let blocks = part.delta.iter().flat_map(|delta| delta.sized_blocks());
        part.needs.extend(blocks.filter(|&(hash, offset, size)| {
            needs.get(hash).is_some_and(|need| need.1 == size) && sources[hash] == (nth, offset)
        }));
    }
    candidates
}
