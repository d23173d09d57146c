//! `Shared` and its `Local`s.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
    sync::mpsc,
    thread,
};

use proptest::{collection::vec, prelude::*};
use sortie_pool::{Local, Shared};

use crate::{
    census::{Census, Object},
    panics, warm_allocations,
};

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_object_is_lost_shared_or_kept_beyond_the_bound(
        max_idle in 0..20usize,
        batch in 0..6usize,
        ops in vec((0..3usize, 0..20u8), 0..300),
    ) {
        check(max_idle, batch, ops);
    }
}

fn check(max_idle: usize, batch: usize, ops: Vec<(usize, u8)>) {
    let census = Census::default();
    let shared = Shared::new(census.factory()).reset_or_drop(Object::reset);
    let shared = shared.max_idle(max_idle).batch(batch).prewarm(10);
    assert_eq!(shared.idle(), max_idle.min(10));
    let mut locals = [(); 3].map(|()| shared.local());
    let mut out: Vec<Object> = Vec::new();
    for (who, op) in ops {
        let (local, alive) = (&locals[who], census.alive());
        match op {
            0..8 => {
                let reachable = local.idle() + shared.idle();
                let mut object = if op < 6 {
                    local.allocate()
                } else {
                    local.lease().into_inner()
                };
                assert_eq!(census.alive() - alive, usize::from(reachable == 0));
                assert!(!std::mem::replace(&mut object.dirty, true));
                out.push(object);
            }
            8..17 => {
                if let Some(mut object) = out.pop() {
                    object.refuse = op == 8;
                    assert_eq!(local.recycle(object), op != 8);
                }
            }
            17 => local.lease().dirty = true,
            18 => {
                local.flush();
                assert_eq!(local.idle(), 0);
            }
            _ => locals[who] = shared.local(),
        }
        let held = locals.iter().map(Local::idle);
        assert!(shared.idle() <= max_idle);
        assert!(
            held.clone()
                .all(|held| held <= 2 * batch.min(max_idle).max(1))
        );
        assert_eq!(
            census.alive(),
            out.len() + shared.idle() + held.sum::<usize>()
        );
        assert!(census.alive() >= alive || op == 8 || shared.idle() == max_idle);
    }
    drop((out, locals, shared));
    census.assert_each_dropped_once();
}

#[test]
fn bounds_hold_whatever_the_order_of_the_settings() {
    let shared = Shared::new(String::new).prewarm(100).batch(4).max_idle(10);
    assert_eq!(shared.idle(), 10);
    let local = shared.local();
    let _out = local.allocate();
    assert!(local.idle() < 4 && local.idle() + shared.idle() == 9);
    drop(shared.max_idle(1000).batch(100).prewarm(500));
    let _more = [(); 5].map(|()| local.allocate());
    assert!(local.idle() < 4);
}

#[test]
fn a_thousand_short_threads_leave_no_more_than_max_idle() {
    let census = Census::default();
    let shared = Shared::new(census.factory()).max_idle(16);
    for _ in 0..250 {
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let local = shared.local();
                    drop([(); 20].map(|()| local.lease()));
                });
            }
        });
    }
    assert_eq!((shared.idle(), census.alive()), (16, 16));
    drop(shared);
    census.assert_each_dropped_once();
}

#[test]
fn objects_returned_on_one_thread_are_reused_on_another() {
    let census = Census::default();
    let shared = Shared::new(census.factory())
        .reset_or_drop(Object::reset)
        .batch(8);
    let (producer, consumer) = (shared.local(), shared.local());
    let (send, receive) = mpsc::sync_channel(32);
    thread::scope(|scope| {
        scope.spawn(move || {
            receive
                .iter()
                .for_each(|object| assert!(consumer.recycle(object)))
        });
        scope.spawn(move || (0..5000).for_each(|_| send.send(producer.allocate()).unwrap()));
    });
    // The channel, an object in each thread's hands, and two batches in each `Local`.
    assert!(census.alive() <= 32 + 2 + 4 * 8, "{}", census.alive());
    assert_eq!(census.alive(), shared.idle());
}

#[test]
fn a_panic_in_the_factory_or_the_reset_leaves_the_pool_usable() {
    let shared = Shared::new(|| -> u8 { panic!() }).reset(|byte| assert!(*byte > 0));
    let local = shared.local();
    assert!(panics(|| local.lease()));
    assert!(panics(|| local.recycle(0)));
    assert!(local.recycle(7));
    drop(local);
    assert_eq!((shared.idle(), shared.local().allocate()), (1, 7));
}

#[test]
fn the_factory_the_reset_and_a_drop_may_use_the_same_local() {
    struct Curious;

    impl Drop for Curious {
        fn drop(&mut self) {
            meddle();
        }
    }

    thread_local! {
        static LOCAL: RefCell<Weak<Local<Curious>>> = RefCell::default();
    }

    fn meddle() {
        if let Some(local) = LOCAL.with_borrow(Weak::upgrade) {
            local.flush();
        }
    }

    let factory = || {
        meddle();
        Curious
    };
    let shared = Shared::new(factory).reset(|_| meddle()).max_idle(2);
    let local = Rc::new(shared.local());
    LOCAL.set(Rc::downgrade(&local));
    drop([(); 10].map(|()| local.lease()));
    assert_eq!((shared.idle(), local.idle()), (2, 1));
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let shared = Shared::new(|| String::with_capacity(4)).reset(String::clear);
    let shared = shared.batch(16).prewarm(300);
    let (one, other) = (shared.local(), shared.local());
    let mut out = Vec::new();
    let frame = || {
        out.extend((0..150).map(|_| one.allocate() + "text"));
        out.drain(..).for_each(|text| assert!(other.recycle(text)));
        other.lease().push('a');
    };
    assert_eq!(warm_allocations(frame), 0);
}

#[test]
fn shared_can_be_an_engine_resource() {
    fn resource<T: Send + Sync + 'static>() {}
    resource::<Shared<std::cell::Cell<u8>>>();
}

#[test]
fn a_frame_whose_leases_fit_in_two_batches_keeps_them_all() {
    for (prewarmed, leases) in
        (16..40).flat_map(|count| (1..=16).map(move |leases| (count, leases)))
    {
        let local = Shared::new(|| 0).batch(8).prewarm(prewarmed).local();
        drop(Vec::from_iter((0..leases).map(|_| local.lease())));
        assert!(local.idle() >= leases, "{leases} of {prewarmed}");
    }
}
