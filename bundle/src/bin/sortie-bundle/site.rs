//! The commands `publish` and `info`, and what they print.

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
    pub fn run(self) -> Result<String> {
        let (key, mut options) = (SecretKey::load(self.key)?, PublishOptions::default());
        options.release = self.release;
        options.min_app = self.min_app;
        options.builtin = self.builtin;
        options.allow = self.allow;
        options.dry_run = self.dry_run;
        let job = sortie_bundle::publish(self.src, self.site, &key, options);
        Ok(report(&watch("publishing", job)?, self.dry_run).join("\n"))
    }
}

fn report(published: &Published, dry_run: bool) -> Vec<String> {
    let (release, assets, changes) = (published.release, published.assets, &published.changes);
    if !published.added {
        return vec![format!("nothing has changed since release {release}")];
    }
    let size = Size(published.upload_size);
    let summary = format!("release {release}: {assets} assets, {size} to upload");
    let mut lines = vec![match dry_run {
        true => format!("would publish {summary}"),
        false => format!("published {summary}"),
    }];
    let moved = changes.moved.iter();
    let moved = moved.map(|(name, from, to)| format!("{name}: from {from} to {to}"));
    for (change, names) in [
        ("added", &changes.added),
        ("changed", &changes.changed),
        ("removed", &changes.removed),
        ("moved", &moved.collect()),
    ] {
        lines.push(format!("{change} {}", names.len()));
        lines.extend(names.iter().take(MAX_NAMES).map(|name| format!("  {name}")));
        if names.len() > MAX_NAMES {
            lines.push(format!("  and {} more", names.len() - MAX_NAMES));
        }
    }
    lines.push(match published.update_size.map(Size) {
        Some(size) => format!("a player on the last release will download {size}, with the head and the list of assets"),
        None => "a new player will download".into(),
    });
    for (group, &size) in &published.group_sizes {
        lines.push(format!("  {group}: {}", Size(size)));
    }
    if let app @ 1.. = published.min_app {
        lines.push(format!("only apps of version {app} or later can update"));
    }
    if published.new_key {
        lines.push("the key has changed: only apps that hold this one can update".into());
    }
    lines
}

pub fn info(site: &str) -> Result<String> {
    let info = watch("reading", sortie_bundle::site_info(site))?;
    let (release, app, key) = (info.live.release, info.live.min_app, &info.live.key);
    let mut text = format!("release {release}\nleast app version {app}\nkey {key}\ngroups");
    for (group, (assets, size)) in info.groups {
        text += &format!("\n  {group}: {assets} assets, {}", Size(size));
    }
    text += "\nhistory";
    for entry in info.history {
        let (release, app, key) = (entry.release, entry.min_app, &entry.key[..8]);
        let live = if entry == info.live { " (live)" } else { "" };
        text += &format!("\n  release {release}: least app version {app}, key {key}...{live}");
    }
    Ok(text)
}
