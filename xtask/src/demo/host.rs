//! The boot flow's host, over `bundle` and `prefs`. This is the file to copy into a game.

use anyhow::{Error, Result};
use sortie_bundle::scene::Scene;
use sortie_bundle::{Assets, Bundle, Head, Job, LoadError, Loader, Plan, Status, Updater};
use sortie_prefs::Prefs;
use sortie_procedure::boot::{self, Poll, Polled, Release, Stage};

use super::LANGUAGES;
use super::content::{Model, Words};
use super::flow::Flow;

pub(super) struct Host {
    pub prefs: Prefs,
    pub updater: Updater,
    /// A loose folder, the built-in pack or `updater.installed()`, by the mode.
    pub assets: Bundle,
    pub words: Words,
    pub scene: Option<(Scene, Assets<Model>)>,
    head: Option<Head>,
    pub plan: Option<Plan>,
    jobs: Jobs,
}

/// Dropping a job cancels it.
#[derive(Default)]
struct Jobs {
    check: Option<Job<Head>>,
    plan: Option<Job<Plan>>,
    download: Option<Job<Bundle>>,
    load: Option<(Scene, Load)>,
}

type Load = Job<Assets<Model>, LoadError<Model>>;

impl Host {
    pub fn new(prefs: Prefs, updater: Updater, assets: Bundle) -> Self {
        let (words, scene, head, plan, jobs) = Default::default();
        Self {
            prefs,
            updater,
            assets,
            words,
            scene,
            head,
            plan,
            jobs,
        }
    }
}

impl boot::Host for Host {
    type Procedure = Flow;
    type Error = Error;

    fn entered(&mut self, stage: Stage) {
        println!("→ {stage}");
    }

    fn saved_language(&self) -> Option<String> {
        self.prefs.get("language")
    }

    fn system_languages(&self) -> Vec<String> {
        sys_locale::get_locales().collect()
    }

    fn launch(&mut self, language: &str) -> Polled<(), Error> {
        self.updater = self.updater.clone().variants([language]);
        // A language that has yet to be downloaded must not cost the player the one that is here.
        let speaking = |tag| self.assets.clone().variants([tag]);
        let mut choices = [language].into_iter().chain(LANGUAGES).map(speaking);
        let here = choices.find(|assets| assets.has_group("base"));
        self.assets = here.unwrap_or_else(|| speaking(language));
        if !self.assets_complete() {
            return Ok(Poll::Done(()));
        }
        self.preload(0)
    }

    fn check_version(&mut self) -> Polled<Release, Error> {
        self.plan = None;
        let job = self.jobs.check.get_or_insert_with(|| self.updater.check());
        Ok(
            poll(job)?.map(|head| match self.head.insert(head).status() {
                Status::Newer => Release::New,
                Status::NeedsNewerApp => Release::NeedsNewerApp,
                _ => Release::Known,
            }),
        )
    }

    /// A plan fetches the release's list of assets, if it must, and then compares.
    fn update_version(&mut self) -> Polled<(), Error> {
        let head = || self.head.clone().expect("the version has been checked");
        let job = self
            .jobs
            .plan
            .get_or_insert_with(|| self.updater.plan(head(), ["base"]));
        Ok(poll(job)?.map(|plan| self.plan = Some(plan)))
    }

    fn check_resources(&mut self) -> Polled<Option<u64>, Error> {
        let planned = if self.plan.is_some() {
            Poll::Done(())
        } else {
            self.update_version()?
        };
        let work = self.plan.as_ref().filter(|plan| !plan.is_empty());
        Ok(planned.map(|()| work.map(Plan::download_size)))
    }

    fn update_resources(&mut self) -> Polled<(), Error> {
        let plan = || self.plan.clone().expect("the resources have been checked");
        let job = self
            .jobs
            .download
            .get_or_insert_with(|| self.updater.download(plan()));
        Ok(poll(job)?.map(|assets| self.assets = assets))
    }

    fn preload(&mut self, _: usize) -> Polled<(), Error> {
        self.words = Words::read(&self.assets)?;
        Ok(Poll::Done(()))
    }

    fn procedure(&self, scene: &str) -> Option<Flow> {
        Flow::of_scene(scene)
    }

    fn load_scene(&mut self, name: &str) -> Polled<(), Error> {
        let (scene, job) = match &mut self.jobs.load {
            Some(load) => load,
            None => {
                let scene = Scene::from_xml(&self.assets.read(&format!("scenes/{name}.xml"))?)?;
                let loader = Loader::new(self.assets.clone(), Model::decode);
                let job = loader.load(scene.resources().map(Model::path));
                self.jobs.load.insert((scene, job))
            }
        };
        Ok(poll(job)?.map(|models| self.scene = Some((scene.clone(), models))))
    }

    fn unload_scene(&mut self) {
        self.scene = None;
    }

    fn cancel(&mut self) {
        self.jobs = Jobs::default();
    }

    fn is_transient(&self, error: &Error) -> bool {
        error
            .downcast_ref()
            .is_some_and(sortie_bundle::Error::is_retryable)
    }

    fn assets_complete(&self) -> bool {
        self.assets.has_group("base")
    }
}

fn poll<T, E>(job: &mut Job<T, E>) -> Result<Poll<T>, E> {
    let sortie_bundle::Progress { done, total, .. } = job.progress();
    Ok(job
        .try_take()
        .transpose()?
        .map_or(Poll::Pending { done, total }, Poll::Done))
}
