//! The `prefs/` rows: `sortie-prefs` beside its peers.

mod files;
mod keys;
mod stores;
mod structs;

use harness::Goal::Ratio;
use harness::row;

fn main() {
    row("prefs/get", Ratio(1.0), keys::get);
    row("prefs/set", Ratio(1.0), keys::set);
    row("prefs/save", Ratio(1.0), files::save);
    row("prefs/open", Ratio(1.3), files::open);
    row("prefs/store", Ratio(1.5), structs::store);
    row("prefs/load", Ratio(2.0), structs::load);
}
