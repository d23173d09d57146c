//! The iterators of `Slots`.

use std::{fmt::Debug, iter::FusedIterator, mem};

use sortie_pool::{
    Slots,
    iter::{Drain, IntoIter, Iter, IterMut, Values, ValuesMut},
};

use crate::warm_allocations;

/// Four live objects, "a" to "d", and some idle ones.
fn letters() -> Slots<String> {
    let mut slots = Slots::new().prewarm(6);
    slots.extend(["a", "b", "c", "d"].map(String::from));
    slots
}

/// Checks an iterator over `letters`. `text` reads the object in one of its items.
fn assert_visits_letters<I>(mut items: I, text: impl Fn(I::Item) -> String)
where
    I: DoubleEndedIterator + ExactSizeIterator + FusedIterator + Debug + Send + Sync,
{
    assert_eq!(items.len(), 4);
    assert_eq!(text(items.next_back().unwrap()), "d");
    assert_eq!(text(items.nth(1).unwrap()), "b");
    assert!(format!("{items:?}").ends_with("{ remaining: 1 }"));
    let rest: String = items.map(text).collect();
    assert_eq!(rest, "c");
}

#[test]
fn each_iterator_knows_its_length_and_runs_from_both_ends() {
    let mut slots = letters();
    assert_visits_letters::<Iter<String>>(slots.iter(), |(_, text)| text.clone());
    assert_visits_letters::<IterMut<String>>(slots.iter_mut(), |(_, text)| text.clone());
    assert_visits_letters::<Values<String>>(slots.values(), String::clone);
    assert_visits_letters::<ValuesMut<String>>(slots.values_mut(), |text| text.clone());
    assert_visits_letters::<Drain<String>>(letters().drain(), |(_, text)| text);
    assert_visits_letters::<IntoIter<String>>(slots.into_iter(), |(_, text)| text);
}

#[test]
fn an_iterator_that_only_reads_can_be_cloned_for_any_object() {
    struct NotClone;

    let slots: Slots<NotClone> = [NotClone, NotClone].into_iter().collect();
    let mut pairs = slots.iter();
    pairs.next();
    assert_eq!(pairs.clone().count(), pairs.len());

    let mut values = slots.values();
    values.next();
    assert_eq!(values.clone().count(), values.len());
}

#[test]
fn a_drain_that_is_leaked_still_makes_every_handle_stale() {
    let mut slots = letters();
    let old_handles: Vec<_> = slots.iter().map(|(handle, _)| handle).collect();
    mem::forget(slots.drain());
    assert!(slots.is_empty());

    let (handle, text) = slots.spawn();
    assert!(text.is_empty());
    assert!(!old_handles.contains(&handle));
    assert!(slots.drain().eq([(handle, String::new())]));
}

#[test]
fn a_warm_drain_allocates_nothing() {
    let mut slots = Slots::new();
    let frame = || {
        slots.extend(0..100);
        assert_eq!(slots.drain().count(), 100);
    };
    assert_eq!(warm_allocations(frame), 0);
}
