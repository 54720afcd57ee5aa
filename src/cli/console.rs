//! Standard input, output and error.

use std::io::{self, IsTerminal, Read, Write};

use anyhow::{Context, Result, anyhow, bail};
use clap::ColorChoice;
use owo_colors::OwoColorize;

use super::args::Global;
use super::progress;
use crate::render::escape;
use crate::text;

/// Room for a push of a million refs.
const HOOK_INPUT_LIMIT: u64 = 256 << 20;

pub fn set_up(global: &Global) {
    match global.color {
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        ColorChoice::Auto => {}
    }
    if global.verbose > 0 {
        let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_writer(|| Trace);
        subscriber.with_timer(tracing_subscriber::fmt::time::uptime()).with_target(false).with_level(false).init();
    }
}

/// Where `-v` writes. Traces name files and revisions, so they are escaped like any other output.
struct Trace;

impl Write for Trace {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        print_to_stderr(&(escape::terminal(String::from_utf8_lossy(line).trim()) + "\n"));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A reader that has stopped reading is no failure; a full disk is.
pub fn print(text: &str) -> Result<()> {
    let _paused = progress::pause();
    let written = if io::stdout().is_terminal() {
        anstream::stdout().write_all(text.as_bytes())
    } else {
        // In one piece: stripping colour on the way out would cost a system call for each line.
        let mut stripped = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
        stripped.write_all(text.as_bytes())?;
        io::stdout().write_all(&stripped.into_inner())
    };
    match written.and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn print_to_stderr(text: &str) {
    let _paused = progress::pause();
    _ = anstream::stderr().write_all(text.as_bytes());
}

/// Prints one line that may hold text from the repository.
pub fn say(line: &str) -> Result<()> {
    print(&(escape::terminal(line) + "\n"))
}

pub fn warn(message: &str) {
    print_to_stderr(&format!("{}: {}\n", "warning".yellow().bold(), escape::terminal_lines(message)));
}

pub fn error(error: &anyhow::Error) {
    print_to_stderr(&error_text(error));
}

pub fn error_text(error: &anyhow::Error) -> String {
    format!("{}: {}\n", "error".red().bold(), escape::terminal_lines(&format!("{error:#}")))
}

/// Standard input as text, read as a file would be.
pub fn input(limit: u64) -> Result<String> {
    let _paused = progress::pause();
    let mut bytes = Vec::new();
    io::stdin().take(limit + 1).read_to_end(&mut bytes).context("cannot read standard input")?;
    if bytes.len() as u64 > limit {
        bail!("standard input is too large (the limit is {limit} bytes)");
    }
    Ok(text::decode(&bytes).map_err(|skip| anyhow!("standard input {skip}"))?.into_owned())
}

/// What a hook was sent. Some hook managers hand on a terminal that never closes.
pub fn hook_input() -> Result<String> {
    if is_input_a_terminal() { Ok(String::new()) } else { input(HOOK_INPUT_LIMIT) }
}

pub fn is_input_a_terminal() -> bool {
    io::stdin().is_terminal()
}
