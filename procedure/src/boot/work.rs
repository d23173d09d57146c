//! One attempt at a task: which of the host's methods it polls, and where the result leads.

use alloc::string::String;
use core::time::Duration;

use super::host::{expect_update_host, update_host};
use super::language::Language;
use super::meter::{Meter, Verdict};
use super::preload::Preloads;
use super::{Cause, Config, Host, Poll, Polled, Progress, Release, Source, Stage};

/// A piece of work that the host does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    /// `Host::launch`, on the assets of this source.
    Launch(Source),
    /// The work of this stage, which is neither `Launch` nor `Splash`.
    Stage(Stage),
}

/// How an attempt stands after a poll. `P` is the host's procedure, and `E` its error.
pub(super) enum Attempt<P, E> {
    Running,
    Done(Next<P>),
    Failed(Cause<E>),
}

/// Where a finished task leads.
pub(super) enum Next<P> {
    /// `Host::launch` has succeeded.
    Launched,
    /// This stage follows.
    Stage(Stage),
    /// A download follows.
    Download { bytes: u64 },
    /// The newest release needs a newer app.
    NeedsNewerApp,
    /// The scene is loaded, and this is its procedure.
    Scene(P),
}

/// Drives the host, one attempt at a time, and remembers what the host has loaded.
///
/// An attempt begins at its first poll. However it ends, the host gets exactly one `cancel`.
#[derive(Debug)]
pub(super) struct Worker {
    /// The task of the attempt that is under way.
    running: Option<Task>,
    meter: Meter,
    language: Language,
    /// Whether `launch` has succeeded on the assets that are installed now.
    is_launched: bool,
    preloads: Preloads,
    /// The scene that `Stage::LoadingScene` loads.
    scene: String,
    /// Whether the host holds a scene, or part of one, which it must unload before the next.
    holds_scene: bool,
}

