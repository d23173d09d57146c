//! A lease and its return, on one thread.

use harness::{Row, Work, self_timed, stopwatch};
use lifeguard::{StartingSize, Supplier};
use sortie_pool::Pool;

use crate::buffer::{Buffers, CASES, Held, MANY, Owned, buffer, check, cycle};

pub fn row(row: &Row) {
    for (name, at_once) in CASES {
        let ours = Pool::new(buffer).reset(Vec::clear).prewarm(at_once);
        let opool = opool::LocalPool::new_prefilled(at_once, Buffers);
        let lifeguard = lifeguard::pool().with(StartingSize(at_once));
        let lifeguard = lifeguard.with(Supplier(buffer)).build();
        row.case(name, entrant(at_once, || ours.lease()))
            .per(MANY)
            .peer("opool", entrant(at_once, || opool.get()))
            .peer("lifeguard", entrant(at_once, || lifeguard.new()))
            .peer("mimalloc", entrant(at_once, || Owned(buffer())))
            .run();
    }
}

fn entrant<G: Held>(at_once: usize, take: impl Fn() -> G + Copy) -> impl Work {
    check(take, drop);
    self_timed(move |rounds| stopwatch(|| cycle(rounds, at_once, take)))
}
