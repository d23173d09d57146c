//! A studio with a site for each of two apps, and a record of all that it has published.

use std::{collections::BTreeMap, path::PathBuf, sync::LazyLock};

use anyhow::Result;
use fastrand::Rng;
use sortie_bundle::{Allow, PublishOptions, SecretKey, prune, publish};
use xshell::Shell;

pub const LANGUAGES: [&str; 3] = ["en", "fr", "de"];
pub static KEY: LazyLock<SecretKey> = LazyLock::new(|| SecretKey::generate().unwrap());
const RULES: &str =
    "variants = { en = ['en'], fr = ['fr'], de = ['de'] }\nbuiltin.variants = ['en']";

#[derive(Clone, Default)]
pub struct Release {
    /// Its place in the record. It is also the text of the asset `serial`.
    pub serial: usize,
    pub app: u64,
    pub min_app: u64,
    pub number: u64,
    pub files: BTreeMap<String, String>,
}

impl Release {
    pub fn is_good(&self) -> bool {
        !self.files.values().any(|text| text == "typo")
    }
}

#[derive(Default)]
pub struct Studio {
    pub dir: PathBuf,
    pub releases: Vec<Release>,
    /// By app: the newest release on its site, and in the site's backup.
    pub newest: BTreeMap<u64, Release>,
    pub backups: BTreeMap<u64, Release>,
}

impl Studio {
    pub fn site(&self, app: u64) -> PathBuf {
        self.dir.join(format!("site-{app}"))
    }

    /// Publishes a release for `app`. Its first is good, and is built into it.
    pub fn publish(&mut self, app: u64, random: &mut Rng) -> Result<()> {
        let (serial, is_first) = (self.releases.len(), !self.newest.contains_key(&app));
        // Now and then it rolls back to the art and scene of any earlier good release.
        let mut earlier = self.releases.iter().filter(|it| it.is_good());
        let base = earlier.nth_back(random.usize(..=serial / 8) * usize::from(random.u8(..5) == 0));
        let mut new = base.cloned().unwrap_or_default();
        (new.serial, new.app, new.min_app) = (serial, app, app);
        let files = &mut new.files;
        for name in ["scene", "art/1", "art/2", "intro/film"] {
            if !files.contains_key(name) || random.u8(..4) == 0 {
                let text = (0..2000).map(|_| random.alphabetic()).collect();
                files.insert(name.into(), text);
            }
        }
        files.extend(LANGUAGES.map(|tag| (format!("{tag}/words"), format!("{tag} {serial}"))));
        files.insert("serial".into(), serial.to_string());
        let mut groups = "groups.intro = ['intro']";
        match random.u8(..12) {
            _ if is_first => {}
            0 => files.extend(LANGUAGES.map(|tag| (format!("{tag}/words"), "typo".into()))),
            1 => files.extend([("scene".into(), "typo".into())]),
            2 => new.min_app += 1,
            3 | 4 => (_, groups) = (files.remove("intro/film"), ""),
            _ => {}
        }
        let (sh, source) = (Shell::new()?, self.dir.join(serial.to_string()));
        sh.write_file(source.join("bundle.toml"), format!("{RULES}\n{groups}"))?;
        for (name, text) in files {
            sh.write_file(source.join(name), text)?;
        }
        // App 2 starts at app 1's next number, which app 1's hotfixes then pass.
        let before = self.newest.get(&app).or(self.newest.get(&1));
        new.number = before.map_or(1, |it| it.number + 1);
        let mut options = PublishOptions::default();
        (options.release, options.min_app) = (Some(new.number), Some(new.min_app));
        options.allow = vec![Allow::Group];
        options.builtin = is_first.then(|| self.site(app).with_extension("pack"));
        publish(source, self.site(app), &KEY, options).wait()?;
        self.releases.push(new.clone());
        self.newest.insert(app, new);
        Ok(())
    }

    /// One day's work on the site of `app`.
    pub fn work(&mut self, app: u64, random: &mut Rng) -> Result<()> {
        let (site, backup) = (self.site(app), self.site(app).with_extension("backup"));
        let sh = Shell::new()?;
        let copy = |from: &PathBuf, to: &PathBuf| {
            sh.remove_path(to).and_then(|()| sh.create_dir(to))?;
            let files = sh.read_dir(from)?;
            files.iter().try_for_each(|file| sh.copy_file(file, to))
        };
        match random.u8(..70) {
            _ if !self.newest.contains_key(&app) => self.publish(app, random)?,
            0..10 => self.publish(app, random)?,
            10 | 11 => drop(prune(site, random.usize(1..4))?),
            12..16 => {
                copy(&site, &backup)?;
                self.backups.insert(app, self.newest[&app].clone());
            }
            16 if self.backups.contains_key(&app) => {
                copy(&backup, &site)?;
                self.newest.insert(app, self.backups[&app].clone());
            }
            _ => {}
        }
        Ok(())
    }
}