impl Worker {
    pub fn new(config: &Config) -> Self {
        Self {
            running: None,
            meter: Meter::default(),
            language: Language::new(&config.languages[0]),
            is_launched: false,
            preloads: Preloads::default(),
            scene: config.first_scene.clone(),
            holds_scene: false,
        }
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    pub fn progress(&self) -> Progress {
        self.meter.progress()
    }

    pub fn clear_progress(&mut self) {
        self.meter = Meter::default();
    }

    pub fn set_scene(&mut self, scene: String) {
        self.scene = scene;
    }

    /// Makes `Stage::Preload` launch again, because the installed assets may change.
    pub fn forget_launch(&mut self) {
        self.is_launched = false;
    }

    /// The task that `stage` needs next.
    pub fn task_for(&self, stage: Stage) -> Task {
        match stage {
            Stage::Launch => Task::Launch(Source::Installed),
            Stage::Preload if !self.is_launched => Task::Launch(Source::Installed),
            _ => Task::Stage(stage),
        }
    }

    /// Polls the host once for `task`. It begins an attempt if none is under way, and ends the
    /// attempt when the host finishes, fails or times out.
    pub fn poll<H: Host>(
        &mut self,
        task: Task,
        host: &mut H,
        config: &Config,
        dt: Duration,
    ) -> Attempt<H::Procedure, H::Error> {
        if self.running.is_none() {
            if let Err(cause) = self.prepare(task, host, config) {
                return Attempt::Failed(cause);
            }
            self.running = Some(task);
        }

        let polled = match task {
            Task::Launch(source) => self.poll_launch(source, host),
            Task::Stage(stage) => self.poll_stage(stage, host),
        };
        let ended = match polled {
            Ok(Poll::Pending { done, total }) => {
                match self.meter.record(done, total, dt, config.timeout) {
                    Verdict::KeepWaiting => return Attempt::Running,
                    Verdict::TimedOut => Attempt::Failed(Cause::TimedOut(config.timeout)),
                }
            }
            Ok(Poll::Done(next)) => Attempt::Done(next),
            Err(error) => Attempt::Failed(Cause::Host(error)),
        };

        self.end_attempt(host);
        ended
    }

    /// Ends the attempt that is under way, if there is one. The `cancel` goes to the trait whose
    /// method was polled.
    pub fn end_attempt(&mut self, host: &mut impl Host) {
        self.clear_progress();
        let Some(task) = self.running.take() else {
            return;
        };

        let is_update = matches!(task, Task::Stage(stage) if stage.is_update());
        match update_host(host) {
            Some(update_host) if is_update => update_host.cancel(),
            _ => host.cancel(),
        }
    }

    /// Does what `task` needs before its first poll.
    fn prepare<H: Host>(
        &mut self,
        task: Task,
        host: &mut H,
        config: &Config,
    ) -> Result<(), Cause<H::Error>> {
        match task {
            Task::Launch(source) => {
                self.language = Language::pick(&config.languages, source, host);
                if let Some(update_host) = update_host(host) {
                    update_host.select(source, &self.language.in_use);
                }
            }
            Task::Stage(Stage::UpdateResources) => self.forget_launch(),
            Task::Stage(Stage::Preload) => self.preloads = Preloads::new(host.preloads()),
            Task::Stage(Stage::LoadingScene) => self.prepare_scene(host)?,
            Task::Stage(_) => {}
        }
        Ok(())
    }

    fn prepare_scene<H: Host>(&mut self, host: &mut H) -> Result<(), Cause<H::Error>> {
        // The name is checked first, so that a wrong one leaves the old scene loaded.
        if !host.has_scene(&self.scene) {
            return Err(Cause::UnknownScene(self.scene.clone()));
        }
        if self.holds_scene {
            host.unload_scene();
        }
        self.holds_scene = true;
        Ok(())
    }

    fn poll_launch<H: Host>(
        &mut self,
        source: Source,
        host: &mut H,
    ) -> Polled<Next<H::Procedure>, H::Error> {
        let poll = host.launch(&self.language.in_use)?;

        // A launch on the built-in assets does not count: no scene is loaded from them.
        if poll == Poll::Done(()) && source == Source::Installed {
            self.is_launched = true;
        }
        Ok(poll.map(|()| Next::Launched))
    }

    fn poll_stage<H: Host>(
        &mut self,
        stage: Stage,
        host: &mut H,
    ) -> Polled<Next<H::Procedure>, H::Error> {
        // The update fetches the chosen language, even while the game is in another.
        let language = &self.language.chosen;

        match stage {
            Stage::InitResources => {
                let poll = host.init_resources()?;
                Ok(poll.map(|()| Next::Stage(Stage::Preload)))
            }
            Stage::CheckVersion => {
                let poll = expect_update_host(host).check_version()?;
                Ok(poll.map(after_check_version))
            }
            Stage::UpdateVersion => {
                let poll = expect_update_host(host).update_version(language)?;
                Ok(poll.map(|()| Next::Stage(Stage::CheckResources)))
            }
            Stage::CheckResources => {
                let poll = expect_update_host(host).check_resources(language)?;
                Ok(poll.map(after_check_resources))
            }
            Stage::UpdateResources => {
                let poll = expect_update_host(host).update_resources()?;
                Ok(poll.map(|()| Next::Stage(Stage::Preload)))
            }
            Stage::Preload => {
                let poll = self.preloads.poll(host)?;
                Ok(poll.map(|()| Next::Stage(Stage::LoadingScene)))
            }
            Stage::LoadingScene => {
                let poll = host.load_scene(&self.scene)?;
                Ok(poll.map(Next::Scene))
            }
            Stage::Launch | Stage::Splash => unreachable!("{stage} is never a `Task::Stage`"),
        }
    }
}

fn after_check_version<P>(release: Release) -> Next<P> {
    match release {
        Release::Known => Next::Stage(Stage::CheckResources),
        Release::New => Next::Stage(Stage::UpdateVersion),
        Release::NeedsNewerApp => Next::NeedsNewerApp,
    }
}

fn after_check_resources<P>(missing_bytes: Option<u64>) -> Next<P> {
    match missing_bytes {
        Some(bytes) => Next::Download { bytes },
        None => Next::Stage(Stage::Preload),
    }
}
