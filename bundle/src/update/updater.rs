//! The game's handle on its store and its site.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ed25519_dalek::VerifyingKey;

use super::device::Device;
use super::plan::{Head, Plan};
use super::session::Session;
use crate::disk::Folder;
use crate::error::At;
use crate::job::Reporter;
use crate::name::{self, Preference};
use crate::net::{Address, Client, Http, Local, Transport};
use crate::store::Store;
use crate::store::state::Trust;
use crate::{Bundle, Error, Job, Result};

const CONNECTIONS: usize = 5;
const TIMEOUT: Duration = Duration::from_secs(10);
const RETRIES: u32 = 3;

/// Keeps a store folder up to date with a site: [`check`](Self::check), [`plan`](Self::plan),
/// [`download`](Self::download).
///
/// Whatever fails, and whenever the process dies, the store opens as one whole release, and the
/// next download goes on from what has come. It is cheap to clone, and clones share what is
/// [`installed`](Self::installed).
#[derive(Clone)]
#[doc(alias = "Caching")]
pub struct Updater {
    session: Session,
    /// `None` when the site is not reached by the built-in HTTP client.
    address: Option<Address>,
    timeout: Duration,
}

impl Updater {
    /// Opens `store`, a folder that the updater makes and owns. It does not use the network.
    ///
    /// `builtin` is the app's built-in file, if it has one, and gives the variants. `site` is an
    /// `http://` or `https://` address, or a folder. A release must be signed by one of
    /// `public_keys`, each as `keygen` printed it; ship a spare, for the day that one is lost.
    /// `app_version` is compared with a release's least app version.
    pub fn new(
        builtin: impl Into<Option<Bundle>>,
        store: impl AsRef<Path>,
        site: &str,
        public_keys: impl IntoIterator<Item: AsRef<str>>,
        app_version: u64,
    ) -> Result<Self> {
        let store = store.as_ref();
        let folder = Folder::new(&std::path::absolute(store).at(store)?);
        Self::on(folder, builtin.into(), site, public_keys, app_version)
    }

    pub(crate) fn on(
        folder: Folder,
        builtin: Option<Bundle>,
        site: &str,
        public_keys: impl IntoIterator<Item: AsRef<str>>,
        app: u64,
    ) -> Result<Self> {
        let keys = (1..)
            .zip(public_keys)
            .map(|(nth, key)| public_key(nth, key.as_ref()));
        let keys: Vec<_> = keys.collect::<Result<_>>()?;
        if keys.is_empty() {
            return Err(Error::invalid(
                "the public keys",
                "there must be at least one",
            ));
        }
        let trust = Trust { keys, app };
        let address = Address::parse(site)?;
        let client = Client {
            transport: Arc::new(Local(site.into())),
            site: address
                .as_ref()
                .map_or(site, |address| &address.shown)
                .into(),
            retries: RETRIES,
        };
        let session = Session {
            device: Arc::new(Device::open(Store::new(folder, builtin.as_ref())?, trust)?),
            client,
            connections: CONNECTIONS,
            preference: builtin
                .map(|builtin| builtin.preference)
                .unwrap_or_default(),
        };
        Ok(Self {
            session,
            address,
            timeout: TIMEOUT,
        }
        .connect())
    }

    fn connect(mut self) -> Self {
        if let Some(address) = self.address.clone() {
            let http = Http::new(address, self.session.connections, self.timeout);
            self.session.client.transport = Arc::new(http);
        }
        self
    }

    /// Sets the variants to download and to read, best first. After a change of language, plan and
    /// download again; the old language's assets stay until a release changes them.
    #[must_use]
    pub fn variants(mut self, variants: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.session.preference = Preference::new(variants);
        self
    }

    /// Sets how many requests run at once: 5 by default, and at least 1.
    #[must_use]
    pub fn connections(mut self, connections: usize) -> Self {
        self.session.connections = connections.max(1);
        self.connect()
    }

