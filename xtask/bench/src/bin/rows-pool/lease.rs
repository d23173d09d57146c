//! The row `pool/lease`: a lease and its return, on one thread.

use harness::{Row, Work, self_timed, stopwatch};
use lifeguard::{StartingSize, Supplier};
use sortie_pool::Pool;

use crate::buffer::{
    AtOnce, Held, MANY, OpoolAllocator, Owned, check_pool, new_buffer, take_and_return,
};

pub fn cases(row: &Row) {
    for at_once in AtOnce::ALL {
        let size = at_once.count();
        let ours = Pool::new(new_buffer).reset(Vec::clear).prewarm(size);
        let opool = opool::LocalPool::new_prefilled(size, OpoolAllocator);
        let lifeguard = lifeguard::pool()
            .with(StartingSize(size))
            .with(Supplier(new_buffer))
            .build();

        row.case(at_once.name(), entrant(at_once, || ours.lease()))
            .per(MANY)
            .peer("opool", entrant(at_once, || opool.get()))
            .peer("lifeguard", entrant(at_once, || lifeguard.new()))
            .peer("mimalloc", entrant(at_once, || Owned(new_buffer())))
            .run();
    }
}

fn entrant<H: Held>(at_once: AtOnce, take: impl Fn() -> H + Copy) -> impl Work {
    check_pool(take, drop);
    self_timed(move |rounds| stopwatch(|| take_and_return(rounds, at_once, take)))
}
