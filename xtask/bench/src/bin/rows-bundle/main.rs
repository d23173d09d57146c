//! The `bundle/` rows. Every entrant's answers are checked against the source files first.

mod archives;
mod bita;
mod loading;
mod reading;
mod release;
mod updating;

use std::cell::LazyCell;

use release::Release;

fn main() {
    let rows = harness::Rows::from_args();
    let generated = harness::scratch();
    let releases = LazyCell::new(|| {
        let folders = harness::assets().unwrap_or_else(|| release::generate(generated.path()));
        folders.map(Release::read)
    });
    let sites = LazyCell::new(|| updating::Sites::publish(&releases[0], &releases[1]));
    let new = || &releases[1];

    rows.row("bundle/open", 20.0, |row| reading::open(row, new()));
    rows.row("bundle/read", 2.0, |row| reading::read(row, new()));
    rows.row("bundle/pack", 2.0, |row| reading::pack(row, new()));
    rows.row("bundle/download", 4.0, |row| sites.download(row));
    rows.row("bundle/update", 4.0, |row| sites.update(row));
    rows.row("bundle/moved", 6.0, updating::moved);
    rows.row("bundle/load", 1.0, |row| loading::load(row, new()));
}
