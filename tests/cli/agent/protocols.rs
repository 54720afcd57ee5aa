//! How each agent is sent back, and that it happens once.

use serde_json::{Value, json};

use super::{GAP, STOP};
use crate::harness::{CONFIG, Repo, Run, SPEC};

pub const AGENTS: [&str; 6] = ["claude", "codex", "gemini", "copilot", "cursor", "kiro"];

/// `repo`, as the hook of `agent` meets it after the agent was sent back that many `times`.
pub fn stopping(repo: &Repo, agent: &str, times: u32) -> Repo {
    let event = match agent {
        "cursor" => json!({"status": "completed", "loop_count": times}),
        "kiro" => json!({"session_id": "one"}),
        _ => json!({"stop_hook_active": times > 0}),
    };
    repo.env("TMPDIR", repo.path("..")).env("TMP", repo.path("..")).stdin(event.to_string())
}

/// Why `agent` would go on working, read as that agent reads it.
#[track_caller]
pub fn reason(agent: &str, run: &Run) -> Option<String> {
    if matches!(agent, "claude" | "codex" | "gemini") {
        assert_eq!(run.stdout, "");
        return (run.status == Some(2)).then(|| run.stderr.clone());
    }
    if run.exits(0).stdout.is_empty() {
        return None;
    }
    let answer: Value = run.json();
    assert!(agent == "cursor" || answer["decision"] == "block", "{run}");
    Some(answer[if agent == "cursor" { "followup_message" } else { "reason" }].as_str().unwrap().to_owned())
}

fn stop(repo: &Repo, agent: &str, times: u32, flags: &str) -> Option<String> {
    reason(agent, &stopping(repo, agent, times).acgate(&format!("{STOP} --agent {agent} {flags}")))
}

/// agent/GATE-7
#[test]
fn each_agent_is_sent_back_once() {
    for agent in AGENTS {
        let repo = Repo::login();
        assert_eq!(stop(&repo, agent, 0, ""), None);
        repo.append(SPEC, GAP);
        assert!(stop(&repo, agent, 0, "").unwrap().contains("login/AC-3"));
        assert_eq!([stop(&repo, agent, 1, ""), stop(&repo, agent, 2, "")], [None, None]);
    }
    let repo = Repo::login();
    assert!(!stop(repo.append(SPEC, GAP), "cursor", 0, "--color always").unwrap().contains('\x1b'));
    assert!(stop(&repo, "codex", 0, "--format json").unwrap().contains("\"AC-3\""));
    repo.report(STOP).exits(2).finds_only(&["uncovered-criterion"]);
    repo.acgate(&format!("{STOP} --agent eliza")).exits(2).says(&AGENTS.join(", "));
}

/// agent/GATE-3 agent/GATE-7
#[test]
fn a_hook_that_cannot_run_says_so_once() {
    for agent in AGENTS {
        for flags in ["", "-C absent", "--base absent"] {
            let repo = Repo::login();
            repo.write(CONFIG, "traceability: {colour: red}\n");
            assert!(stop(&repo, agent, 0, flags).unwrap().contains("could not check"));
            assert_eq!(stop(&repo, agent, 1, flags), None);
        }
    }
}

/// agent/GATE-3
#[test]
fn a_mistyped_hook_or_another_agents_does_not_loop() {
    let repo = Repo::login();
    repo.append(SPEC, GAP);
    for flags in ["", "--agent eliza", "--no-such-flag", "-C ''"] {
        for agent in ["claude", "cursor"] {
            stopping(&repo, agent, 0).acgate(&format!("{STOP} {flags}")).exits(2);
            stopping(&repo, agent, 1).acgate(&format!("{STOP} {flags}")).exits(0).is_silent();
        }
    }
    repo.stdin(r#"{"status": "aborted", "loop_count": 0}"#).acgate(STOP).exits(0).is_silent();
}

/// agent/GATE-7
#[test]
fn kiro_is_counted_by_session() {
    let repo = Repo::login();
    let is_sent_back = || stop(&repo, "kiro", 0, "").is_some();
    repo.append(SPEC, GAP);
    assert!(is_sent_back());
    let other = stopping(&repo, "kiro", 0).stdin(r#"{"session_id": "../two"}"#);
    assert!(reason("kiro", &other.acgate(&format!("{STOP} --agent kiro"))).is_some());
    repo.append(SPEC, "AC-4: It is logged\n");
    assert!(!is_sent_back());
    repo.append(SPEC, "AC-5: It is quick\n");
    assert!(is_sent_back());

    // With nowhere to keep count, it could loop.
    let forgetful = stopping(&repo, "kiro", 0).env("TMPDIR", repo.path(SPEC)).env("TMP", repo.path(SPEC));
    assert_eq!(reason("kiro", &forgetful.acgate(&format!("{STOP} --agent kiro"))), None);
}
