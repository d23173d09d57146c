//! The steps of an update, each run to its end on the caller's thread.

use std::collections::HashSet;
use std::sync::Arc;

use super::commit::{Commit, Merge};
use super::device::Device;
use super::fetch_blocks::Fetch;
use super::plan::{Goal, Head, Plan, Status};
use super::remove;
use super::survey::Survey;
use super::target::Target;
use crate::format::head::{self, Signed};
use crate::job::Reporter;
use crate::name::Preference;
use crate::net::Client;
use crate::store::journal::Journal;
use crate::store::state::State;
use crate::store::{DAMAGED, LOCK, Store};
use crate::{Bundle, Error, Result};

#[derive(Clone)]
pub(super) struct Session {
    pub(super) device: Arc<Device>,
    pub(super) client: Client,
    pub(super) connections: usize,
    pub(super) preference: Preference,
}

impl Session {
    pub(super) fn check(&self, reporter: &Reporter) -> Result<Head> {
        let signed = Arc::new(self.client.head(reporter)?);
        let status = self.judge(&signed, &self.device.load()?)?;
        Ok(Head { signed, status })
    }

    fn judge(&self, head: &Signed, state: &State) -> Result<Status> {
        let (trust, claims, installed) = (&self.device.trust, &head.claims, state.origin());
        let differs = |ours: Signed| ours.claims.manifest != claims.manifest;
        if !trust.keys.contains(&head.key) {
            Err(Error::Untrusted {
                url: self.client.url(head::FILE),
            })
        } else if claims.release == installed.release
            && Signed::parse(&installed.head).is_ok_and(differs)
        {
            Err(Error::Conflict {
                release: claims.release,
            })
        } else if claims.release <= installed.release {
            Ok(Status::UpToDate)
        } else if claims.min_app > trust.app {
            Ok(Status::NeedsNewerApp)
        } else {
            Ok(Status::Newer)
        }
    }

    /// `head`, if it is newer than what is installed now.
    fn newer(&self, head: Option<Arc<Signed>>, state: &State) -> Result<Option<Arc<Signed>>> {
        let Some(head) = head else { return Ok(None) };
        match self.judge(&head, state)? {
            Status::UpToDate => Ok(None),
            Status::Newer => Ok(Some(head)),
            Status::NeedsNewerApp => Err(Error::NeedsNewerApp {
                release: head.claims.release,
                min_app: head.claims.min_app,
                app: self.device.trust.app,
            }),
        }
    }

    /// With no `groups`, it plans for all.
    pub(super) fn plan(
        &self,
        head: Option<Head>,
        groups: Option<Vec<String>>,
        reporter: &Reporter,
    ) -> Result<Plan> {
        let (store, preference) = (&self.device.store, self.preference.clone());
        let state = self.device.load()?;
        let head = self.newer(head.map(|head| head.signed), &state)?;
        if head.is_none() {
            let release = state.origin().release;
            let known = &state.active.catalog.summary.groups;
            let groups = among(groups.clone(), known, release)?;
            if is_settled(store, &state, &groups, &preference) {
                return Ok(Plan {
                    release,
                    download_size: 0,
                    disk_space: 0,
                    goal: None,
                });
            }
        }
        let target = Target::new(head, &state, &self.client, reporter)?;
        let groups = among(groups, &target.release.manifest.groups(), target.number())?;
        let survey = Survey::new(store, &state, &target, 0, reporter)?;
        let installed = &target.installed(&state, &groups) | &survey.recovered;
        let route = survey.route(&target, target.wanted(&state, &installed, &preference))?;
        let merge = Merge::new(&state, &target, &survey.inventory, &HashSet::new());
        Ok(Plan {
            release: target.number(),
            download_size: route.size(),
            disk_space: merge.disk_space(&target, &route),
            goal: Some(Arc::new(Goal {
                target,
                groups,
                preference,
            })),
        })
    }

