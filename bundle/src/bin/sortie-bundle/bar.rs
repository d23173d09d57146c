//! Progress bars. They go to standard error, and `indicatif` draws them only on a terminal.

use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sortie_bundle::Job;

const POLL: Duration = Duration::from_millis(5);

/// A bar that is wiped when dropped. `figures` is a template for what stands on its right.
pub fn bar(label: &str, figures: &str) -> ProgressBar {
    let template = format!("{label:<11} [{{wide_bar}}] {figures}");
    let style = ProgressStyle::with_template(&template).expect("the templates are fixed");
    ProgressBar::new(0)
        .with_style(style.progress_chars("=> "))
        .with_finish(ProgressFinish::AndClear)
}

/// Shows a job's progress in bytes, until it has a result.
pub fn watch<T>(label: &str, mut job: Job<T>) -> sortie_bundle::Result<T> {
    let figures = "{decimal_bytes}/{decimal_total_bytes} {decimal_bytes_per_sec}, {eta} left";
    let bar = bar(label, figures);
    loop {
        if let Some(result) = job.try_take() {
            return result;
        }
        let progress = job.progress();
        if progress.total > 0 {
            bar.set_length(progress.total);
            bar.set_position(progress.done);
        }
        thread::sleep(POLL);
    }
}
