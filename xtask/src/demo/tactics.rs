//! How both armies choose their moves.

use anyhow::Result;
use sortie_pool::Handle;
use sortie_srpg_map::{Cell, CellSet, DangerCounts, Goal, Path, Reach, Threat};

use super::battle::Battle;
use super::unit::Unit;

/// The results of the map queries behind the last order. The next order reuses their memory.
#[derive(Default)]
pub(super) struct Tactics {
    /// Where the unit can move.
    pub reach: Reach,
    /// The cells that the unit can hit after moving.
    pub attack_range: CellSet,
    /// How many enemies could hit each cell.
    danger: DangerCounts,
    /// The cells from which the unit can hit one enemy.
    positions: CellSet,
    path: Path,
}

/// What a unit does when it acts.
pub(super) struct Order {
    pub steps: Vec<Cell>,
    /// The enemy that it attacks after the steps.
    pub target: Option<Handle<Unit>>,
}

/// An attack that a unit could make.
struct Attack {
    from: Cell,
    target: Handle<Unit>,
    score: Score,
}

/// How good an attack is. The fields are compared in order, so a kill beats any gain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    kills: bool,
    /// Twice the damage dealt, less the damage dealt back and the danger of the cell.
    gain: i64,
}

impl Tactics {
    /// Decides what a unit does: it attacks if it can, and otherwise approaches the enemy.
    pub fn choose_order(&mut self, battle: &Battle, handle: Handle<Unit>) -> Result<Order> {
        self.survey(battle, handle)?;

        if let Some(attack) = self.best_attack(battle, &battle.units[handle]) {
            self.reach.path_to(attack.from, &mut self.path)?;
            return Ok(Order {
                steps: self.path.steps().to_vec(),
                target: Some(attack.target),
            });
        }
        Ok(Order {
            steps: self.approach(battle, handle)?,
            target: None,
        })
    }

    /// Finds where the unit can move, what it can hit, and where the enemy can hit it.
    fn survey(&mut self, battle: &Battle, handle: Handle<Unit>) -> Result<()> {
        let map = &battle.map;
        let unit = &battle.units[handle];
        map.move_range(handle.into(), &unit.mover(), &mut self.reach)?;
        map.attack_range(&self.reach, unit.range(), &mut self.attack_range);

        let enemies = battle.army(unit.enemy_team());
        let threats = enemies.map(|(enemy_handle, enemy)| {
            Threat::new(enemy_handle.into(), enemy.mover(), enemy.range())
        });
        map.danger_counts(threats, &mut self.danger)?;
        Ok(())
    }

    /// The attack with the highest score, if the unit can hit any enemy.
    fn best_attack(&mut self, battle: &Battle, unit: &Unit) -> Option<Attack> {
        let map = &battle.map;
        let mut attacks = Vec::new();
        for (target, enemy) in battle.army(unit.enemy_team()) {
            if !self.attack_range.contains(enemy.cell) {
                continue;
            }
            map.attack_positions(&self.reach, unit.range(), enemy.cell, &mut self.positions);
            for from in self.positions.iter() {
                attacks.push(Attack {
                    from,
                    target,
                    score: self.score(battle, unit, from, enemy),
                });
            }
        }
        attacks.into_iter().max_by_key(|attack| attack.score)
    }

    /// The score of an attack on `enemy` by `unit`, standing on the cell `from`.
    fn score(&self, battle: &Battle, unit: &Unit, from: Cell, enemy: &Unit) -> Score {
        let dealt = battle.damage(unit, from, enemy, enemy.cell).unwrap_or(0);
        let taken = battle.damage(enemy, enemy.cell, unit, from).unwrap_or(0);
        let risk = i64::from(taken) + i64::from(self.danger.count(from));
        Score {
            kills: dealt >= enemy.health_left(),
            gain: 2 * i64::from(dealt) - risk,
        }
    }

    /// This turn's steps on the way to the nearest enemy.
    fn approach(&mut self, battle: &Battle, handle: Handle<Unit>) -> Result<Vec<Cell>> {
        let map = &battle.map;
        let unit = &battle.units[handle];
        let nearest_enemy = battle
            .army(unit.enemy_team())
            .map(|(_, enemy)| enemy.cell)
            .min_by_key(|&cell| map.grid().distance(unit.cell, cell))
            .expect("an enemy is left");

        let goal = Goal::within(unit.range(), nearest_enemy).or_nearest();
        map.path(handle.into(), &unit.mover(), goal, &mut self.path)?;
        let steps = self.path.turns().next().unwrap_or_default();

        // In the first turn, units stay out of the enemy's range.
        if battle.turn == 1 {
            return Ok(self.up_to_last_safe_stop(steps));
        }
        Ok(steps.to_vec())
    }

    /// Cuts `steps` after the last cell on which the unit can stop out of danger.
    fn up_to_last_safe_stop(&self, steps: &[Cell]) -> Vec<Cell> {
        let is_safe = |&cell: &Cell| self.reach.can_end(cell) && self.danger.count(cell) == 0;
        match steps.iter().rposition(is_safe) {
            Some(last) => steps[..=last].to_vec(),
            None => Vec::new(),
        }
    }
}
