//! Time and peak memory of whole processes, run in turns so that a busy moment hits each alike.

use std::fmt;
use std::io::{Seek, Write};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::repository::Repository;

/// A command, and the status that shows that it did its work.
pub struct Job<'a> {
    pub repository: &'a Repository,
    pub program: &'a str,
    pub arguments: &'a str,
    /// Its standard input.
    pub input: String,
    pub status: i32,
}

/// The wall time and the peak memory of one run.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

impl<'a> Job<'a> {
    pub fn new(repository: &'a Repository, program: &'a str, arguments: &'a str) -> Self {
        Self { repository, program, arguments, input: String::new(), status: 0 }
    }

    pub fn run(&self) -> Result<Cost> {
        let mut input = tempfile::tempfile()?;
        input.write_all(self.input.as_bytes())?;
        input.rewind()?;
        let mut command = self.repository.command(self.program, self.arguments);
        command.stdin(input).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let used = command.spawn().with_context(|| format!("cannot run {}", self.program))?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        let Self { program, arguments, .. } = self;
        ensure!(used.status.code() == Some(self.status), "`{program} {arguments}` ended with {}", used.status);
        Ok(Cost { seconds, megabytes: used.rusage.maxrss as f64 / f64::from(1 << 20) })
    }
}

/// What one job cost in each round. The first round only warms the caches.
#[derive(Default)]
pub struct Samples(Vec<Cost>);

impl Samples {
    pub fn take(&mut self, job: &Job<'_>) -> Result<()> {
        self.0.push(job.run()?);
        Ok(())
    }

    /// The median time and the median memory, without the first round.
    pub fn median(&self) -> Cost {
        let warm = &self.0[1..];
        Cost {
            seconds: median(warm.iter().map(|cost| cost.seconds).collect()),
            megabytes: median(warm.iter().map(|cost| cost.megabytes).collect()),
        }
    }
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// The median cost of each of two jobs over `rounds`, after one more that warms the caches.
pub fn in_turns(rounds: usize, first: &Job<'_>, second: &Job<'_>) -> Result<(Cost, Cost)> {
    let mut first_samples = Samples::default();
    let mut second_samples = Samples::default();
    for _ in 0..=rounds {
        first_samples.take(first)?;
        second_samples.take(second)?;
    }
    Ok((first_samples.median(), second_samples.median()))
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:>6.0} ms {:>4.0} MB", self.seconds * 1000.0, self.megabytes)
    }
}

/// Prints a row of results, with a mark unless it `holds` to its limit.
pub fn print_row(name: &str, figures: &str, holds: bool) {
    println!("  {name:<40}{figures}{}", if holds { "" } else { "  OVER" });
}
