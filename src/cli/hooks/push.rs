//! What is being pushed, as git or a hook manager says.

use std::env;

use anyhow::{Result, bail};

use crate::cli::console;
use crate::snapshot::{Oid, Repository, parse_oid};

/// A ref that is being pushed.
pub struct RefUpdate {
    pub name: String,
    pub tip: Oid,
    /// What the remote has there now, if this clone knows that commit.
    pub replaces: Option<Oid>,
}

pub fn updates(repository: &Repository) -> Result<Vec<RefUpdate>> {
    let input = console::hook_input()?;
    if input.trim().is_empty() {
        return Ok(Vec::from_iter(without_a_list(repository)?));
    }
    let mut updates = Vec::new();
    for line in input.lines().filter(|line| !line.trim().is_empty()) {
        let Some((local, name, remote)) = parse_line(line) else {
            bail!("expected `<local ref> <local id> <remote ref> <remote id>` on standard input, not `{line}`");
        };
        // A ref that is being deleted brings nothing, and nor does a tag of something other than a commit.
        if local.is_zero() {
            continue;
        }
        let Some(tip) = repository.peel(local)? else { continue };
        let replaces = if repository.has(remote) { repository.peel(remote)? } else { None };
        updates.push(RefUpdate { name: name.trim_start_matches("refs/heads/").to_owned(), tip, replaces });
    }
    Ok(updates)
}

/// The local id, the remote ref and the remote id. It reads from the end, since the local ref may hold spaces.
fn parse_line(line: &str) -> Option<(Oid, &str, Oid)> {
    let fields: Vec<&str> = line.trim_end().rsplitn(4, ' ').collect();
    let [remote_id, remote_ref, local_id, _local_ref] = fields[..] else { return None };
    Some((parse_oid(local_id)?, remote_ref, parse_oid(remote_id)?))
}

/// The pre-commit framework consumes git's list, and names no commits when the root commit is pushed.
fn without_a_list(repository: &Repository) -> Result<Option<RefUpdate>> {
    let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
    let named = variable("PRE_COMMIT_TO_REF").or(variable("PRE_COMMIT_LOCAL_BRANCH"));
    let is_from_git =
        variable("GIT_EXEC_PATH").is_some() && variable("PRE_COMMIT").is_none() && !console::is_input_a_terminal();
    // From git itself, an empty list means that nothing is being pushed.
    if named.is_none() && is_from_git {
        return Ok(None);
    }
    let name = named.unwrap_or_else(|| "HEAD".to_owned());
    let replaces = variable("PRE_COMMIT_FROM_REF").and_then(|from| repository.commit(&from).ok());
    Ok(Some(RefUpdate { tip: repository.commit(&name)?, name, replaces }))
}
