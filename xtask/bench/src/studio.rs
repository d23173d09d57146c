//! A site, its key, and the players who update from it.

use std::path::{Path, PathBuf};

use sortie_bundle::{Allow, Bundle, PublishOptions, SecretKey, Updater};
use tempfile::TempDir;

use crate::Host;

/// A scratch folder that holds a site, a key, and the first release as a built-in file.
pub struct Studio {
    folder: TempDir,
    pub key: SecretKey,
    releases: u64,
}

impl Default for Studio {
    fn default() -> Self {
        let (folder, key) = (crate::scratch(), SecretKey::generate().unwrap());
        key.save(folder.path().join("secret")).unwrap();
        Self {
            folder,
            key,
            releases: 0,
        }
    }
}

impl Studio {
    /// `site`, `secret`, `builtin`, or a free name.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn publish(&mut self, source: &Path) {
        self.releases += 1;
        let mut options = PublishOptions::default();
        options.release = Some(self.releases);
        options.builtin = (self.releases == 1).then(|| self.path("builtin"));
        options.allow = vec![Allow::Removal];
        let job = sortie_bundle::publish(source, self.path("site"), &self.key, options);
        assert!(job.wait().unwrap().added);
    }

    pub fn builtin(&self) -> Bundle {
        Bundle::open(self.path("builtin")).unwrap()
    }

    /// The bytes that a player who has the built-in release downloads. `check` sees the result.
    pub fn download_size(&self, check: impl FnOnce(Bundle)) -> u64 {
        let host = Host::serve(&self.path("site")).unwrap();
        let updater = self.updater(Some(self.builtin()), &self.path("store"), &host.url());
        host.count(|| check(update(&updater)))
    }

    pub fn updater(&self, builtin: Option<Bundle>, store: &Path, url: &str) -> Updater {
        Updater::new(builtin, store, url, [self.key.public()], 1).unwrap()
    }
}

/// Checks, plans and downloads every group.
pub fn update(updater: &Updater) -> Bundle {
    let plan = updater.plan_all(updater.check().wait().unwrap());
    updater.download(plan.wait().unwrap()).wait().unwrap()
}
