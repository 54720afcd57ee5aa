//! How coding agents talk to a Stop hook: what they send, how they are sent back to work, and that it happens once.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use crate::cli::args::Agent;
use crate::cli::console;
use crate::cli::files::{self, FileKind};
use crate::text;

/// The JSON on a Stop hook's standard input. Input that is no JSON says nothing.
pub struct StopEvent(Value);

impl StopEvent {
    pub fn read() -> Self {
        Self(serde_json::from_str(&console::hook_input().unwrap_or_default()).unwrap_or_default())
    }

    /// Whether the agent was already sent back, or its user stopped it. Every agent's way to say so is heeded whatever
    /// `--agent` is, since some agents also load the hooks of others.
    pub fn must_go_through(&self) -> bool {
        self.0["stop_hook_active"] == true
            || self.0["loop_count"].as_u64().is_some_and(|count| count > 0)
            || self.0["status"] == "aborted"
    }

    /// The folder that the agent is working in.
    pub fn folder(&self) -> Option<&Path> {
        self.0["cwd"].as_str().map(Path::new)
    }
}

/// Tells `agent` to go on working because of `reason`, and returns the exit status that it expects with that.
pub fn send_back(agent: Agent, event: &StopEvent, reason: &str) -> Result<u8> {
    let plain = anstream::adapter::strip_str(reason).to_string();
    let answer = match agent {
        Agent::Claude | Agent::Codex | Agent::Gemini => {
            console::print_to_stderr(reason);
            return Ok(2);
        }
        Agent::Kiro if !Session::of(event).may_be_told(&plain) => return Ok(0),
        Agent::Copilot | Agent::Kiro => json!({"decision": "block", "reason": plain}),
        Agent::Cursor => json!({"followup_message": plain}),
    };
    console::print(&format!("{answer}\n"))?;
    Ok(0)
}

/// Lets `agent` stop, with work that passes.
pub fn let_go(agent: Agent, event: &StopEvent) {
    if agent == Agent::Kiro {
        _ = fs::remove_file(Session::of(event).note);
    }
}

/// A session of an agent whose input does not say that it was sent back, so that acgate must remember.
struct Session {
    /// Holds `SENT_BACK`, or the digest of the reason with which the agent last stopped. It is outside the repository,
    /// since one that cannot be opened must not cause a loop either.
    note: PathBuf,
}

impl Session {
    const SENT_BACK: &str = "sent back";

    fn of(event: &StopEvent) -> Self {
        let folder = std::env::current_dir().unwrap_or_default();
        let name = hex_digest(&format!("{} in {}", event.0["session_id"], folder.display()));
        Self { note: std::env::temp_dir().join(format!("acgate-stop-{name}")) }
    }

    /// False straight after the agent was sent back, and for as long as `reason` then stays the same.
    fn may_be_told(&self, reason: &str) -> bool {
        let last = if self.note.is_file() { fs::read_to_string(&self.note).unwrap_or_default() } else { String::new() };
        let digest = hex_digest(reason);
        let is_news = last != Self::SENT_BACK && last != digest;
        let next = if is_news { Self::SENT_BACK } else { &digest };
        if let Err(error) = files::replace(&self.note, next.as_bytes(), FileKind::Data) {
            console::warn(&format!("the work does not pass, but sending the agent back could loop: {error:#}"));
            return false;
        }
        is_news
    }
}

fn hex_digest(text: &str) -> String {
    format!("{:032x}", u128::from_le_bytes(text::digest(text)))
}
