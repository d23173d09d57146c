//! The flow from tick to tick: its waits, the player's answers, and what follows a failure.

use alloc::{string::String, vec::Vec};
use core::{mem, time::Duration};

use super::work::{MODE_CHANGED, Next, updates};
use super::{Cause, Config, Failure, Host, Mode, Progress, Source, Stage};
use super::{preload::Load, progress::Meter};

/// The boot flow. `E` is the [`Host`]'s error. The [module](super) has an example.
///
/// Keep it for the life of the game, since it also changes scenes. The player's answers
/// ([`accept`](Self::accept), [`retry`](Self::retry) and the like) take effect at the next
/// tick, and do nothing when the question is not open.
#[derive(Debug)]
pub struct Boot<E> {
    pub(super) config: Config,
    pub(super) stage: Stage,
    phase: Phase<E>,
    /// Whether the host has been told of `stage`.
    announced: bool,
    /// The stage of the work that the host has begun, which ends with one `cancel`.
    pub(super) attempt: Option<Stage>,
    pub(super) meter: Meter,
    pub(super) loads: Vec<Load>,
    retries: u32,
    /// The stage that the host's mode starts with. It is known once `Launch` has ended.
    after_splash: Stage,
    pub(super) language: String,
    pub(super) chosen_language: String,
    /// Whether `launch` has succeeded on the assets that are installed now.
    pub(super) launched: bool,
    /// Whether a failed load may go through the update again by itself: once, before the first scene.
    may_repair: bool,
    /// The size of the planned download.
    download: u64,
    /// See [`Self::offline`].
    offline: Option<Failure<E>>,
    /// Whether the host holds a scene, or part of one.
    pub(super) holds_scene: bool,
}

/// What the flow is doing, or is waiting for. Match every variant: a game that ignores a question
/// waits for ever.
#[derive(Debug, PartialEq, Eq)]
pub enum Status<'a, E> {
    /// The stage is under way.
    Working(Progress),
    /// An attempt failed, and the flow will try again by itself.
    Retrying {
        /// What went wrong.
        cause: &'a Cause<E>,
        /// The time until the next attempt.
        wait: Duration,
    },
    /// Waiting for [`Boot::accept`] or [`Boot::decline`].
    Asking {
        /// The size of the download.
        bytes: u64,
    },
    /// Stopped until [`Boot::retry`] or [`Boot::quit`].
    Failed(&'a Failure<E>),
    /// The newest release needs a newer app. [`Boot::decline`] downloads what the installed release
    /// lacks and plays it, and [`Boot::retry`] checks again.
    NeedsNewerApp,
    /// A scene is loaded, and its procedure has been handed to the game.
    Ready,
    /// Ended by [`Boot::quit`].
    Quit,
}

#[derive(Debug)]
enum Phase<E> {
    Working,
    /// Launching on the built-in assets, since the installed ones failed for this cause.
    LaunchingBuiltIn(Cause<E>),
    Splash(Duration),
    Retrying(Cause<E>, Duration),
    Asking,
    /// The player's "no", until the next tick acts on it.
    Declined(Cause<E>),
    Failed(Failure<E>),
    NeedsNewerApp,
    Ready,
    Quit,
}

