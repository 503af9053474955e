use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};

/// One line on standard error for each step and, in a terminal, a spinner below them.
pub(super) struct Progress {
    spinner: ProgressBar,
    started: Instant,
}

impl Progress {
    pub(super) fn new() -> Self {
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(Duration::from_millis(100));
        Self { spinner, started: Instant::now() }
    }

    pub(super) fn say(&self, step: &str) {
        let seconds = self.started.elapsed().as_secs_f32();
        // `eprintln!` would panic on a closed pipe, in the middle of an orderly stop.
        let _ = self.spinner.suspend(|| writeln!(std::io::stderr(), "[{seconds:5.1} s] {step}"));
    }

    /// Takes the spinner away for good. Later steps are still printed.
    pub(super) fn hide_spinner(&self) {
        self.spinner.finish_and_clear();
    }
}
