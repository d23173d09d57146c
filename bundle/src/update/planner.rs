//! Working out what an update has to do. A plan and its download both go through [`prepare`].
//!
//! [`prepare`]: Updater::prepare

use std::cmp::Ordering::{Equal, Greater, Less};
use std::sync::Arc;

use bytes::Bytes;

use super::request::Request;
use super::{Plan, Status, Updater};
use crate::format::catalog::{self, Origin};
use crate::format::head::{self, Signed};
use crate::format::{Damage, manifest::Release};
use crate::job::Reporter;
use crate::store::{Snapshot, Transaction};
use crate::{Error, Result};

impl Updater {
    /// How a site's head compares with the installed release.
    pub(super) fn status(&self, head: &Signed, snapshot: &Snapshot) -> Result<Status> {
        if !self.store.trust.keys.contains(&head.key) {
            let url = self.client.url(head::FILE);
            return Err(Error::Untrusted { url });
        }
        let (site, origin) = (&head.claims, snapshot.origin());
        let differs = |installed: Signed| installed.claims.manifest != site.manifest;
        Ok(match site.release.cmp(&origin.release) {
            Less => Status::Behind,
            Equal if Signed::parse(&origin.head).is_ok_and(differs) => Status::Differs,
            Equal => Status::UpToDate,
            Greater if site.min_app > self.store.trust.app_version => Status::NeedsNewerApp,
            Greater => Status::Newer,
        })
    }

    pub(super) fn make_plan(&self, mut request: Request, reporter: &Reporter) -> Result<Plan> {
        let snapshot = self.store.load()?;
        let mut plan = Plan {
            release: snapshot.origin().release,
            download_size: 0,
            disk_space: 0,
            missing_groups: request.groups.clone().unwrap_or_default(),
            request: None,
        };
        let mut known = snapshot.summary().groups.clone();
        if let Some(transaction) = self.prepare(&request, snapshot, reporter)? {
            let route = request.route(&transaction)?;
            let sizes = route.needs().map(|(_, _, size)| size);
            known = transaction.release.manifest.groups();
            request.manifest = Some(transaction.release.bytes.clone());
            plan.release = transaction.origin.release;
            plan.download_size = route.size();
            plan.disk_space = transaction.disk_space(sizes) + route.scratch_size();
            plan.request = Some(request.into());
        }
        plan.missing_groups.retain(|group| !known.contains(group));
        Ok(plan)
    }

    /// The change of the store that meets `request`, or `None` if it is met already. It installs the
    /// site's release if that is newer, and otherwise completes or repairs the player's own.
    pub(super) fn prepare(
        &self,
        request: &Request,
        snapshot: Arc<Snapshot>,
        reporter: &Reporter,
    ) -> Result<Option<Transaction>> {
        let mut origin = snapshot.origin().clone();
        let status = |head| self.status(head, &snapshot).map(|status| (status, head));
        match request.head.as_ref().map(status).transpose()? {
            Some((Status::Newer, head)) => {
                (origin.release, origin.head) = (head.claims.release, head.bytes.clone());
            }
            Some((Status::NeedsNewerApp, head)) => {
                return Err(Error::NeedsNewerApp {
                    release: head.claims.release,
                    min_app: head.claims.min_app,
                    app: self.store.trust.app_version,
                });
            }
            _ if request.is_met(&snapshot) => return Ok(None),
            // The site has nothing newer, so a release that damage hides is taken to be this one.
            Some((Status::UpToDate, _)) => {}
            _ => snapshot.check_release_known()?,
        }
        let mut transaction =
            self.begin(&snapshot, &origin, request.manifest.as_ref(), reporter)?;
        transaction.groups = request.groups_after(&transaction);
        Ok(Some(transaction))
    }

    /// Starts a change to the release of `origin`. If that has no head, it is the active one, which
    /// was packed and never published.
    pub(super) fn begin(
        &self,
        snapshot: &Arc<Snapshot>,
        origin: &Origin,
        fetched: Option<&Bytes>,
        reporter: &Reporter,
    ) -> Result<Transaction> {
        let stored = snapshot.catalogs().filter_map(|c| c.manifest().ok());
        let (manifests, active) = (fetched.into_iter().chain(stored), &snapshot.active.catalog);
        let release = match Signed::parse(&origin.head) {
            Ok(head) => self.client.manifest(&head.claims, manifests, reporter)?,
            Err(_) => {
                Release::of(active).map_err(|Damage| Error::damaged(catalog::NAME, &active.path))?
            }
        };
        Transaction::new(snapshot.clone(), origin.clone(), release, reporter)
    }
}
