//! `Slots` and its handles.

use std::{collections::HashSet, rc::Rc};

use proptest::{collection::vec, prelude::*, sample::Index};
use sortie_pool::{Handle, Reset, Slots};

use crate::{panics, warm_allocations};

#[derive(Clone, Debug)]
enum Op {
    /// A value, and how many objects to spawn, counting up from it.
    Spawn(u8, u8),
    /// Any handle ever given, live or stale.
    Despawn(Index),
    Insert(u8),
    Remove(Index),
    /// Copies the slots over an earlier copy, and goes on with that.
    CloneFrom,
    DespawnMultiplesOf(u8),
    Clear,
    DropIdle,
    Prewarm(usize),
    Reload,
}

fn op() -> impl Strategy<Value = Op> {
    prop_oneof![
        30 => any::<u8>().prop_map(|value| Op::Spawn(value, 1)),
        1 => (any::<u8>(), 60..140u8).prop_map(|(value, count)| Op::Spawn(value, count)),
        20 => any::<Index>().prop_map(Op::Despawn),
        10 => any::<u8>().prop_map(Op::Insert),
        10 => any::<Index>().prop_map(Op::Remove),
        4 => Just(Op::CloneFrom),
        3 => (2..6u8).prop_map(Op::DespawnMultiplesOf),
        1 => Just(Op::Clear),
        1 => Just(Op::DropIdle),
        1 => (0..20usize).prop_map(Op::Prewarm),
        3 => Just(Op::Reload),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn slots_are_a_list_with_handles_that_never_repeat(ops in vec(op(), 0..80)) {
        check(ops);
    }
}

fn check(ops: Vec<Op>) {
    let mut slots = Slots::<Vec<u8>>::new();
    let mut model: Vec<(Handle<Vec<u8>>, u8)> = Vec::new();
    let (mut given, mut earlier) = (Vec::new(), Slots::new());
    for op in ops {
        match op {
            Op::Spawn(first, count) => {
                for value in (0..count).map(|step| first.wrapping_add(step)) {
                    let (handle, object) = slots.spawn();
                    assert!(object.is_empty() && !given.contains(&handle));
                    object.push(value);
                    given.push(handle);
                    model.push((handle, value));
                }
            }
            Op::Despawn(index) if !given.is_empty() => {
                let handle = *index.get(&given);
                let place = model.iter().position(|entry| entry.0 == handle);
                let removed = place.map(|place| model.swap_remove(place));
                assert_eq!(slots.despawn(handle), removed.is_some());
            }
            Op::Insert(value) => {
                let handle = slots.insert(vec![value]);
                assert!(!given.contains(&handle));
                given.push(handle);
                model.push((handle, value));
            }
            Op::Remove(index) if !given.is_empty() => {
                let handle = *index.get(&given);
                let place = model.iter().position(|entry| entry.0 == handle);
                let removed = place.map(|place| vec![model.swap_remove(place).1]);
                assert_eq!(slots.remove(handle), removed);
            }
            Op::CloneFrom => {
                earlier.clone_from(&slots);
                std::mem::swap(&mut slots, &mut earlier);
                let (mut copy, mut original) = (slots.clone(), earlier.clone());
                (0..40).for_each(|_| assert_eq!(copy.spawn(), original.spawn()));
            }
            Op::DespawnMultiplesOf(divisor) => {
                let mut seen = Vec::new();
                slots.retain(|handle, object| {
                    seen.push((handle, object[0]));
                    object[0] % divisor != 0
                });
                assert_eq!(seen, model);
                let dies = |value: u8| value.is_multiple_of(divisor);
                let survivors = model.iter().filter(|entry| !dies(entry.1)).count();
                let mut end = model.split_off(survivors);
                end.retain(|entry| !dies(entry.1));
                for gap in model.iter_mut().filter(|entry| dies(entry.1)) {
                    *gap = end.remove(0);
                }
            }
            Op::Clear => {
                slots.clear();
                model.clear();
            }
            Op::DropIdle => {
                let mut before = slots.clone();
                slots.drop_idle();
                let mut after = slots.clone();
                (0..40).for_each(|_| assert_eq!(after.spawn().0, before.spawn().0));
                assert_eq!(slots.idle(), 0);
            }
            Op::Prewarm(count) => {
                let idle = slots.idle().max(count);
                slots = slots.prewarm(count);
                assert_eq!(slots.idle(), idle);
            }
            #[cfg(feature = "serde")]
            Op::Reload => slots = crate::saved::reload(slots),
            _ => {}
        }
        assert_eq!(slots.len(), model.len());
        let listed = slots.iter().map(|(handle, object)| (handle, object[0]));
        assert_eq!(listed.collect::<Vec<_>>(), model);
        for &handle in &given {
            let expected = model.iter().find(|entry| entry.0 == handle);
            assert_eq!(
                slots.get(handle).map(|object| object[0]),
                expected.map(|entry| entry.1)
            );
        }
    }
}

#[test]
fn a_handle_is_eight_bytes_and_a_number() {
    assert_eq!(size_of::<Handle<String>>(), 8);
    assert_eq!(size_of::<Option<Handle<String>>>(), 8);
    let (handle, _) = Slots::<String>::new().spawn();
    assert_eq!(Handle::try_from(u64::from(handle)), Ok(handle));
    assert!(Handle::<String>::try_from(0).is_err());
}

#[test]
fn slots_and_handles_can_be_engine_resources() {
    fn resource<T: Send + Sync + 'static>() {}
    resource::<Slots<String>>();
    resource::<Handle<Rc<u8>>>();
}

#[test]
fn a_stale_handle_finds_nothing_in_its_reused_slot() {
    let mut slots = Slots::<String>::new();
    let (stale, _) = slots.spawn();
    assert!(slots.despawn(stale));
    let (fresh, _) = slots.spawn();
    assert_eq!(u64::from(stale) as u32, u64::from(fresh) as u32);
    assert!(!slots.despawn(stale) && !slots.contains(stale) && slots.contains(fresh));
    assert!(slots.get_mut(stale).is_none());
    assert!(panics(|| slots[stale].len()));
}

#[test]
fn a_handle_that_was_never_given_finds_nothing() {
    let mut slots = Slots::<String>::new().prewarm(2);
    let (live, _) = slots.spawn();
    for bits in [
        1,
        u64::from(live) + 1,
        u64::from(live) + (1 << 32),
        u64::MAX,
    ] {
        assert!(!slots.despawn(Handle::try_from(bits).unwrap()));
    }
    assert_eq!(slots.len(), 1);
}

#[test]
fn two_objects_can_be_changed_at_once() {
    let mut slots = Slots::<String>::new();
    let [a, b, dead] = [(); 3].map(|()| slots.spawn().0);
    slots.despawn(dead);
    slots[a].push('a');
    let [from, to] = slots.get_disjoint_mut([a, b]).unwrap();
    std::mem::swap(from, to);
    assert_eq!(slots[b], "a");
    assert!(slots.get_disjoint_mut([a, a]).is_none());
    assert!(slots.get_disjoint_mut([a, dead]).is_none());
    assert_eq!(slots.values_mut().count(), 2);
    let handles: HashSet<_> = slots.iter_mut().map(|(handle, _)| handle).collect();
    assert_eq!(handles, HashSet::from([a, b]));
}

#[test]
fn an_object_whose_reset_panics_stays_live() {
    #[derive(Default)]
    struct Mine(bool);

    impl Reset for Mine {
        fn reset(&mut self) {
            assert!(!self.0);
        }
    }

    let mut slots = Slots::<Mine>::new();
    let [_, armed, _] = [(); 3].map(|()| slots.spawn().0);
    slots[armed].0 = true;
    assert!(panics(|| slots.retain(|_, _| panic!())));
    assert_eq!(slots.len(), 3);
    assert!(panics(|| slots.despawn(armed)));
    assert!(panics(|| slots.clear()));
    assert!(slots[armed].0);
    assert_eq!(slots.len() + slots.idle(), 3);
    assert!((0..3).all(|_| !slots.spawn().1.0));
}

#[test]
fn what_an_object_holds_is_let_go_at_its_despawn() {
    let texture = Rc::new(());
    let mut slots = Slots::<Vec<Rc<()>>>::new();
    let [first, _] = [(); 2].map(|()| slots.spawn().0);
    slots
        .values_mut()
        .for_each(|held| held.push(Rc::clone(&texture)));
    slots.despawn(first);
    assert_eq!(Rc::strong_count(&texture), 2);
    drop(slots);
    assert_eq!(Rc::strong_count(&texture), 1);
}

#[test]
fn a_type_without_reset_is_dropped_by_retain_and_clear() {
    let texture = Rc::new(());
    let mut slots = Slots::new();
    let [first, second, third] = [(); 3].map(|()| slots.insert(Rc::clone(&texture)));
    slots.retain(|handle, _| handle != first);
    assert_eq!(Rc::strong_count(&texture), 3);
    assert!(!slots.contains(first) && slots.contains(second));
    slots.clear();
    assert_eq!((Rc::strong_count(&texture), slots.idle()), (1, 0));
    assert!(![first, second, third].contains(&slots.insert(texture)));
}

#[test]
fn a_loop_sees_the_live_objects_and_no_idle_one() {
    let mut slots = Slots::<String>::new().prewarm(3);
    let handle = slots.insert("a".into());
    for (_, text) in &mut slots {
        text.push('b');
    }
    assert_eq!(Vec::from_iter(&slots), [(handle, &"ab".into())]);
    assert_eq!(Vec::from_iter(slots), [(handle, "ab".into())]);
}

#[test]
fn a_warm_rollback_allocates_nothing() {
    let (mut world, mut snapshot) = (Slots::<String>::new(), Slots::new());
    let [first, ..] = [(); 50].map(|()| world.insert("unit".into()));
    let frame = || {
        snapshot.clone_from(&world);
        world.despawn(first);
        (0..50).for_each(|_| world.spawn().1.push_str("shot"));
        world.clone_from(&snapshot);
        assert!(world.iter().eq(&snapshot) && world.contains(first));
    };
    assert_eq!(warm_allocations(frame), 0);
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut slots = Slots::<String>::new();
    let frame = || {
        (0..100).for_each(|_| slots.spawn().1.push('a'));
        slots.values_mut().for_each(|text| text.push('b'));
        slots.retain(|_, text| text.len() < 3);
    };
    assert_eq!(warm_allocations(frame), 0);
}
