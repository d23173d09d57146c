//! The flow from tick to tick. It takes the player's answers, and moves from stage to stage.
//!
//! `work` polls the host and says where a finished task leads. `recovery` decides what follows a
//! failure. This file acts on both.

use alloc::string::String;
use core::{mem, time::Duration};

use super::host::{expect_update_host, update_host};
use super::position::{Phase, Position};
use super::recovery::{self, LoadRecovery, UpdateRecovery};
use super::update::UpdateState;
use super::work::{Attempt, Next, Task, Worker};
use super::{Cause, Config, Failure, Host, Mode, Progress, Source, Stage, Status};

/// The boot flow. `E` is the [`Host`]'s error. The [module](super) has an example.
///
/// Keep it for the life of the game, since it also changes scenes. The player's answers
/// ([`accept`](Self::accept), [`retry`](Self::retry) and the like) take effect at the next
/// tick, and do nothing when the question is not open.
#[derive(Debug)]
pub struct Boot<E> {
    config: Config,
    position: Position<E>,
    update: UpdateState<E>,
    worker: Worker,
}

impl<E> Boot<E> {
    /// A flow whose first tick enters [`Stage::Launch`].
    pub fn new(config: Config) -> Self {
        Self {
            position: Position::start_of(Stage::Launch),
            update: UpdateState::new(),
            worker: Worker::new(&config),
            config,
        }
    }

    /// Moves the flow on by one frame. Gives the scene's procedure in the tick that finishes
    /// loading it.
    ///
    /// `dt` is real time. On a game clock that is paused or slowed, nothing would time out.
    /// A failure is not returned here: read [`status`](Self::status).
    ///
    /// # Panics
    /// If an updatable game's [`Host::mode`] changes.
    #[must_use = "the procedure is given only once"]
    pub fn tick<H: Host<Error = E>>(&mut self, host: &mut H, dt: Duration) -> Option<H::Procedure> {
        if self.position.must_announce {
            self.announce_stage(host);
        }

        // The phase is taken out so that its cause can be moved. Unless an arm sets another
        // phase, the next tick finds the flow working.
        let phase = mem::replace(&mut self.position.phase, Phase::Working);
        match phase {
            Phase::Working => return self.work(host, dt),
            Phase::LaunchingBuiltIn(cause) => self.launch_built_in(host, cause, dt),
            Phase::Splash { shown, next } => self.show_splash(shown, next, dt),
            Phase::Retrying { cause, wait } => self.wait_to_retry(cause, wait, dt),
            Phase::Declined(cause) => self.handle_update_failure(host, cause),
            Phase::Asking
            | Phase::NeedsNewerApp
            | Phase::Failed(_)
            | Phase::Ready
            | Phase::Quit => self.position.phase = phase,
        }
        None
    }

    /// The stage that the flow is in, or stopped in.
    pub fn stage(&self) -> Stage {
        self.position.stage
    }

