//! The saved game, in the player's prefs.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Context, Result};
use sortie_prefs::Prefs;

use super::battle::Battle;

const BATTLE_KEY: &str = "battle";
const SETUP_KEY: &str = "inputs";
const BATTLES_FOUGHT_KEY: &str = "battles";

/// A hash of all that a battle starts from: its map, armies and seed, and the release. A saved
/// battle is resumed only if its hash is the same.
#[derive(Clone, Copy)]
pub(super) struct SetupHash(u64);

impl SetupHash {
    /// The hash of a battle in which no unit has acted yet.
    pub fn of(battle: &Battle, release: u64) -> Result<Self> {
        let json = serde_json::to_vec(battle)?;
        let mut hasher = DefaultHasher::new();
        json.hash(&mut hasher);
        release.hash(&mut hasher);
        Ok(Self(hasher.finish()))
    }
}

/// The saved battle, if there is one and it started from `setup`.
pub(super) fn load_battle(prefs: &Prefs, setup: SetupHash) -> Result<Option<Battle>> {
    let saved_setup: Option<u64> = prefs.load(SETUP_KEY)?;
    if saved_setup != Some(setup.0) {
        return Ok(None);
    }
    let battle = prefs.load(BATTLE_KEY)?.context("the save has no battle")?;
    Ok(Some(battle))
}

/// Saves the battle. The transaction makes sure that both keys change, or neither.
pub(super) fn store_battle(prefs: &mut Prefs, setup: SetupHash, battle: &Battle) -> Result<()> {
    prefs.transaction(|prefs| {
        prefs.store(SETUP_KEY, &setup.0)?;
        prefs.store(BATTLE_KEY, battle)
    })?;
    prefs.save()?;
    Ok(())
}

/// Deletes the saved battle, and counts it as fought.
pub(super) fn end_battle(prefs: &mut Prefs) -> Result<()> {
    let fought = battles_fought(prefs) + 1;
    prefs.transaction(|prefs| {
        prefs.remove(SETUP_KEY);
        prefs.remove(BATTLE_KEY);
        prefs.set(BATTLES_FOUGHT_KEY, fought);
        anyhow::Ok(())
    })?;
    prefs.save()?;
    Ok(())
}

/// How many battles the player has finished.
pub(super) fn battles_fought(prefs: &Prefs) -> i32 {
    prefs.get_or(BATTLES_FOUGHT_KEY, 0)
}
