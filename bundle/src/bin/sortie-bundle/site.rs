//! The commands `publish` and `info`, and what they print.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use indicatif::DecimalBytes as Size;
use sortie_bundle::{Allow, PublishOptions, Published, SecretKey};

use crate::Result;
use crate::bar::watch;

/// The most names that are printed for each kind of change.
const MAX_NAMES: usize = 10;

#[derive(Args)]
pub struct Publish {
    /// The folder of assets.
    src: PathBuf,
    /// The folder that the host serves.
    site: PathBuf,
    /// The file that `keygen` wrote.
    #[arg(long, value_name = "SECRET")]
    key: PathBuf,
    /// The release's number. Required for an empty site. With it, a release is always added. [default: the next]
    #[arg(long, value_name = "N")]
    release: Option<u64>,
    /// The least app version that may install it. [default: the last release's]
    #[arg(long, value_name = "N")]
    min_app: Option<u64>,
    /// Also write the release to this file, to ship in the app.
    #[arg(long, value_name = "FILE")]
    builtin: Option<PathBuf>,
    /// Go ahead with a change that is usually a mistake. Repeat for more.
    #[arg(long, value_name = "CHANGE", value_delimiter = ',')]
    allow: Vec<Allow>,
    /// Print what would be published, and write nothing.
    #[arg(long)]
    dry_run: bool,
}

impl Publish {
    pub fn run(self, out: &mut impl Write) -> Result {
        let (key, mut options) = (SecretKey::load(self.key)?, PublishOptions::default());
        options.release = self.release;
        options.min_app = self.min_app;
        options.builtin = self.builtin;
        options.allow = self.allow;
        options.dry_run = self.dry_run;
        let job = sortie_bundle::publish(self.src, self.site, &key, options);
        report(&watch("publishing", job)?, self.dry_run, out)
    }
}

fn report(published: &Published, dry_run: bool, out: &mut impl Write) -> Result {
    let (release, assets, changes) = (published.release, published.assets, &published.changes);
    if !published.added {
        return Ok(writeln!(
            out,
            "nothing has changed since release {release}"
        )?);
    }
    let verb = if dry_run {
        "would publish"
    } else {
        "published"
    };
    let size = Size(published.upload_size);
    writeln!(
        out,
        "{verb} release {release}: {assets} assets, {size} to upload"
    )?;
    let moved = changes.moved.iter();
    let moved = moved.map(|(name, from, to)| format!("{name}: from {from} to {to}"));
    for (change, names) in [
        ("added", &changes.added),
        ("changed", &changes.changed),
        ("removed", &changes.removed),
        ("moved", &moved.collect()),
    ] {
        writeln!(out, "{change} {}", names.len())?;
        for name in names.iter().take(MAX_NAMES) {
            writeln!(out, "  {name}")?;
        }
        if names.len() > MAX_NAMES {
            writeln!(out, "  and {} more", names.len() - MAX_NAMES)?;
        }
    }
    match published.update_size.map(Size) {
        Some(size) => writeln!(out, "a player on the last release will download {size}")?,
        None => writeln!(out, "a new player will download")?,
    }
    for (group, &size) in &published.group_sizes {
        writeln!(out, "  {group}: {}", Size(size))?;
    }
    if published.new_key {
        writeln!(
            out,
            "the key has changed: only apps that hold this one can update"
        )?;
    }
    Ok(())
}

pub fn info(site: &str, out: &mut impl Write) -> Result {
    let info = watch("reading", sortie_bundle::site_info(site))?;
    writeln!(out, "release {}", info.live.release)?;
    writeln!(out, "least app version {}", info.live.min_app)?;
    writeln!(out, "key {}\ngroups", info.live.key)?;
    for (group, (assets, size)) in info.groups {
        writeln!(out, "  {group}: {assets} assets, {}", Size(size))?;
    }
    writeln!(out, "history")?;
    for entry in info.history {
        let (release, min_app, key) = (entry.release, entry.min_app, &entry.key[..8]);
        let live = if entry == info.live { " (live)" } else { "" };
        writeln!(
            out,
            "  release {release}: least app version {min_app}, key {key}...{live}"
        )?;
    }
    Ok(())
}
