//! `sortie-prefs` beside its peers.

mod keys;
mod stores;
mod structs;

fn main() {
    let rows = harness::Rows::from_args();
    rows.row("prefs/get", 2.0, keys::get);
    rows.row("prefs/set", 2.0, keys::set);
    rows.row("prefs/save", 1.4, keys::save);
    rows.row("prefs/open", 3.0, keys::open);
    rows.row("prefs/store", 1.2, structs::store);
    rows.row("prefs/load", 2.5, structs::load);
}
