use sortie_bundle::{Bundle, Error, Head, Job, Plan, Progress, Status, Updater};
use sortie_prefs::Prefs;
use sortie_procedure::boot::{Poll, Polled, Release, Source, UpdateHost};

/// The boot flow's updates, over `sortie-bundle`. The game reads `assets`.
pub struct Host {
    pub assets: Bundle,
    pub updater: Updater,
    /// The groups that the game needs before its first scene.
    pub groups: &'static [&'static str],
    pub prefs: Prefs,
    pub update: Update,
}

/// The last results, and the job under way. Dropping a job cancels it.
#[derive(Default)]
pub struct Update {
    pub head: Option<Head>,
    pub plan: Option<Plan>,
    check: Option<Job<Head>>,
    compare: Option<Job<Plan>>,
    download: Option<Job<Bundle>>,
}

impl UpdateHost for Host {
    type Error = anyhow::Error;

    fn assets_complete(&self, source: Source, language: &str) -> bool {
        let updater = self.updater.clone().language(language);
        match source {
            Source::Installed => updater.is_playable(self.groups),
            Source::BuiltIn => updater.builtin().has_group("base"),
        }
    }

    fn select(&mut self, source: Source, language: &str) {
        self.updater = self.updater.clone().language(language);
        self.assets = self.updater.builtin();
        if source == Source::Installed {
            self.assets = self.updater.installed();
            self.prefs.set("last language", language);
        }
    }

    fn last_language(&self) -> Option<String> {
        self.prefs.get("last language")
    }

    fn check_version(&mut self) -> Polled<Release, Self::Error> {
        self.update.plan = None;
        let Update { head, check, .. } = &mut self.update;
        let job = check.get_or_insert_with(|| self.updater.check());
        Ok(poll(job)?.map(|newest| match head.insert(newest).status() {
            Status::Newer => Release::New,
            Status::NeedsNewerApp => Release::NeedsNewerApp,
            _ => Release::Known,
        }))
    }

    fn update_version(&mut self, language: &str) -> Polled<(), Self::Error> {
        Ok(self.check_resources(language)?.map(drop))
    }

    fn check_resources(&mut self, language: &str) -> Polled<Option<u64>, Self::Error> {
        let size = |plan: &Plan| (!plan.is_empty()).then(|| plan.download_size());
        if let Some(plan) = &self.update.plan {
            return Ok(Poll::Done(size(plan)));
        }
        let (updater, groups) = (|| self.updater.clone().language(language), self.groups);
        let start = || match self.update.head.clone() {
            Some(head) if head.status() != Status::NeedsNewerApp => updater().plan(head, groups),
            _ => updater().plan_installed(groups),
        };
        let job = self.update.compare.get_or_insert_with(start);
        Ok(poll(job)?.map(|plan| size(self.update.plan.insert(plan))))
    }

    fn update_resources(&mut self) -> Polled<(), Self::Error> {
        let Update { plan, download, .. } = &mut self.update;
        let start = || self.updater.download(plan.clone().expect("it has a plan"));
        Ok(poll(download.get_or_insert_with(start))?.map(drop))
    }

    fn cancel(&mut self) {
        (self.update.check, self.update.compare, self.update.download) = (None, None, None);
    }

    fn is_transient(&self, error: &Self::Error) -> bool {
        error.downcast_ref().is_some_and(Error::is_retryable)
    }
}

/// Polls any job for the boot flow, a scene's load too.
pub fn poll<T, E>(job: &mut Job<T, E>) -> Polled<T, E> {
    let Progress { done, total, .. } = job.progress();
    let result = job.try_take().transpose()?;
    Ok(result.map_or(Poll::Pending { done, total }, Poll::Done))
}
