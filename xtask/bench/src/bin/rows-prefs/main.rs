//! `sortie-prefs` beside its peers.

mod keys;
mod stores;
mod structs;

use harness::{Goal::Ratio, row};

fn main() {
    row("prefs/get", Ratio(1.0), keys::get);
    row("prefs/set", Ratio(1.0), keys::set);
    row("prefs/save", Ratio(1.0), keys::save);
    row("prefs/open", Ratio(1.3), keys::open);
    row("prefs/store", Ratio(1.5), structs::store);
    row("prefs/load", Ratio(2.0), structs::load);
}
