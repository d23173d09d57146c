//! The command line of `cargo xtask`.

use clap::Parser;
use xtask::{bench, ci, demo, map, pictures};

/// Sortie's demo game, checks and benchmarks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Ship, update, boot and play a small tactics game on all five crates.
    Demo(demo::Args),
    /// Check formatting, lints, tests, docs, each feature alone, and that no crate needs another.
    Ci,
    /// Time each crate beside its peers.
    Bench(bench::Args),
    /// Draw a Tiled or Moving AI map, or find the paths of its scenarios.
    Map(map::Args),
    /// Draw the manual's pictures again, from real results.
    Pictures,
}

fn main() {
    let outcome = match Task::parse() {
        Task::Demo(args) => demo::run(args),
        Task::Ci => ci::run(),
        Task::Bench(args) => bench::run(args),
        Task::Map(args) => map::run(args),
        Task::Pictures => pictures::run(),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        std::process::exit(1);
    }
}
