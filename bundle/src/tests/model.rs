//! Random lives of a studio and a player, against maps from paths to bytes.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::host::Host;
use super::world::*;
use crate::{Bundle, Error};

const GROUPS: [&str; 3] = ["base", "one", "two"];
const VARIANTS: [&str; 3] = ["", "fr", "ja"];
const PREFERENCES: [&[&str]; 4] = [&[], &["fr"], &["ja", "fr"], &["fr", "ja"]];
const RULES: &str = "groups = { one = ['one'], two = ['two'] }
variants = { fr = ['*/fr'], ja = ['*/ja'] }
builtin = { groups = ['base'], variants = ['fr'] }";

/// A group, a file and a variant.
type Key = (usize, u8, usize);
type Content = BTreeMap<Key, Vec<u8>>;

#[derive(Clone, Debug)]
enum Action {
    /// Each change is a key, and the seed and the number of edits of its bytes, or a deletion.
    Publish {
        changes: Vec<(Key, Option<(u64, usize)>)>,
        new_app: bool,
    },
    /// Publishes after content has moved from the first key to the second.
    Move(Key, Key, Movement),
    /// Publishes this many releases, which each edit every file, while the player is away.
    Absence(usize),
    Prune,
    Update {
        group: usize,
    },
    Remove {
        group: usize,
    },
    Prefer(usize),
}

#[derive(Clone, Copy, Debug)]
enum Movement {
    Rename,
    Split,
    Join,
    Copy,
}

fn action() -> impl Strategy<Value = Action> {
    use Movement::*;
    let key = (0..3usize, 0..3u8, 0..3usize);
    let change = (
        key.clone(),
        prop::option::weighted(0.8, (0..6u64, 0..3usize)),
    );
    let movement = prop::sample::select(&[Rename, Split, Join, Copy][..]);
    prop_oneof![
        4 => (prop::collection::vec(change, 1..8), prop::bool::weighted(0.2))
            .prop_map(|(changes, new_app)| Action::Publish { changes, new_app }),
        3 => (key.clone(), key, movement).prop_map(|(from, to, how)| Action::Move(from, to, how)),
        1 => (5..12usize).prop_map(Action::Absence),
        1 => Just(Action::Prune),
        4 => (0..3usize).prop_map(|group| Action::Update { group }),
        1 => (1..3usize).prop_map(|group| Action::Remove { group }),
        1 => (0..4usize).prop_map(Action::Prefer),
    ]
}

fn bytes((seed, edits): (u64, usize)) -> Vec<u8> {
    let first = [noise, prose][seed as usize % 2](seed, seed as usize * 700);
    (0..edits).fold(first, |bytes, _| edited(&bytes))
}

/// Moves the bytes of the first file at or after `from`.
fn move_content(content: &mut Content, from: Key, to: Key, how: Movement) {
    let Some((&from, bytes)) = content.range(from..).find(|(key, _)| key.1 != 9) else {
        return;
    };
    let (mut rest, there) = (bytes.clone(), content.remove(&to).unwrap_or_default());
    let moved = match how {
        Movement::Rename | Movement::Copy => edited(&rest),
        Movement::Split => rest.split_off(rest.len() / 3),
        Movement::Join => [&rest[..], &there].concat(),
    };
    content.remove(&from);
    content.extend(matches!(how, Movement::Split | Movement::Copy).then_some((from, rest)));
    content.insert(to, moved);
}

fn source(content: &Content) -> Files {
    let path = |&(group, file, variant): &Key| {
        format!("{}/{}/{file}", GROUPS[group], VARIANTS[variant]).replace("//", "/")
    };
    let assets = content
        .iter()
        .map(|(key, bytes)| (path(key), bytes.clone()));
    assets
        .chain([("bundle.toml".into(), RULES.into())])
        .collect()
}

