//! A host that answers from a script, and checks the flow's side of the contract.

use std::{collections::VecDeque, time::Duration};

use sortie_procedure::boot::{
    Boot, Cause, Config, Failure, Host, Mode, Poll, Polled, Progress, Release, Source, Stage,
    Status, UpdateHost,
};

pub const DT: Duration = Duration::from_millis(100);

pub const UPDATE: [Stage; 4] = [
    Stage::CheckVersion,
    Stage::UpdateVersion,
    Stage::CheckResources,
    Stage::UpdateResources,
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Network,
    Signature,
}

/// How one attempt goes.
#[derive(Clone, Copy, Debug)]
pub enum Act {
    /// Gains 1,000 at each of this many polls, then succeeds.
    Work(u64),
    /// The same, and then fails.
    Fail(u64, Fault),
    /// The same, and then stands still for ever.
    Stall(u64),
    /// Shows no progress for this many polls, then succeeds.
    Late(u64),
    /// Starts over and over.
    Circle,
}

/// The [`Mode`] that a scripted host gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Editor,
    Package,
    Updatable,
}

pub struct Scripted {
    build: Build,
    /// Each attempt takes the first act for its stage. With none, it succeeds at once.
    pub acts: VecDeque<(Stage, Act)>,
    pub release: Release,
    pub missing: Option<u64>,
    /// The languages in which the installed assets are complete. Only `en-us` is built in.
    pub complete: Vec<String>,
    /// The language of the last plan.
    planned: String,
    pub selected: Vec<(Source, String)>,
    pub last: Option<String>,
    pub saved: Option<String>,
    pub system: Vec<String>,
    /// The language of the last launch.
    pub variant: String,
    pub entered: Vec<Stage>,
    pub attempts: Vec<Stage>,
    pub scene: Option<String>,
    /// The act under way, and how often it has been polled.
    pub job: Option<(Act, u64)>,
}

impl Scripted {
    fn poll<T>(&mut self, stage: Stage, value: T) -> Polled<T, Fault> {
        let entered = *self.entered.last().unwrap();
        assert!(entered == stage || (entered, stage) == (Stage::Preload, Stage::Launch));
        let (act, polls) = self.job.get_or_insert_with(|| {
            self.attempts.push(stage);
            let index = self.acts.iter().position(|act| act.0 == stage);
            let act = index.and_then(|index| self.acts.remove(index));
            (act.map_or(Act::Work(0), |act| act.1), 0)
        });
        assert_eq!(
            self.attempts.last(),
            Some(&stage),
            "a job was not cancelled"
        );
        *polls += 1;
        let pending = |done, total| {
            Ok(Poll::Pending {
                done: done * 1000,
                total: total * 1000,
            })
        };
        match *act {
            Act::Work(length) | Act::Fail(length, _) if *polls <= length => pending(*polls, length),
            Act::Late(length) if *polls <= length => Ok(Poll::WAITING),
            Act::Work(_) | Act::Late(_) => Ok(Poll::Done(value)),
            Act::Fail(_, fault) => Err(fault),
            Act::Stall(length) => pending(length.min(*polls), length + 1),
            Act::Circle => pending(*polls % 5, 5),
        }
    }
}

impl Host for Scripted {
    type Procedure = &'static str;
    type Error = Fault;

    fn launch(&mut self, language: &str) -> Polled<(), Fault> {
        self.variant = language.into();
        self.poll(Stage::Launch, ())
    }

    fn mode(&mut self) -> Mode<'_, Fault> {
        match self.build {
            Build::Editor => Mode::Editor,
            Build::Package => Mode::Package,
            Build::Updatable => Mode::Updatable(self),
        }
    }

    fn has_scene(&self, scene: &str) -> bool {
        matches!(scene, "title" | "village")
    }

    fn load_scene(&mut self, scene: &str) -> Polled<&'static str, Fault> {
        assert!(!matches!(self.selected.last(), Some((Source::BuiltIn, _))));
        if self.job.is_none() {
            assert_eq!(
                self.scene.replace(scene.into()),
                None,
                "a scene was not unloaded"
            );
        }
        assert_eq!(self.scene.as_deref(), Some(scene));
        let procedure = if scene == "title" { "Menu" } else { "Level" };
        self.poll(Stage::LoadingScene, procedure)
    }

    fn unload_scene(&mut self) {
        assert!(self.job.is_none() && self.scene.take().is_some());
    }

    fn cancel(&mut self) {
        assert!(self.job.take().is_some(), "nothing to cancel");
        assert!(!UPDATE.contains(self.attempts.last().unwrap()));
    }

    fn entered(&mut self, stage: Stage) {
        self.entered.push(stage);
    }

    fn saved_language(&self) -> Option<String> {
        self.saved.clone()
    }

    fn system_languages(&self) -> Vec<String> {
        self.system.clone()
    }

    fn init_resources(&mut self) -> Polled<(), Fault> {
        self.poll(Stage::InitResources, ())
    }

    fn preload(&mut self, _: usize) -> Polled<(), Fault> {
        self.poll(Stage::Preload, ())
    }
}

