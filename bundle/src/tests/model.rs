//! Random lives of a studio and a player, against maps from paths to bytes.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::host::Host;
use super::world::*;
use crate::{Bundle, Error, Published, Updater};

const GROUPS: [&str; 3] = ["base", "one", "two"];
const VARIANTS: [&str; 3] = ["", "fr", "ja"];
const PREFERENCES: [&[&str]; 4] = [&[], &["fr"], &["ja", "fr"], &["fr", "ja"]];
const RULES: &str = "groups = { one = ['one'], two = ['two'] }
variants = { fr = ['*/fr'], ja = ['*/ja'] }
builtin = { groups = ['base'], variants = ['fr'] }";

/// The file that each group starts with. It stays, so that no group or variant is ever empty.
const LASTING_FILE: u8 = 9;

/// Which source file. `group` is a position in [`GROUPS`], and `variant` one in [`VARIANTS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    group: usize,
    file: u8,
    variant: usize,
}

type Content = BTreeMap<Key, Vec<u8>>;

/// How to make a file's bytes.
#[derive(Clone, Copy, Debug)]
struct Recipe {
    seed: u64,
    edits: usize,
}

/// A file gets new bytes, or with no recipe is deleted.
type Change = (Key, Option<Recipe>);

#[derive(Clone, Debug)]
enum Action {
    Publish {
        changes: Vec<Change>,
        /// Whether the player also gets an app that has the release built in.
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
    /// The player chooses this one of the [`PREFERENCES`].
    Prefer(usize),
}

#[derive(Clone, Copy, Debug)]
enum Movement {
    Rename,
    Split,
    Join,
    Copy,
}

fn any_key() -> impl Strategy<Value = Key> {
    (0..3usize, 0..3u8, 0..3usize).prop_map(|(group, file, variant)| Key {
        group,
        file,
        variant,
    })
}

fn action() -> impl Strategy<Value = Action> {
    use Movement::*;
    let recipe = (0..6u64, 0..3usize).prop_map(|(seed, edits)| Recipe { seed, edits });
    let change = (any_key(), prop::option::weighted(0.8, recipe));
    let movement = prop::sample::select(&[Rename, Split, Join, Copy][..]);
    prop_oneof![
        4 => (prop::collection::vec(change, 1..8), prop::bool::weighted(0.2))
            .prop_map(|(changes, new_app)| Action::Publish { changes, new_app }),
        3 => (any_key(), any_key(), movement).prop_map(|(from, to, how)| Action::Move(from, to, how)),
        1 => (5..12usize).prop_map(Action::Absence),
        1 => Just(Action::Prune),
        4 => (0..3usize).prop_map(|group| Action::Update { group }),
        1 => (1..3usize).prop_map(|group| Action::Remove { group }),
        1 => (0..4usize).prop_map(Action::Prefer),
    ]
}

impl Recipe {
    fn bytes(self) -> Vec<u8> {
        let len = self.seed as usize * 700;
        let mut bytes = if self.seed.is_multiple_of(2) {
            noise(self.seed, len)
        } else {
            prose(self.seed, len)
        };
        for _ in 0..self.edits {
            bytes = edited(&bytes);
        }
        bytes
    }
}

/// Moves the bytes of the first file at or after `from`.
fn move_content(content: &mut Content, from: Key, to: Key, how: Movement) {
    let Some((&from, bytes)) = content
        .range(from..)
        .find(|(key, _)| key.file != LASTING_FILE)
    else {
        return;
    };
    let mut rest = bytes.clone();
    let replaced = content.remove(&to).unwrap_or_default();
    let moved = match how {
        Movement::Rename | Movement::Copy => edited(&rest),
        Movement::Split => rest.split_off(rest.len() / 3),
        Movement::Join => [&rest[..], &replaced].concat(),
    };
    match how {
        Movement::Rename | Movement::Join => content.remove(&from),
        Movement::Split | Movement::Copy => content.insert(from, rest),
    };
    content.insert(to, moved);
}

/// The source folder that holds `content`.
fn source(content: &Content) -> Files {
    let mut source = files([("bundle.toml", RULES.into())]);
    for (key, bytes) in content {
        let path = format!(
            "{}/{}/{}",
            GROUPS[key.group], VARIANTS[key.variant], key.file
        );
        source.insert(path.replace("//", "/"), bytes.clone());
    }
    source
}

/// The bytes that a player with this `preference` must read for a file, if it has any for them.
fn expected_bytes<'a>(
    content: &'a Content,
    group: usize,
    file: u8,
    preference: &[&str],
) -> Option<&'a Vec<u8>> {
    preference.iter().chain(&[""]).find_map(|wanted| {
        let variant = VARIANTS.iter().position(|variant| variant == wanted)?;
        content.get(&Key {
            group,
            file,
            variant,
        })
    })
}

