//! What the commands `publish` and `info` print.

use indicatif::DecimalBytes as Size;
use sortie_bundle::{Published, SiteInfo};

/// The most names that are printed for each kind of change.
const MAX_NAMES: usize = 10;

pub fn published(published: &Published, dry_run: bool) -> String {
    let (release, assets, changes) = (published.release, published.assets, &published.changes);
    if !published.added {
        return format!("nothing has changed since release {release}");
    }
    let size = Size(published.upload_size);
    let mut text = match dry_run {
        true => format!("would publish release {release}: {assets} assets, {size} to upload"),
        false => format!("published release {release}: {assets} assets, {size} to upload"),
    };
    let moved = changes.moved.iter();
    let moved = moved.map(|(name, from, to)| format!("{name}: from {from} to {to}"));
    for (change, names) in [
        ("added", &changes.added),
        ("changed", &changes.changed),
        ("removed", &changes.removed),
        ("moved", &moved.collect()),
    ] {
        text += &format!("\n{change} {}", names.len());
        text.extend(names.iter().take(MAX_NAMES).map(|n| format!("\n  {n}")));
        if names.len() > MAX_NAMES {
            text += &format!("\n  and {} more", names.len() - MAX_NAMES);
        }
    }
    text += &match published.update_size.map(Size) {
        Some(size) => format!("\na player on the last release will download {size} in all"),
        None => "\na new player will download".into(),
    };
    for (group, &size) in &published.group_sizes {
        text += &format!("\n  {group}: {}", Size(size));
    }
    if let app @ 1.. = published.min_app {
        text += &format!("\nonly apps of version {app} or later can update");
    }
    if published.new_key {
        text += "\nthe key has changed: only apps that hold this one can update";
    }
    text
}

pub fn site(info: SiteInfo) -> String {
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
    text
}
