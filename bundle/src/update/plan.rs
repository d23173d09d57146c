//! What a site offers, and what it takes to install it.

use std::fmt;
use std::sync::Arc;

use super::target::Target;
use crate::format::head::Signed;
use crate::name::Preference;

/// A site's newest release, under a signature that the game trusts.
#[derive(Clone, Debug)]
pub struct Head {
    pub(super) signed: Arc<Signed>,
    pub(super) status: Status,
}

/// How a site's newest release stands to the installed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is the installed release, or an older one.
    UpToDate,
    /// It is newer, and this app may use it.
    Newer,
    /// It is newer, and is for a later version of the app.
    NeedsNewerApp,
}

impl Head {
    /// How it stood to the installed release when it was fetched.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The release's number.
    pub fn release(&self) -> u64 {
        self.signed.claims.release
    }

    /// The least app version that may use the release.
    pub fn min_app(&self) -> u64 {
        self.signed.claims.min_app
    }
}

/// What [`Updater::download`](super::Updater::download) will do, known before any asset is fetched.
#[derive(Clone)]
pub struct Plan {
    pub(super) release: u64,
    pub(super) download_size: u64,
    pub(super) disk_space: u64,
    pub(super) goal: Option<Arc<Goal>>,
}

impl Plan {
    /// The release that will be installed.
    pub fn release(&self) -> u64 {
        self.release
    }

    /// The bytes to fetch. Those that an earlier try has left in the store are not among them.
    #[doc(alias = "GetDownloadSizeAsync")]
    pub fn download_size(&self) -> u64 {
        self.download_size
    }

    /// The most that the store grows by, in bytes, before the old release's space is freed.
    pub fn disk_space(&self) -> u64 {
        self.disk_space
    }

    /// Whether all is installed already. A plan that fetches nothing may still switch releases.
    pub fn is_empty(&self) -> bool {
        self.goal.is_none()
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("release", &self.release)
            .field("download_size", &self.download_size)
            .field("disk_space", &self.disk_space)
            .finish_non_exhaustive()
    }
}

/// A release, and how much of it the game wants.
pub(super) struct Goal {
    pub(super) target: Target,
    pub(super) groups: Vec<String>,
    pub(super) preference: Preference,
}
