//! Data goes one way: `snapshot` → `scan` → `index` → `gate` and `review` → `report`, driven by `cli`.
//! See `docs/architecture.md`.

mod adopt;
mod cli;
mod config;
mod finding;
#[cfg(any(test, feature = "fuzz"))]
pub mod fuzz;
mod gate;
mod index;
mod report;
mod review;
mod scan;
mod snapshot;
mod wording;

/// Runs the command line, which is the only public interface.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