    pub(super) fn download(&self, plan: Plan, reporter: &Reporter) -> Result<Bundle> {
        let Some(goal) = plan.goal else {
            return Ok(self.device.bundle(&self.preference));
        };
        reporter.set_total(plan.download_size);
        let store = &self.device.store;
        let _lock = store.folder.lock(LOCK, reporter)?;
        self.install(&goal, plan.download_size, reporter)?;
        self.tidy(&goal.preference)
    }

    /// The store may have changed since the plan was made, so only its goal is taken from it.
    fn install(&self, goal: &Goal, size: u64, reporter: &Reporter) -> Result<()> {
        let (store, state) = (&self.device.store, &self.device.load()?);
        let overtaken = goal.target.number() < state.origin().release;
        // The built-in release needs no key: it came with the app.
        let is_new = |head: &Arc<Signed>| !overtaken && head.bytes != state.origin().head;
        let head = goal.target.head.clone().filter(is_new);
        let is_newer = self.newer(head, state)?.is_some();
        if !is_newer && is_settled(store, state, &goal.groups, &goal.preference) {
            reporter.set_total(0);
            return Ok(());
        }
        let current;
        let target = if overtaken {
            current = Target::new(None, state, &self.client, reporter)?;
            &current
        } else {
            &goal.target
        };

        let survey = Survey::new(store, state, target, size, reporter)?;
        let installed = &target.installed(state, &goal.groups) | &survey.recovered;
        let route = survey.route(target, target.wanted(state, &installed, &goal.preference))?;
        let journal = Journal::resume(&store.folder, state.next, &survey.resumed)?;
        let fetch = Fetch {
            client: &self.client,
            connections: self.connections,
            manifest: &target.release.manifest,
            inventory: &survey.inventory,
            packs: &state.packs,
            store: &store.folder,
            journal: &journal,
            reporter,
        };
        fetch.run(&route)?;
        let merge = Merge::new(state, target, &survey.inventory, &HashSet::new());
        Commit {
            store,
            state,
            target,
            installed,
            merge,
        }
        .run(journal, survey.inventory, reporter)?;
        if survey.thorough {
            // If the note stays, the next update checks everything once more.
            let _ = store.folder.remove(DAMAGED);
        }
        Ok(())
    }

    pub(super) fn remove_group(&self, group: &str, reporter: &Reporter) -> Result<Bundle> {
        let store = &self.device.store;
        let _lock = store.folder.lock(LOCK, reporter)?;
        let state = self.device.load()?;
        let (known, release) = (&state.active.catalog.summary.groups, state.origin().release);
        among(Some(vec![group.into()]), known, release)?;
        let target = Target::new(None, &state, &self.client, reporter)?;
        remove::group(store, state, &target, group, reporter)?;
        self.tidy(&self.preference)
    }

    /// Shows the new release, and deletes the packs that only older ones used.
    fn tidy(&self, preference: &Preference) -> Result<Bundle> {
        let store = &self.device.store;
        let state = self.device.load()?;
        let _ = store.delete_strays(&state);
        Ok(self.device.bundle(preference))
    }
}

/// The groups `asked` for, which must be among those `known`, or else all of those.
fn among(asked: Option<Vec<String>>, known: &[String], release: u64) -> Result<Vec<String>> {
    let groups = asked.unwrap_or_else(|| known.into());
    match groups
        .iter()
        .find(|group| known.binary_search(group).is_err())
    {
        Some(group) => Err(Error::UnknownGroup {
            group: group.clone(),
            release,
        }),
        None => Ok(groups),
    }
}

/// Whether the installed release has all of `groups`, and of its own, sound and saved.
fn is_settled(store: &Store, state: &State, groups: &[String], preference: &Preference) -> bool {
    let summary = &state.active.catalog.summary;
    let installed = state.installed_groups();
    let mut needed = summary
        .groups
        .iter()
        .filter(|group| installed.contains(*group));
    let whole = groups.iter().all(|group| installed.contains(group))
        && needed.all(|group| summary.has_group(group, preference));
    // With nothing installed, there is nothing to save or repair either.
    whole && (summary.groups.is_empty() || state.saved && !store.needs_repair())
}