impl<E> Boot<E> {
    /// A flow whose first tick enters [`Stage::Launch`].
    pub fn new(config: Config) -> Self {
        Self {
            language: config.languages[0].clone(),
            chosen_language: config.languages[0].clone(),
            config,
            stage: Stage::Launch,
            phase: Phase::Working,
            announced: false,
            attempt: None,
            meter: Meter::default(),
            loads: Vec::new(),
            retries: 0,
            after_splash: Stage::Preload,
            launched: false,
            may_repair: true,
            download: 0,
            offline: None,
            holds_scene: false,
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
        if !mem::replace(&mut self.announced, true) {
            self.end_attempt(host);
            host.entered(self.stage);
        }
        let must_launch = !self.launched && matches!(self.stage, Stage::Launch | Stage::Preload);
        let launch_on = must_launch.then_some(Source::Installed);
        // Each arm that does not set a phase leaves the flow working.
        match mem::replace(&mut self.phase, Phase::Working) {
            Phase::Splash(shown) => match shown.saturating_add(dt) {
                shown if shown < self.config.splash => self.phase = Phase::Splash(shown),
                _ => self.enter(self.after_splash),
            },
            Phase::Retrying(cause, wait) if wait > dt => {
                self.phase = Phase::Retrying(cause, wait - dt);
            }
            Phase::Retrying(..) => {}
            Phase::Declined(cause) => self.fail_update(host, cause),
            Phase::LaunchingBuiltIn(cause) => match self.work(host, Some(Source::BuiltIn), dt) {
                Ok(None) => self.phase = Phase::LaunchingBuiltIn(cause),
                // Even if the built-in assets fail too, an update may bring the fix.
                _ if self.stage == Stage::Launch => self.leave_launch(host),
                _ => self.fail_load(cause),
            },
            Phase::Working => match self.work(host, launch_on, dt) {
                Ok(next) => return self.finish(host, next?),
                Err(cause) if self.stage.is_update() => self.fail_update(host, cause),
                Err(cause) if launch_on.is_some() && updates(host).is_some() => {
                    self.phase = Phase::LaunchingBuiltIn(cause);
                }
                Err(cause) => self.fail_load(cause),
            },
            waiting => self.phase = waiting,
        }
        None
    }

    /// The stage that the flow is in, or stopped in.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// What to show the player.
    ///
    /// ```
    /// use sortie_procedure::boot::{Boot, Status};
    ///
    /// fn draw(boot: &mut Boot<std::io::Error>, pressed_ok: bool) -> String {
    ///     let text = match boot.status() {
    ///         Status::Working(progress) => format!("{:.0}%", 100.0 * progress.fraction()),
    ///         Status::Retrying { cause, wait } => format!("{cause}; again in {wait:?}"),
    ///         Status::Asking { bytes } => format!("Download {} MB?", bytes / 1_000_000),
    ///         Status::Failed(failure) => format!("{failure}. Try again?"),
    ///         Status::NeedsNewerApp => "Please update the app. Check again?".into(),
    ///         Status::Ready | Status::Quit => String::new(),
    ///     };
    ///     if pressed_ok {
    ///         // Each does nothing unless its question is open.
    ///         boot.accept();
    ///         boot.retry();
    ///     }
    ///     text
    /// }
    /// # let mut boot = Boot::new(sortie_procedure::boot::Config::new("title"));
    /// # assert_eq!(draw(&mut boot, true), "0%");
    /// ```
    pub fn status(&self) -> Status<'_, E> {
        match &self.phase {
            Phase::Working | Phase::LaunchingBuiltIn(_) | Phase::Declined(_) => {
                let mut progress = self.meter.progress();
                if self.stage == Stage::UpdateResources && progress.total == 0 {
                    progress.total = self.download;
                }
                Status::Working(progress)
            }
            Phase::Splash(shown) => Status::Working(Progress {
                done: shown.as_millis() as u64,
                total: self.config.splash.as_millis() as u64,
                speed: 1000,
            }),
            Phase::Retrying(cause, wait) => Status::Retrying { cause, wait: *wait },
            Phase::Asking => Status::Asking {
                bytes: self.download,
            },
            Phase::Failed(failure) => Status::Failed(failure),
            Phase::NeedsNewerApp => Status::NeedsNewerApp,
            Phase::Ready => Status::Ready,
            Phase::Quit => Status::Quit,
        }
    }

    /// The player's language: the saved one, else the system's, else the default.
    pub fn chosen_language(&self) -> &str {
        &self.chosen_language
    }

    /// The language that the game is in. It is the [chosen one](Self::chosen_language) unless that
    /// has yet to be downloaded: then it is the one last played, or another that is on the device.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// Why the game started on its installed assets, if it did: its update failed or was
    /// declined, or the newest release needs a newer app.
    pub fn offline(&self) -> Option<&Failure<E>> {
        self.offline.as_ref()
    }

    /// Ends the splash early.
    pub fn skip_splash(&mut self) {
        if let Phase::Splash(shown) = &mut self.phase {
            *shown = self.config.splash;
        }
    }

    /// Says yes to the download.
    pub fn accept(&mut self) {
        if let Phase::Asking = self.phase {
            self.phase = Phase::Working;
        }
    }

    /// Says no to the download or to a newer app, or calls off an update that is under way. The
    /// game starts on its installed assets if it may, and stops at [`Status::Failed`] otherwise.
    pub fn decline(&mut self) {
        match self.phase {
            Phase::NeedsNewerApp => self.phase = Phase::Declined(Cause::NeedsNewerApp),
            Phase::Asking | Phase::Working | Phase::Retrying(..) if self.stage.is_update() => {
                self.phase = Phase::Declined(Cause::Declined);
            }
            _ => {}
        }
    }

    /// Tries again after a stop. An updatable game checks for a release, plans and repairs afresh,
    /// whichever stage had failed. Any other enters that stage again.
    pub fn retry(&mut self) {
        match self.phase {
            Phase::Failed(_) | Phase::NeedsNewerApp if self.is_updatable() => self.check_again(),
            Phase::Failed(_) => self.enter(self.stage),
            _ => {}
        }
    }

