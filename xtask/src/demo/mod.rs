//! `cargo xtask demo`: ships, updates, boots and plays a small tactics game on all five crates.

mod battle;
mod flow;
mod game;
mod host;
mod level;
mod muster;
mod studio;
mod tactics;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use indicatif::DecimalBytes;
use sortie_bundle::{Bundle, Plan, Updater};
use sortie_prefs::Prefs;
use sortie_procedure::boot::{Boot, Config, match_language};
use sortie_procedure::{Machine, Outcome};

use self::{flow::Flow, game::Game, host::Host, studio::Studio};
use crate::{board, server};

const LANGUAGES: [&str; 3] = ["en-us", "zh-cn", "zh-tw"];
const APP_VERSION: u64 = 1;
const SPLASH: Duration = Duration::from_millis(50);
const FRAME: Duration = Duration::from_millis(2);

/// The command line.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Where the studio, its site and the player keep their files [default: target/demo, emptied]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Where the game gets its assets.
    #[arg(long, value_enum, default_value_t = Mode::Updatable)]
    mode: Mode,
    /// The player's language, which later runs remember: en-us, zh-cn or zh-tw.
    #[arg(long, value_name = "TAG", value_parser = language)]
    lang: Option<&'static str>,
    /// The seed of the dice.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A Tiled .tmx, .tmj or .json, or a Moving AI .map file to fight on.
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Two folders of real assets, to add to the two releases.
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
    assets: Vec<PathBuf>,
    /// A host that serves DIR/site, in place of the demo's own.
    #[arg(long, value_name = "URL")]
    site: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Mode {
    /// The loose files of release 2.
    Editor,
    /// The built-in release 1.
    Package,
    /// The built-in release 1, updated to release 2.
    Updatable,
}

fn language(tag: &str) -> Result<&'static str> {
    match_language(&LANGUAGES, tag)
        .with_context(|| format!("the demo speaks {}", LANGUAGES.join(", ")))
}

/// Runs the demo to its end.
pub fn run(args: Args) -> Result<()> {
    // A map that cannot be read is better told now than after the update.
    let board = args.map.as_deref().map(board::load).transpose()?;
    let scratch = crate::root().join("target/demo");
    if args.dir.is_none() {
        xshell::Shell::new()?.remove_path(&scratch)?;
    }
    let dir = args.dir.clone().unwrap_or(scratch);
    // First, so that its lock keeps a second demo out of the folder.
    let mut prefs = Prefs::open(dir.join("player/prefs"))?;
    let studio = Studio::ship(&dir, &args.assets)?;
    if let Some(language) = args.lang {
        prefs.set("language", language);
        prefs.save()?;
    }
    let game = Game {
        host: install(&args, &studio, dir.join("player/store"), prefs)?,
        args,
        picture: dir.join("battle.svg"),
        map: board.map(|(map, _)| map),
        words: Default::default(),
        loading: None,
        background: None,
        background_size: 0,
        result: Ok(String::new()),
    };
    let config = Config::new("menu").languages(LANGUAGES).splash(SPLASH);
    let mut context = (Boot::new(config), game);
    let mut machine = Machine::start(Flow::Loading(None), &mut context);
    let (mut last_frame, mut dt) = (Instant::now(), Duration::ZERO);
    while machine.tick(&mut context, dt) != Outcome::Ended {
        std::thread::sleep(FRAME);
        dt = last_frame.elapsed();
        last_frame += dt;
    }
    sum_up(context, &studio)
}

fn install(args: &Args, studio: &Studio, store: PathBuf, prefs: Prefs) -> Result<Host> {
    let serve = || server::Host::serve(&studio.site).map(|host| host.url());
    let url = args.site.clone().map_or_else(serve, Ok)?;
    let builtin = Bundle::open(studio.folder.join("game.pack"))?;
    Ok(Host {
        updater: Updater::new(builtin.clone(), store, &url, [&studio.key], APP_VERSION)?,
        assets: match args.mode {
            Mode::Editor => Bundle::loose(studio.folder.join("2"))?,
            _ => builtin,
        },
        groups: &["base"],
        prefs,
        update: Default::default(),
    })
}

fn sum_up((boot, game): (Boot<Error>, Game), studio: &Studio) -> Result<()> {
    let (result, host, language) = (game.result?, game.host, boot.language());
    let release = match game.args.mode {
        Mode::Editor => 2,
        _ => host.assets.release(),
    };
    let compared = studio.compare(&host.assets, release, language)?;
    let plan = host.update.plan.filter(|_| boot.offline().is_none());
    let at_boot = DecimalBytes(plan.as_ref().map_or(0, Plan::download_size));
    let later = DecimalBytes(game.background_size);
    println!("\nrelease:    {release}, and all {compared} assets equal their source");
    println!("downloaded: {at_boot} at boot, {later} in the background");
    println!("language:   {language}");
    println!("battles:    {}", host.prefs.get_or("battles", 0));
    println!("picture:    {}", game.picture.display());
    host.prefs.close()?;
    println!("result: {result}");
    Ok(())
}
