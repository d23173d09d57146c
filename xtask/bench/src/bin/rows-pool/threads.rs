//! The row `pool/threads`: two threads on one pool, each of which returns its own buffers.

use std::thread;

use harness::{Row, Work, self_timed, stopwatch};
use sortie_pool::Shared;

use crate::buffer::{AtOnce, Held, MANY, check_pool, new_buffer, take_and_return};
use crate::shared_peers::{POOL_SIZE, Workload, run_with_peers};

pub fn cases(row: &Row) {
    for at_once in AtOnce::ALL {
        let shared = Shared::new(new_buffer).reset(Vec::clear).prewarm(POOL_SIZE);

        let local = shared.local();
        check_pool(|| local.lease(), drop);
        drop(local);

        let ours = on_two_threads(|rounds| {
            let local = shared.local();
            take_and_return(rounds, at_once, || local.lease());
        });
        let case = row.case(at_once.name(), ours).per(MANY);
        run_with_peers(case, SideBySide { at_once });
    }
}

#[derive(Clone, Copy)]
struct SideBySide {
    at_once: AtOnce,
}

impl Workload for SideBySide {
    fn on<H: Held + Send>(self, take: impl Fn() -> H + Copy + Sync) -> impl Work {
        let at_once = self.at_once;
        check_pool(take, drop);
        on_two_threads(move |rounds| take_and_return(rounds, at_once, take))
    }
}

/// Runs `work` on this thread and on a new one, until both are done. It is given a number of rounds.
fn on_two_threads(work: impl Fn(u64) + Sync) -> impl Work {
    self_timed(move |rounds| {
        stopwatch(|| {
            thread::scope(|scope| {
                scope.spawn(|| work(rounds));
                work(rounds);
            });
        })
    })
}