    /// Goes to `scene`: tick until its procedure is given. While the game is still booting,
    /// this replaces its first scene.
    #[doc(alias = "ChangeScene", alias = "LoadSceneAsync")]
    pub fn load_scene(&mut self, scene: impl Into<String>) {
        self.config.scene = scene.into();
        if self.stage == Stage::LoadingScene && !matches!(self.phase, Phase::Quit) {
            self.enter(Stage::LoadingScene);
        }
    }

    /// Cancels what the host is doing, and ends the flow for good.
    pub fn quit(&mut self, host: &mut impl Host) {
        self.end_attempt(host);
        self.announced = true;
        self.phase = Phase::Quit;
    }

    fn enter(&mut self, stage: Stage) {
        self.stage = stage;
        self.announced = false;
        self.retries = 0;
        self.meter = Meter::default();
        self.phase = Phase::Working;
    }

    fn is_updatable(&self) -> bool {
        self.after_splash == Stage::CheckVersion
    }

    /// Starts the update over, and keeps nothing of what was loaded from the old assets.
    fn check_again(&mut self) {
        (self.offline, self.launched) = (None, false);
        self.enter(Stage::CheckVersion);
    }

    fn leave_launch(&mut self, host: &mut impl Host) {
        self.after_splash = match host.mode() {
            Mode::Editor => Stage::Preload,
            Mode::Package => Stage::InitResources,
            Mode::Updatable(_) => Stage::CheckVersion,
        };
        if self.config.splash.is_zero() {
            self.enter(self.after_splash);
        } else {
            self.enter(Stage::Splash);
            self.phase = Phase::Splash(Duration::ZERO);
        }
    }

    fn finish<P>(&mut self, host: &mut impl Host, next: Next<P>) -> Option<P> {
        match next {
            Next::Launched => {
                self.launched = true;
                if self.stage == Stage::Launch {
                    self.leave_launch(host);
                }
            }
            // A newer app was declined, and the site has nothing that completes the installed release.
            Next::Stage(Stage::Preload) if self.offline.is_some() && !self.can_start(host) => {
                let newer_app = self.offline.take().expect("it was just checked");
                self.stop(newer_app);
            }
            Next::Stage(stage) => self.enter(stage),
            Next::Download(bytes) => {
                self.download = bytes;
                self.enter(Stage::UpdateResources);
                if self.config.ask_above.is_some_and(|free| bytes > free) {
                    self.phase = Phase::Asking;
                }
            }
            Next::NeedsNewerApp => self.phase = Phase::NeedsNewerApp,
            Next::Scene(procedure) => {
                (self.phase, self.may_repair) = (Phase::Ready, false);
                return Some(procedure);
            }
        }
        None
    }

    /// Whether the game may start on its installed assets, with no download.
    fn can_start(&self, host: &mut impl Host) -> bool {
        let updates = updates(host).expect(MODE_CHANGED);
        let is_complete = |tag: &String| updates.assets_complete(Source::Installed, tag);
        !self.config.require_update && self.config.languages.iter().any(is_complete)
    }

    fn stop(&mut self, failure: Failure<E>) {
        self.stage = failure.stage;
        self.phase = Phase::Failed(failure);
    }

    /// After a failure in an update stage: retries, goes on without the update, or stops.
    fn fail_update(&mut self, host: &mut impl Host<Error = E>, cause: Cause<E>) {
        self.end_attempt(host);
        let (stage, can_start) = (self.stage, self.can_start(host));
        let worth_a_retry = match &cause {
            // A player who could be playing does not wait for a site that is out of reach.
            _ if stage == Stage::CheckVersion && can_start => false,
            Cause::Host(error) => updates(host).expect(MODE_CHANGED).is_transient(error),
            Cause::TimedOut(_) => true,
            _ => false,
        };
        if worth_a_retry && self.retries < self.config.retries {
            self.phase = Phase::Retrying(cause, self.config.pause(self.retries));
            self.retries += 1;
        } else if matches!(cause, Cause::NeedsNewerApp) && !self.config.require_update {
            // The site works, so the installed release can still get a group, a language or a repair.
            self.enter(Stage::CheckResources);
            self.offline = Some(Failure { stage, cause });
        } else if can_start {
            self.enter(Stage::Preload);
            self.offline = Some(Failure { stage, cause });
        } else {
            // If a newer app was declined and a retry cannot help, that app is what the player needs.
            let newer_app = self.offline.take().filter(|_| !worth_a_retry);
            self.stop(newer_app.unwrap_or(Failure { stage, cause }));
        }
    }

    /// After a failure in any other stage: stops, or first updates again, since a load that meets
    /// damage notes it for the next update to repair.
    fn fail_load(&mut self, cause: Cause<E>) {
        let online = self.is_updatable() && self.offline.is_none();
        if online && matches!(cause, Cause::Host(_)) && mem::take(&mut self.may_repair) {
            self.check_again();
        } else {
            let stage = self.stage;
            self.stop(Failure { stage, cause });
        }
    }
}
