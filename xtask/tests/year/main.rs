//! A year of a studio and its players, through the host that users copy.

mod game;
#[path = "../../src/demo/host.rs"]
mod host;
mod studio;

use std::{collections::BTreeSet, fs, path::PathBuf, thread, time::Duration};

use fastrand::Rng;
use sortie_bundle::Status::{Behind, Differs, NeedsNewerApp};
use sortie_bundle::prune;
use sortie_procedure::boot::{Boot, Config, Status};

use game::Game;
use studio::{LANGUAGES, Studio};

const FRAME: Duration = Duration::from_micros(200);
const APP_2_SHIPS: u32 = 150;

#[derive(Debug, Default)]
struct Player {
    dir: PathBuf,
    app: u64,
    /// The highest release number that this app has installed since it last played.
    highest: u64,
    /// The serial and language of the last launch, if it played and nothing was damaged since.
    last: Option<(usize, String)>,
    /// The store's files that were damaged or deleted since it last played.
    damaged: BTreeSet<PathBuf>,
}

impl Player {
    fn damage(&mut self, random: &mut Rng) -> Option<()> {
        let files = fs::read_dir(self.dir.join("store")).ok()?;
        let file = random.choice(BTreeSet::from_iter(files.map(|it| it.unwrap().path())))?;
        let mut bytes = fs::read(&file).unwrap();
        *random.choice(&mut bytes)? ^= 1;
        self.last = None;
        self.damaged.insert(file.clone());
        match random.u8(..3) {
            0 => fs::remove_file(file).ok(),
            _ => fs::write(file, bytes).ok(),
        }
    }

    /// Launches the game, checks what the player gets, and names the outcome.
    fn launch(&mut self, studio: &mut Studio, random: &mut Rng) -> &'static str {
        let (online, mut overtaken) = (random.u8(..4) > 0, false);
        let mut game = Game::open(&self.dir, &studio.site(self.app), self.app, online).unwrap();
        if random.u8(..10) == 0 {
            game.0.prefs.set("language", LANGUAGES[random.usize(..3)]);
        }
        let config = Config::new("scene").languages(LANGUAGES).ask_above(0);
        let mut boot = Boot::new(config.retries(1, FRAME));
        let played = loop {
            if let Some(serial) = boot.tick(&mut game, FRAME) {
                break Ok(serial);
            }
            match boot.status() {
                // While the player thinks, the studio prunes what the plan is about to fetch.
                Status::Asking { .. } if !overtaken && random.u8(..12) == 0 => {
                    studio.publish(self.app, random).unwrap();
                    prune(studio.site(self.app), 1).unwrap();
                    overtaken = true;
                }
                Status::Asking { .. } => boot.accept(),
                Status::NeedsNewerApp => boot.decline(),
                Status::Failed(_) if std::mem::take(&mut overtaken) => boot.retry(),
                Status::Failed(failure) => break Err(failure.to_string()),
                _ => thread::sleep(FRAME),
            }
        };

        println!("{self:?}, online: {online}, gets {played:?} from {boot:?}");
        let (newest, last) = (&studio.newest[&self.app], self.last.take());
        let (language, chosen) = (boot.language(), boot.chosen_language());
        let is_theirs = last.as_ref().is_some_and(|last| last.0 == newest.serial);
        let is_due = newest.is_good() && newest.min_app <= self.app && online && !overtaken;
        if is_due && (newest.number > self.highest || is_theirs) {
            assert_eq!((&played, language), (&Ok(newest.serial), chosen));
        } else if let Some((serial, last_language)) = last.filter(|_| !online) {
            assert!(played == Ok(serial) && [&last_language, chosen].contains(&language));
        }
        let highest = self.highest;
        self.highest = highest.max(game.0.updater.installed().release());
        let mut causes = ["typo", "damaged", "airplane mode", "newer app", "site-"].into_iter();
        let release = match played {
            Ok(serial) => &studio.releases[serial],
            Err(failure) => return causes.find(|it| failure.contains(it)).unwrap(),
        };
        assert_eq!((release.app, release.min_app), (self.app, self.app));
        // A player goes back only if the store's newest pack and its receipt are lost at once.
        let damaged = std::mem::take(&mut self.damaged);
        let has_no_record = damaged.len() > 1 && damaged.iter().any(|it| it.ends_with("receipt"));
        assert!(release.number >= highest || has_no_record);
        for (name, text) in &release.files {
            let name = name.strip_prefix(&format!("{language}/")).unwrap_or(name);
            assert!(name.ends_with("/words") || game.0.assets.read(name).unwrap() == text);
        }
        (self.highest, self.last) = (release.number, Some((release.serial, language.into())));
        match game.0.update.head.map(|head| head.status()) {
            Some(Behind | Differs) => "restored",
            Some(NeedsNewerApp) => "declined",
            _ if language != chosen => "language",
            _ if boot.offline().is_some() => "offline",
            _ => "online",
        }
    }
}

fn play_a_year(seed: u64) -> Vec<&'static str> {
    let (dir, random) = (tempfile::tempdir().unwrap(), &mut Rng::with_seed(seed));
    let (mut studio, mut outcomes) = (Studio::default(), Vec::new());
    studio.dir.push(&dir);
    let mut players: [Player; 3] = Default::default();
    for (player, name) in players.iter_mut().zip(["a", "b", "c"]) {
        (player.dir, player.app) = (dir.path().join(name), 1);
    }
    for day in 0..365 {
        println!("seed {seed}, day {day}");
        studio.work(1, random).unwrap();
        if day >= APP_2_SHIPS {
            studio.work(2, random).unwrap();
        }
        // Each plays about once in so many days.
        for (player, days) in players.iter_mut().zip([2, 4, 20]) {
            let can_upgrade = day >= APP_2_SHIPS && player.app == 1;
            match random.u8(..80) {
                0..3 => _ = player.damage(random),
                3 if can_upgrade => (player.app, player.highest, player.last) = (2, 0, None),
                _ if random.u8(..days) == 0 => outcomes.push(player.launch(&mut studio, random)),
                _ => {}
            }
        }
    }
    outcomes
}

/// `SORTIE_YEARS` plays more seeds.
#[test]
fn no_release_strands_a_player() {
    let years = std::env::var("SORTIE_YEARS").map_or(2, |years| years.parse().unwrap());
    let outcomes = BTreeSet::from_iter((0..years).flat_map(play_a_year));
    for outcome in "online offline language declined restored typo damaged".split(' ') {
        assert!(outcomes.contains(outcome), "no launch ended as {outcome}");
    }
}

#[test]
fn a_player_with_no_network_waits_for_one_layer_of_retries() {
    let (dir, mut studio) = (tempfile::tempdir().unwrap(), Studio::default());
    studio.dir.push(&dir);
    studio.publish(1, &mut Rng::with_seed(0)).unwrap();
    let mut game = Game::open(dir.path(), &studio.site(1), 1, false).unwrap();
    let mut boot = Boot::new(Config::new("scene").languages(LANGUAGES));
    while boot.tick(&mut game, FRAME).is_none() {
        assert!(matches!(boot.status(), Status::Working(_)), "{boot:?}");
        thread::sleep(FRAME);
    }
    assert!(boot.offline().is_some());
}
