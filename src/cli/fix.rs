//! `acgate fix`.

use anyhow::{Context, Result};

use super::args::SourceFlags;
use super::site::Site;
use super::workspace::{self, Workspace};
use super::{console, files};
use crate::adopt::{Inquiry, Repair};
use crate::gate::{self, Request};
use crate::render::adoption;
use crate::snapshot::{Oid, Origin};

/// How many changes to the rival specs are searched for the collision.
const MOST_COMMITS: usize = 200;

pub fn run(site: &Site, base: Option<&str>, is_dry_run: bool) -> Result<()> {
    let repository = site.repository().context("`fix` reads git's history")?;
    let workspace = Workspace::new(site, Some(&repository), !is_dry_run);
    let head = workspace.head(&SourceFlags::default())?;
    workspace::demand_requirements(&head, &workspace.root)?;
    let request = Request { skips_grading: true, ..Request::default() };
    let outcome = gate::evaluate(&head, &request)?;
    let mut inquiry = Inquiry::new(&outcome)?;
    let mut bases: Vec<Oid> = match base {
        Some(revision) => vec![workspace.merge_base(revision, &SourceFlags::default())?],
        None => repository.parents_of_next_commit()?,
    };
    if let Some(&tip) = bases.first().filter(|_| base.is_none() && inquiry.is_open()) {
        let paths: Vec<String> =
            inquiry.rivals().into_iter().chain([&*head.config.path]).map(|path| workspace.prefix() + path).collect();
        for commit in repository.git.commits_that_touch(tip, &paths, MOST_COMMITS)? {
            bases.extend(repository.parents_of(commit)?.into_iter().filter(|parent| repository.has(*parent)));
        }
    }
    for commit in bases {
        if inquiry.is_open() {
            let past = workspace.past(commit, &head.config)?;
            inquiry.consult(&gate::evaluate(past.project(), &request)?)?;
        }
    }
    workspace.save();
    let repairs = inquiry.repairs();
    let write = |repair: &Repair<'_>| {
        let path = match head.origin(&repair.file.path) {
            Ok(Some(Origin::Disk(path))) => path,
            // A file outside a sparse checkout is not on disk, and `insert` refuses it.
            _ => workspace.root.join(&*repair.file.path),
        };
        let is_due = !is_dry_run && !repair.insertions.is_empty();
        is_due
            .then(|| files::insert(&path, &repair.text, &repair.insertions.iter().collect::<Vec<_>>()).err())
            .flatten()
            .map(|error| format!("{error:#}").replace(&*path.to_string_lossy(), &repair.file.path))
    };
    let failures: Vec<Option<String>> = repairs.iter().map(write).collect();
    console::print(&adoption::fix(&repairs, &failures, is_dry_run, site.is_verbose))
}
