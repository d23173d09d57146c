//! Moves the objects that a `retain` keeps to the front, with as few moves as possible.
//!
//! The kept objects that lie past the new end fill the gaps before it, in order:
//!
//! ```text
//!   before   [ a x b y │ c z d ]    x, y and z are rejected, so 4 are kept
//!   after    [ a c b d │ x z y ]
//! ```

use alloc::vec::Vec;

use super::table::HandleTable;
use crate::Handle;

/// The scratch space for a partition. It is kept between calls, so that a frame does not allocate.
#[derive(Clone)]
pub struct Partitioner {
    positions: Vec<u32>,
}

/// The positions of the live objects, split by what `keep` said about each.
struct Verdicts<'a> {
    /// In ascending order.
    kept: &'a [u32],
    /// In descending order.
    rejected: &'a [u32],
}

impl Partitioner {
    pub const fn new() -> Self {
        Self {
            positions: Vec::new(),
        }
    }

    /// Makes room to partition `total` objects.
    pub fn reserve_total(&mut self, total: usize) {
        let missing = total.saturating_sub(self.positions.len());
        self.positions.reserve(missing);
    }

    /// Calls `keep` on each of the live `objects` in order. Then moves those that it kept to the
    /// front, with their handles, and tells how many they are. If `keep` panics, nothing has moved.
    #[inline]
    pub fn partition<T>(
        &mut self,
        table: &mut HandleTable<T>,
        objects: &mut [T],
        keep: impl FnMut(Handle<T>, &mut T) -> bool,
    ) -> usize {
        let Verdicts { kept, rejected } = self.judge(table.live_handles(), objects, keep);
        let new_end = kept.len();

        let already_in_place = kept.partition_point(|&position| (position as usize) < new_end);
        let past_the_end = &kept[already_in_place..];
        // The lowest rejected positions are the gaps. `zip` stops before it reaches the others.
        let gaps = rejected.iter().rev();
        for (&from, &gap) in past_the_end.iter().zip(gaps) {
            table.swap(from as usize, gap as usize);
            objects.swap(from as usize, gap as usize);
        }
        new_end
    }

    /// Calls `keep` on each object, and lists the positions of the kept and the rejected ones.
    #[inline]
    fn judge<T>(
        &mut self,
        handles: &[Handle<T>],
        objects: &mut [T],
        mut keep: impl FnMut(Handle<T>, &mut T) -> bool,
    ) -> Verdicts<'_> {
        self.positions.resize(objects.len(), 0);
        let positions = &mut self.positions[..objects.len()];

        // The kept list grows from the front of `positions`, and the rejected list from the back.
        //
        // The processor cannot predict `keep`, so an `if` on it would be slow. Instead, each
        // position is written to the next place of both lists, and only one list grows over it.
        // The other copy is overwritten later.
        let mut kept_count = 0;
        for (position, (&handle, object)) in handles.iter().zip(objects).enumerate() {
            let rejected_count = position - kept_count;
            positions[kept_count] = position as u32;
            positions[positions.len() - 1 - rejected_count] = position as u32;

            let is_kept = keep(handle, object);
            kept_count += usize::from(is_kept);
        }

        let (kept, rejected) = positions.split_at(kept_count);
        Verdicts { kept, rejected }
    }
}
