//! Measures time and peak heap.

use std::fs;
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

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
    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let heap_before = PeakAlloc.current_usage();
        PeakAlloc.reset_peak_usage();

        let start = Instant::now();
        let output = black_box(work());
        self.time += start.elapsed();

        let heap = PeakAlloc.peak_usage().saturating_sub(heap_before);
        self.heap = self.heap.max(heap as u64);
        output
    }

    /// Measures a program, which must succeed.
    ///
    /// Its heap is its anonymous resident memory, sampled each millisecond on Linux. That counts
    /// C libraries, and leaves out mapped files.
    pub fn run(&mut self, command: &mut Command) {
        command.stdout(Stdio::null());

        let start = Instant::now();
        let mut child = command
            .spawn()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        while child.try_wait().unwrap().is_none() {
            let status_file = format!("{}/status", child.id());
            let kibibytes = proc_figure(&status_file, "RssAnon:").unwrap_or(0);
            self.heap = self.heap.max(1024 * kibibytes);
            thread::sleep(Duration::from_millis(1));
        }
        self.time += start.elapsed();

        let status = child.wait().unwrap();
        assert!(status.success(), "{command:?} failed");
    }
}

/// The number after `label` in a file under `/proc`.
pub fn proc_figure(file: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{file}")).ok()?;
    let (_, rest) = text.split_once(label)?;
    let number = rest.split_whitespace().next()?;
    number.parse().ok()
}
