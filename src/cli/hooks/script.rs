//! The scripts that `install` writes, and how it knows one of its own.

use anyhow::Result;

use crate::cli::args::GitHook;

/// Opens a script's last line, which holds a hash of the rest, so that an edited script is never overwritten.
const SEAL: &str = "# acgate seal: ";

/// What a script calls the project at the top of the repository.
pub const TOP_LEVEL: &str = ".";

/// The author of a hook script that is already in place.
pub enum Owner {
    /// acgate, for these projects.
    Acgate(Vec<String>),
    /// acgate wrote it, and someone has edited it since.
    Edited,
    /// A person or another program.
    Other,
}

/// The text of the script for `hook`, which runs the acgate at `binary` on `projects`.
pub fn write(hook: GitHook, binary: &str, projects: &[String]) -> Result<String> {
    let template = match hook {
        GitHook::PreCommit => include_str!("../../../hooks/pre-commit"),
        GitHook::PrePush => include_str!("../../../hooks/pre-push"),
    };
    // Splitting first keeps a path that itself holds a placeholder from being filled in.
    let (before_binary, after_binary) = template.split_once("@BINARY@").unwrap_or_default();
    let binary = shlex::try_quote(binary)?;
    let after_binary = after_binary.replace("@PROJECTS@", &project_flags(projects)?);
    let body = format!("{before_binary}{binary}{after_binary}");
    Ok(format!("{body}{SEAL}{}\n", hash(&body)))
}

/// The line that makes someone else's script run acgate on `project`.
pub fn line_to_add(hook: GitHook, project: &str) -> Result<String> {
    if project == TOP_LEVEL {
        return Ok(format!("acgate hook {} || exit", hook.name()));
    }
    Ok(format!("acgate hook {} {} || exit", hook.name(), project_flags(&[project.to_owned()])?))
}

/// `--project=a --project=b`, quoted for the shell.
fn project_flags(projects: &[String]) -> Result<String> {
    let mut flags = Vec::new();
    for project in projects {
        flags.push(format!("--project={}", shlex::try_quote(project)?));
    }
    Ok(flags.join(" "))
}

pub fn owner(script: &str) -> Owner {
    let Some((body, stated_hash)) = script.rsplit_once(SEAL) else { return Owner::Other };
    if stated_hash.trim_end() != hash(body) {
        return Owner::Edited;
    }
    Owner::Acgate(projects_in(body))
}

/// Reads back what `project_flags` wrote into a script.
fn projects_in(body: &str) -> Vec<String> {
    let Some((_, arguments)) = body.split_once("\"$acgate\" hook ") else { return Vec::new() };
    let words = shlex::split(arguments).unwrap_or_default();
    words.iter().filter_map(|word| word.strip_prefix("--project=")).map(str::to_owned).collect()
}

fn hash(body: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(body.as_bytes()))
}
