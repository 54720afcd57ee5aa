//! `cargo bench`: times acgate beside git, its peers and itself on generated repositories.
//! See `docs/reference/measurements.md`.

mod budgets;
mod growth;
mod measure;
mod monorepo;
mod peers;
mod repository;
mod speckit;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

/// Times acgate beside git, its peers and itself on generated repositories
#[derive(Parser)]
struct Arguments {
    /// What to measure; everything by default
    parts: Vec<Part>,
    /// The acgate to measure; the one that cargo just built by default
    #[arg(long, value_name = "PATH", value_parser = absolute_path, default_value = env!("CARGO_BIN_EXE_acgate"))]
    binary: String,
    /// Another acgate, which `budgets`, `strict` and `speckit` time in turns with the one that they measure
    #[arg(long, value_name = "PATH", value_parser = absolute_path)]
    against: Option<String>,
    /// The size of the repository for `budgets`, `strict` and `speckit`, in units of 50,000 files
    #[arg(long, default_value_t = 1)]
    scale: usize,
    /// Only the axes of `growth` whose name holds this
    #[arg(long, default_value = "")]
    axis: String,
    /// cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Arguments {
    fn wants(&self, part: Part) -> bool {
        self.parts.is_empty() || self.parts.contains(&part)
    }
}

/// Commands run inside the generated repositories, where a relative path would lead nowhere.
fn absolute_path(path: &str) -> Result<String> {
    let absolute = dunce::canonicalize(path)?;
    Ok(absolute.to_str().context("the path is not UTF-8")?.to_owned())
}

/// A part of the benchmark that can be run alone.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Budgets,
    Strict,
    Speckit,
    Peers,
    Growth,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let mut holds = true;
    let projects =
        [(Part::Budgets, &budgets::PLAIN), (Part::Strict, &budgets::STRICT), (Part::Speckit, &budgets::SPEC_KIT)];
    for (part, project) in projects {
        if arguments.wants(part) {
            holds &= budgets::run(project, &arguments.binary, arguments.against.as_deref(), arguments.scale)?;
        }
    }
    if arguments.wants(Part::Peers) {
        holds &= peers::run(&arguments.binary)?;
    }
    if arguments.wants(Part::Growth) {
        holds &= growth::run(&arguments.binary, &arguments.axis)?;
    }
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
