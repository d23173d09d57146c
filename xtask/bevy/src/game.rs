//! A scout finds the way walled off, waits for an update that opens it, and walks through.

use bevy::{asset::LoadedFolder, ecs::system::SystemParam, prelude::*};
use sortie_bundle::{Bundle, Updater};
use sortie_pool::Slots;
use sortie_prefs::Prefs;
use sortie_procedure::{Machine, Procedure, Step, Tick, Wait};
use sortie_srpg_map::{Cell, Grid, Map, MoveClass, Path, Team, Terrain};

use crate::{Held, Level};

const LEVEL: &str = "levels/gate.level";
const GOAL: Cell = (4, 0);

#[derive(SystemParam)]
pub struct Game<'w> {
    prefs: ResMut<'w, Held<Prefs>>,
    /// A scout is the trail that it has walked.
    scouts: ResMut<'w, Held<Slots<Vec<Cell>>>>,
    updater: Res<'w, Held<Updater>>,
    server: Res<'w, AssetServer>,
    levels: ResMut<'w, Assets<Level>>,
    exit: MessageWriter<'w, AppExit>,
}

pub enum Flow {
    Loading(Option<Handle<LoadedFolder>>),
    Scouting(Box<Map>, sortie_pool::Handle<Vec<Cell>>),
    Updating(Wait<sortie_bundle::Result<Bundle>>),
}

/// It takes real time, since time-outs must run while the game's own clock is paused.
pub fn tick(mut machine: ResMut<Held<Machine<Flow>>>, mut game: Game, time: Res<Time<Real>>) {
    machine.tick(&mut game, time.delta());
}

impl Procedure<Game<'_>> for Flow {
    fn update(&mut self, game: &mut Game<'_>, tick: Tick) -> Step<Self> {
        assert!(tick.elapsed.as_secs() < 60, "the game is stuck");
        self.advance(game).expect("nothing here should fail")
    }

    /// The update is done, and the level comes back to `Loading`.
    fn resume(&mut self, game: &mut Game<'_>, _: Self) -> Step<Self> {
        game.server.reload(LEVEL);
        Step::Stay
    }
}

impl Flow {
    fn advance(&mut self, game: &mut Game<'_>) -> Result<Step<Self>> {
        match self {
            Self::Loading(folder) => {
                folder.get_or_insert_with(|| game.server.load_folder("levels"));
                let handle = game.server.get_handle::<Level>(LEVEL);
                let Some(Level(text)) = handle.and_then(|it| game.levels.remove(&it)) else {
                    return Ok(Step::Stay);
                };
                let rows = Vec::from_iter(text.lines());
                let mut map = Map::from_rows(Grid::Square, &rows, |it| Some(Terrain(it as u8)))?;
                let scout = game.scouts.insert(Vec::new());
                map.place(scout.into(), (0, 0), Team(0))?;
                Ok(Step::Push(Self::Scouting(Box::new(map), scout)))
            }
            &mut Self::Scouting(ref mut map, scout) => {
                let (foot, mut path) = (MoveClass::new([(Terrain(b'.'), 1)]), Path::default());
                let (id, mover, updater) = (scout.into(), foot.points(1), game.updater.clone());
                if map.path(id, &mover, GOAL, &mut path).is_err() {
                    game.prefs.set("stuck in", updater.installed().release());
                    return Ok(Step::Go(Self::Updating(Wait::new(async move {
                        let plan = updater.plan_all(updater.check().await?).await?;
                        updater.download(plan).await
                    }))));
                }
                game.scouts[scout].push(map.walk(id, &mover, path.steps())?.end);
                if game.scouts[scout].ends_with(&[GOAL]) {
                    game.prefs.store("trail", &game.scouts[scout])?;
                    game.exit.write(AppExit::Success);
                    return Ok(Step::Exit);
                }
                Ok(Step::Stay)
            }
            Self::Updating(job) => Ok(job.poll().transpose()?.map_or(Step::Stay, |_| Step::Pop)),
        }
    }
}
