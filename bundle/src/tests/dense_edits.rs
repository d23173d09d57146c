//! Large files that are edited all over, so that no long run of their bytes stays.

use super::world::*;

/// A file of 4 MiB gains `shift` bytes at its start, and one byte in each `period` changes.
#[track_caller]
fn assert_costs_about_its_new_bytes(shift: usize, period: usize) {
    let world = World::new();
    let mut bytes = noise(1, 4 * MIB);
    world.ship(&files([("a", bytes.clone())]));
    let edits = noise(2, bytes.len().div_ceil(period));
    for (byte, edit) in bytes.iter_mut().step_by(period).zip(&edits) {
        *byte = *edit;
    }
    let new = files([("a", [noise(3, shift), bytes].concat())]);
    let size = world.publish(&new).update_size.unwrap() as usize;
    assert!(size < shift + edits.len() * 3 / 2, "{size}");
    assert_holds(&update(&world.start(), &[]).unwrap(), &new);
}

#[test]
fn content_that_is_edited_every_20_bytes_is_found_after_a_long_shift() {
    assert_costs_about_its_new_bytes(5 * MIB / 2, 20);
}

#[test]
fn content_that_keeps_no_anchor_is_found_near_its_old_position() {
    assert_costs_about_its_new_bytes(MIB / 2, 10);
}
