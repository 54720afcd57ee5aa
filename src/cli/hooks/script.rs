//! The scripts that `install` writes, and how it knows one of its own.

use anyhow::Result;

use crate::cli::args::GitHook;

/// The last line of a script vouches for the rest, so that an edited one is never overwritten.
const SEAL: &str = "# acgate seal: ";

pub enum Owner {
    /// acgate, for these projects.
    Acgate(Vec<String>),
    /// acgate wrote it, and someone has edited it since.
    Edited,
    Other,
}

pub fn write(hook: GitHook, binary: &str, projects: &[String]) -> Result<String> {
    let template = match hook {
        GitHook::PreCommit => include_str!("../../../hooks/pre-commit"),
        GitHook::PrePush => include_str!("../../../hooks/pre-push"),
    };
    let (start, rest) = template.split_once("@BINARY@").unwrap_or_default();
    let script =
        format!("{start}{}{}", shlex::try_quote(binary)?, rest.replace("@PROJECTS@", &project_flags(projects)?));
    Ok(format!("{script}{SEAL}{}\n", seal(&script)))
}

pub fn project_flags(projects: &[String]) -> Result<String> {
    let flags = projects.iter().map(|project| Ok(format!("--project={}", shlex::try_quote(project)?)));
    Ok(flags.collect::<Result<Vec<_>>>()?.join(" "))
}

pub fn owner(script: &str) -> Owner {
    match script.rsplit_once(SEAL) {
        Some((body, stated)) if stated.trim_end() == seal(body) => {
            let call = body.split_once("\"$acgate\" hook ").map_or("", |(_, call)| call);
            let words = shlex::split(call).unwrap_or_default();
            Owner::Acgate(words.iter().filter_map(|word| word.strip_prefix("--project=")).map(str::to_owned).collect())
        }
        Some(_) => Owner::Edited,
        None => Owner::Other,
    }
}

fn seal(script: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(script.as_bytes()))
}