/// Every read gives the model's bytes or names its group, and a group is here if all its reads work.
fn compare(bundle: &Bundle, content: &Content, preference: &[&str]) {
    let mut names = Vec::new();
    for (group, label) in GROUPS.into_iter().enumerate() {
        let mut whole = true;
        for file in (0..3).chain([9]) {
            let name = format!("{label}/{file}");
            let entry =
                |v: &&str| content.get(&(group, file, VARIANTS.iter().position(|w| w == v)?));
            let expected = preference.iter().chain(&[""]).find_map(entry);
            match (bundle.read(&name), expected) {
                (Ok(read), Some(expected)) => assert!(read == expected, "{name}"),
                (Err(Error::NotDownloaded { group, .. }), Some(_)) if group == label => {
                    whole = false
                }
                (Err(Error::NotFound { .. }), None) => continue,
                (read, _) => panic!("{name}: {:?}", read.map(|bytes| bytes.len())),
            }
            names.push(name);
        }
        assert_eq!(bundle.has_group(label), whole, "{label}");
    }
    assert_eq!(bundle.list("").unwrap(), names);
}

fn live(actions: Vec<Action>) {
    let world = World::new();
    // These files stay, so that no group or variant is ever empty.
    let mut content: Content = (0..3)
        .map(|n| ((n, 9, n), noise(90 + n as u64, 5000)))
        .collect();
    world.ship(&source(&content));
    let host = Host::new(&world);
    let mut releases = vec![content.clone()];
    let (mut playing, mut preference, mut groups) = (1, PREFERENCES[0], BTreeSet::from([0]));
    for action in actions {
        let updater = || world.start_at(&host.url).variants(preference);
        match action {
            Action::Publish { changes, new_app } => {
                for (key, change) in changes {
                    content.remove(&key);
                    content.extend(change.map(|change| (key, bytes(change))));
                }
                let published = if new_app {
                    world.ship(&source(&content))
                } else {
                    world.publish(&source(&content))
                };
                assert_eq!(published.added, releases.last() != Some(&content));
                releases.extend(published.added.then(|| content.clone()));
                playing = if new_app { releases.len() } else { playing };
                compare(
                    &Bundle::loose(world.path("source"))
                        .unwrap()
                        .variants(preference),
                    &content,
                    preference,
                );
            }
            Action::Move(from, to, how) => {
                move_content(&mut content, from, to, how);
                let added = world.publish(&source(&content)).added;
                releases.extend(added.then(|| content.clone()));
            }
            Action::Absence(length) => {
                for _ in 0..length {
                    content
                        .values_mut()
                        .for_each(|bytes| *bytes = edited(bytes));
                    world.publish(&source(&content));
                    releases.push(content.clone());
                }
            }
            Action::Prune => {
                crate::prune(world.path("site"), 2).unwrap();
                assert!(
                    crate::verify_site(world.path("site"))
                        .wait()
                        .unwrap()
                        .is_empty()
                );
            }
            Action::Update { group } => {
                let (updater, head) = (updater(), updater().check().wait().unwrap());
                let plan = updater.plan(head, [GROUPS[group]]).wait().unwrap();
                let bundle = updater.download(plan.clone()).wait().unwrap();
                // A delta that fails is made good by whole blocks, and only the count shows it.
                assert_eq!(host.take_data_sent() as u64, plan.download_size());
                groups.insert(group);
                playing = releases.len();
                assert!(groups.iter().all(|&group| bundle.has_group(GROUPS[group])));
                assert!(
                    updater
                        .plan_installed([GROUPS[group]])
                        .wait()
                        .unwrap()
                        .is_empty()
                );
            }
            Action::Remove { group } => {
                let before = updater().installed();
                let after = updater().remove_group(GROUPS[group]).wait().unwrap();
                groups.remove(&group);
                let mut others = GROUPS.iter().filter(|&&other| other != GROUPS[group]);
                assert!(others.all(|other| after.has_group(other) == before.has_group(other)));
            }
            Action::Prefer(nth) => preference = PREFERENCES[nth],
        }
        let installed = world.start().variants(preference).installed();
        assert_eq!(installed.release(), playing as u64);
        compare(&installed, &releases[playing - 1], preference);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_player_always_reads_the_release_that_the_model_says(actions in prop::collection::vec(action(), 1..24)) {
        live(actions);
    }
}
