//! The game's procedures.

use std::{sync::Arc, time::Duration};

use anyhow::{Error, Result, bail};
use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use sortie_bundle::{Assets, scene::Walk};
use sortie_procedure::boot::{Boot, Stage, Status};
use sortie_procedure::{Procedure, Step, Tick, Wait};

use super::game::Game;
use super::level::Level;
use super::muster::{Model, Muster};

/// How long the demo's player takes to press a button.
const REACTION: Duration = Duration::from_millis(60);

pub(super) enum Flow {
    /// The boot flow and each change of scene, with the download's bar while there is one.
    Loading(Option<ProgressBar>),
    Menu(Assets<Model>),
    Muster(Walk<Arc<Model>>, Muster),
    Level(Box<Level>),
    Pause,
    Epilogue,
}

type Context = (Boot<Error>, Game);

impl Procedure<Context> for Flow {
    fn enter(&mut self, (boot, game): &mut Context) -> Step<Self> {
        match self {
            Self::Loading(_) => {}
            Self::Menu(models) => open_menu(models, boot, game),
            Self::Muster(..) => println!("→ Muster"),
            Self::Level(_) => println!("→ Level"),
            Self::Pause => println!("→ Pause\n  {}", game.text("paused")),
            Self::Epilogue => println!("→ Epilogue"),
        }
        Step::Stay
    }

    fn update(&mut self, context: &mut Context, tick: Tick) -> Step<Self> {
        let game = &mut context.1;
        match game.background.as_mut().and_then(Wait::poll) {
            Some(Ok(fetched)) => (game.host.assets, game.background_size) = fetched,
            // The game can do without its epilogue.
            Some(Err(error)) => println!("  the background download failed: {error}"),
            None => {}
        }
        self.advance(context, tick).unwrap_or_else(|error| {
            context.1.result = Err(error);
            Step::Exit
        })
    }
}

impl Flow {
    fn advance(&mut self, (boot, game): &mut Context, tick: Tick) -> Result<Step<Self>> {
        let pressed = tick.elapsed >= REACTION;
        Ok(match self {
            Self::Loading(bar) => {
                let next = boot.tick(game, tick.dt);
                show_status(boot, game, bar)?;
                next.map_or(Step::Stay, Step::Go)
            }
            Self::Menu(_) if pressed => {
                boot.load_scene("level");
                Step::Go(Self::Loading(None))
            }
            Self::Muster(walk, muster) if walk.remaining() > 0 => {
                muster.advance(walk).map(|()| Step::Stay)?
            }
            Self::Muster(_, muster) => Step::Go(Self::Level(Level::start(game, muster)?)),
            Self::Level(level) => level.update(game)?,
            Self::Pause if pressed => Step::Pop,
            Self::Epilogue if game.background.as_ref().is_none_or(Wait::is_done) => {
                match game.host.assets.read("epilogue/story.txt") {
                    Ok(story) => println!("  {}", str::from_utf8(&story)?.trim_end()),
                    Err(error) => println!("  no story: {error}"),
                }
                Step::Exit
            }
            _ => Step::Stay,
        })
    }
}

fn show_status(boot: &mut Boot<Error>, game: &Game, bar: &mut Option<ProgressBar>) -> Result<()> {
    match boot.status() {
        Status::Failed(failure) => bail!("{failure}"),
        Status::NeedsNewerApp => boot.decline(),
        // Not before the first byte, by which time the stage has printed its name.
        Status::Working(now) if boot.stage() == Stage::UpdateResources && now.done > 0 => {
            let style = ProgressStyle::with_template("  [{bar:30}] {msg}")?;
            let bar = bar.get_or_insert_with(|| ProgressBar::new(100).with_style(style));
            let [left, speed] = [now.total.saturating_sub(now.done), now.speed].map(DecimalBytes);
            bar.set_position((100.0 * now.fraction()) as u64);
            bar.set_message(format!("{}: {left} left, {speed}/s", game.text("updating")));
        }
        _ => bar.take().iter().for_each(ProgressBar::finish_and_clear),
    }
    Ok(())
}

fn open_menu(models: &Assets<Model>, boot: &Boot<Error>, game: &mut Game) {
    if let Some(failure) = boot.offline() {
        println!("  starting offline: {failure}");
    } else if game.args.mode == super::Mode::Updatable {
        let updater = game.host.updater.clone();
        game.background = Some(Wait::new(async move {
            let plan = updater.plan_installed(["epilogue"]).await?;
            let size = plan.download_size();
            Ok((updater.download(plan).await?, size))
        }));
    }
    println!("→ Menu\n");
    for (_, model) in models.iter() {
        if let Model::Picture(lines) = &**model {
            println!("{}", lines.join("\n"));
        }
    }
    println!("  {}: [ {} ]\n", game.text("title"), game.text("start"));
}
