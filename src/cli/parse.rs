//! Reads the command line, on which the command may be left out.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use super::args::{Cli, Command};
use super::console;
use super::hooks::agent::StopEvent;
use crate::render::escape;

/// Exits if the arguments are wrong, or ask for help.
pub fn from_environment() -> Cli {
    let args: Vec<OsString> = std::env::args_os().collect();
    let error = match Cli::try_parse_from(&args) {
        Ok(cli) => return cli,
        Err(error) => error,
    };
    // Status 2 sends an agent back to work, so a mistyped Stop hook would do that for ever.
    let is_agent_stop = args.iter().any(|arg| arg == "hook") && args.iter().any(|arg| arg == "agent-stop");
    if is_agent_stop && error.use_stderr() && StopEvent::read().must_go_through() {
        std::process::exit(0);
    }
    let mut with_check = args.clone();
    with_check.insert(1, "check".into());
    match Cli::try_parse_from(with_check) {
        // A stray word is a mistyped command, for which clap has a suggestion, and not an instance.
        Ok(cli) if matches!(&cli.command, Command::Check { instances, .. } if instances.is_empty()) => cli,
        as_check if starts_with_a_flag_and_has_no_command(&args) => as_check.unwrap_or_else(|error| exit_with(&error)),
        _ => exit_with(&error),
    }
}

fn starts_with_a_flag_and_has_no_command(args: &[OsString]) -> bool {
    let command = Cli::command();
    let is_command = |arg: &OsString| {
        command.find_subcommand(arg).is_some()
            || matches!(arg.to_str(), Some("help" | "-h" | "--help" | "-V" | "--version"))
    };
    args.get(1).is_some_and(|arg| arg.to_string_lossy().starts_with("--")) && !args.iter().any(is_command)
}

fn exit_with(error: &clap::Error) -> ! {
    // A bad value is echoed, and in CI it may come from a stranger.
    let text = error.to_string();
    if error.use_stderr() && text.lines().any(|line| escape::terminal(line) != line) {
        console::print_to_stderr(&(escape::terminal_lines(&text) + "\n"));
        std::process::exit(error.exit_code());
    }
    error.exit()
}
