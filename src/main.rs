//! Data goes one way: `snapshot` → `scan` → `index` → `gate` → `report`, driven by `cli`.
//! See `docs/architecture.md`.

mod cli;
mod config;
mod finding;
mod gate;
mod index;
mod report;
mod scan;
mod snapshot;
mod wording;

fn main() -> std::process::ExitCode {
    cli::main()
}
