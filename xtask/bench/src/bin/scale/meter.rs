//! Measures time and peak heap.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, hint, thread};

use peak_alloc::PeakAlloc;

/// Adds up the time, and keeps the peak heap, of what it is asked to run.
#[derive(Debug, Default)]
pub struct Meter {
    pub time: Duration,
    /// In bytes.
    pub heap: u64,
}

impl Meter {
    /// Measures a call into a library. Its heap is what Rust allocates beyond what was in use.
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let before = PeakAlloc.current_usage();
        PeakAlloc.reset_peak_usage();
        let start = Instant::now();
        let output = hint::black_box(work());
        self.time += start.elapsed();
        let heap = PeakAlloc.peak_usage().saturating_sub(before);
        self.heap = self.heap.max(heap as u64);
        output
    }

    /// Measures a program, which must succeed. Its heap is its anonymous resident memory, sampled
    /// each millisecond on Linux: that counts C libraries, and leaves out mapped files.
    pub fn run(&mut self, command: &mut Command) {
        let start = Instant::now();
        let child = command.stdout(Stdio::null()).spawn();
        let mut child = child.unwrap_or_else(|error| panic!("{command:?}: {error}"));
        while child.try_wait().unwrap().is_none() {
            let kilobytes = proc_figure(&format!("{}/status", child.id()), "RssAnon:");
            self.heap = self.heap.max(1024 * kilobytes.unwrap_or(0));
            thread::sleep(Duration::from_millis(1));
        }
        self.time += start.elapsed();
        assert!(child.wait().unwrap().success(), "{command:?} failed");
    }
}

/// The number after `label` in a file under `/proc`.
pub fn proc_figure(file: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{file}")).ok()?;
    let (_, rest) = text.split_once(label)?;
    rest.split_whitespace().next()?.parse().ok()
}
