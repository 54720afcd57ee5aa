//! `cargo bench`: times acgate beside git, its peers and itself on generated repositories.
//! See `docs/reference/measurements.md`.

mod budgets;
mod growth;
mod measure;
mod monorepo;
mod peers;
mod repository;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Arguments {
    /// What to measure; everything by default
    parts: Vec<Part>,
    /// The size of the repository for `budgets`, in units of 50,000 files
    #[arg(long, default_value_t = 1)]
    scale: usize,
    /// Only the axes of `growth` whose name holds this
    #[arg(long, default_value = "")]
    axis: String,
    /// cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Budgets,
    Peers,
    Growth,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let is_wanted = |part| arguments.parts.is_empty() || arguments.parts.contains(&part);
    let mut holds = true;
    if is_wanted(Part::Budgets) {
        holds &= budgets::run(arguments.scale)?;
    }
    if is_wanted(Part::Peers) {
        holds &= peers::run()?;
    }
    if is_wanted(Part::Growth) {
        holds &= growth::run(&arguments.axis)?;
    }
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
