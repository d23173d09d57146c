//! Working out what an update has to do. A plan and its download both go through [`prepare`].
//!
//! [`prepare`]: Updater::prepare

use std::cmp::Ordering::{Equal, Greater, Less};

use bytes::Bytes;

use super::fetch_manifest::fetch_manifest;
use super::{Plan, Status, Updater, groups};
use crate::format::Damage;
use crate::format::catalog;
use crate::format::head::{self, Signed};
use crate::job::Reporter;
use crate::name::Preference;
use crate::site::route::Route;
use crate::store::{Snapshot, Transaction, inventory};
use crate::{Error, Result};

/// What the game asked for.
pub(super) struct Request {
    /// The site's head, or `None` to stay on the installed release.
    pub(super) head: Option<Signed>,
    /// `None` for every group of the release.
    pub(super) groups: Option<Vec<String>>,
    pub(super) preference: Preference,
    /// The manifest that the plan got, so that the download does not fetch it again.
    pub(super) manifest: Option<Bytes>,
}

impl Updater {
    /// How a site's head compares with the installed release.
    pub(super) fn status(&self, head: &Signed, snapshot: &Snapshot) -> Result<Status> {
        if !self.trust.keys.contains(&head.key) {
            let url = self.client.url(head::FILE);
            return Err(Error::Untrusted { url });
        }
        let (site, installed) = (&head.claims, snapshot.active.summary.origin.release);
        let differs = |installed: Signed| installed.claims.manifest != site.manifest;
        Ok(match site.release.cmp(&installed) {
            Less => Status::Behind,
            Equal if snapshot.head().is_some_and(differs) => Status::Differs,
            Equal => Status::UpToDate,
            Greater if site.min_app > self.trust.app => Status::NeedsNewerApp,
            Greater => Status::Newer,
        })
    }

    pub(super) fn make_plan(&self, mut request: Request, reporter: &Reporter) -> Result<Plan> {
        let snapshot = self.store.load(Some(&self.trust))?;
        let mut missing_groups = request.groups.clone().unwrap_or_default();
        let Some(transaction) = self.prepare(&request, &snapshot, reporter)? else {
            let summary = &snapshot.active.summary;
            missing_groups.retain(|group| !summary.groups.contains(group));
            return Ok(Plan {
                release: summary.origin.release,
                download_size: 0,
                disk_space: 0,
                missing_groups,
                request: None,
            });
        };
        let known = transaction.release.manifest.groups();
        missing_groups.retain(|group| !known.contains(group));
        let route = route(&transaction, &request.preference)?;
        let needs = route.parts.iter().flat_map(|part| &part.needs);
        request.manifest = Some(transaction.release.bytes.clone());
        Ok(Plan {
            release: transaction.release_number(),
            download_size: route.size(),
            disk_space: transaction.disk_space(needs.map(|(_, need)| need.size))
                + route.step_files_size(),
            missing_groups,
            request: Some(request.into()),
        })
    }

    /// The change of the store that meets `request`, or `None` if it is met already. It installs the
    /// site's release if that is newer, and otherwise completes or repairs the installed one.
    pub(super) fn prepare<'a>(
        &self,
        request: &Request,
        snapshot: &'a Snapshot,
        reporter: &Reporter,
    ) -> Result<Option<Transaction<'a>>> {
        let (asked, preference) = (request.groups.as_deref(), &request.preference);
        let status = |head| self.status(head, snapshot).map(|status| (status, head));
        let head = match request.head.as_ref().map(status).transpose()? {
            Some((Status::Newer, head)) => Some(head.clone()),
            Some((Status::NeedsNewerApp, head)) => {
                return Err(Error::NeedsNewerApp {
                    release: head.claims.release,
                    min_app: head.claims.min_app,
                    app: self.trust.app,
                });
            }
            _ if groups::is_complete(snapshot, asked, preference) => return Ok(None),
            Some((Status::UpToDate, _)) => snapshot.head(),
            // Nothing shows that the built-in release is as new as the one that was lost.
            _ => snapshot.check_not_lost().map(|()| snapshot.head())?,
        };
        let mut transaction = self.begin(snapshot, head, request.manifest.as_ref(), reporter)?;
        transaction.groups = groups::to_install(&transaction, asked);
        Ok(Some(transaction))
    }

    /// Starts a change to the release of `head`. With no head, that is the active one, which was
    /// packed and never published.
    pub(super) fn begin<'a>(
        &self,
        snapshot: &'a Snapshot,
        head: Option<Signed>,
        fetched: Option<&Bytes>,
        reporter: &Reporter,
    ) -> Result<Transaction<'a>> {
        let stored = snapshot.catalogs().filter_map(|c| c.manifest().ok());
        let manifests = fetched.into_iter().chain(stored);
        let release = match &head {
            Some(head) => fetch_manifest(&self.client, &head.claims, manifests, reporter)?,
            None => inventory::release(&snapshot.active)
                .map_err(|Damage| Error::damaged(catalog::NAME, &snapshot.active.path))?,
        };
        Transaction::new(snapshot, head, release, reporter)
    }
}

/// The cheapest way to fetch what `transaction` lacks.
pub(super) fn route<'a>(
    transaction: &'a Transaction,
    preference: &Preference,
) -> Result<Route<'a>> {
    Route::to(
        &transaction.release.manifest,
        groups::wanted_assets(transaction, preference),
        |hash| transaction.inventory.location(hash).is_some(),
        |hash| transaction.can_be_base(hash),
    )
}
