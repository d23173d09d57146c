//! The bounds of `sortie-pool`.

use fastrand::Rng;
use sortie_pool::{Pool, Shared, Slots};

use crate::bounds::{growth, warm_frame};
use crate::meter::Meter;

const OBJECTS: usize = 1000;
const FRAMES: usize = 100;

pub fn check() {
    let rng = &mut Rng::with_seed(1);
    growth("pool/lease", "objects", OBJECTS, lease_and_return);
    growth("pool/slots", "objects", OBJECTS, |size, meter| {
        let mut slots = Slots::new();
        meter.measure(|| {
            for _ in 0..FRAMES {
                replace_half(&mut slots, size, rng);
            }
        });
    });
    check_warm_frame(rng);
}

fn new_text() -> String {
    String::with_capacity(16)
}

fn lease_and_return(size: usize, meter: &mut Meter) {
    let pool = Pool::new(new_text).reset(String::clear);
    meter.measure(|| {
        for _ in 0..FRAMES {
            let leases: Vec<_> = (0..size).map(|_| pool.lease()).collect();
            drop(leases);
        }
    });
}

/// Despawns about half of the objects, and spawns until there are `size`.
fn replace_half(slots: &mut Slots<String>, size: usize, rng: &mut Rng) {
    slots.retain_or_despawn(|_, _| rng.bool());
    for _ in slots.len()..size {
        let (_, text) = slots.spawn();
        text.push_str("unit");
    }
}

fn check_warm_frame(rng: &mut Rng) {
    /// A `Local` can hold two batches of 512 idle objects.
    const HELD_BY_A_LOCAL: usize = 2 * 512;

    let pool = Pool::new(new_text)
        .reset(String::clear)
        .prewarm(2 * OBJECTS);
    let mut leases = Vec::new();

    let shared = Shared::new(new_text).prewarm(OBJECTS + 2 * HELD_BY_A_LOCAL);
    let taker = shared.local();
    let giver = shared.local();
    let mut taken = Vec::new();

    let mut slots = Slots::new();
    let mut snapshot = Slots::new();

    warm_frame("pool/warm-frame", || {
        for _ in 0..OBJECTS {
            leases.push(pool.lease());
        }
        let is_kept = pool.recycle(pool.allocate());
        assert!(is_kept);
        leases.clear();

        for _ in 0..OBJECTS {
            taken.push(taker.allocate());
        }
        for text in taken.drain(..) {
            let is_kept = giver.recycle(text);
            assert!(is_kept);
        }

        replace_half(&mut slots, OBJECTS, rng);
        snapshot.clone_from(&slots);
    });
}
