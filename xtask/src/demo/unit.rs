//! The two teams, and their soldiers.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sortie_srpg_map::{Cell, MoveClass, Mover, Range, Team};

use crate::board::{FOREST, HILL, PLAIN};

pub(super) const BLUE: Team = Team(0);
pub(super) const RED: Team = Team(1);

// Both classes can enter the same terrain and climb the same height. So a cell that a soldier on
// foot can reach is one that every unit can reach.
pub(super) static FOOT: LazyLock<MoveClass> =
    LazyLock::new(|| MoveClass::new([(PLAIN, 1), (FOREST, 2), (HILL, 3)]).jumping(1));
static HORSE: LazyLock<MoveClass> =
    LazyLock::new(|| MoveClass::new([(PLAIN, 1), (FOREST, 3), (HILL, 5)]).jumping(1));

/// The name of a team's group in the scene table. It is also the team's key in the game's text.
pub(super) fn team_name(team: Team) -> &'static str {
    if team == BLUE { "Blue" } else { "Red" }
}

/// The team that has this name, if there is one.
pub(super) fn team_named(name: &str) -> Option<Team> {
    let mut teams = [BLUE, RED].into_iter();
    teams.find(|&team| team_name(team) == name)
}

/// A soldier. The fields without a default come from its model file, and the scene sets its kind,
/// team and cell.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Unit {
    /// Stands for the unit in a picture.
    pub letter: char,
    /// Its health when it has no wounds.
    #[serde(rename = "health")]
    pub max_health: u32,
    pub attack: u32,
    pub defence: u32,
    /// Movement points for each turn.
    points: u32,
    mounted: bool,
    /// The weapon's least and greatest distance.
    range: (u8, u8),
    /// The name of its model, such as `Archer`.
    #[serde(default)]
    pub kind: String,
    #[serde(default)]
    pub team: Team,
    #[serde(default)]
    pub cell: Cell,
    /// The damage that it has taken.
    #[serde(default)]
    pub wounds: u32,
}

impl Unit {
    /// How it moves in one turn.
    pub fn mover(&self) -> Mover<'static> {
        let class = if self.mounted { &HORSE } else { &FOOT };
        class.points(self.points)
    }

    /// The distances at which its weapon hits.
    pub fn range(&self) -> Range {
        let (least, greatest) = self.range;
        Range::new(least..=greatest)
    }

    pub fn health_left(&self) -> u32 {
        self.max_health.saturating_sub(self.wounds)
    }

    pub fn enemy_team(&self) -> Team {
        if self.team == BLUE { RED } else { BLUE }
    }
}
