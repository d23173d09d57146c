//! Every feature of `sortie-pool`, at a usual size and ten times that.

use std::hint::black_box;
use std::ops::Index;
use std::thread;

use harness::{Meter, PeakAlloc, Scale, take_turns};
use sortie_pool::{Handle, Pool, Shared, Slots};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const OBJECTS: usize = 1000;
const FRAMES: usize = 100;

fn text() -> String {
    String::with_capacity(16)
}

fn pool(size: usize) -> Pool<String> {
    Pool::new(text).reset(String::clear).prewarm(size)
}

fn shared(size: usize) -> Shared<String> {
    Shared::new(text).reset(String::clear).prewarm(size)
}

/// Full slots, and their handles in random order.
fn slots(size: usize) -> (Slots<String>, Vec<Handle<String>>) {
    let mut slots = Slots::new();
    let handles = (0..size).map(|_| spawn(&mut slots)).collect();
    (slots, shuffled(handles))
}

fn shuffled<T>(mut items: Vec<T>) -> Vec<T> {
    fastrand::Rng::with_seed(1).shuffle(&mut items);
    items
}

fn letters<K: Copy>(texts: &impl Index<K, Output = String>, keys: &[K]) -> usize {
    black_box(keys).iter().map(|&key| texts[key].len()).sum()
}

fn lookups<K: Copy>((texts, keys): (impl Index<K, Output = String>, Vec<K>)) -> Meter {
    let mut meter = Meter::default();
    frames(&mut meter, || letters(&texts, &keys));
    meter
}

/// How many times as long random lookups take among ten times the objects: in `Slots`, and in a `Vec`.
fn growth() -> [f64; 2] {
    let bare = |size| (vec![text(); size], shuffled(Vec::from_iter(0..size)));
    let [usual, bare_usual, large, bare_large] = take_turns(|| {
        [
            lookups(slots(OBJECTS)),
            lookups(bare(OBJECTS)),
            lookups(slots(10 * OBJECTS)),
            lookups(bare(10 * OBJECTS)),
        ]
    })
    .map(|meter| meter.elapsed());
    [
        large.div_duration_f64(usual),
        bare_large.div_duration_f64(bare_usual),
    ]
}

fn spawn(slots: &mut Slots<String>) -> Handle<String> {
    let (handle, name) = slots.spawn();
    name.push_str("unit");
    handle
}

/// Times `FRAMES` frames, after two that warm up.
fn frames<T>(meter: &mut Meter, mut frame: impl FnMut() -> T) {
    let mut run = |count| (0..count).for_each(|_| drop(black_box(frame())));
    run(2);
    meter.time(|| run(FRAMES));
}

/// A feature that a game uses each frame, and so must not allocate.
fn each_frame(scale: &Scale, name: &str, work: impl Fn(usize, &mut Meter)) {
    scale.feature(name, "objects, 100 frames", OBJECTS, &work);
    scale.bound(&format!("{name}/warm"), "bytes allocated", 0, || {
        let mut meter = Meter::default();
        work(OBJECTS, &mut meter);
        meter.heap()
    });
}

fn main() {
    let scale = Scale::from_args();
    one_thread(&scale);
    behind_handles(&scale);
    many_threads(&scale);
}

