//! A file for each command. This is the only module that reads the environment, prints or exits.

mod args;
mod body;
mod check;
mod ci;
mod console;
mod files;
mod fix;
mod github;
mod hook;
mod hooks;
mod init;
mod progress;
mod results;
mod review;
mod site;
mod why;
mod workspace;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::CommandFactory;

use args::{Cli, Command, Hook};
use hooks::install;
use site::Site;

/// Whether the gate passed. An `Err` beside it means that it could not run.
pub type Passed = bool;

pub fn main() -> ExitCode {
    let cli = Cli::from_environment();
    console::set_up(&cli.global);
    let is_agent_stop = matches!(cli.command, Command::Hook(Hook::AgentStop(_)));
    if is_agent_stop && hook::has_stopped_once() {
        return ExitCode::SUCCESS;
    }
    let status = match run(&cli) {
        Ok(true) => ExitCode::SUCCESS,
        // A coding agent goes on working only at status 2.
        Ok(false) => ExitCode::from(if is_agent_stop { 2 } else { 1 }),
        Err(error) => {
            console::error(&error);
            ExitCode::from(2)
        }
    };
    progress::stop();
    status
}

fn run(cli: &Cli) -> Result<Passed> {
    let site = Site::find(&cli.global)?;
    progress::watch(Arc::clone(&site.files_read));
    match &cli.command {
        Command::Check { instances, flags } => check::run(&site, instances, None, flags),
        Command::Gate { instance, phase, flags } => {
            check::run(&site, std::slice::from_ref(instance), Some(phase), flags)
        }
        Command::Why { topic, source, evidence, format } => {
            why::run(&site, topic, source, evidence, *format).map(|()| true)
        }
        Command::Install { hooks, chain } => install::install(&site, hooks, *chain).map(|()| true),
        Command::Uninstall { hooks } => install::uninstall(&site, hooks).map(|()| true),
        Command::Review(flags) => review::run(&site, flags),
        Command::Checklist { instance, source, evidence } => {
            review::checklist(&site, instance, source, evidence).map(|()| true)
        }
        Command::Init { dry_run } => init::run(&site, *dry_run).map(|()| true),
        Command::Fix { base, dry_run } => fix::run(&site, base.as_deref(), *dry_run).map(|()| true),
        Command::Ci(flags) => ci::run(&site, flags),
        Command::Hook(hook) => hook::run(&site, hook),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "acgate", &mut script);
            console::print(&String::from_utf8_lossy(&script)).map(|()| true)
        }
    }
}