/// Every read gives the model's bytes or names its group, and a group is here if all its reads work.
fn compare(bundle: &Bundle, content: &Content, preference: &[&str]) {
    let mut names = Vec::new();
    for (group, label) in GROUPS.into_iter().enumerate() {
        let mut whole = true;
        for file in [0, 1, 2, LASTING_FILE] {
            let name = format!("{label}/{file}");
            let expected = expected_bytes(content, group, file, preference);
            match (bundle.read(&name), expected) {
                (Ok(read), Some(expected)) => assert!(read == expected, "{name}"),
                (Err(Error::NotDownloaded { group, .. }), Some(_)) if group == label => {
                    whole = false;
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

/// A studio and a player, beside the model of what each of them should have.
struct Life {
    host: Host,
    world: World,
    /// What the studio's source folder holds.
    content: Content,
    /// What each release holds. Release 1 comes first.
    releases: Vec<Content>,
    /// The number of the player's release.
    playing: usize,
    preference: &'static [&'static str],
    /// The groups that the player has asked for.
    groups: BTreeSet<usize>,
}

impl Life {
    fn new() -> Self {
        let mut content = Content::new();
        for nth in 0..3 {
            let key = Key {
                group: nth,
                file: LASTING_FILE,
                variant: nth,
            };
            content.insert(key, noise(90 + nth as u64, 5000));
        }
        let world = World::new();
        world.ship(&source(&content));
        Self {
            host: Host::new(&world),
            world,
            releases: vec![content.clone()],
            content,
            playing: 1,
            preference: PREFERENCES[0],
            groups: BTreeSet::from([0]),
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Publish { changes, new_app } => self.publish_changes(changes, new_app),
            Action::Move(from, to, how) => {
                move_content(&mut self.content, from, to, how);
                self.publish();
            }
            Action::Absence(length) => {
                for _ in 0..length {
                    for bytes in self.content.values_mut() {
                        *bytes = edited(bytes);
                    }
                    self.publish();
                }
            }
            Action::Prune => self.prune(),
            Action::Update { group } => self.update(group),
            Action::Remove { group } => self.remove(group),
            Action::Prefer(nth) => self.preference = PREFERENCES[nth],
        }
    }

    fn publish_changes(&mut self, changes: Vec<Change>, new_app: bool) {
        for (key, recipe) in changes {
            match recipe {
                Some(recipe) => self.content.insert(key, recipe.bytes()),
                None => self.content.remove(&key),
            };
        }
        if new_app {
            let published = self.world.ship(&source(&self.content));
            self.record(&published);
            self.playing = self.releases.len();
        } else {
            self.publish();
        }

        let loose = Bundle::loose(self.world.path("source")).unwrap();
        compare(
            &loose.variants(self.preference),
            &self.content,
            self.preference,
        );
    }

    fn publish(&mut self) {
        let published = self.world.publish(&source(&self.content));
        self.record(&published);
    }

    /// A release must have been added exactly if the content has changed.
    fn record(&mut self, published: &Published) {
        let has_changed = self.releases.last() != Some(&self.content);
        assert_eq!(published.added, has_changed);
        if has_changed {
            self.releases.push(self.content.clone());
        }
    }

    fn prune(&self) {
        let site = self.world.path("site");
        crate::prune(&site, 2).unwrap();
        let faults = crate::verify_site(&site).wait().unwrap();
        assert!(faults.is_empty());
    }

    fn start_game(&self) -> Updater {
        self.world
            .start_at(&self.host.url)
            .variants(self.preference)
    }

    fn update(&mut self, group: usize) {
        let updater = self.start_game();
        // A head from another updater does as well.
        let head = self.start_game().check().wait().unwrap();
        let plan = updater.plan(head, [GROUPS[group]]).wait().unwrap();
        let bundle = updater.download(plan.clone()).wait().unwrap();
        // A delta that fails is made good by whole blocks, and only the count shows it.
        assert_eq!(self.host.take_data_sent() as u64, plan.download_size());

        self.groups.insert(group);
        self.playing = self.releases.len();
        assert!(
            self.groups
                .iter()
                .all(|&group| bundle.has_group(GROUPS[group]))
        );
        let next_plan = updater.plan_installed([GROUPS[group]]).wait().unwrap();
        assert!(next_plan.is_empty());
    }

    fn remove(&mut self, group: usize) {
        let before = self.start_game().installed();
        let after = self
            .start_game()
            .remove_group(GROUPS[group])
            .wait()
            .unwrap();
        self.groups.remove(&group);
        for other in GROUPS {
            if other != GROUPS[group] {
                assert_eq!(after.has_group(other), before.has_group(other));
            }
        }
    }

    /// A game that starts now must read what the model says.
    fn check(&self) {
        let installed = self.world.start().variants(self.preference).installed();
        assert_eq!(installed.release(), self.playing as u64);
        compare(
            &installed,
            &self.releases[self.playing - 1],
            self.preference,
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_player_always_reads_the_release_that_the_model_says(actions in prop::collection::vec(action(), 1..24)) {
        let mut life = Life::new();
        for action in actions {
            life.act(action);
            life.check();
        }
    }
}
