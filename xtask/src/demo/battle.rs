//! The rules of the fight, and all that a save holds.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sortie_pool::{Handle, Slots};
use sortie_srpg_map::{Cell, Map, MoveClass, Mover, Range, Team};

use crate::board::{FOREST, HILL, PLAIN};

pub(super) const BLUE: Team = Team(0);
pub(super) const RED: Team = Team(1);
/// Each team's group in the scene table, and its key in the game's text.
pub(super) const TEAM_NAMES: [&str; 2] = ["Blue", "Red"];
/// When this turn ends, the army with more health has won.
pub(super) const LAST_TURN: u32 = 60;

/// Both classes have the same terrain and climb, so where one can go, every unit can.
pub(super) static FOOT: LazyLock<MoveClass> =
    LazyLock::new(|| MoveClass::new([(PLAIN, 1), (FOREST, 2), (HILL, 3)]).jumping(1));
static HORSE: LazyLock<MoveClass> =
    LazyLock::new(|| MoveClass::new([(PLAIN, 1), (FOREST, 3), (HILL, 5)]).jumping(1));

/// A soldier. Its model gives the first fields, and the scene those with a default.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Unit {
    pub letter: char,
    pub health: u32,
    attack: u32,
    defence: u32,
    /// Movement points a turn.
    points: u32,
    mounted: bool,
    /// The weapon's least and greatest distance.
    range: (u8, u8),
    #[serde(default)]
    pub kind: String,
    #[serde(default)]
    pub team: Team,
    #[serde(default)]
    pub cell: Cell,
    #[serde(default)]
    pub wounds: u32,
}

impl Unit {
    pub fn mover(&self) -> Mover<'static> {
        if self.mounted { &HORSE } else { &FOOT }.points(self.points)
    }

    pub fn range(&self) -> Range {
        Range::new(self.range.0..=self.range.1)
    }
}

/// A unit's id on the map is its handle.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Battle {
    pub map: Map,
    pub units: Slots<Unit>,
    /// From 1. In a turn, all of blue acts, and then all of red.
    pub turn: u32,
    pub blows: u32,
    /// Who has yet to act in this turn, the next one last. It is empty between turns.
    pub waiting: Vec<Handle<Unit>>,
    pub pictured: bool,
    pub dice: u64,
}

impl Battle {
    /// The unit to act. Between turns, this starts the next one.
    pub fn next_unit(&mut self) -> Handle<Unit> {
        if self.waiting.is_empty() {
            self.turn += 1;
            let armies = self.army(RED).chain(self.army(BLUE));
            self.waiting = armies.map(|(handle, _)| handle).collect();
        }
        self.waiting.pop().expect("a battle that goes on has units")
    }

    /// Strikes, if the weapon has the range. If the target falls, gives it and the attacker.
    pub fn strike(&mut self, attacker: Handle<Unit>, target: Handle<Unit>) -> Option<[Unit; 2]> {
        let (attacker, victim) = (self.units[attacker].clone(), &self.units[target]);
        let damage = self.damage(&attacker, attacker.cell, victim, victim.cell)?;
        let (mut dice, victim) = (fastrand::Rng::with_seed(self.dice), &mut self.units[target]);
        victim.wounds += damage + dice.u32(0..=3);
        (self.dice, self.blows) = (dice.get_seed(), self.blows + 1);
        if victim.wounds < victim.health {
            return None;
        }
        self.map.remove(target.into());
        self.waiting.retain(|&handle| handle != target);
        Some([self.units.remove(target)?, attacker])
    }

    /// The least damage of a blow between two cells, or `None` if the weapon lacks the range.
    pub fn damage(&self, attacker: &Unit, from: Cell, target: &Unit, at: Cell) -> Option<u32> {
        let cover = match self.map.terrain(at)? {
            FOREST => 2,
            HILL => 3,
            _ => 0,
        };
        let damage = attacker.attack.saturating_sub(target.defence + cover);
        let distance = self.map.grid().distance(from, at);
        attacker.range().contains(distance).then_some(damage.max(1))
    }

    pub fn army(&self, team: Team) -> impl Iterator<Item = (Handle<Unit>, &Unit)> {
        self.units.iter().filter(move |(_, unit)| unit.team == team)
    }

    /// The result, once the battle is over. Red holds the field if the armies end level.
    pub fn result(&self) -> Option<String> {
        let health = |team| self.army(team).map(|(_, it)| it.health - it.wounds).sum();
        let (blue, red, Self { turn, blows, .. }): (u32, u32, _) =
            (health(BLUE), health(RED), self);
        let is_over = blue == 0 || red == 0 || (*turn == LAST_TURN && self.waiting.is_empty());
        let (winner, health) = if blue > red { (BLUE, blue) } else { (RED, red) };
        let (name, standing) = (TEAM_NAMES[usize::from(winner.0)], self.army(winner).count());
        let left = format!("with {standing} standing and {health} health");
        is_over.then(|| format!("{name} wins in turn {turn}, after {blows} blows, {left}"))
    }
}
