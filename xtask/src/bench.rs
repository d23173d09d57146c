//! `cargo xtask bench`: builds and runs the binaries in `xtask/bench`, and reports what they measure.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{self, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use comfy_table::{Table, presets::ASCII_MARKDOWN};
use xshell::{Shell, cmd};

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
struct Line {
    cells: Vec<String>,
    /// What `--json` writes.
    figures: serde_json::Value,
    /// The ratio that meets a row's goal.
    least_ratio: f64,
    is_past_limit: bool,
}

#[derive(askama::Template)]
#[template(path = "chart.svg")]
struct Chart<'a>(&'a [Line]);

impl Line {
    /// Where a row's ratio and its goal fall on the chart's logarithmic axis.
    fn bar(&self) -> (f64, f64) {
        let x = |ratio: f64| (2300.0 + 640.0 * ratio.max(0.5).log2()).round() / 10.0;
        let ratio = self.figures["ratio"].as_f64().unwrap_or_default();
        (x(ratio), x(self.least_ratio))
    }
}

/// Runs the benchmarks, one at a time, and prints their table.
pub fn run(args: Args) -> Result<()> {
    let mut assets = Vec::new();
    for folder in &args.assets {
        ensure!(folder.is_dir(), "--assets: {folder:?} is not a folder");
        assets.push(path::absolute(folder)?);
    }
    let (sh, mut lines, mut table) = (Shell::new()?, Vec::new(), Table::new());
    sh.change_dir(crate::root());
    let manifest = "xtask/bench/Cargo.toml";
    let binary = || cmd!(sh, "cargo run -r --manifest-path {manifest} --bin");
    if let Some(prefix) = args.prefix.strip_prefix("scale") {
        cmd!(sh, "cargo build --release -p sortie-bundle --features cli").run()?;
        let scale = binary().args(["scale", "--", prefix.trim_start_matches('/')]);
        lines = read_lines(scale.args(assets).into())?;
        table.set_header("Bound|Measured|Counts|Limit".split('|'));
    } else {
        let selected =
            |name: &&str| name.starts_with(&args.prefix) || args.prefix.starts_with(name);
        for name in crate::CRATES.into_iter().filter(selected) {
            let rows = binary().args([&format!("rows-{name}"), "-F", name, "--", &args.prefix]);
            lines.extend(read_lines(rows.args(&assets).into())?);
        }
        table.set_header("Row|Worst case|Sortie|Best peer|Its figure|Ratio|Goal".split('|'));
        if let Some(file) = args.chart.filter(|_| !lines.is_empty()) {
            fs::write(file, Chart(&lines).to_string())?;
        }
    }
    ensure!(!lines.is_empty(), "nothing starts with {:?}", args.prefix);
    table.add_rows(lines.iter().map(|line| &line.cells));
    println!("{}", table.load_preset(ASCII_MARKDOWN));
    if let Some(file) = args.json {
        let figures = Vec::from_iter(lines.iter().map(|line| &line.figures));
        fs::write(file, serde_json::to_string_pretty(&figures)?)?;
    }
    lines.retain(|line| line.is_past_limit);
    let failed = Vec::from_iter(lines.iter().map(|line| &*line.cells[0]));
    ensure!(failed.is_empty(), "over the limit: {}", failed.join(", "));
    Ok(())
}

/// Runs a benchmark. Shows each case's figures and any error, but not criterion's account of every sample.
fn read_lines(mut benchmark: Command) -> Result<Vec<Line>> {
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
