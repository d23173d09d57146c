//! `Pool` against a plain stack of numbers.

use proptest::{collection::vec, prelude::*, sample::Index};
use sortie_pool::Pool;

use crate::census::{Census, Object};

#[derive(Clone, Debug)]
enum Op {
    Allocate,
    Lease,
    Recycle(Index, bool),
    Return(Index, bool),
    Keep(Index),
    Trim,
}

fn op() -> impl Strategy<Value = Op> {
    let which = || (any::<Index>(), prop::bool::weighted(0.1));
    prop_oneof![
        2 => Just(Op::Allocate),
        6 => Just(Op::Lease),
        2 => which().prop_map(|(index, refuse)| Op::Recycle(index, refuse)),
        6 => which().prop_map(|(index, refuse)| Op::Return(index, refuse)),
        1 => any::<Index>().prop_map(Op::Keep),
        1 => Just(Op::Trim),
    ]
}

#[derive(Default)]
struct Model {
    /// Each object's number, and whether it has been out since the last trim.
    idle: Vec<(usize, bool)>,
    max_idle: usize,
    created: usize,
    reused: u64,
    peak: usize,
}

impl Model {
    fn take(&mut self, object: &mut Object) {
        match self.idle.pop() {
            Some((id, _)) => {
                assert_eq!(object.id, id);
                self.reused += 1;
            }
            None => {
                assert_eq!(object.id, self.created);
                self.created += 1;
            }
        }
        assert!(!object.dirty);
        object.dirty = true;
    }

    fn give(&mut self, object: &mut Object, refuse: bool) -> bool {
        object.refuse = refuse;
        let keep = !refuse && self.idle.len() < self.max_idle;
        self.idle.extend(keep.then_some((object.id, true)));
        keep
    }

    fn trim(&mut self) -> usize {
        let before = self.idle.len();
        self.idle.retain_mut(|(_, used)| std::mem::take(used));
        before - self.idle.len()
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn pool_is_a_bounded_stack(
        max_idle in 0..10usize,
        limit in 0..10usize,
        prewarm in 0..12usize,
        ops in vec(op(), 0..200),
    ) {
        check(max_idle, limit, prewarm, ops);
    }
}

fn check(max_idle: usize, limit: usize, prewarm: usize, ops: Vec<Op>) {
    let census = Census::default();
    let pool = Pool::new(census.factory()).reset_or_drop(Object::reset);
    let pool = pool.max_idle(max_idle).limit(limit).prewarm(prewarm);
    let created = prewarm.min(max_idle);
    let idle = (0..created).map(|id| (id, false)).collect();
    let mut model = Model {
        idle,
        max_idle,
        created,
        ..Model::default()
    };
    let (mut owned, mut leases) = (Vec::new(), Vec::new());
    for op in ops {
        match op {
            Op::Allocate => {
                let mut object = pool.allocate();
                model.take(&mut object);
                owned.push(object);
            }
            Op::Lease => {
                let lease = pool.try_lease();
                assert_eq!(lease.is_some(), leases.len() < limit);
                if let Some(mut lease) = lease {
                    model.take(&mut lease);
                    leases.push(lease);
                }
            }
            Op::Recycle(index, refuse) if !owned.is_empty() => {
                let mut object = owned.remove(index.index(owned.len()));
                let kept = model.give(&mut object, refuse);
                assert_eq!(pool.recycle(object), kept);
            }
            Op::Return(index, refuse) if !leases.is_empty() => {
                model.give(&mut leases.remove(index.index(leases.len())), refuse);
            }
            Op::Keep(index) if !leases.is_empty() => {
                owned.push(leases.remove(index.index(leases.len())).into_inner());
            }
            Op::Trim => assert_eq!(pool.trim(), model.trim()),
            Op::Recycle(..) | Op::Return(..) | Op::Keep(_) => {}
        }
        let (out, stats) = (owned.len() + leases.len(), pool.stats());
        model.peak = model.peak.max(out);
        assert_eq!(pool.idle(), model.idle.len());
        assert_eq!(
            (stats.created, stats.reused),
            (model.created as u64, model.reused)
        );
        assert_eq!((stats.out, stats.peak_out), (out, model.peak));
        assert_eq!(census.alive(), out + model.idle.len());
    }
    drop((owned, leases));
    drop(pool);
    census.assert_each_dropped_once();
}
