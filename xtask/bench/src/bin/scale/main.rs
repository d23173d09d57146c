//! The bounds of all five crates. A bound is a limit on a figure, such as a time or a size.

mod bounds;
mod build_time;
mod bundle;
mod large_games;
mod meter;
mod pool;
mod prefs;
mod procedure;
mod srpg_map;

fn main() {
    prefs::check();
    pool::check();
    procedure::check();
    bundle::check();
    large_games::check();
    srpg_map::check();
    build_time::check();
}