impl UpdateHost for Scripted {
    type Error = Fault;

    fn assets_complete(&self, source: Source, language: &str) -> bool {
        match source {
            Source::Installed => self.complete.iter().any(|tag| tag == language),
            Source::BuiltIn => language == "en-us",
        }
    }

    fn select(&mut self, source: Source, language: &str) {
        self.selected.push((source, language.into()));
    }

    fn last_language(&self) -> Option<String> {
        self.last.clone()
    }

    fn check_version(&mut self) -> Polled<Release, Fault> {
        self.poll(Stage::CheckVersion, self.release)
    }

    fn update_version(&mut self, _: &str) -> Polled<(), Fault> {
        self.poll(Stage::UpdateVersion, ())
    }

    fn check_resources(&mut self, language: &str) -> Polled<Option<u64>, Fault> {
        self.planned = language.into();
        self.poll(Stage::CheckResources, self.missing)
    }

    fn update_resources(&mut self) -> Polled<(), Fault> {
        let polled = self.poll(Stage::UpdateResources, ())?;
        Ok(polled.map(|()| self.complete.push(self.planned.clone())))
    }

    fn cancel(&mut self) {
        assert!(self.job.take().is_some(), "nothing to cancel");
        assert!(UPDATE.contains(self.attempts.last().unwrap()));
    }

    fn is_transient(&self, fault: &Fault) -> bool {
        *fault == Fault::Network
    }
}

pub fn config() -> Config {
    let config = Config::new("title").languages(["en-us", "zh-cn", "zh-tw"]);
    config.timeout(Duration::from_secs(2))
}

/// A flow and its host.
pub struct Run {
    pub boot: Boot<Fault>,
    pub host: Scripted,
    pub time: Duration,
}

impl Run {
    /// There is a new release of 5,000 bytes, and the installed assets are not complete.
    pub fn new(build: Build, config: Config) -> Self {
        let host = Scripted {
            acts: VecDeque::new(),
            release: Release::New,
            missing: Some(5000),
            build,
            complete: Vec::new(),
            planned: String::new(),
            selected: Vec::new(),
            last: None,
            saved: None,
            system: Vec::new(),
            variant: String::new(),
            entered: Vec::new(),
            attempts: Vec::new(),
            scene: None,
            job: None,
        };
        Self {
            boot: Boot::new(config),
            host,
            time: Duration::ZERO,
        }
    }

    /// Makes the installed assets complete.
    pub fn playable(mut self) -> Self {
        self.host.complete.push("en-us".into());
        self
    }

    pub fn with(mut self, stage: Stage, acts: &[Act]) -> Self {
        self.host.acts.extend(acts.iter().map(|&act| (stage, act)));
        self
    }

    pub fn tick(&mut self, dt: Duration) -> Option<&'static str> {
        self.time = self.time.saturating_add(dt);
        self.boot.tick(&mut self.host, dt)
    }

    pub fn is_busy(&self) -> bool {
        matches!(
            self.boot.status(),
            Status::Working(_) | Status::Retrying { .. }
        )
    }

    /// Ticks until the flow gives a procedure or waits for the player.
    pub fn settle(&mut self) -> Option<&'static str> {
        for _ in 0..10_000 {
            let procedure = self.tick(DT);
            if !self.is_busy() {
                assert!(self.host.job.is_none());
                return procedure;
            }
            assert_eq!(procedure, None);
        }
        panic!("the flow hangs in {}", self.boot.stage());
    }

    /// Ticks until the host has been told of `stage`.
    pub fn reach(&mut self, stage: Stage) {
        let reached =
            (0..1000).any(|_| self.tick(DT).is_none() && self.host.entered.last() == Some(&stage));
        assert!(reached);
    }

    pub fn path(&self) -> String {
        let names: Vec<_> = self.host.entered.iter().map(Stage::to_string).collect();
        names.join(" ")
    }

    pub fn attempts(&self, stage: Stage) -> usize {
        self.host.attempts.iter().filter(|&&it| it == stage).count()
    }

    pub fn progress(&self) -> Progress {
        match self.boot.status() {
            Status::Working(progress) => progress,
            status => panic!("{status:?}"),
        }
    }

    #[track_caller]
    pub fn assert_fails(&mut self, stage: Stage, cause: Cause<Fault>) {
        assert_eq!(self.settle(), None);
        assert_eq!(
            self.boot.status(),
            Status::Failed(&Failure { stage, cause })
        );
    }
}
