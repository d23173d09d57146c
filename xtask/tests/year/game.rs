//! A small game on the host that users copy.

use std::{ops::Range, path::Path};

use anyhow::{Error, Result, ensure};
use sortie_bundle::{Answer, Bundle, Transport, Updater};
use sortie_procedure::boot::{self, Mode, Poll, Polled};

use crate::{host::Host, studio::KEY};

pub struct Game(pub Host);

impl Game {
    pub fn open(dir: &Path, site: &Path, app: u64, online: bool) -> Result<Self> {
        let assets = Bundle::open(site.with_extension("pack"))?;
        let (site, keys) = (site.to_string_lossy(), [KEY.public()]);
        let mut updater = Updater::new(assets.clone(), dir.join("store"), &site, keys, app)?;
        if !online {
            updater = updater.transport(Offline).retries(0);
        }
        Ok(Self(Host {
            assets,
            updater,
            groups: &["base", "intro"],
            prefs: sortie_prefs::Prefs::open(dir.join("prefs"))?,
            update: Default::default(),
        }))
    }

    fn parse(&self, name: &str) -> Result<String> {
        let text = String::from_utf8(self.0.assets.read(name)?.into())?;
        ensure!(text != "typo", "{name} has a typo");
        Ok(text)
    }
}

impl boot::Host for Game {
    /// The serial of the release that it plays.
    type Procedure = usize;
    type Error = Error;

    fn mode(&mut self) -> Mode<'_, Error> {
        Mode::Updatable(&mut self.0)
    }

    fn saved_language(&self) -> Option<String> {
        self.0.prefs.get("language")
    }

    fn launch(&mut self, _: &str) -> Polled<(), Error> {
        self.parse("words").map(|_| Poll::Done(()))
    }

    fn load_scene(&mut self, _: &str) -> Polled<usize, Error> {
        for name in self.0.assets.list("")? {
            self.parse(&name)?;
        }
        Ok(Poll::Done(self.parse("serial")?.parse()?))
    }

    fn cancel(&mut self) {}
}

struct Offline;

impl Transport for Offline {
    fn get(&self, file: &str, _: Option<Range<u64>>) -> sortie_bundle::Result<Answer> {
        let (url, reason) = (file.into(), "airplane mode".into());
        Err(sortie_bundle::Error::Network { url, reason })
    }
}
