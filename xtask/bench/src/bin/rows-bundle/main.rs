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
        let (old, new) = rows
            .assets()
            .unwrap_or_else(|| release::generate(generated.path()));
        (Release::read(old), Release::read(new))
    });
    let sites = LazyCell::new(|| updating::Sites::publish(&releases.0, &releases.1));

    rows.row("bundle/open", 20.0, |row| reading::open(row, &releases.1));
    rows.row("bundle/read", 2.0, |row| reading::read(row, &releases.1));
    rows.row("bundle/pack", 2.0, |row| reading::pack(row, &releases.1));
    rows.row("bundle/download", 4.0, |row| sites.download(row));
    rows.row("bundle/update", 4.0, |row| sites.update(row));
    rows.row("bundle/moved", 6.0, updating::moved);
    rows.row("bundle/load", 1.0, |row| loading::load(row, &releases.1));
}
