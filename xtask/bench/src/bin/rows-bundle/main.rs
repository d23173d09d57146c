//! The `bundle/` rows. Every entrant's answers are checked against the source files first.

mod archives;
mod bita;
mod loading;
mod reading;
mod release;
mod updating;

use std::cell::LazyCell;

use harness::{Goal::Ratio, content::generate, row};
use release::Release;

fn main() {
    let generated = harness::scratch();
    let releases = LazyCell::new(|| {
        let folders = harness::assets().unwrap_or_else(|| generate(generated.path(), 3500));
        folders.map(Release::read)
    });
    let sites = LazyCell::new(|| updating::Sites::publish(&releases[0], &releases[1]));
    let new = || &releases[1];

    row("bundle/open", Ratio(20.0), |row| reading::open(row, new()));
    row("bundle/read", Ratio(2.0), |row| reading::read(row, new()));
    row("bundle/pack", Ratio(2.0), |row| reading::pack(row, new()));
    row("bundle/download", Ratio(4.0), |row| sites.download(row));
    row("bundle/update", Ratio(4.0), |row| sites.update(row));
    row("bundle/moved", Ratio(6.0), updating::moved);
    row("bundle/load", Ratio(1.0), |row| loading::load(row, new()));
}
