//! `Pool` against a plain stack of numbers.

use proptest::{collection::vec, prelude::*, sample::Index};
use sortie_pool::{Lease, Pool};

use crate::census::{Census, Object};

#[derive(Clone, Debug)]
enum Op {
    Allocate,
    Lease,
    /// Recycles an allocated object. With `refuse`, its reset refuses it.
    Recycle {
        index: Index,
        refuse: bool,
    },
    /// Drops a lease.
    Return {
        index: Index,
        refuse: bool,
    },
    /// Ends a lease and keeps its object.
    Keep(Index),
    Trim,
}

fn op() -> impl Strategy<Value = Op> {
    let which = || (any::<Index>(), prop::bool::weighted(0.1));
    prop_oneof![
        2 => Just(Op::Allocate),
        6 => Just(Op::Lease),
        2 => which().prop_map(|(index, refuse)| Op::Recycle { index, refuse }),
        6 => which().prop_map(|(index, refuse)| Op::Return { index, refuse }),
        1 => any::<Index>().prop_map(Op::Keep),
        1 => Just(Op::Trim),
    ]
}

struct Idle {
    id: usize,
    used_since_trim: bool,
}

struct Model {
    idle: Vec<Idle>,
    max_idle: usize,
    created: usize,
    reused: u64,
    peak: usize,
}

impl Model {
    fn new(max_idle: usize, prewarm: usize) -> Self {
        let created = prewarm.min(max_idle);
        let idle = (0..created).map(|id| Idle {
            id,
            used_since_trim: false,
        });
        Self {
            idle: idle.collect(),
            max_idle,
            created,
            reused: 0,
            peak: 0,
        }
    }

    /// Checks that `object` is the one that the pool should have given.
    fn take(&mut self, object: &mut Object) {
        match self.idle.pop() {
            Some(idle) => {
                assert_eq!(object.id, idle.id);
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

    /// Tells whether the pool should keep `object`.
    fn give(&mut self, object: &Object) -> bool {
        if object.refuse || self.idle.len() >= self.max_idle {
            return false;
        }
        self.idle.push(Idle {
            id: object.id,
            used_since_trim: true,
        });
        true
    }

    fn trim(&mut self) -> usize {
        let before = self.idle.len();
        self.idle.retain(|idle| idle.used_since_trim);
        for idle in &mut self.idle {
            idle.used_since_trim = false;
        }
        before - self.idle.len()
    }

    /// Compares the pool's counters with the model's, while `out` objects are out.
    fn check_counts(&mut self, pool: &Pool<Object>, out: usize) {
        self.peak = self.peak.max(out);
        let stats = pool.stats();
        assert_eq!(pool.idle(), self.idle.len());
        assert_eq!(stats.created, self.created as u64);
        assert_eq!(stats.reused, self.reused);
        assert_eq!(stats.out, out);
        assert_eq!(stats.peak_out, self.peak);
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
    let mut model = Model::new(max_idle, prewarm);
    let mut owned: Vec<Object> = Vec::new();
    let mut leases: Vec<Lease<Object>> = Vec::new();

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
            Op::Recycle { index, refuse } if !owned.is_empty() => {
                let mut object = owned.remove(index.index(owned.len()));
                object.refuse = refuse;
                let kept = model.give(&object);
                assert_eq!(pool.recycle(object), kept);
            }
            Op::Return { index, refuse } if !leases.is_empty() => {
                let mut lease = leases.remove(index.index(leases.len()));
                lease.refuse = refuse;
                model.give(&lease);
                drop(lease);
            }
            Op::Keep(index) if !leases.is_empty() => {
                let lease = leases.remove(index.index(leases.len()));
                owned.push(lease.into_inner());
            }
            Op::Trim => assert_eq!(pool.trim(), model.trim()),
            Op::Recycle { .. } | Op::Return { .. } | Op::Keep(_) => {}
        }

        let out = owned.len() + leases.len();
        model.check_counts(&pool, out);
        assert_eq!(census.alive(), out + model.idle.len());
    }

    drop(owned);
    drop(leases);
    drop(pool);
    census.assert_each_dropped_once();
}
