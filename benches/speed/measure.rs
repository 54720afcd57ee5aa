//! Time and peak memory of whole processes, run in turns so that a busy moment hits each alike.

use std::fmt;
use std::io::{Seek, Write};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::repository::Repository;

pub const ACGATE: &str = env!("CARGO_BIN_EXE_acgate");

/// A command, and the status that shows that it did its work.
pub struct Job<'a> {
    pub repository: &'a Repository,
    pub program: &'a str,
    pub arguments: &'a str,
    pub input: String,
    pub status: i32,
}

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
        input.write_all(self.input.as_bytes()).and_then(|()| input.rewind())?;
        let mut command = self.repository.command(self.program, self.arguments);
        command.stdin(input).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let used = command.spawn().with_context(|| format!("cannot run {}", self.program))?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        let (program, arguments) = (self.program, self.arguments);
        ensure!(used.status.code() == Some(self.status), "`{program} {arguments}` ended with {}", used.status);
        Ok(Cost { seconds, megabytes: used.rusage.maxrss as f64 / f64::from(1 << 20) })
    }
}

/// The median cost of each of the jobs that `prepare` gives, after one round that warms the caches.
pub fn in_turns<'a, const N: usize>(
    rounds: usize,
    mut prepare: impl FnMut() -> Result<[Job<'a>; N]>,
) -> Result<[Cost; N]> {
    let rounds = (0..=rounds).map(|_| prepare()?.iter().map(Job::run).collect());
    let rounds: Vec<Vec<Cost>> = rounds.collect::<Result<_>>()?;
    let median = |job: usize, figure: fn(Cost) -> f64| {
        let mut figures: Vec<f64> = rounds[1..].iter().map(|round| figure(round[job])).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    Ok(std::array::from_fn(|job| Cost {
        seconds: median(job, |cost| cost.seconds),
        megabytes: median(job, |cost| cost.megabytes),
    }))
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:>6.0} ms {:>4.0} MB", self.seconds * 1000.0, self.megabytes)
    }
}

/// Prints a row of results, and passes on whether it is within its limit.
pub fn row(name: &str, figures: &str, holds: bool) -> bool {
    println!("  {name:<40}{figures}{}", if holds { "" } else { "  OVER" });
    holds
}
