//! A scout finds the way walled off, waits for an update that opens it, and walks through.

use bevy::asset::LoadedFolder;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_bundle::{Bundle, Updater};
use sortie_pool::Slots;
use sortie_prefs::Prefs;
use sortie_procedure::{Machine, Procedure, Step, Tick, Wait};
use sortie_srpg_map::{Cell, Grid, Map, MoveClass, Path, Team, Terrain};

use crate::level::Level;

pub const LEVEL: &str = "levels/gate.level";
const START: Cell = (0, 0);
const GOAL: Cell = (4, 0);
const FLOOR: Terrain = Terrain(b'.');

/// All that the game keeps of a scout: the cells that it has walked through.
pub type Trail = Vec<Cell>;
type Scout = sortie_pool::Handle<Trail>;

/// Makes a resource of a type from another crate.
#[derive(Resource, Deref, DerefMut)]
pub struct Held<T: Send + Sync + 'static>(pub T);

/// What the state machine hands to each state.
#[derive(SystemParam)]
pub struct Game<'w> {
    prefs: ResMut<'w, Held<Prefs>>,
    scouts: ResMut<'w, Held<Slots<Trail>>>,
    updater: Res<'w, Held<Updater>>,
    server: Res<'w, AssetServer>,
    levels: ResMut<'w, Assets<Level>>,
    exit: MessageWriter<'w, AppExit>,
}

pub enum Flow {
    /// Waits for the level. It holds the folder's handle, so that Bevy keeps the folder loaded.
    Loading(Option<Handle<LoadedFolder>>),
    /// Lies on top of `Loading`, and moves the scout one step in each frame.
    Scouting(Box<Map>, Scout),
    /// Takes the place of `Scouting` if there is no way to the goal.
    Updating(Wait<sortie_bundle::Result<Bundle>>),
}

/// The system that ticks the machine.
///
/// It uses real time, since time-outs must run while the game's own clock is paused.
pub fn tick(mut machine: ResMut<Held<Machine<Flow>>>, mut game: Game, time: Res<Time<Real>>) {
    machine.tick(&mut game, time.delta());
}

impl Procedure<Game<'_>> for Flow {
    fn update(&mut self, game: &mut Game<'_>, tick: Tick) -> Step<Self> {
        assert!(tick.elapsed.as_secs() < 60, "the game is stuck");
        self.try_update(game).expect("nothing here should fail")
    }

    /// `Updating` has finished, so `Loading` waits for the new level.
    fn resume(&mut self, game: &mut Game<'_>, _: Self) -> Step<Self> {
        game.server.reload(LEVEL);
        Step::Stay
    }
}

impl Flow {
    fn try_update(&mut self, game: &mut Game<'_>) -> Result<Step<Self>> {
        match self {
            Self::Loading(folder) => {
                if folder.is_none() {
                    *folder = Some(game.server.load_folder("levels"));
                }
                start_level_if_loaded(game)
            }
            Self::Scouting(map, scout) => take_a_step(game, map, *scout),
            Self::Updating(job) => match job.poll() {
                Some(Ok(_assets)) => Ok(Step::Pop),
                Some(Err(error)) => Err(error.into()),
                None => Ok(Step::Stay),
            },
        }
    }
}

fn start_level_if_loaded(game: &mut Game<'_>) -> Result<Step<Flow>> {
    let Some(handle) = game.server.get_handle::<Level>(LEVEL) else {
        return Ok(Step::Stay);
    };
    // Take the level out of Bevy's assets, so that it is next found only after a reload.
    let Some(Level(text)) = game.levels.remove(&handle) else {
        return Ok(Step::Stay);
    };

    let rows: Vec<&str> = text.lines().collect();
    let mut map = Map::from_rows(Grid::Square, &rows, |letter| Some(Terrain(letter as u8)))?;
    let scout = game.scouts.insert(Trail::new());
    map.place(scout.into(), START, Team(0))?;
    Ok(Step::Push(Flow::Scouting(Box::new(map), scout)))
}

/// Moves the scout one cell towards the goal. If there is no way, it starts an update.
fn take_a_step(game: &mut Game<'_>, map: &mut Map, scout: Scout) -> Result<Step<Flow>> {
    let foot = MoveClass::new([(FLOOR, 1)]);
    let mover = foot.points(1);
    let mut path = Path::default();
    let search = map.path(scout.into(), &mover, GOAL, &mut path);
    if search.is_err() {
        let updater = Updater::clone(&game.updater);
        game.prefs.set("stuck in", updater.installed().release());
        let job = Wait::new(download_update(updater));
        return Ok(Step::Go(Flow::Updating(job)));
    }

    let walk = map.walk(scout.into(), &mover, path.steps())?;
    game.scouts[scout].push(walk.end);
    if walk.end != GOAL {
        return Ok(Step::Stay);
    }

    game.prefs.store("trail", &game.scouts[scout])?;
    game.exit.write(AppExit::Success);
    Ok(Step::Exit)
}

/// Downloads and installs all of the site's newest release.
async fn download_update(updater: Updater) -> sortie_bundle::Result<Bundle> {
    let head = updater.check().await?;
    let plan = updater.plan_all(head).await?;
    updater.download(plan).await
}
