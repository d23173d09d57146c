//! Every other feature, at a usual size and at ten times that.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, hint, thread};

use clap::Parser;
use peak_alloc::PeakAlloc;
use serde_json::json;

use crate::args::{Args, binaries};

/// The most that ten times the work may cost, in time and in memory.
const MAX_GROWTH: f64 = 15.0;

/// Memory below this is noise, and its growth is not judged.
const SMALL_HEAP: u64 = 1 << 20;

/// The least number of turns is for work that has used up `PATIENCE`.
const TURNS: RangeInclusive<usize> = 2..=5;
const PATIENCE: Duration = Duration::from_secs(3);

/// The checks of one binary, run as `BINARY [PREFIX] [--assets OLD NEW]`.
///
/// ```no_run
/// #[global_allocator]
/// static HEAP: harness::PeakAlloc = harness::PeakAlloc;
///
/// let scale = harness::Scale::from_args();
/// scale.feature("prefs/export", "keys", 10_000, |size, meter| {
///     let keys = vec![0; size];
///     meter.time(|| keys.clone());
/// });
/// scale.bound("bundle/one-change", "bytes downloaded", 64_000, || 900);
/// ```
pub struct Scale(Args);

impl Scale {
    /// Reads the command line.
    pub fn from_args() -> Self {
        let _probe = hint::black_box(Box::new(0));
        assert!(
            PeakAlloc.current_usage() > 0,
            "`PeakAlloc` must be the global allocator"
        );
        Self(Args::parse())
    }

    /// The folders given with `--assets`.
    pub fn assets(&self) -> Option<(PathBuf, PathBuf)> {
        self.0.assets()
    }

    /// Runs `work` with `size` of `what`, and with ten times that. It sets up, then uses the meter.
    pub fn feature(
        &self,
        name: &str,
        what: &str,
        size: usize,
        mut work: impl FnMut(usize, &mut Meter),
    ) {
        if !self.0.selects(name) {
            return;
        }
        let [usual, large] = take_turns(|| {
            [size, size * 10].map(|size| {
                let mut meter = Meter::default();
                work(size, &mut meter);
                meter
            })
        });
        assert!(!usual.time.is_zero(), "{name} did not use its meter");
        let growth = large.time.div_duration_f64(usual.time);
        let heap_growth = large.heap as f64 / usual.heap.max(SMALL_HEAP) as f64;
        let holds = growth <= MAX_GROWTH && heap_growth <= MAX_GROWTH;
        eprintln!(
            "{name} [{size} {what}]: {usual:?}; ten times: {large:?}; {growth:.1}×; holds: {holds}"
        );
        self.0.record(json!({
            "feature": name, "what": what, "size": size, "holds": holds,
            "nanoseconds": [usual.time.as_nanos(), large.time.as_nanos()],
            "heap": [usual.heap, large.heap],
        }));
    }

    /// Checks that the figure that `measure` gives, a count of `what`, is at most `limit`.
    pub fn bound(&self, name: &str, what: &str, limit: u64, measure: impl FnOnce() -> u64) {
        if !self.0.selects(name) {
            return;
        }
        let figure = measure();
        let holds = figure <= limit;
        eprintln!("{name}: {figure} {what}, limit {limit}; holds: {holds}");
        self.0.record(json!({
            "bound": name, "what": what, "figure": figure, "limit": limit, "holds": holds,
        }));
    }
}

/// Repeats a `turn` in which each piece of work runs once, so that all meet the same allocator and
/// machine. Each keeps its best.
pub fn take_turns<const N: usize>(mut turn: impl FnMut() -> [Meter; N]) -> [Meter; N] {
    let start = Instant::now();
    let mut best = turn();
    for _ in (1..*TURNS.end()).take_while(|done| done < TURNS.start() || start.elapsed() < PATIENCE)
    {
        for (best, meter) in best.iter_mut().zip(turn()) {
            if meter.time < best.time {
                *best = meter;
            }
        }
    }
    best
}

/// Adds up the time, and keeps the peak heap, of what it is asked to run.
#[derive(Debug, Default)]
pub struct Meter {
    time: Duration,
    heap: u64,
}

impl Meter {
    /// Measures a call into a library. Its heap is what Rust allocates beyond what was in use.
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        release_free_memory();
        let before = PeakAlloc.current_usage();
        PeakAlloc.reset_peak_usage();
        let start = Instant::now();
        let output = hint::black_box(work());
        self.time += start.elapsed();
        self.heap = self
            .heap
            .max(PeakAlloc.peak_usage().saturating_sub(before) as u64);
        output
    }

    /// As [`time`](Self::time), with the processor's caches emptied, as a game's other work leaves
    /// them. Otherwise the usual size alone would still lie in them.
    pub fn time_cold<T>(&mut self, work: impl FnOnce() -> T) -> T {
        static SWEEP: LazyLock<Vec<u64>> = LazyLock::new(|| vec![1; 16 << 20]);
        hint::black_box(hint::black_box(&*SWEEP).iter().sum::<u64>());
        self.time(work)
    }

    /// Measures a program, which must succeed. Its heap is its anonymous resident memory, sampled
    /// each millisecond on Linux: that counts C libraries, and leaves out mapped files.
    pub fn run(&mut self, command: &mut Command) {
        let start = Instant::now();
        let mut child = command
            .stdout(Stdio::null())
            .spawn()
            .expect("starting the program");
        let (pid, ended) = (child.id(), AtomicBool::new(false));
        let status = thread::scope(|scope| {
            scope.spawn(|| {
                while !ended.load(Ordering::Relaxed) {
                    thread::sleep(Duration::from_millis(1));
                    self.heap = self.heap.max(anonymous_memory(pid).unwrap_or(0));
                }
            });
            let status = child.wait();
            self.time += start.elapsed();
            ended.store(true, Ordering::Relaxed);
            status
        });
        assert!(
            status.is_ok_and(|status| status.success()),
            "{command:?} failed"
        );
    }

    /// The time so far.
    pub fn elapsed(&self) -> Duration {
        self.time
    }

    /// The peak heap so far, in bytes.
    pub fn heap(&self) -> u64 {
        self.heap
    }
}

/// glibc keeps small freed blocks and gives large ones back, so only the larger size would pay for
/// fresh pages. A game that runs a feature for the first time pays for them at any size.
fn release_free_memory() {
    // SAFETY: it has no precondition.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let _ = unsafe { libc::malloc_trim(0) };
}

fn anonymous_memory(pid: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

/// The release build of `sortie-prefs` or `sortie-bundle`, which `cargo xtask bench scale` makes.
pub fn program(name: &str) -> Command {
    let path = binaries()
        .join(name)
        .with_extension(env::consts::EXE_EXTENSION);
    assert!(
        path.exists(),
        "first run: cargo build --release --package {name} --features cli"
    );
    Command::new(path)
}

/// The build that `cargo xtask` runs.
pub fn xtask() -> Command {
    Command::new(binaries().with_file_name("debug").join("xtask"))
}