fn one_thread(scale: &Scale) {
    // The pools are kept, or only the smaller size would find the last try's pages still mapped.
    let mut pools = Vec::new();
    scale.feature("pool/prewarm", "objects", OBJECTS, |size, meter| {
        let pool = meter.time(|| pool(size));
        assert_eq!(pool.idle(), size);
        pools.push(pool);
    });
    each_frame(scale, "pool/allocate", |size, meter| {
        let (pool, mut held) = (pool(size), Vec::new());
        frames(meter, || {
            held.extend((0..size).map(|_| pool.allocate()));
            held.drain(..).for_each(|text| assert!(pool.recycle(text)));
        });
    });
    each_frame(scale, "pool/limit", |size, meter| {
        let (pool, mut held) = (pool(size).limit(size / 2), Vec::new());
        frames(meter, || {
            held.extend((0..size).filter_map(|_| pool.try_lease()));
            assert_eq!(held.drain(..).count(), size / 2);
        });
    });
    each_frame(scale, "pool/lease-and-allocate", |size, meter| {
        let pool = pool(size);
        frames(meter, || {
            (0..size).for_each(|_| assert!(pool.recycle(pool.allocate() + &pool.lease())));
        });
    });
    scale.feature(
        "pool/overflow",
        "objects, 100 frames",
        OBJECTS,
        |size, meter| {
            let pool = pool(0).max_idle(size / 2);
            frames(meter, || {
                (0..size).map(|_| pool.lease()).collect::<Vec<_>>()
            });
        },
    );
    // Both sizes are above the 64 KB at which a `free` makes glibc merge its small chunks.
    scale.feature("pool/trim", "objects", 5 * OBJECTS, |size, meter| {
        let pool = pool(size);
        drop((0..size / 2).map(|_| pool.lease()).collect::<Vec<_>>());
        assert_eq!(meter.time(|| pool.trim()), size / 2);
    });
}

fn behind_handles(scale: &Scale) {
    scale.feature("pool/slots-grow", "objects", OBJECTS, |size, meter| {
        let mut slots = Slots::new();
        meter.time(|| (0..size).for_each(|_| _ = spawn(&mut slots)));
    });
    each_frame(scale, "pool/slots-get-in-order", |size, meter| {
        let (slots, mut handles) = slots(size);
        handles.sort();
        frames(meter, || letters(&slots, &handles));
    });
    // Random reads slow down in any structure once it outgrows the first-level cache, so here the
    // measure is a bare array. The limit allows the same half more as 15 times does over 10.
    let what = "percent of a Vec's growth";
    scale.bound("pool/slots-get-at-random", what, 150, || {
        let [ours, bare] = growth();
        eprintln!("pool/slots-get-at-random: Slots grows {ours:.1}×, a Vec {bare:.1}×");
        (100.0 * ours / bare) as u64
    });
    each_frame(scale, "pool/slots-despawn", |size, meter| {
        let (mut slots, mut handles) = slots(size);
        frames(meter, || {
            for handle in &mut handles {
                assert!(slots.despawn(*handle));
                *handle = spawn(&mut slots);
            }
        });
    });
    each_frame(scale, "pool/slots-retain", |size, meter| {
        let ((mut slots, _), mut random) = (slots(size), fastrand::Rng::with_seed(2));
        frames(meter, || {
            slots.retain(|_| random.bool());
            (slots.len()..size).for_each(|_| _ = spawn(&mut slots));
        });
    });
    scale.feature("pool/slots-save", "objects", OBJECTS, |size, meter| {
        let (slots, _) = slots(size);
        meter.time(|| postcard::to_allocvec(&slots).unwrap());
    });
    scale.feature("pool/slots-load", "objects", OBJECTS, |size, meter| {
        let bytes = postcard::to_allocvec(&slots(size).0).unwrap();
        let loaded: Slots<String> = meter.time(|| postcard::from_bytes(&bytes).unwrap());
        assert_eq!(loaded.len(), size);
    });
}

fn many_threads(scale: &Scale) {
    each_frame(scale, "pool/shared-batches", |size, meter| {
        // Each `Local` can sit on two batches.
        let shared = shared(size + 4 * 512);
        let (taker, giver, mut held) = (shared.local(), shared.local(), Vec::new());
        frames(meter, || {
            held.extend((0..size).map(|_| taker.allocate()));
            held.drain(..).for_each(|text| assert!(giver.recycle(text)));
        });
    });
    scale.feature(
        "pool/shared-threads",
        "short-lived threads",
        100,
        |size, meter| {
            let shared = shared(0).max_idle(256);
            let work = || {
                let local = shared.local();
                drop([(); 100].map(|()| local.lease()));
            };
            let four = || thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
            meter.time(|| (0..size / 4).for_each(|_| four()));
            assert!(shared.idle() <= 256);
        },
    );
}