    /// What to show the player. [`Status`] has an example.
    pub fn status(&self) -> Status<'_, E> {
        match &self.position.phase {
            Phase::Working | Phase::LaunchingBuiltIn(_) | Phase::Declined(_) => {
                let mut progress = self.worker.progress();
                // Until the download reports a size of its own, the planned size stands in.
                if self.stage() == Stage::UpdateResources && progress.total == 0 {
                    progress.total = self.update.download_size;
                }
                Status::Working(progress)
            }
            Phase::Splash { shown, .. } => {
                Status::Working(Progress::of_time(*shown, self.config.splash))
            }
            Phase::Retrying { cause, wait } => Status::Retrying { cause, wait: *wait },
            Phase::Asking => Status::Asking {
                bytes: self.update.download_size,
            },
            Phase::NeedsNewerApp => Status::NeedsNewerApp,
            Phase::Failed(failure) => Status::Failed(failure),
            Phase::Ready => Status::Ready,
            Phase::Quit => Status::Quit,
        }
    }

    /// The player's language: the saved one, else the system's, else the default.
    pub fn chosen_language(&self) -> &str {
        &self.worker.language().chosen
    }

    /// The language that the game is in. It is the [chosen one](Self::chosen_language) unless that
    /// has yet to be downloaded: then it is the one last played, or another that is on the device.
    pub fn language(&self) -> &str {
        &self.worker.language().in_use
    }

    /// Why the game started on its installed assets, if it did: its update failed or was
    /// declined, or the newest release needs a newer app.
    pub fn offline(&self) -> Option<&Failure<E>> {
        self.update.offline.as_ref()
    }

    /// Ends the splash early.
    pub fn skip_splash(&mut self) {
        if let Phase::Splash { shown, .. } = &mut self.position.phase {
            *shown = self.config.splash;
        }
    }

    /// Says yes to the download.
    pub fn accept(&mut self) {
        if let Phase::Asking = self.position.phase {
            self.position.phase = Phase::Working;
        }
    }

    /// Says no to the download or to a newer app, or calls off an update that is under way. The
    /// game starts on its installed assets if it may, and stops at [`Status::Failed`] otherwise.
    pub fn decline(&mut self) {
        let is_updating = self.stage().is_update();
        let cause = match self.position.phase {
            Phase::NeedsNewerApp => Cause::NeedsNewerApp,
            Phase::Asking | Phase::Working | Phase::Retrying { .. } if is_updating => {
                Cause::Declined
            }
            _ => return,
        };
        self.position.phase = Phase::Declined(cause);
    }

    /// Tries again after a stop. An updatable game starts over at [`Stage::CheckVersion`],
    /// whichever stage had failed. Any other game enters the failed stage again.
    pub fn retry(&mut self) {
        if !matches!(self.position.phase, Phase::Failed(_) | Phase::NeedsNewerApp) {
            return;
        }
        if self.update.is_enabled {
            self.restart_update();
        } else {
            self.enter(self.stage());
        }
    }

    /// Goes to `scene`: tick until its procedure is given. While the game is still booting,
    /// this replaces its first scene.
    #[doc(alias = "ChangeScene", alias = "LoadSceneAsync")]
    pub fn load_scene(&mut self, scene: impl Into<String>) {
        self.worker.set_scene(scene.into());

        let has_quit = matches!(self.position.phase, Phase::Quit);
        if self.stage() == Stage::LoadingScene && !has_quit {
            self.enter(Stage::LoadingScene);
        }
    }

    /// Cancels what the host is doing, and ends the flow for good.
    pub fn quit(&mut self, host: &mut impl Host) {
        self.worker.end_attempt(host);
        self.position.must_announce = false;
        self.position.phase = Phase::Quit;
    }
}

// Moving from stage to stage.
impl<E> Boot<E> {
    /// Moves to the start of `stage`. The host learns of it at the next tick.
    fn enter(&mut self, stage: Stage) {
        self.position = Position::start_of(stage);
        self.worker.clear_progress();
    }

    fn announce_stage(&mut self, host: &mut impl Host) {
        self.position.must_announce = false;
        if self.stage() == Stage::Launch {
            self.update.is_enabled = update_host(host).is_some();
        }

        // `load_scene` can interrupt an attempt. The host must drop that job before it hears of
        // the new stage.
        self.worker.end_attempt(host);
        host.entered(self.stage());
    }

    /// Polls the stage's task once. Gives the scene's procedure when a scene has loaded.
    fn work<H: Host<Error = E>>(&mut self, host: &mut H, dt: Duration) -> Option<H::Procedure> {
        let task = self.worker.task_for(self.stage());
        match self.worker.poll(task, host, &self.config, dt) {
            Attempt::Running => {}
            Attempt::Done(next) => return self.finish_task(host, next),
            Attempt::Failed(cause) if self.stage().is_update() => {
                self.handle_update_failure(host, cause);
            }
            Attempt::Failed(cause) => self.handle_load_failure(task, cause),
        }
        None
    }

    /// Goes where a finished task leads. Gives the scene's procedure if the task loaded a scene.
    fn finish_task<P>(&mut self, host: &mut impl Host, next: Next<P>) -> Option<P> {
        match next {
            Next::Launched if self.stage() == Stage::Launch => self.leave_launch(host),
            // `Preload` launches again if the assets have changed. The flow stays in that stage,
            // and the next tick starts its loads.
            Next::Launched => {}
            Next::Stage(Stage::Preload) => self.enter_preload(host),
            Next::Stage(stage) => self.enter(stage),
            Next::Download { bytes } => self.enter_download(bytes),
            Next::NeedsNewerApp => self.position.phase = Phase::NeedsNewerApp,
            Next::Scene(procedure) => {
                self.position.phase = Phase::Ready;
                // Once the game is running, a failed load must not start an update by itself.
                self.update.may_repair = false;
                return Some(procedure);
            }
        }
        None
    }

    /// Enters the splash, or the stage after it if the game has none.
    fn leave_launch(&mut self, host: &mut impl Host) {
        let next = match host.mode() {
            Mode::Editor => Stage::Preload,
            Mode::Package => Stage::InitResources,
            Mode::Updatable(_) => Stage::CheckVersion,
        };
        if self.config.splash.is_zero() {
            self.enter(next);
        } else {
            self.enter(Stage::Splash);
            let shown = Duration::ZERO;
            self.position.phase = Phase::Splash { shown, next };
        }
    }

