//! Serves the page to headless Chromium, and checks what it reports.
//!
//! Usage: `runner PAGE.wasm GAME.pack [CHROMIUM-FLAG]...`

#[expect(dead_code, reason = "nothing is counted here")]
#[path = "../../../src/server.rs"]
mod server;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{env, fs, sync::mpsc, thread, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use wasm_bindgen_cli_support::Bindgen;

/// The save that did not fit must not have harmed the one before it.
const EXPECTED: [&str; 5] = [
    "visit 1 by a stranger",
    "full",
    "visit 2 by 田鼠",
    "full",
    "The Two Fords has a tent: \"Obstacle\"",
];

const FLAGS: &str = "--headless --enable-logging=stderr --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync";

fn main() -> Result<()> {
    let args: Vec<_> = env::args().collect();
    let [_, wasm, pack, flags @ ..] = &args[..] else {
        bail!("usage: runner PAGE.wasm GAME.pack [CHROMIUM-FLAG]...");
    };
    let (site, profile) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).no_modules(true)?.generate(&site)?;
    fs::copy(pack, site.path().join("game.pack")).with_context(|| pack.clone())?;
    fs::write(site.path().join("index.html"), include_str!("index.html"))?;

    let mut browser = Command::new(env::var("SORTIE_CHROMIUM").unwrap_or("chromium".into()))
        .args(FLAGS.split(' '))
        .args(flags)
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(server::Host::serve(site.path())?.url() + "/index.html")
        .stderr(Stdio::piped())
        .spawn()
        .context("starting Chromium: put it on PATH, or set SORTIE_CHROMIUM")?;
    let log = BufReader::new(browser.stderr.take().expect("it is piped"));
    let mut reports = log.lines().map_while(Result::ok).filter_map(report);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || reports.try_for_each(|report| sender.send(report)));
    let next = || receiver.recv_timeout(Duration::from_secs(60)).ok();
    let reports = Vec::from_iter(std::iter::from_fn(next).take(EXPECTED.len()));
    browser.kill().and_then(|()| browser.wait())?;
    println!("browser: {reports:#?}");
    ensure!(reports == EXPECTED, "expected: {EXPECTED:#?}");
    Ok(())
}

/// What the page reports in a line of Chromium's log.
fn report(line: String) -> Option<String> {
    let (_, rest) = line.split_once("<report>")?;
    Some(rest.split_once("</report>")?.0.into())
}
