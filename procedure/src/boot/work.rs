//! One attempt at a stage: which of the host's methods it polls, and where the result leads.

use alloc::{string::String, vec, vec::Vec};
use core::{mem, time::Duration};

use super::flow::Boot;
use super::preload::{self, Load};
use super::progress::Meter;
use super::{Cause, Host, Mode, Poll, Polled, Release, Source, Stage, UpdateHost, match_language};

pub(super) const MODE_CHANGED: &str = "`Host::mode` must be the same at every call";

/// Where a finished attempt leads.
pub(super) enum Next<P> {
    Launched,
    Stage(Stage),
    Download(u64),
    NeedsNewerApp,
    Scene(P),
}

pub(super) fn updates<H: Host>(host: &mut H) -> Option<&mut dyn UpdateHost<Error = H::Error>> {
    match host.mode() {
        Mode::Updatable(updates) => Some(updates),
        _ => None,
    }
}

impl<E> Boot<E> {
    /// Polls the host once: its `launch` if there is a source to `launch_on`, and otherwise the
    /// stage's own method. `None` while the attempt goes on.
    pub(super) fn work<H: Host<Error = E>>(
        &mut self,
        host: &mut H,
        launch_on: Option<Source>,
        dt: Duration,
    ) -> Result<Option<Next<H::Procedure>>, Cause<E>> {
        if self.attempt.is_none() {
            self.begin_attempt(host, launch_on)?;
        }
        let (polled, timeout) = (self.poll(host, launch_on.is_some()), self.config.timeout);
        let result = match polled {
            Ok(Poll::Pending { done, total }) => {
                match self.meter.report(done, total, dt, timeout) {
                    true => return Ok(None),
                    false => Err(Cause::TimedOut(timeout)),
                }
            }
            Ok(Poll::Done(next)) => Ok(Some(next)),
            Err(error) => Err(Cause::Host(error)),
        };
        self.end_attempt(host);
        result
    }

    fn begin_attempt(
        &mut self,
        host: &mut impl Host,
        launch_on: Option<Source>,
    ) -> Result<(), Cause<E>> {
        match (launch_on, self.stage) {
            (Some(source), _) => self.select_assets(host, source),
            (_, Stage::UpdateResources) => self.launched = false,
            (_, Stage::Preload) => self.loads = vec![Load::default(); host.preloads()],
            (_, Stage::LoadingScene) => {
                if !host.has_scene(&self.config.scene) {
                    return Err(Cause::UnknownScene(self.config.scene.clone()));
                }
                if mem::replace(&mut self.holds_scene, true) {
                    host.unload_scene();
                }
            }
            _ => {}
        }
        self.attempt = Some(self.stage);
        Ok(())
    }

    fn poll<H: Host<Error = E>>(
        &mut self,
        host: &mut H,
        is_launch: bool,
    ) -> Polled<Next<H::Procedure>, E> {
        let then = |stage| move |()| Next::Stage(stage);
        let language = &self.chosen_language;
        Ok(match (self.stage, updates(host)) {
            _ if is_launch => host.launch(&self.language)?.map(|()| Next::Launched),
            (Stage::CheckVersion, Some(host)) => host.check_version()?.map(|it| match it {
                Release::Known => Next::Stage(Stage::CheckResources),
                Release::New => Next::Stage(Stage::UpdateVersion),
                Release::NeedsNewerApp => Next::NeedsNewerApp,
            }),
            (Stage::UpdateVersion, Some(host)) => {
                let fetched = host.update_version(language)?;
                fetched.map(then(Stage::CheckResources))
            }
            (Stage::CheckResources, Some(host)) => {
                let missing = host.check_resources(language)?;
                missing.map(|bytes| bytes.map_or(Next::Stage(Stage::Preload), Next::Download))
            }
            (Stage::UpdateResources, Some(host)) => {
                host.update_resources()?.map(then(Stage::Preload))
            }
            (Stage::InitResources, _) => host.init_resources()?.map(then(Stage::Preload)),
            (Stage::Preload, _) => {
                preload::poll(&mut self.loads, host)?.map(then(Stage::LoadingScene))
            }
            (Stage::LoadingScene, _) => host.load_scene(&self.config.scene)?.map(Next::Scene),
            _ => panic!("{MODE_CHANGED}"),
        })
    }

    pub(super) fn end_attempt(&mut self, host: &mut impl Host) {
        self.meter = Meter::default();
        match (self.attempt.take(), updates(host)) {
            (Some(stage), Some(updates)) if stage.is_update() => updates.cancel(),
            (Some(_), _) => host.cancel(),
            (None, _) => {}
        }
    }

    /// Picks the player's language, and the one to launch in while that one is not downloaded.
    fn select_assets(&mut self, host: &mut impl Host, source: Source) {
        let mut wanted = self.wanted_languages(host);
        self.chosen_language = wanted[0].clone();
        self.language = wanted[0].clone();
        if let Some(updates) = updates(host) {
            let last = updates.last_language().filter(|tag| wanted.contains(tag));
            wanted.splice(1..1, last);
            let is_complete = |tag: &&String| updates.assets_complete(source, tag);
            self.language = wanted.iter().find(is_complete).unwrap_or(&wanted[0]).into();
            updates.select(source, &self.language);
        }
    }

    /// The game's languages in the player's order: the saved one, the system's, then all.
    fn wanted_languages(&self, host: &impl Host) -> Vec<String> {
        let languages = &self.config.languages;
        let asked = host.saved_language().into_iter();
        let asked = asked.chain(host.system_languages());
        let matched = asked.filter_map(|tag| match_language(languages, &tag).map(String::from));
        matched.chain(languages.iter().cloned()).collect()
    }
}