    fn show_splash(&mut self, shown: Duration, next: Stage, dt: Duration) {
        let shown = shown.saturating_add(dt);
        if shown < self.config.splash {
            self.position.phase = Phase::Splash { shown, next };
        } else {
            self.enter(next);
        }
    }

    /// Enters `UpdateResources`. A large download waits for the player's yes.
    fn enter_download(&mut self, bytes: u64) {
        self.update.download_size = bytes;
        self.enter(Stage::UpdateResources);
        if self.config.must_ask(bytes) {
            self.position.phase = Phase::Asking;
        }
    }

    /// Enters `Preload`. If the player has declined a newer app and the installed release is still
    /// incomplete, the game cannot start, so the flow stops instead.
    fn enter_preload(&mut self, host: &mut impl Host) {
        if self.update.is_completing_installed()
            && !recovery::can_start_offline(&self.config, expect_update_host(host))
        {
            self.stop_for_newer_app();
        } else {
            self.enter(Stage::Preload);
        }
    }

    /// Starts the update over, and keeps nothing of what was loaded from the old assets.
    fn restart_update(&mut self) {
        self.update.offline = None;
        self.worker.forget_launch();
        self.enter(Stage::CheckVersion);
    }
}

// Acting on failures.
impl<E> Boot<E> {
    /// Handles a failure in an update stage, or the player's "no".
    fn handle_update_failure(&mut self, host: &mut impl Host<Error = E>, cause: Cause<E>) {
        // The player can decline in the middle of an attempt.
        self.worker.end_attempt(host);

        let failure = Failure::new(self.stage(), cause);
        let decision = recovery::after_update_failure(
            &failure,
            self.position.retries,
            &self.update,
            &self.config,
            expect_update_host(host),
        );

        match decision {
            UpdateRecovery::Retry => {
                self.position.phase = Phase::Retrying {
                    cause: failure.cause,
                    wait: self.config.pause_before(self.position.retries),
                };
                self.position.retries += 1;
            }
            UpdateRecovery::CompleteInstalled => {
                self.update.offline = Some(failure);
                self.enter(Stage::CheckResources);
            }
            UpdateRecovery::StartOffline => {
                self.update.offline = Some(failure);
                self.enter(Stage::Preload);
            }
            UpdateRecovery::StopForNewerApp => self.stop_for_newer_app(),
            UpdateRecovery::Stop => {
                // The game does not start, so `Boot::offline` must not say that it did.
                self.update.offline = None;
                self.stop(failure);
            }
        }
    }

    /// Handles the failure of `task` in a stage that is no part of the update.
    fn handle_load_failure(&mut self, task: Task, cause: Cause<E>) {
        match recovery::after_load_failure(task, &cause, &self.update) {
            LoadRecovery::LaunchBuiltIn => self.position.phase = Phase::LaunchingBuiltIn(cause),
            LoadRecovery::Repair => {
                self.update.may_repair = false;
                self.restart_update();
            }
            LoadRecovery::Stop => self.stop(Failure::new(self.stage(), cause)),
        }
    }

    /// Polls the launch on the built-in assets once. `cause` is why the installed assets failed.
    ///
    /// This launch only gives the game a screen, so its own success or failure is ignored.
    fn launch_built_in(&mut self, host: &mut impl Host<Error = E>, cause: Cause<E>, dt: Duration) {
        let task = Task::Launch(Source::BuiltIn);
        let attempt = self.worker.poll(task, host, &self.config, dt);

        if let Attempt::Running = attempt {
            self.position.phase = Phase::LaunchingBuiltIn(cause);
        } else if self.stage() == Stage::Launch {
            // The update is still to come, and it may bring the fix.
            self.leave_launch(host);
        } else {
            // The update is over, so the failure of the installed assets stands.
            self.handle_load_failure(task, cause);
        }
    }

    fn wait_to_retry(&mut self, cause: Cause<E>, wait: Duration, dt: Duration) {
        let wait = wait.saturating_sub(dt);
        self.position.phase = if wait.is_zero() {
            Phase::Working
        } else {
            Phase::Retrying { cause, wait }
        };
    }

    /// Stops with the failure that was noted when the player declined the newer app.
    fn stop_for_newer_app(&mut self) {
        let failure = self.update.offline.take();
        self.stop(failure.expect("a newer app was declined"));
    }

    /// Waits for the player to retry or quit.
    fn stop(&mut self, failure: Failure<E>) {
        self.position.stage = failure.stage;
        self.position.phase = Phase::Failed(failure);
    }
}
