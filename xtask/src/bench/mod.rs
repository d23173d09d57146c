//! `cargo xtask bench`: builds and runs the binaries in `xtask/bench`, and reports what they measure.

mod chart;
mod rows;
mod scale;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{self, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use comfy_table::{Table, presets::ASCII_MARKDOWN};
use serde::de::DeserializeOwned;
use xshell::{Shell, cmd};

use crate::new_project::CRATES;

/// The command line.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Run only the rows that start with this. `scale` or `scale/PREFIX` checks the bounds.
    #[arg(default_value = "", hide_default_value = true)]
    prefix: String,
    /// Also write the figures as JSON.
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also draw the rows as an SVG chart.
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Two releases of a game's assets, in place of a generated set.
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"])]
    assets: Vec<PathBuf>,
}

/// Runs the benchmarks and prints their table.
pub fn run(args: Args) -> Result<()> {
    let save = |path: &Option<PathBuf>, text| path.iter().try_for_each(|to| fs::write(to, &text));
    if let Some(prefix) = args.prefix.strip_prefix("scale") {
        let prefix = prefix.trim_start_matches('/');
        let mut checks: Vec<scale::Bound> = measure("scale", prefix, &args.assets)?;
        for name in CRATES {
            if format!("{name}/build").starts_with(prefix) {
                checks.push(scale::first_build(name)?);
            }
        }
        ensure!(!checks.is_empty(), "no check starts with {prefix:?}");
        println!("{}", scale::table(&checks));
        save(&args.json, serde_json::to_string_pretty(&checks)?)?;
        checks.retain(|check| check.figure > check.limit);
        let failed = Vec::from_iter(checks.into_iter().map(|check| check.name));
        ensure!(failed.is_empty(), "over the limit: {}", failed.join(", "));
    } else {
        let rows = rows::worst_cases(measure("rows", &args.prefix, &args.assets)?);
        ensure!(!rows.is_empty(), "no row starts with {:?}", args.prefix);
        println!("{}", rows::table(&rows));
        save(&args.json, serde_json::to_string_pretty(&rows)?)?;
        save(&args.chart, chart::draw(&rows))?;
    }
    Ok(())
}

/// Builds and runs the `kind` binary of each crate that `prefix` can select, one at a time.
fn measure<T: DeserializeOwned>(kind: &str, prefix: &str, assets: &[PathBuf]) -> Result<Vec<T>> {
    let mut assets_flag = Vec::from_iter(assets.first().map(|_| PathBuf::from("--assets")));
    for folder in assets {
        ensure!(folder.is_dir(), "--assets: {folder:?} is not a folder");
        assets_flag.push(path::absolute(folder)?);
    }
    let sh = Shell::new()?;
    sh.change_dir(crate::root());
    let mut results = Vec::new();
    let selected = |name: &&str| name.starts_with(prefix) || prefix.starts_with(name);
    for name in CRATES.into_iter().filter(selected) {
        if (kind, name) == ("scale", "bundle") {
            cmd!(sh, "cargo build --release -p sortie-bundle --features cli").run()?;
        }
        let cargo = cmd!(sh, "cargo run --release --features {name}");
        let cargo = cargo.args(["--manifest-path", "xtask/bench/Cargo.toml"]);
        let run = cargo.args(["--bin", &format!("{kind}-{name}"), "--", prefix]);
        results.extend(read_results(run.args(&assets_flag).into())?);
    }
    Ok(results)
}

/// Runs a benchmark. Shows each case's figures and any error, but not criterion's account of every sample.
fn read_results<T: DeserializeOwned>(mut benchmark: Command) -> Result<Vec<T>> {
    benchmark.stdout(Stdio::null()).stderr(Stdio::piped());
    let (mut child, mut results) = (benchmark.spawn()?, Vec::new());
    for line in BufReader::new(child.stderr.take().expect("it is piped")).lines() {
        let line = line?;
        let chatter = ["Benchmarking ", "Warning: Unable to complete"];
        if line.starts_with('{') {
            results.push(serde_json::from_str(&line)?);
        } else if !line.is_empty() && !chatter.iter().any(|start| line.starts_with(start)) {
            eprintln!("{line}");
        }
    }
    ensure!(child.wait()?.success(), "{benchmark:?} failed");
    Ok(results)
}

/// A Markdown table, under the names in `heading`, which `|` separates.
fn markdown(heading: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(ASCII_MARKDOWN).add_rows(rows);
    table.set_header(heading.split('|')).to_string()
}