    /// Sets how long a connection may be silent: 10 seconds by default. A slow one never times out.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self.connect()
    }

    /// Sets how often in a row a request may fail and be made again: 3 times by default, after
    /// pauses that start near 0.2 seconds and double.
    #[must_use]
    pub fn retries(mut self, retries: u32) -> Self {
        self.session.client.retries = retries;
        self
    }

    /// Reaches the site through `transport`. The address given to [`new`](Self::new) then only
    /// names the site in errors.
    #[must_use]
    pub fn transport(mut self, transport: impl Transport) -> Self {
        self.address = None;
        self.session.client.transport = Arc::new(transport);
        self
    }

    /// The release that can be played now: the newer of the built-in one and the store's. It does
    /// no I/O, and follows this updater's downloads.
    pub fn installed(&self) -> Bundle {
        self.session.device.bundle(&self.session.preference)
    }

    /// Fetches the site's head, and tells whether it is newer and whether this app may use it.
    #[doc(alias = "CheckForCatalogUpdates")]
    pub fn check(&self) -> Job<Head> {
        self.spawn(|session, reporter| session.check(reporter))
    }

    /// Fetches the release's index, and works out what `groups` and every group that is installed
    /// already are missing.
    ///
    /// Plan for a head that is up to date too: the installed release may lack a group or a variant,
    /// or need repair. If it does not, this makes no request and gives an empty plan. A group that
    /// the release lacks is an error, and so is a release that needs a newer app.
    #[doc(alias = "UpdateCatalogs")]
    pub fn plan(&self, head: Head, groups: impl IntoIterator<Item: AsRef<str>>) -> Job<Plan> {
        let groups = Some(names(groups));
        self.spawn(|session, reporter| session.plan(Some(head), groups, reporter))
    }

    /// [`plan`](Self::plan), for every group of the release.
    pub fn plan_all(&self, head: Head) -> Job<Plan> {
        self.spawn(|session, reporter| session.plan(Some(head), None, reporter))
    }

    /// [`plan`](Self::plan), staying on the installed release: for a group or a language that is
    /// wanted in the middle of a game.
    pub fn plan_installed(&self, groups: impl IntoIterator<Item: AsRef<str>>) -> Job<Plan> {
        let groups = Some(names(groups));
        self.spawn(|session, reporter| session.plan(None, groups, reporter))
    }

    /// Fetches what the plan is missing, switches to its release, and gives the new bundle. Open
    /// bundles keep reading their own. Progress counts the bytes on the wire, after those that an
    /// earlier try has left in the store. If old packs are merged at the end, the total then grows by
    /// the bytes to copy.
    ///
    /// It waits while another download, in any process, is writing to the store. If that one
    /// installs a newer release, the plan's groups are fetched for the newer.
    #[doc(alias = "DownloadDependenciesAsync")]
    pub fn download(&self, plan: Plan) -> Job<Bundle> {
        self.spawn(|session, reporter| session.download(plan, reporter))
    }

    /// Deletes a downloaded group, and gives the bundle without it. What shared a pack with the
    /// group is copied first, and the space is free once older bundles are dropped.
    #[doc(alias = "ClearDependencyCacheAsync")]
    pub fn remove_group(&self, group: &str) -> Job<Bundle> {
        let group = name::normalize(group).into_owned();
        self.spawn(move |session, reporter| session.remove_group(&group, reporter))
    }

    fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Session, &Reporter) -> Result<T> + Send + 'static,
    ) -> Job<T> {
        let session = self.session.clone();
        Job::spawn("sortie-update", move |reporter| work(&session, reporter))
    }
}

fn names(names: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    names
        .into_iter()
        .map(|name| name::normalize(name.as_ref()).into())
        .collect()
}

/// The error never quotes the text, which may be the secret key by mistake.
fn public_key(nth: usize, text: &str) -> Result<VerifyingKey> {
    let mut bytes = [0; 32];
    let digits = hex::decode_to_slice(text.trim_start_matches('\u{feff}').trim(), &mut bytes).ok();
    digits
        .and_then(|()| VerifyingKey::from_bytes(&bytes).ok())
        .ok_or_else(|| {
            Error::invalid(
                format!("public key {nth}"),
                "it must be the 64 hex digits that keygen printed",
            )
        })
}

impl fmt::Debug for Updater {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Updater")
            .field("site", &self.session.client.site)
            .field("installed", &self.installed())
            .finish_non_exhaustive()
    }
}
