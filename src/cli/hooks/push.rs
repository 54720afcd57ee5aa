//! What is being pushed, as git or a hook manager says, and what each ref is compared with.

use anyhow::{Result, bail};

use super::framework;
use crate::cli::console;
use crate::cli::environment::variable;
use crate::snapshot::{Oid, Repository, parse_oid};

/// The remote that a fork is synced from.
const UPSTREAM: &str = "upstream";

/// A ref that is being pushed.
struct RefUpdate {
    /// In full, as the remote knows it.
    name: String,
    tip: Oid,
    /// What the remote has there now, if this clone knows that commit.
    replaces: Option<Oid>,
}

/// A pushed ref that must be checked.
pub struct PushedChange {
    pub name: String,
    pub tip: Oid,
    pub bases: Vec<Oid>,
}

/// `list` is git's list of refs, and `remote` the name or address that git gave the hook.
pub fn changes(repository: &Repository, list: &str, remote: Option<String>) -> Result<Vec<PushedChange>> {
    let updates =
        if list.trim().is_empty() { Vec::from_iter(without_a_list(repository)?) } else { listed(repository, list)? };
    // A script of someone's own may not hand on git's arguments.
    let remote = remote.or_else(|| framework::value("REMOTE_NAME")).unwrap_or_else(|| "origin".to_owned());
    let to_default_branch = update_of_default_branch(repository, &updates, &remote)?;

    let others = updates.iter().enumerate().filter(|(position, _)| Some(*position) != to_default_branch);
    let tips: Vec<Oid> = others.map(|(_, update)| update.tip).collect();
    let replaced: Vec<Oid> = updates.iter().filter_map(|update| update.replaces).collect();
    let bases_of_tips = if tips.is_empty() { Default::default() } else { repository.pushed_bases(&tips, &replaced)? };

    let mut changes = Vec::new();
    for (position, RefUpdate { name, tip, replaces }) in updates.into_iter().enumerate() {
        let bases = if Some(position) == to_default_branch {
            // Only tips were judged, so that some remote has a commit says nothing for it.
            Vec::from_iter(replaces)
        } else if let Some(bases) = bases_of_tips.get(&tip) {
            bases.clone()
        } else {
            continue;
        };
        changes.push(PushedChange { name: name.trim_start_matches("refs/heads/").to_owned(), tip, bases });
    }
    Ok(changes)
}

/// The position of the update that moves the remote's default branch from a known commit, unless it syncs a fork.
fn update_of_default_branch(repository: &Repository, updates: &[RefUpdate], remote: &str) -> Result<Option<usize>> {
    let moves = |update: &RefUpdate| update.replaces.is_some_and(|old_tip| old_tip != update.tip);
    if !updates.iter().any(moves) {
        return Ok(None);
    }
    let update_of = |branch: &str| {
        updates.iter().position(|update| update.name.strip_prefix("refs/heads/") == Some(branch) && moves(update))
    };
    let position = match repository.git.default_branch(remote)? {
        Some(branch) => update_of(&branch),
        // Nothing of this remote has been fetched, as when it is given by its address.
        None => update_of("main").or_else(|| update_of("master")),
    };
    let Some(position) = position else { return Ok(None) };
    if remote != UPSTREAM
        && let Some(branch) = repository.git.default_branch(UPSTREAM)?
        && repository.holds(repository.commit(&format!("refs/remotes/{UPSTREAM}/{branch}"))?, updates[position].tip)?
    {
        return Ok(None);
    }
    Ok(Some(position))
}

fn listed(repository: &Repository, list: &str) -> Result<Vec<RefUpdate>> {
    let mut updates = Vec::new();
    for line in list.lines().filter(|line| !line.trim().is_empty()) {
        let Some((local, name, remote)) = parse_line(line) else {
            bail!("expected `<local ref> <local id> <remote ref> <remote id>` on standard input, not `{line}`");
        };
        // A ref that is being deleted brings nothing, and nor does a tag of something other than a commit.
        if local.is_zero() {
            continue;
        }
        let Some(tip) = repository.peel(local)? else { continue };
        let replaces = if repository.has(remote) { repository.peel(remote)? } else { None };
        updates.push(RefUpdate { name: name.to_owned(), tip, replaces });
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
    let named = framework::value("TO_REF").or_else(|| framework::value("LOCAL_BRANCH"));
    let is_from_git =
        variable("GIT_EXEC_PATH").is_some() && !framework::is_running() && !console::is_input_a_terminal();
    // From git itself, an empty list means that nothing is being pushed.
    if named.is_none() && is_from_git {
        return Ok(None);
    }
    let revision = named.unwrap_or_else(|| "HEAD".to_owned());
    let tip = repository.commit(&revision)?;
    let replaces = framework::value("FROM_REF").and_then(|from| repository.commit(&from).ok());
    Ok(Some(RefUpdate { name: framework::value("REMOTE_BRANCH").unwrap_or(revision), tip, replaces }))
}
