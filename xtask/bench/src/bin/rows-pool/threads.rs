//! Two threads on one pool: each with its own buffers, and one feeding the other.

use std::hint::black_box;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::{thread, time::Instant};

use harness::{Row, Work, self_timed, stopwatch};
use lockfree_object_pool::{LinearObjectPool, MutexObjectPool, SpinLockObjectPool};
use sortie_pool::Shared;

use crate::buffer::{Buffers, CASES, Held, MANY, Owned, buffer, check, cycle};

/// Buffers cross between threads in parcels, so that the channel is not what is timed.
const PARCEL: usize = 250;
const PARCELS: usize = MANY / PARCEL;

/// Adds every peer to `$case`, each as `$entrant(take)`, and runs it.
macro_rules! race {
    ($case:expr, $entrant:ident($($argument:expr),*)) => {{
        let object_pool = object_pool::Pool::new(2 * MANY, buffer);
        let pull = || {
            // It has no reset of its own.
            let mut buffer = object_pool.pull(buffer);
            buffer.clear();
            buffer
        };
        let opool = opool::Pool::new_prefilled(2 * MANY, Buffers);
        let linear = LinearObjectPool::new(buffer, Vec::clear);
        let spin = SpinLockObjectPool::new(buffer, Vec::clear);
        let mutex = MutexObjectPool::new(buffer, Vec::clear);
        $case
            .peer("object-pool", $entrant($($argument,)* pull))
            .peer("opool", $entrant($($argument,)* || opool.get()))
            .peer("lockfree-object-pool (linear)", $entrant($($argument,)* || linear.pull()))
            .peer("lockfree-object-pool (spin)", $entrant($($argument,)* || spin.pull()))
            .peer("lockfree-object-pool (mutex)", $entrant($($argument,)* || mutex.pull()))
            .peer("mimalloc", $entrant($($argument,)* || Owned(buffer())))
            .run();
    }};
}

pub fn row(row: &Row) {
    for (name, at_once) in CASES {
        let shared = Shared::new(buffer).reset(Vec::clear).prewarm(2 * MANY);
        let ours = on_two_threads(|rounds| {
            let local = shared.local();
            cycle(rounds, at_once, || local.lease());
        });
        let local = shared.local();
        check(|| local.lease(), drop);
        drop(local);
        race!(row.case(name, ours).per(MANY), side_by_side(at_once));
    }
}

fn side_by_side<G: Held>(at_once: usize, take: impl Fn() -> G + Copy + Sync) -> impl Work {
    check(take, drop);
    on_two_threads(move |rounds| cycle(rounds, at_once, take))
}

fn on_two_threads(work: impl Fn(u64) + Sync) -> impl Work {
    self_timed(move |rounds| {
        let work = || work(rounds);
        stopwatch(|| {
            thread::scope(|scope| {
                scope.spawn(work);
                work();
            })
        })
    })
}

pub fn handoff(row: &Row) {
    let shared = Shared::new(buffer).reset(Vec::clear).prewarm(2 * MANY);
    let producer = shared.local();
    let consumer = || {
        let local = shared.local();
        move |buffer: Owned| assert!(local.recycle(buffer.0))
    };
    let ours = pipeline(consumer, || Owned(producer.allocate()));
    let case = row.case("1 KiB buffers", ours).per(PARCEL);
    race!(case, pipeline(|| drop));
}

/// This thread takes. Another calls `consumer` once, and returns each buffer with what that gives.
fn pipeline<G: Held + Send, Give: Fn(G)>(
    consumer: impl Fn() -> Give + Sync,
    take: impl Fn() -> G + Copy,
) -> impl Work {
    check(take, consumer());
    self_timed(move |parcels| {
        let (send_full, full) = sync_channel::<Vec<G>>(PARCELS);
        let (send_empty, empty) = sync_channel(PARCELS);
        (0..PARCELS).for_each(|_| send_empty.send(Vec::with_capacity(PARCEL)).unwrap());
        let (consumer, start) = (&consumer, Instant::now());
        thread::scope(|scope| {
            scope.spawn(move || {
                let give = consumer();
                while let Some(mut parcel) = receive(&full) {
                    for buffer in parcel.drain(..) {
                        give(buffer);
                    }
                    send_empty.send(parcel).unwrap();
                }
            });
            for _ in 0..parcels {
                let mut parcel = receive(&empty).unwrap();
                parcel.extend((0..PARCEL).map(|_| take()));
                send_full.send(black_box(parcel)).unwrap();
            }
            drop(send_full);
        });
        start.elapsed()
    })
}

/// Waits without sleeping, since a wake-up costs more than a parcel.
fn receive<T>(channel: &Receiver<T>) -> Option<T> {
    loop {
        match channel.try_recv() {
            Err(TryRecvError::Empty) => thread::yield_now(),
            received => return received.ok(),
        }
    }
}
