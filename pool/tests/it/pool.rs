//! `Pool`: the cases that the model cannot reach.

use std::{
    cell::Cell,
    rc::{Rc, Weak},
};

use sortie_pool::Pool;

use crate::{census::Census, panics, warm_allocations};

#[test]
fn idle_counts_what_waits() {
    let pool = Pool::new(String::new).prewarm(100);
    assert_eq!(pool.idle(), 100);
    let one = pool.allocate();
    assert_eq!(pool.idle(), 99);
    assert!(pool.recycle(one));
    assert_eq!(pool.idle(), 100);
    let _ten: Vec<_> = (0..10).map(|_| pool.allocate()).collect();
    assert_eq!(pool.idle(), 90);
}

#[test]
fn bounds_hold_when_set_on_a_used_pool() {
    let pool = Pool::new(String::new).prewarm(10);
    drop([pool.lease(), pool.lease(), pool.lease()]);
    let pool = pool.limit(1);
    let lease = pool.lease();
    assert!(pool.try_lease().is_none());
    assert!(panics(|| pool.lease()));
    drop(lease);
    assert_eq!(pool.max_idle(2).idle(), 2);
}

#[test]
fn an_object_from_elsewhere_is_adopted() {
    let pool = Pool::new(String::new);
    assert!(pool.recycle("found".into()));
    assert_eq!((pool.idle(), pool.stats().out), (1, 0));
    assert_eq!(pool.allocate(), "found");
}

#[test]
fn a_factory_that_panics_uses_up_no_lease() {
    let broken = Rc::new(Cell::new(true));
    let switch = Rc::clone(&broken);
    let pool = Pool::new(move || assert!(!broken.get())).limit(1);
    assert!(panics(|| pool.lease()));
    assert!(panics(|| pool.allocate()));
    let stats = pool.stats();
    assert_eq!((stats.created, stats.out, stats.peak_out), (0, 0, 0));
    switch.set(false);
    assert!(pool.try_lease().is_some());
}

#[test]
fn a_reset_that_panics_drops_its_object() {
    let census = Census::default();
    let pool = Pool::new(census.factory()).reset(|object| assert!(!object.dirty));
    let pool = pool.limit(1);
    assert!(panics(|| pool.lease().dirty = true));
    let mut object = pool.allocate();
    object.dirty = true;
    assert!(panics(|| pool.recycle(object)));
    assert_eq!((pool.idle(), pool.stats().out, census.alive()), (0, 0, 0));
    assert!(!pool.lease().dirty);
    assert_eq!(pool.idle(), 1);
}

#[test]
fn a_factory_may_use_its_own_pool() {
    let pool = Rc::new_cyclic(|pool: &Weak<Pool<u32>>| {
        let pool = pool.clone();
        // Each object is made while one more lease is tried.
        let factory = move || {
            let pool = pool.upgrade().unwrap();
            pool.try_lease().map_or(0, |inner| *inner + 1)
        };
        Pool::new(factory).limit(3)
    });
    let lease = pool.lease();
    assert_eq!((*lease, pool.idle()), (2, 2));
    assert_eq!((pool.stats().created, pool.stats().out), (3, 1));
    let rest = [pool.lease(), pool.lease()];
    assert_eq!((*rest[0], *rest[1]), (1, 0));
    assert!(pool.try_lease().is_none());
}

#[test]
fn the_peak_stays_right_after_a_factory_has_leased() {
    let pool = Rc::new_cyclic(|pool: &Weak<Pool<()>>| {
        let pool = pool.clone();
        Pool::new(move || drop(pool.upgrade().unwrap().try_lease())).limit(1)
    });
    let () = pool.allocate();
    let _leased = pool.lease();
    assert_eq!((pool.stats().out, pool.stats().peak_out), (2, 2));
}

#[test]
fn a_reset_may_recycle_children_into_its_own_pool() {
    #[derive(Default)]
    struct Tree(Vec<Tree>);

    let pool = Rc::new_cyclic(|pool: &Weak<Pool<Tree>>| {
        let pool = pool.clone();
        let reset = move |tree: &mut Tree| {
            for child in tree.0.drain(..) {
                pool.upgrade().unwrap().recycle(child);
            }
        };
        Pool::new(Tree::default).reset(reset).max_idle(3)
    });
    for (children, idle) in [(2, 3), (5, 3)] {
        let mut root = pool.lease();
        root.0.extend((0..children).map(|_| pool.allocate()));
        drop(root);
        assert_eq!((pool.idle(), pool.stats().out), (idle, 0));
    }
}

#[test]
fn a_dropped_object_may_use_the_pool() {
    struct Curious(Weak<Pool<Curious>>);

    impl Drop for Curious {
        fn drop(&mut self) {
            assert!(self.0.upgrade().is_none_or(|pool| pool.stats().created > 0));
        }
    }

    let pool = Rc::new_cyclic(|pool: &Weak<Pool<Curious>>| {
        let pool = pool.clone();
        Pool::new(move || Curious(pool.clone())).max_idle(1)
    });
    drop([pool.lease(), pool.lease()]);
    assert!(!pool.recycle(Curious(Rc::downgrade(&pool))));
    assert_eq!([pool.trim(), pool.trim()], [0, 1]);
}

#[test]
fn a_pool_of_many_returned_leases_drops_without_recursion() {
    let pool = Pool::new(|| 0u8);
    let leases: Vec<_> = (0..200_000).map(|_| pool.lease()).collect();
    drop(leases);
    assert_eq!(pool.idle(), 200_000);
}

#[test]
fn a_prewarmed_pool_never_allocates() {
    let pool = Pool::new(|| String::with_capacity(8))
        .reset(String::clear)
        .prewarm(50);
    let mut leases = Vec::with_capacity(50);
    let mut owned = Vec::with_capacity(50);
    let mut frame = || {
        leases.extend((0..50).map(|_| pool.lease()));
        for mut text in leases.drain(..) {
            text.push('a');
        }
        owned.extend((0..50).map(|_| pool.allocate()));
        for text in owned.drain(..) {
            assert!(pool.recycle(text));
        }
        assert_eq!(pool.trim(), 0);
    };
    assert_eq!(allocation_counter::measure(&mut frame).count_total, 0);
    assert_eq!(warm_allocations(frame), 0);
}
