//! The row `pool/handoff`: one thread takes buffers from a pool, and another returns them.

use std::hint::black_box;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::thread;
use std::time::Instant;

use harness::{Row, Work, self_timed};
use sortie_pool::Shared;

use crate::buffer::{Held, MANY, Owned, check_pool, new_buffer};
use crate::shared_peers::{POOL_SIZE, Workload, run_with_peers};

/// Buffers cross between the threads in parcels of this many, so that the channel is not what is
/// timed.
const PARCEL_SIZE: usize = 250;

/// How many parcels go back and forth.
const PARCELS: usize = MANY / PARCEL_SIZE;

pub fn cases(row: &Row) {
    let shared = Shared::new(new_buffer).reset(Vec::clear).prewarm(POOL_SIZE);
    let producer = shared.local();
    let new_consumer = || {
        let local = shared.local();
        move |Owned(buffer)| {
            let is_kept = local.recycle(buffer);
            assert!(is_kept);
        }
    };
    let ours = pipeline(|| Owned(producer.allocate()), new_consumer);

    let case = row.case("1 KiB buffers", ours).per(PARCEL_SIZE);
    run_with_peers(case, Handoff);
}

#[derive(Clone, Copy)]
struct Handoff;

impl Workload for Handoff {
    fn on<H: Held + Send>(self, take: impl Fn() -> H + Copy + Sync) -> impl Work {
        // A peer's consumer only has to drop each buffer.
        pipeline(take, || drop)
    }
}

/// Sends one parcel to a second thread in each iteration.
///
/// This thread fills the parcels with `take`. The second thread calls `new_consumer` once, and gets
/// the function with which it returns each buffer to the pool.
fn pipeline<H: Held + Send, Consumer: Fn(H)>(
    take: impl Fn() -> H + Copy,
    new_consumer: impl Fn() -> Consumer + Sync,
) -> impl Work {
    check_pool(take, new_consumer());

    self_timed(move |iterations| {
        let (full_sender, full_receiver) = sync_channel::<Vec<H>>(PARCELS);
        let (empty_sender, empty_receiver) = sync_channel(PARCELS);
        for _ in 0..PARCELS {
            empty_sender.send(Vec::with_capacity(PARCEL_SIZE)).unwrap();
        }
        let new_consumer = &new_consumer;

        let start = Instant::now();
        thread::scope(|scope| {
            scope.spawn(move || {
                let give_back = new_consumer();
                while let Some(mut parcel) = receive(&full_receiver) {
                    for buffer in parcel.drain(..) {
                        give_back(buffer);
                    }
                    empty_sender.send(parcel).unwrap();
                }
            });

            for _ in 0..iterations {
                let mut parcel = receive(&empty_receiver).unwrap();
                // A loop of `push` would add a check of the capacity to each buffer's time.
                parcel.extend((0..PARCEL_SIZE).map(|_| take()));
                full_sender.send(black_box(parcel)).unwrap();
            }
            // This ends the second thread, which the scope waits for.
            drop(full_sender);
        });
        start.elapsed()
    })
}

/// The next message, or `None` once the sender is gone. It waits without sleeping, since a wake-up
/// costs more than a parcel.
fn receive<T>(channel: &Receiver<T>) -> Option<T> {
    loop {
        match channel.try_recv() {
            Ok(message) => return Some(message),
            Err(TryRecvError::Disconnected) => return None,
            Err(TryRecvError::Empty) => thread::yield_now(),
        }
    }
}
