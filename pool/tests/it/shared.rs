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

const LOCALS: usize = 3;

/// What one of the `Local`s does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Op {
    Allocate,
    LeaseAndKeep,
    Recycle,
    /// Recycles an object that the reset refuses.
    RecycleRefused,
    LeaseAndReturn,
    Flush,
    /// The `Local` is dropped, and a new one takes its place.
    Replace,
}

fn op() -> impl Strategy<Value = Op> {
    prop_oneof![
        6 => Just(Op::Allocate),
        2 => Just(Op::LeaseAndKeep),
        8 => Just(Op::Recycle),
        1 => Just(Op::RecycleRefused),
        1 => Just(Op::LeaseAndReturn),
        1 => Just(Op::Flush),
        1 => Just(Op::Replace),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_object_is_lost_shared_or_kept_beyond_the_bound(
        max_idle in 0..20usize,
        batch in 0..6usize,
        ops in vec((0..LOCALS, op()), 0..300),
    ) {
        check(max_idle, batch, ops);
    }
}

fn check(max_idle: usize, batch: usize, ops: Vec<(usize, Op)>) {
    let census = Census::default();
    let shared = Shared::new(census.factory()).reset_or_drop(Object::reset);
    let shared = shared.max_idle(max_idle).batch(batch).prewarm(10);
    assert_eq!(shared.idle(), max_idle.min(10));
    let local_capacity = 2 * batch.min(max_idle).max(1);
    let mut locals = [(); LOCALS].map(|()| shared.local());
    let mut out: Vec<Object> = Vec::new();

    for (who, op) in ops {
        let local = &locals[who];
        let alive_before = census.alive();
        match op {
            Op::Allocate | Op::LeaseAndKeep => {
                let reachable = local.idle() + shared.idle();
                let mut object = if op == Op::Allocate {
                    local.allocate()
                } else {
                    local.lease().into_inner()
                };
                let created = census.alive() - alive_before;
                assert_eq!(created, usize::from(reachable == 0));
                assert!(!object.dirty);
                object.dirty = true;
                out.push(object);
            }
            Op::Recycle | Op::RecycleRefused => {
                if let Some(mut object) = out.pop() {
                    object.refuse = op == Op::RecycleRefused;
                    assert_eq!(local.recycle(object), op == Op::Recycle);
                }
            }
            Op::LeaseAndReturn => local.lease().dirty = true,
            Op::Flush => {
                local.flush();
                assert_eq!(local.idle(), 0);
            }
            Op::Replace => locals[who] = shared.local(),
        }

        assert!(shared.idle() <= max_idle);
        assert!(locals.iter().all(|local| local.idle() <= local_capacity));
        let in_locals: usize = locals.iter().map(Local::idle).sum();
        assert_eq!(census.alive(), out.len() + shared.idle() + in_locals);
        if census.alive() < alive_before {
            assert!(op == Op::RecycleRefused || shared.idle() == max_idle);
        }
    }

    drop(out);
    drop(locals);
    drop(shared);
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
    let producer = shared.local();
    let consumer = shared.local();
    let (send, receive) = mpsc::sync_channel(32);
    thread::scope(|scope| {
        scope.spawn(move || {
            for object in receive {
                assert!(consumer.recycle(object));
            }
        });
        scope.spawn(move || {
            for _ in 0..5000 {
                send.send(producer.allocate()).unwrap();
            }
        });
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
    let one = shared.local();
    let other = shared.local();
    let mut out = Vec::new();
    let frame = || {
        out.extend((0..150).map(|_| one.allocate() + "text"));
        for text in out.drain(..) {
            assert!(other.recycle(text));
        }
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
    for prewarmed in 16..40 {
        for count in 1..=16 {
            let local = Shared::new(|| 0).batch(8).prewarm(prewarmed).local();
            let leases: Vec<_> = (0..count).map(|_| local.lease()).collect();
            drop(leases);
            assert!(local.idle() >= count, "{count} of {prewarmed}");
        }
    }
}
