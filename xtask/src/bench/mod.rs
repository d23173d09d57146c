//! `cargo xtask bench`: builds and runs the binaries in `xtask/bench`, and reports what they measure.

mod chart;
mod rows;
mod scale;
mod table;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{self, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use xshell::{Shell, cmd};

use crate::new_project::CRATES;

/// The command line.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Run only the rows that start with this. `scale` or `scale/PREFIX` runs the growth checks.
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
        let mut checks = measure("scale", prefix, &args.assets)?;
        for name in CRATES {
            if format!("{name}/build").starts_with(prefix) {
                checks.push(scale::first_build(name)?);
            }
        }
        ensure!(!checks.is_empty(), "no check starts with {prefix:?}");
        print!("{}", scale::tables(&checks));
        save(&args.json, serde_json::to_string_pretty(&checks)?)?;
        let failed = scale::failed(&checks);
        ensure!(failed.is_empty(), "over the limit: {}", failed.join(", "));
    } else {
        let rows = rows::worst_cases(measure("rows", &args.prefix, &args.assets)?);
        ensure!(!rows.is_empty(), "no row starts with {:?}", args.prefix);
        print!("{}", rows::table(&rows));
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
    let folder = sh.create_temp_dir()?;
    let out = folder.path().join("results.jsonl");
    sh.write_file(&out, "")?;
    let selected = |name: &&str| name.starts_with(prefix) || prefix.starts_with(name);
    for name in CRATES.into_iter().filter(selected) {
        if kind == "scale" && matches!(name, "prefs" | "bundle") {
            cmd!(sh, "cargo build --release -p sortie-{name} --features cli").run()?;
        }
        let cargo = cmd!(sh, "cargo run --release --features {name}");
        let cargo = cargo.args(["--manifest-path", "xtask/bench/Cargo.toml"]);
        let run = cargo.args(["--bin", &format!("{kind}-{name}"), "--", prefix]);
        run_without_chatter(run.arg("--out").arg(&out).args(&assets_flag).into())?;
    }
    let results = sh.read_file(out)?;
    let results = results.lines().map(serde_json::from_str);
    Ok(results.collect::<Result<_, _>>()?)
}

/// Shows each case's result and any error, but not criterion's account of every sample.
fn run_without_chatter(mut benchmark: Command) -> Result<()> {
    benchmark.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = benchmark.spawn()?;
    for line in BufReader::new(child.stderr.take().expect("it is piped")).lines() {
        let line = line?;
        let chatter = ["Benchmarking ", "Warning: Unable to complete"];
        if !line.is_empty() && !chatter.iter().any(|start| line.starts_with(start)) {
            eprintln!("{line}");
        }
    }
    ensure!(child.wait()?.success(), "{benchmark:?} failed");
    Ok(())
}
