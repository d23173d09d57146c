//! The bounds of `sortie-pool`.

use sortie_pool::{Pool, Shared, Slots};

use crate::check::{growth, warm_frame};

const OBJECTS: usize = 1000;

fn text() -> String {
    String::with_capacity(16)
}

/// Despawns about half of the objects, and spawns until there are `size`.
fn churn(slots: &mut Slots<String>, size: usize, random: &mut fastrand::Rng) {
    slots.retain(|_, _| random.bool());
    (slots.len()..size).for_each(|_| slots.spawn().1.push_str("unit"));
}

pub fn check() {
    let random = &mut fastrand::Rng::with_seed(1);
    growth("pool/lease", "objects", OBJECTS, |size, meter| {
        let pool = Pool::new(text).reset(String::clear);
        meter.time(|| (0..100).for_each(|_| drop(Vec::from_iter((0..size).map(|_| pool.lease())))));
    });
    growth("pool/slots", "objects", OBJECTS, |size, meter| {
        let mut slots = Slots::new();
        meter.time(|| (0..100).for_each(|_| churn(&mut slots, size, random)));
    });

    let pool = Pool::new(text).reset(String::clear).prewarm(2 * OBJECTS);
    // Each `Local` can hold two batches.
    let shared = Shared::new(text).prewarm(OBJECTS + 4 * 512);
    let (taker, giver) = (shared.local(), shared.local());
    let (mut leases, mut objects) = (Vec::new(), Vec::new());
    let (mut slots, mut snapshot) = (Slots::new(), Slots::new());
    warm_frame("pool/warm-frame", || {
        leases.extend((0..OBJECTS).map(|_| pool.lease()));
        assert!(pool.recycle(pool.allocate()));
        leases.clear();
        objects.extend((0..OBJECTS).map(|_| taker.allocate()));
        assert!(objects.drain(..).all(|text| giver.recycle(text)));
        churn(&mut slots, OBJECTS, random);
        snapshot.clone_from(&slots);
    });
}
