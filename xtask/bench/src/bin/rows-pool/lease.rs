//! A lease and its return, on one thread.

use std::ops::DerefMut;
use std::time::Instant;

use harness::{Bencher, Row};
use lifeguard::{StartingSize, Supplier};
use sortie_pool::Pool;

use crate::buffer::{Buffer, Buffers, CASES, MANY, Owned, buffer, check, cycle};

pub fn row(row: &Row) {
    for (name, at_once) in CASES {
        let ours = Pool::new(buffer).reset(Vec::clear).prewarm(at_once);
        let opool = opool::LocalPool::new_prefilled(at_once, Buffers);
        let lifeguard = lifeguard::pool().with(StartingSize(at_once));
        let lifeguard = lifeguard.with(Supplier(buffer)).build();
        row.case(name)
            .per(MANY)
            .ours(entrant(at_once, || ours.lease()))
            .peer("opool", entrant(at_once, || opool.get()))
            .peer("lifeguard", entrant(at_once, || lifeguard.new()))
            .peer("mimalloc", entrant(at_once, || Owned(buffer())))
            .run();
    }
}

fn entrant<G: DerefMut<Target = Buffer>>(
    at_once: usize,
    take: impl Fn() -> G + Copy,
) -> impl FnMut(&mut Bencher) {
    check(take, drop);
    move |bencher| {
        bencher.iter_custom(|rounds| {
            let start = Instant::now();
            cycle(rounds, at_once, take);
            start.elapsed()
        });
    }
}
