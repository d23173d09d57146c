//! How both armies choose their moves.

use anyhow::Result;
use sortie_pool::Handle;
use sortie_srpg_map::{Cell, CellSet, DangerCounts, Goal, Path, Reach, Threat};

use super::battle::{BLUE, Battle, RED, Unit};

/// The results of the queries behind the last order. Their memory is reused for the next.
#[derive(Default)]
pub(super) struct Tactics {
    pub reach: Reach,
    pub targets: CellSet,
    danger: DangerCounts,
    positions: CellSet,
    path: Path,
}

/// The steps that a unit takes, and whom it then attacks.
type Order = (Vec<Cell>, Option<Handle<Unit>>);

impl Tactics {
    pub fn order(&mut self, battle: &Battle, handle: Handle<Unit>) -> Result<Order> {
        let (map, unit) = (&battle.map, &battle.units[handle]);
        let enemies = || battle.army(if unit.team == BLUE { RED } else { BLUE });
        map.move_range(handle.into(), &unit.mover(), &mut self.reach)?;
        map.attack_range(&self.reach, unit.range(), &mut self.targets);
        let threats = enemies().map(|(handle, enemy)| Threat {
            unit: handle.into(),
            mover: enemy.mover(),
            range: enemy.range(),
        });
        map.danger_counts(threats, &mut self.danger)?;

        let mut attacks = Vec::new();
        for (target, enemy) in enemies().filter(|(_, enemy)| self.targets.contains(enemy.cell)) {
            map.attack_positions(&self.reach, unit.range(), enemy.cell, &mut self.positions);
            for cell in self.positions.iter() {
                // A kill is best. Short of that, deal more than is dealt back, out of danger.
                let dealt = battle.damage(unit, cell, enemy, enemy.cell).unwrap_or(0);
                let taken = battle.damage(enemy, enemy.cell, unit, cell).unwrap_or(0);
                let risk = i64::from(taken) + i64::from(self.danger.count(cell));
                let kills = enemy.wounds + dealt >= enemy.health;
                attacks.push(((kills, 2 * i64::from(dealt) - risk), cell, target));
            }
        }
        if let Some(&(_, cell, target)) = attacks.iter().max_by_key(|(worth, ..)| worth) {
            self.reach.path_to(cell, &mut self.path)?;
            return Ok((self.path.steps().to_vec(), Some(target)));
        }

        let cells = enemies().map(|(_, enemy)| enemy.cell);
        let nearest = cells.min_by_key(|&cell| map.grid().distance(unit.cell, cell));
        let goal = Goal::within(unit.range(), nearest.expect("an enemy is left")).or_nearest();
        map.path(handle.into(), &unit.mover(), goal, &mut self.path)?;
        let mut steps = self.path.turns().next().unwrap_or_default().to_vec();
        // In the first turn, a unit with nothing to hit stops short of the danger zone.
        let is_safe = |cell| self.reach.can_end(cell) && self.danger.count(cell) == 0;
        while battle.turn == 1 && steps.pop_if(|cell| !is_safe(*cell)).is_some() {}
        Ok((steps, None))
    }
}
