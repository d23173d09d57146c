//! The battle as the player sees it: one unit acts each frame, and each turn ends in a save.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{IsTerminal, stdout};

use anyhow::{Context, Result};
use sortie_procedure::Step;
use sortie_srpg_map::Cell;

use super::battle::{Battle, LAST_TURN, TEAM_NAMES, Unit};
use super::{flow::Flow, game::Game, muster::Muster, tactics::Tactics};
use crate::board::{self, Picture};

/// The player takes a break after this turn.
const PAUSE_TURN: u32 = 2;
/// The picture shows the first attack after this many blows. No battle is won in fewer.
const PICTURE_BLOWS: u32 = 3;

#[derive(Default)]
pub(super) struct Level {
    /// A hash of all that the battle depends on. A save of other inputs is not resumed.
    inputs: u64,
    battle: Battle,
    tactics: Tactics,
}

impl Level {
    /// Resumes the saved battle, or else starts a new one.
    pub fn start(game: &mut Game, muster: &mut Muster) -> Result<Box<Self>> {
        let (assets, prefs, mut level) = (&game.host.assets, &game.host.prefs, Self::default());
        let battle = &mut level.battle;
        if let Some((map, path)) = game.map.take().zip(game.args.map.as_ref()) {
            battle.map = map;
            let moved = muster.move_to(&mut battle.map);
            moved.with_context(|| path.display().to_string())?;
        } else {
            let read = |name: &str| Ok(assets.read(name)?.into());
            (battle.map, _) = board::load_with("maps/fords.tmx", read)?;
        }
        battle.dice = game.args.seed;
        battle.map.set_zone_of_control(true);
        muster.deploy(battle)?;
        let inputs = (serde_json::to_vec(battle)?, assets.release());
        level.inputs = BuildHasherDefault::<DefaultHasher>::new().hash_one(inputs);
        if prefs.load("inputs")? == Some(level.inputs) {
            *battle = prefs.load("battle")?.context("the save has no battle")?;
            println!("  resuming after turn {}", battle.turn);
        }
        Ok(Box::new(level))
    }

    pub fn update(&mut self, game: &mut Game) -> Result<Step<Flow>> {
        let (battle, tactics) = (&mut self.battle, &mut self.tactics);
        let handle = battle.next_unit();
        let (steps, target) = tactics.order(battle, handle)?;
        let worth_a_picture = target.is_some() && battle.blows >= PICTURE_BLOWS;
        if !battle.pictured && (worth_a_picture || battle.turn == LAST_TURN) {
            battle.map.show(&tactics.reach, &tactics.targets);
            draw(game, battle, &battle.units[handle], &steps)?;
            battle.map.clear_cursors();
            battle.pictured = true;
        }
        let unit = &mut battle.units[handle];
        unit.cell = battle.map.walk(handle.into(), &unit.mover(), &steps)?.end;
        // A target that survives strikes back.
        let mut blows = target.iter().flat_map(|&it| [(handle, it), (it, handle)]);
        if let Some([loser, winner]) = blows.find_map(|(by, at)| battle.strike(by, at)) {
            let falls = game.text("falls").replace("{loser}", &name(game, &loser));
            let falls = falls.replace("{winner}", &name(game, &winner));
            println!("  {}: {falls}", turn(game, battle));
        }

        let prefs = &mut game.host.prefs;
        if let Some(result) = battle.result() {
            game.result = Ok(result);
            prefs.transaction(|save| {
                save.remove("inputs");
                save.remove("battle");
                save.set("battles", save.get_or("battles", 0) + 1);
                anyhow::Ok(())
            })?;
            prefs.save()?;
            return Ok(Step::Go(Flow::Epilogue));
        } else if battle.waiting.is_empty() {
            prefs.transaction(|save| {
                save.store("inputs", &self.inputs)?;
                save.store("battle", battle)
            })?;
            prefs.save()?;
            if battle.turn == PAUSE_TURN {
                return Ok(Step::Push(Flow::Pause));
            }
        }
        Ok(Step::Stay)
    }
}

/// Prints the map around a unit that is about to take `steps`, and writes `battle.svg`.
fn draw(game: &Game, battle: &Battle, unit: &Unit, steps: &[Cell]) -> Result<()> {
    let mut picture = Picture::of(&battle.map);
    for (range, centre, size) in [
        (&mut picture.view.0, unit.cell.0, 32),
        (&mut picture.view.1, unit.cell.1, 20),
    ] {
        let start = (centre - size / 2).min(range.end - size).max(range.start);
        *range = start..range.end.min(start + size);
    }
    picture.tokens = battle.map.objects().map(|it| (it.cell, 'T')).collect();
    for unit in battle.units.values() {
        let health = 1.0 - unit.wounds as f32 / unit.health as f32;
        picture.tokens.insert(unit.cell, unit.letter);
        picture.health.insert(unit.cell, health);
    }
    picture.title = format!("{} · {}", game.text("title"), turn(game, battle));
    picture.caption = game.text("acts").replace("{unit}", &name(game, unit));
    picture.path = [&[unit.cell], steps].concat();
    xshell::Shell::new()?.write_file(&game.picture, picture.svg())?;
    picture.caption = format!("{}\n{}", picture.caption, game.text("legend"));
    println!("\n{}", picture.terminal(stdout().is_terminal()));
    Ok(())
}

fn turn(game: &Game, Battle { turn, .. }: &Battle) -> String {
    game.text("turn").replace("{number}", &turn.to_string())
}

fn name(game: &Game, unit: &Unit) -> String {
    let team = game.text(TEAM_NAMES[usize::from(unit.team.0)]);
    team.replace("{unit}", game.text(&unit.kind))
}
