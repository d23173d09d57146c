//! The rules of the fight.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sortie_pool::{Handle, Slots};
use sortie_srpg_map::{Cell, Map, Team};

use super::unit::{BLUE, RED, Unit, team_name};
use crate::board::{FOREST, HILL};

/// If both armies are still standing when this turn ends, the one with more health wins.
const LAST_TURN: u32 = 60;
/// The dice add from 0 to this much to the damage of a blow.
const MAX_ROLL: u32 = 3;

/// The whole state of a fight. This is what a saved game holds.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Battle {
    /// A unit's id on the map is its handle in `units`.
    pub map: Map,
    pub units: Slots<Unit>,
    /// The number of the latest turn to start, or 0 before the first. In a turn, all of blue acts,
    /// and then all of red.
    pub turn: u32,
    /// How many blows have been struck.
    pub blows: u32,
    /// The units that have yet to act in this turn. The last one in the list acts next.
    waiting: Vec<Handle<Unit>>,
    /// Whether the battle's one picture has been drawn.
    #[serde(rename = "pictured")]
    pub is_picture_drawn: bool,
    /// The state of the random generator. It is saved, so a resumed battle rolls the same numbers.
    dice: u64,
}

/// A unit that has fallen, and the one that struck it down.
pub(super) struct Defeat {
    pub loser: Unit,
    pub winner: Unit,
}

impl Battle {
    /// A battle with no units yet.
    pub fn new(mut map: Map, seed: u64) -> Self {
        map.set_zone_of_control(true);
        Self {
            map,
            dice: seed,
            ..Self::default()
        }
    }

    /// Adds a unit, and places it on its cell.
    pub fn add_unit(&mut self, unit: &Unit) -> Result<()> {
        let handle = self.units.insert(unit.clone());
        self.map.place(handle.into(), unit.cell, unit.team)?;
        Ok(())
    }

    pub fn army(&self, team: Team) -> impl Iterator<Item = (Handle<Unit>, &Unit)> {
        self.units.iter().filter(move |(_, unit)| unit.team == team)
    }

    /// Whether every unit has acted, and the next turn has not started.
    pub fn is_between_turns(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether the battle has reached its limit of turns.
    pub fn is_last_turn(&self) -> bool {
        self.turn == LAST_TURN
    }

    /// Takes the unit that acts now off the waiting list. Between turns, this starts the next turn.
    pub fn take_next_unit(&mut self) -> Handle<Unit> {
        if self.is_between_turns() {
            self.turn += 1;
            // Units are taken from the end of the list, so blue acts first.
            let armies = self.army(RED).chain(self.army(BLUE));
            self.waiting = armies.map(|(handle, _)| handle).collect();
        }
        self.waiting.pop().expect("a battle that goes on has units")
    }

    /// Moves a unit along `steps`.
    pub fn walk(&mut self, handle: Handle<Unit>, steps: &[Cell]) -> Result<()> {
        let unit = &mut self.units[handle];
        let walk = self.map.walk(handle.into(), &unit.mover(), steps)?;
        unit.cell = walk.end;
        Ok(())
    }

    /// Strikes the target, which strikes back if it survives.
    pub fn attack(&mut self, attacker: Handle<Unit>, target: Handle<Unit>) -> Option<Defeat> {
        if let Some(defeat) = self.strike(attacker, target) {
            return Some(defeat);
        }
        self.strike(target, attacker)
    }

    /// Strikes one blow, if the target is in range. A target that falls leaves the battle.
    fn strike(&mut self, attacker: Handle<Unit>, target: Handle<Unit>) -> Option<Defeat> {
        let striker = &self.units[attacker];
        let victim = &self.units[target];
        let damage = self.damage(striker, striker.cell, victim, victim.cell)?;
        let roll = self.roll_dice();

        self.blows += 1;
        self.units[target].wounds += damage + roll;
        if self.units[target].health_left() > 0 {
            return None;
        }

        self.map.remove(target.into());
        self.waiting.retain(|&handle| handle != target);
        let loser = self.units.remove(target)?;
        let winner = self.units[attacker].clone();
        Some(Defeat { loser, winner })
    }

    fn roll_dice(&mut self) -> u32 {
        let mut dice = fastrand::Rng::with_seed(self.dice);
        let roll = dice.u32(0..=MAX_ROLL);
        self.dice = dice.get_seed();
        roll
    }

    /// The damage, before the dice, that `attacker` on the cell `from` would do to `target` on the
    /// cell `at`. It is `None` if that is out of the weapon's range.
    pub fn damage(&self, attacker: &Unit, from: Cell, target: &Unit, at: Cell) -> Option<u32> {
        let distance = self.map.grid().distance(from, at);
        if !attacker.range().contains(distance) {
            return None;
        }

        let cover = match self.map.terrain(at)? {
            FOREST => 2,
            HILL => 3,
            _ => 0,
        };
        let damage = attacker.attack.saturating_sub(target.defence + cover);
        Some(damage.max(1))
    }

    /// A sentence that says who won, once the battle is over. Red wins a tie.
    pub fn result(&self) -> Option<String> {
        let blue_health = self.army_health(BLUE);
        let red_health = self.army_health(RED);
        let is_out_of_turns = self.is_last_turn() && self.is_between_turns();
        let is_over = blue_health == 0 || red_health == 0 || is_out_of_turns;
        if !is_over {
            return None;
        }

        let winner = if blue_health > red_health { BLUE } else { RED };
        Some(format!(
            "{name} wins in turn {turn}, after {blows} blows, \
             with {standing} standing and {health} health",
            name = team_name(winner),
            turn = self.turn,
            blows = self.blows,
            standing = self.army(winner).count(),
            health = self.army_health(winner),
        ))
    }

    fn army_health(&self, team: Team) -> u32 {
        self.army(team).map(|(_, unit)| unit.health_left()).sum()
    }
}
