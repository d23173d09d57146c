//! Which groups a player keeps when releases rename, merge and fill them.

use std::fs;

use super::world::*;

/// Two chapters, in the groups that `groups` gives them. Only `base` is built in.
fn game(groups: &str, seed: u64) -> Files {
    let rules = format!("[groups]\n{groups}\n[builtin]\ngroups = ['base']");
    files([
        ("bundle.toml", rules.into()),
        ("menu", noise(1, 100)),
        ("one/kept", noise(2, 100)),
        ("one/changed", noise(seed, 100)),
        ("two/level", noise(seed + 1, 100)),
    ])
}

const APART: &str = "first = ['one']\nstory = ['two']";

fn with_the_first_chapter() -> World {
    let world = World::new();
    world.ship(&game(APART, 10));
    update(&world.start(), &["first"]).unwrap();
    world
}

#[test]
fn a_group_that_is_renamed_with_a_new_app_is_still_covered() {
    let world = with_the_first_chapter();
    world.ship(&game("prologue = ['one']\nstory = ['two']", 20));
    let bundle = update(&world.start(), &["base"]).unwrap();
    assert!(bundle.has_group("prologue"));
    assert!(!bundle.has_group("story"));
}

#[test]
fn a_group_that_is_merged_into_another_is_still_covered() {
    let world = with_the_first_chapter();
    let merged = game("story = ['one', 'two']", 20);
    world.publish(&merged);
    assert_holds(&update(&world.start(), &["base"]).unwrap(), &merged);
}

#[test]
fn a_group_is_still_covered_after_the_list_of_groups_is_lost() {
    let world = with_the_first_chapter();
    let pack = world.path("store/00000001.pack");
    let bytes = fs::read(&pack).unwrap();
    fs::write(pack, &bytes[..bytes.len() - 1]).unwrap();
    world.publish(&game(APART, 20));
    let bundle = update(&world.start(), &["base"]).unwrap();
    assert!(bundle.has_group("first"));
    assert!(!bundle.has_group("story"));
}

#[test]
fn a_group_that_held_only_a_placeholder_is_not_fetched_unasked() {
    let world = World::new();
    let mut empty = game(APART, 10);
    empty.insert("two/level".into(), Vec::new());
    world.ship(&empty);
    world.publish(&game(APART, 20));
    let bundle = update(&world.start(), &["base"]).unwrap();
    assert!(!bundle.has_group("story"));
}
