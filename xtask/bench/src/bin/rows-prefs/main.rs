//! `sortie-prefs` beside its peers.

mod keys;
mod stores;
mod structs;

fn main() {
    let rows = harness::Rows::from_args();
    rows.row("prefs/get", 1.0, keys::get);
    rows.row("prefs/set", 1.0, keys::set);
    rows.row("prefs/save", 1.0, keys::save);
    rows.row("prefs/open", 1.3, keys::open);
    rows.row("prefs/store", 1.5, structs::store);
    rows.row("prefs/load", 2.0, structs::load);
}
