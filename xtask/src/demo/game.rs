//! What the game's procedures share, and how its text and scenes are loaded.

use std::collections::HashMap;

use anyhow::{Error, Result};
use sortie_bundle::scene::Scene;
use sortie_bundle::{Assets, Bundle, Bytes, Job, LoadError, Loader};
use sortie_procedure::Wait;
use sortie_procedure::boot::{self, Poll, Polled, Stage};

use super::flow::Flow;
use super::host::{Host, poll};
use super::muster::Model;
use super::{Args, Mode};

pub(super) struct Game {
    pub args: Args,
    pub picture: std::path::PathBuf,
    /// The map of `--map`, until the level takes it.
    pub map: Option<sortie_srpg_map::Map>,
    pub host: Host,
    pub words: HashMap<String, String>,
    pub loading: Option<(Scene, Load)>,
    /// The download of the epilogue, which runs while the battle is played, and its size.
    pub background: Option<Wait<Result<(Bundle, u64)>>>,
    pub background_size: u64,
    /// The result of the battle, or what ended the game early.
    pub result: Result<String>,
}

type Load = Job<Assets<Model>, LoadError<Model>>;

impl Game {
    /// The text for `key`, or the key itself while there is none.
    pub fn text<'a>(&'a self, key: &'a str) -> &'a str {
        self.words.get(key).map_or(key, String::as_str)
    }
}

impl boot::Host for Game {
    type Procedure = Flow;
    type Error = Error;

    fn mode(&mut self) -> boot::Mode<'_, Error> {
        match self.args.mode {
            Mode::Editor => boot::Mode::Editor,
            Mode::Package => boot::Mode::Package,
            Mode::Updatable => boot::Mode::Updatable(&mut self.host),
        }
    }

    fn entered(&mut self, stage: Stage) {
        println!("→ {stage}");
    }

    fn saved_language(&self) -> Option<String> {
        self.host.prefs.get("language")
    }

    fn system_languages(&self) -> Vec<String> {
        sys_locale::get_locales().collect()
    }

    fn launch(&mut self, language: &str) -> Polled<(), Error> {
        self.host.assets = self.host.assets.clone().language(language);
        self.words = serde_json::from_slice(&self.host.assets.read("text/words.json")?)?;
        Ok(Poll::Done(()))
    }

    fn load_scene(&mut self, name: &str) -> Polled<Flow, Error> {
        let path = |node: &str| format!("models/{node}.json");
        let Some((scene, job)) = &mut self.loading else {
            let scene = Scene::from_xml(&self.host.assets.read(&format!("scenes/{name}.xml"))?)?;
            let decode = |_: &str, bytes: Bytes| serde_json::from_slice(&bytes);
            let loader = Loader::new(self.host.assets.clone(), decode);
            let job = loader.load(scene.resources().map(path));
            self.loading = Some((scene, job));
            return Ok(Poll::WAITING);
        };
        Ok(match poll(job)? {
            Poll::Done(models) if name == "level" => {
                let walk = scene.instantiate(|node| models.get(&path(node)).cloned())?;
                Poll::Done(Flow::Muster(walk, Default::default()))
            }
            polled => polled.map(Flow::Menu),
        })
    }

    fn cancel(&mut self) {
        self.loading = None;
    }
}
