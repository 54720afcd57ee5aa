//! Data goes one way: `snapshot` → `scan` → `index` → `gate` and `review` → `report`, driven by `cli`.
//! See `docs/development/architecture.md`.

mod adopt;
mod cli;
mod compare;
mod config;
mod finding;
#[cfg(any(test, feature = "fuzz"))]
pub mod fuzz;
mod gate;
mod ids;
mod index;
mod markdown;
mod render;
mod review;
mod runs;
mod snapshot;
mod spec;
mod suite;
mod text;
mod wording;

/// Runs the command line, which is the only public interface.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
