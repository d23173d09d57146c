//! `Slots` and its handles.

use std::{collections::HashSet, rc::Rc};

use sortie_pool::{Handle, Reset, Slots};

use crate::{panics, warm_allocations};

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
    let [first, second, dead] = [(); 3].map(|()| slots.spawn().0);
    slots.despawn(dead);
    slots[first].push('a');
    let [from, to] = slots.get_disjoint_mut([first, second]).unwrap();
    std::mem::swap(from, to);
    assert_eq!(slots[second], "a");
    assert!(slots.get_disjoint_mut([first, first]).is_none());
    assert!(slots.get_disjoint_mut([first, dead]).is_none());
    assert_eq!(slots.values_mut().count(), 2);
    let handles: HashSet<_> = slots.iter_mut().map(|(handle, _)| handle).collect();
    assert_eq!(handles, HashSet::from([first, second]));
}

#[test]
fn an_object_whose_reset_panics_stays_live() {
    #[derive(Default)]
    struct Mine {
        is_armed: bool,
    }

    impl Reset for Mine {
        fn reset(&mut self) {
            assert!(!self.is_armed);
        }
    }

    let mut slots = Slots::<Mine>::new();
    let [_, armed, _] = [(); 3].map(|()| slots.spawn().0);
    slots[armed].is_armed = true;
    assert!(panics(|| slots.retain(|_, _| panic!())));
    assert!(panics(|| slots.retain_or_despawn(|_, _| panic!())));
    assert_eq!(slots.len(), 3);
    assert!(panics(|| slots.despawn(armed)));
    assert!(panics(|| slots.despawn_all()));
    assert!(slots[armed].is_armed);
    assert_eq!(slots.len() + slots.idle(), 3);
    for _ in 0..3 {
        let (_, mine) = slots.spawn();
        assert!(!mine.is_armed);
    }
}

#[test]
fn what_an_object_holds_is_let_go_at_its_despawn() {
    let texture = Rc::new(());
    let mut slots = Slots::<Vec<Rc<()>>>::new();
    let [first, _] = [(); 2].map(|()| slots.spawn().0);
    for held in slots.values_mut() {
        held.push(Rc::clone(&texture));
    }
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

/// Checks what each call does with the dead, on a `Slots` of four live objects from `make`.
pub fn assert_the_call_decides(make: impl Fn() -> Slots<Vec<u8>>) {
    let idle_after = |call: fn(&mut Slots<Vec<u8>>)| {
        let mut slots = make();
        assert_eq!((slots.len(), slots.idle()), (4, 0));
        call(&mut slots);
        slots.idle()
    };
    assert_eq!(idle_after(Slots::clear), 0);
    assert_eq!(idle_after(|slots| drop(slots.drain())), 0);
    assert_eq!(idle_after(Slots::despawn_all), 4);
    assert_eq!(idle_after(|slots| slots.retain(|_, _| false)), 0);
    assert_eq!(idle_after(|slots| slots.retain_or_despawn(|_, _| false)), 4);
    assert_eq!(idle_after(|slots| slots.clone_from(&Slots::new())), 0);
}

pub fn four_spawned() -> Slots<Vec<u8>> {
    let mut slots = Slots::new();
    for _ in 0..4 {
        slots.spawn();
    }
    slots
}

#[test]
fn the_call_decides_whether_the_dead_are_kept_and_the_history_does_not() {
    assert_the_call_decides(four_spawned);
    assert_the_call_decides(|| (0..4).map(|value| vec![value]).collect());
    assert_the_call_decides(|| four_spawned().clone());
    assert_the_call_decides(|| {
        let mut copy = Slots::new();
        copy.clone_from(&four_spawned());
        copy
    });
}

#[test]
fn a_drop_that_panics_in_clear_leaves_no_handle_live() {
    struct Mine {
        is_armed: bool,
    }

    impl Drop for Mine {
        fn drop(&mut self) {
            assert!(!self.is_armed);
        }
    }

    let mut slots = Slots::new();
    let handles = [false, true, false].map(|is_armed| slots.insert(Mine { is_armed }));
    assert!(panics(|| slots.clear()));
    assert_eq!((slots.len(), slots.idle()), (0, 0));
    assert!(handles.iter().all(|&handle| !slots.contains(handle)));
}

#[test]
fn an_inserted_object_is_live_even_if_the_idle_one_panics_in_drop() {
    #[derive(Default)]
    struct Mine {
        damage: u32,
        panics_in_drop: bool,
    }

    impl Reset for Mine {
        fn reset(&mut self) {
            // `panics_in_drop` stays, so that the test can choose which idle object panics.
            self.damage = 0;
        }
    }

    impl Drop for Mine {
        fn drop(&mut self) {
            assert!(!self.panics_in_drop);
        }
    }

    let mut slots = Slots::<Mine>::new();
    let (handle, mine) = slots.spawn();
    mine.panics_in_drop = true;
    slots.despawn(handle);

    let inserted = Mine {
        damage: 7,
        panics_in_drop: false,
    };
    assert!(panics(|| slots.insert(inserted)));

    let (_, spawned) = slots.spawn();
    assert_eq!(spawned.damage, 0);
    let damages: Vec<u32> = slots.values().map(|mine| mine.damage).collect();
    assert_eq!(damages, [7, 0]);
}

#[test]
fn a_loop_sees_the_live_objects_and_no_idle_one() {
    let mut slots = Slots::<String>::new().prewarm(3);
    let handle = slots.insert("a".into());
    for (_, text) in &mut slots {
        text.push('b');
    }
    let borrowed: Vec<_> = (&slots).into_iter().collect();
    assert_eq!(borrowed, [(handle, &"ab".into())]);
    let owned: Vec<_> = slots.into_iter().collect();
    assert_eq!(owned, [(handle, "ab".into())]);
}

#[test]
fn collecting_gives_the_handles_that_inserting_gives() {
    let collected: Slots<u32> = (0..5).collect();
    let mut inserted = Slots::new();
    for number in 0..5 {
        inserted.insert(number);
    }
    assert!(collected.iter().eq(&inserted));
}

#[test]
fn the_first_frame_within_the_capacity_allocates_nothing() {
    let mut slots = Slots::with_capacity(100);
    assert_eq!((slots.len(), slots.idle()), (0, 0));
    let allocations = allocation_counter::measure(|| {
        for number in 0..100 {
            slots.insert(number);
        }
        slots.retain(|_, number| *number < 50);
        slots.extend(0..50);
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_warm_rollback_allocates_nothing() {
    let mut world = Slots::<String>::new();
    let mut snapshot = Slots::new();
    let [first, ..] = [(); 50].map(|()| world.insert("unit".into()));
    let frame = || {
        snapshot.clone_from(&world);
        world.despawn(first);
        for _ in 0..50 {
            let (_, text) = world.spawn();
            text.push_str("shot");
        }
        world.despawn_all();
        world.clone_from(&snapshot);
        assert!(world.iter().eq(&snapshot) && world.contains(first));
    };
    assert_eq!(warm_allocations(frame), 0);
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut slots = Slots::<String>::new();
    let frame = || {
        for _ in 0..100 {
            let (_, text) = slots.spawn();
            text.push('a');
        }
        for text in slots.values_mut() {
            text.push('b');
        }
        slots.retain_or_despawn(|_, text| text.len() < 3);
    };
    assert_eq!(warm_allocations(frame), 0);
}
