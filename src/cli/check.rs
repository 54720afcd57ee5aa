//! `acgate check` and `acgate gate`.

use anyhow::Result;

use super::args::GateFlags;
use super::site::Site;
use super::workspace::{self, Workspace};
use super::{Passed, console, results};
use crate::config::Policy;
use crate::gate::Request;
use crate::render::Threshold;

pub fn run(site: &Site, instances: &[String], phase: Option<&str>, flags: &GateFlags) -> Result<Passed> {
    let repository = site.repository_unless(flags.source.needs_git() || flags.base.is_some())?;
    let workspace = Workspace::new(site, repository.as_ref(), !flags.source.no_cache);
    let base = flags.base.as_ref().map(|revision| workspace.merge_base(revision, &flags.source)).transpose()?;
    let head = workspace.head(&flags.source)?;
    let pasts = Vec::from_iter(base.map(|commit| workspace.past(commit, &head.config)).transpose()?);
    // A change that removes the last requirements file is reported as what it is.
    if !pasts.iter().any(|past| workspace::has_requirements(past.in_force())) {
        workspace::demand_requirements(&head, &workspace.root)?;
    }
    let results = results::read(site, &workspace, &flags.evidence, &head.config.settings)?;
    let request = Request {
        instances,
        phase,
        require: flags.evidence.require,
        results: results.as_ref(),
        is_full_check: phase.is_none(),
        ..Request::default()
    };
    let mut outcome = workspace::judge(&head, &pasts, None, &request, base.map(|_| Policy::New))?;
    results::demand(results.as_ref(), &outcome)?;
    workspace.save();

    let standard = Threshold { only_new: base.is_some(), deny_warnings: flags.output.deny_warnings };
    let findings = std::mem::take(&mut outcome.findings);
    let mut report = workspace.report(&outcome, findings, standard);
    if base.is_some() && phase.is_none() {
        report.hint_at_phases();
    }
    console::print(&report.render(flags.output.format))?;
    Ok(report.passes())
}
