//! `Slots` against a plain list of handles and numbers.

use std::mem;

use proptest::{collection::vec, prelude::*, sample::Index};
use sortie_pool::{Handle, Slots};

/// A live object holds one number. An idle one is empty.
type Object = Vec<u8>;

#[derive(Clone, Debug)]
enum Op {
    /// Spawns `count` objects, whose values count up from `first`.
    Spawn {
        first: u8,
        count: u8,
    },
    /// The index picks any handle ever given, live or stale.
    Despawn(Index),
    Insert(u8),
    Extend(Vec<u8>),
    Remove(Index),
    /// Copies the slots over an earlier copy, and goes on with that.
    CloneFrom,
    /// Drops the multiples of this number.
    Retain(u8),
    /// Despawns the multiples of this number.
    RetainOrDespawn(u8),
    Clear,
    DespawnAll,
    /// Takes at most this many objects from a drain, and then drops it.
    Drain(usize),
    DropIdle,
    Prewarm(usize),
    Reload,
}

fn op() -> impl Strategy<Value = Op> {
    prop_oneof![
        30 => any::<u8>().prop_map(|first| Op::Spawn { first, count: 1 }),
        1 => (any::<u8>(), 60..140u8).prop_map(|(first, count)| Op::Spawn { first, count }),
        20 => any::<Index>().prop_map(Op::Despawn),
        10 => any::<u8>().prop_map(Op::Insert),
        3 => vec(any::<u8>(), 0..8).prop_map(Op::Extend),
        10 => any::<Index>().prop_map(Op::Remove),
        4 => Just(Op::CloneFrom),
        3 => (2..6u8).prop_map(Op::Retain),
        3 => (2..6u8).prop_map(Op::RetainOrDespawn),
        1 => Just(Op::Clear),
        1 => Just(Op::DespawnAll),
        1 => (0..20usize).prop_map(Op::Drain),
        1 => Just(Op::DropIdle),
        1 => (0..20usize).prop_map(Op::Prewarm),
        3 => Just(Op::Reload),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn slots_are_a_list_with_handles_that_never_repeat(ops in vec(op(), 0..80)) {
        let mut run = Run::default();
        for op in ops {
            run.apply(op);
            run.model.assert_matches(&run.slots);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    handle: Handle<Object>,
    value: u8,
}

impl Entry {
    fn new(handle: Handle<Object>, object: &Object) -> Self {
        Self {
            handle,
            value: object[0],
        }
    }
}

#[derive(Default)]
struct Model {
    /// The live objects, in the order of iteration.
    live: Vec<Entry>,
    idle: usize,
    /// Every handle that the slots have given.
    given: Vec<Handle<Object>>,
}

impl Model {
    fn add(&mut self, handle: Handle<Object>, value: u8) {
        assert!(!self.given.contains(&handle));
        self.given.push(handle);
        self.live.push(Entry { handle, value });
        self.idle = self.idle.saturating_sub(1);
    }

    fn remove(&mut self, handle: Handle<Object>) -> Option<Object> {
        let position = self.live.iter().position(|entry| entry.handle == handle)?;
        let entry = self.live.swap_remove(position);
        Some(vec![entry.value])
    }

    /// The survivors that lie past the new end fill the gaps before it, in order.
    fn remove_multiples_of(&mut self, divisor: u8) {
        let survives = |entry: &Entry| !entry.value.is_multiple_of(divisor);
        let new_end = self.live.iter().filter(|entry| survives(entry)).count();
        let mut past_the_end = self.live.split_off(new_end);
        past_the_end.retain(survives);
        for entry in &mut self.live {
            if !survives(entry) {
                *entry = past_the_end.remove(0);
            }
        }
    }

    fn assert_matches(&self, slots: &Slots<Object>) {
        assert_eq!(slots.len(), self.live.len());
        assert_eq!(slots.idle(), self.idle);
        let listed: Vec<Entry> = slots
            .iter()
            .map(|(handle, object)| Entry::new(handle, object))
            .collect();
        assert_eq!(listed, self.live);

        for &handle in &self.given {
            let found = slots.get(handle).map(|object| Entry::new(handle, object));
            let expected = self.live.iter().find(|entry| entry.handle == handle);
            assert_eq!(found.as_ref(), expected);
        }
    }
}

/// The slots under test, beside their model.
#[derive(Default)]
struct Run {
    slots: Slots<Object>,
    /// What `Op::CloneFrom` overwrites.
    earlier: Slots<Object>,
    model: Model,
}

impl Run {
    fn apply(&mut self, op: Op) {
        match op {
            Op::Spawn { first, count } => {
                for step in 0..count {
                    self.spawn(first.wrapping_add(step));
                }
            }
            Op::Despawn(index) => self.despawn(index),
            Op::Insert(value) => self.insert(value),
            Op::Extend(values) => self.extend(&values),
            Op::Remove(index) => self.remove(index),
            Op::CloneFrom => self.continue_in_earlier_copy(),
            Op::Retain(divisor) => self.retain(divisor),
            Op::RetainOrDespawn(divisor) => self.retain_or_despawn(divisor),
            Op::DespawnAll => {
                self.slots.despawn_all();
                self.model.idle += self.model.live.len();
                self.model.live.clear();
            }
            Op::Clear => {
                self.slots.clear();
                self.model.live.clear();
            }
            Op::Drain(count) => self.drain(count),
            Op::DropIdle => self.drop_idle(),
            Op::Prewarm(count) => self.prewarm(count),
            Op::Reload => self.reload(),
        }
    }

    fn spawn(&mut self, value: u8) {
        let (handle, object) = self.slots.spawn();
        assert!(object.is_empty());
        object.push(value);
        self.model.add(handle, value);
    }

    fn despawn(&mut self, index: Index) {
        if self.model.given.is_empty() {
            return;
        }
        let handle = *index.get(&self.model.given);
        let was_live = self.model.remove(handle).is_some();
        assert_eq!(self.slots.despawn(handle), was_live);
        if was_live {
            self.model.idle += 1;
        }
    }

    fn insert(&mut self, value: u8) {
        let handle = self.slots.insert(vec![value]);
        self.model.add(handle, value);
    }

    /// `extend` must give the handles that `insert` gives.
    fn extend(&mut self, values: &[u8]) {
        let mut one_by_one = self.slots.clone();
        for &value in values {
            let handle = one_by_one.insert(vec![value]);
            self.model.add(handle, value);
        }
        self.slots.extend(values.iter().map(|&value| vec![value]));
    }

    fn remove(&mut self, index: Index) {
        if self.model.given.is_empty() {
            return;
        }
        let handle = *index.get(&self.model.given);
        let expected = self.model.remove(handle);
        assert_eq!(self.slots.remove(handle), expected);
    }

    fn continue_in_earlier_copy(&mut self) {
        // The copy first overwrites its live objects, and then its idle ones.
        let idle_overwritten = self.slots.len().saturating_sub(self.earlier.len());
        self.model.idle = self.earlier.idle().saturating_sub(idle_overwritten);

        self.earlier.clone_from(&self.slots);
        mem::swap(&mut self.slots, &mut self.earlier);
        assert_same_spawns(&self.slots, &self.earlier);
    }

    fn retain(&mut self, divisor: u8) {
        let mut seen = Vec::new();
        self.slots.retain(|handle, object| {
            seen.push(Entry::new(handle, object));
            !object[0].is_multiple_of(divisor)
        });
        assert_eq!(seen, self.model.live);
        self.model.remove_multiples_of(divisor);
    }

    fn retain_or_despawn(&mut self, divisor: u8) {
        let mut seen = Vec::new();
        self.slots.retain_or_despawn(|handle, object| {
            seen.push(Entry::new(handle, object));
            !object[0].is_multiple_of(divisor)
        });
        assert_eq!(seen, self.model.live);
        self.model.remove_multiples_of(divisor);
        self.model.idle += seen.len() - self.model.live.len();
    }

    fn drain(&mut self, count: usize) {
        let drained = self
            .slots
            .drain()
            .map(|(handle, object)| Entry::new(handle, &object));
        let expected = self.model.live.drain(..);
        assert!(drained.take(count).eq(expected.take(count)));
    }

    fn drop_idle(&mut self) {
        let before = self.slots.clone();
        self.slots.drop_idle();
        assert_same_spawns(&self.slots, &before);
        self.model.idle = 0;
    }

    fn prewarm(&mut self, count: usize) {
        self.slots = mem::take(&mut self.slots).prewarm(count);
        self.model.idle = self.model.idle.max(count);
    }

    /// Saves the slots, and goes on with what loads.
    fn reload(&mut self) {
        #[cfg(feature = "serde")]
        {
            let loaded = crate::saved::reload(&self.slots);
            assert_same_spawns(&loaded, &self.slots);
            self.slots = loaded;
            self.model.idle = 0;
        }
    }
}

/// Checks that both would give the same handles and objects from now on.
fn assert_same_spawns(one: &Slots<Object>, other: &Slots<Object>) {
    let mut one = one.clone();
    let mut other = other.clone();
    for _ in 0..40 {
        assert_eq!(one.spawn(), other.spawn());
    }
}
