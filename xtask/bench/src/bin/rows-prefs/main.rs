//! The `prefs/` rows: `sortie-prefs` beside its peers.

mod files;
mod keys;
mod slot;
mod stores;
mod structs;

use harness::Goal::Ratio;
use harness::row;

fn main() {
    row("prefs/get", Ratio(0.8), keys::get);
    row("prefs/set", Ratio(0.8), keys::set);
    row("prefs/save", Ratio(0.9), files::save);
    row("prefs/open", Ratio(1.2), files::open);
    row("prefs/store", Ratio(1.4), structs::store);
    row("prefs/load", Ratio(1.6), structs::load);
    row("prefs/slot", Ratio(0.6), slot::store_and_save);
}
