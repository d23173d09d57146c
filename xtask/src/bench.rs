//! `cargo xtask bench`: builds and runs the binaries in `xtask/bench`, and reports what they measure.
//!
//! There are two kinds of benchmark. A *row* times Sortie beside its peers. A *bound* checks that
//! one measure stays under a limit at a large scale. The binaries report each row or bound as a
//! line of JSON on standard error.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use comfy_table::Table;
use comfy_table::presets::ASCII_MARKDOWN;
use xshell::{Cmd, Shell, cmd};

use crate::chart::{Bar, Chart};

const BOUND_COLUMNS: &[&str] = &["Bound", "Measured", "Counts", "Limit"];
const ROW_COLUMNS: &[&str] = &[
    "Row",
    "Worst case",
    "Sortie",
    "Best peer",
    "Its figure",
    "Ratio",
    "Goal",
];
// Positions in `ROW_COLUMNS`. A bound's name comes first too.
const NAME_COLUMN: usize = 0;
const PEER_COLUMN: usize = 3;
const RATIO_COLUMN: usize = 5;

/// How the lines start that criterion prints about every sample. They are not shown.
const CRITERION_NOISE: [&str; 2] = ["Benchmarking ", "Warning: Unable to complete"];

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

/// What a benchmark reports of one row or one bound.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Report {
    /// The text of each column of the table.
    cells: Vec<String>,
    /// What `--json` writes.
    figures: serde_json::Value,
    /// The ratio that meets a row's goal.
    least_ratio: f64,
    /// Whether a bound is broken.
    is_past_limit: bool,
}

/// Runs the benchmarks, one at a time, and prints their table.
pub fn run(args: Args) -> Result<()> {
    let assets = absolute_folders(&args.assets)?;
    let shell = Shell::new()?;
    shell.change_dir(crate::root());

    let bounds_prefix = args.prefix.strip_prefix("scale");
    let reports = match bounds_prefix {
        Some(prefix) => run_bounds(&shell, prefix.trim_start_matches('/'), &assets)?,
        None => run_rows(&shell, &args.prefix, &assets)?,
    };
    ensure!(!reports.is_empty(), "nothing starts with {:?}", args.prefix);

    if bounds_prefix.is_some() {
        print_table(BOUND_COLUMNS, &reports);
    } else {
        if let Some(file) = &args.chart {
            write_chart(file, &reports)?;
        }
        print_table(ROW_COLUMNS, &reports);
    }
    if let Some(file) = &args.json {
        write_json(file, &reports)?;
    }
    check_limits(&reports)
}

/// The benchmarks run in another folder, so they need absolute paths.
fn absolute_folders(folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut absolute = Vec::new();
    for folder in folders {
        ensure!(folder.is_dir(), "--assets: {folder:?} is not a folder");
        absolute.push(path::absolute(folder)?);
    }
    Ok(absolute)
}

/// Checks the bounds whose names start with `prefix`.
fn run_bounds(shell: &Shell, prefix: &str, assets: &[PathBuf]) -> Result<Vec<Report>> {
    // Some bounds measure this program.
    cmd!(shell, "cargo build --release -p sortie-bundle")
        .args(["--features", "cli"])
        .run()?;

    let benchmark = cargo_run(shell, "scale").args(["--", prefix]).args(assets);
    run_benchmark(benchmark.into())
}

/// Times the rows whose names start with `prefix`. A row's name starts with that of its crate.
fn run_rows(shell: &Shell, prefix: &str, assets: &[PathBuf]) -> Result<Vec<Report>> {
    let mut reports = Vec::new();
    for name in crate::CRATES {
        let may_have_rows = name.starts_with(prefix) || prefix.starts_with(name);
        if !may_have_rows {
            continue;
        }
        let benchmark = cargo_run(shell, &format!("rows-{name}"))
            .args(["-F", name, "--", prefix])
            .args(assets);
        reports.extend(run_benchmark(benchmark.into())?);
    }
    Ok(reports)
}

/// The command that builds and runs one of the benchmarks' binaries.
fn cargo_run<'a>(shell: &'a Shell, binary: &str) -> Cmd<'a> {
    let manifest = "xtask/bench/Cargo.toml";
    cmd!(shell, "cargo run -r --manifest-path {manifest} --bin").arg(binary)
}

/// Runs a benchmark and collects its reports. It shows the figures of each case, and any error.
fn run_benchmark(mut benchmark: Command) -> Result<Vec<Report>> {
    benchmark.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = benchmark.spawn()?;
    let stderr = child.stderr.take().expect("it is piped");

    let mut reports = Vec::new();
    for line in BufReader::new(stderr).lines() {
        let line = line?;
        if line.starts_with('{') {
            reports.push(serde_json::from_str(&line)?);
        } else if !is_noise(&line) {
            eprintln!("{line}");
        }
    }

    let status = child.wait()?;
    ensure!(status.success(), "{benchmark:?} failed");
    Ok(reports)
}

fn is_noise(line: &str) -> bool {
    line.is_empty() || CRITERION_NOISE.iter().any(|start| line.starts_with(start))
}

fn print_table(columns: &[&str], reports: &[Report]) {
    let mut table = Table::new();
    table.load_preset(ASCII_MARKDOWN);
    table.set_header(columns);
    for report in reports {
        table.add_row(&report.cells);
    }
    println!("{table}");
}

fn write_chart(file: &Path, rows: &[Report]) -> Result<()> {
    let mut bars = Vec::new();
    for row in rows {
        bars.push(Bar {
            name: &row.cells[NAME_COLUMN],
            peer: &row.cells[PEER_COLUMN],
            ratio_text: &row.cells[RATIO_COLUMN],
            ratio: row.figures["ratio"].as_f64().unwrap_or_default(),
            goal: row.least_ratio,
        });
    }
    let chart = Chart { bars };
    fs::write(file, chart.to_string())?;
    Ok(())
}

fn write_json(file: &Path, reports: &[Report]) -> Result<()> {
    let figures: Vec<_> = reports.iter().map(|report| &report.figures).collect();
    let json = serde_json::to_string_pretty(&figures)?;
    fs::write(file, json)?;
    Ok(())
}

/// Fails if any bound is broken.
fn check_limits(reports: &[Report]) -> Result<()> {
    let broken: Vec<&str> = reports
        .iter()
        .filter(|report| report.is_past_limit)
        .map(|report| report.cells[NAME_COLUMN].as_str())
        .collect();
    ensure!(broken.is_empty(), "over the limit: {}", broken.join(", "));
    Ok(())
}
