//! A line on the terminal that shows that a long run is getting on. It is gone before anything else is printed.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const TICK: Duration = Duration::from_millis(100);
const TICKS_BEFORE_SHOWN: u32 = 10;

/// Like the terminal that it stands for, there is only one.
static LINE: Mutex<ProgressLine> = Mutex::new(ProgressLine { bar: None, silent_ticks: 0 });

pub struct ProgressLine {
    bar: Option<ProgressBar>,
    silent_ticks: u32,
}

impl ProgressLine {
    fn tick(&mut self, files_read: u64) {
        self.silent_ticks += 1;
        // A line that is redrawn while nothing moves would wipe out git's prompt for a password.
        let is_stale = self.bar.as_ref().is_none_or(|bar| bar.position() != files_read);
        if self.silent_ticks >= TICKS_BEFORE_SHOWN && is_stale {
            let style = || ProgressStyle::with_template("acgate is working: {human_pos} files read").expect("valid");
            self.bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style())).set_position(files_read);
        }
    }
}

fn line() -> MutexGuard<'static, ProgressLine> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shows `files_read` whenever a second has passed without output, if standard error is a terminal.
pub fn watch(files_read: Arc<AtomicU64>) {
    if io::stderr().is_terminal() {
        _ = thread::Builder::new().spawn(move || {
            loop {
                thread::sleep(TICK);
                line().tick(files_read.load(Ordering::Relaxed));
            }
        });
    }
}

/// Clears the line, and keeps it away for as long as the result is held.
pub fn pause() -> MutexGuard<'static, ProgressLine> {
    let mut line = line();
    line.bar.take().iter().for_each(ProgressBar::finish_and_clear);
    line.silent_ticks = 0;
    line
}

pub fn stop() {
    std::mem::forget(pause());
}
