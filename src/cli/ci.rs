//! `acgate ci`: the full gate, reported as GitHub Actions wants it.

use std::io::Write;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use super::args::{CiFlags, ReviewMode, SourceFlags};
use super::github::event::{Event, EventBase};
use super::site::Site;
use super::workspace::{self, Workspace};
use super::{Passed, body, console, files, results};
use crate::config::Policy;
use crate::gate::{Request, Status};
use crate::render::{self, Format, Report, Threshold};

const SUMMARY: &str = "GITHUB_STEP_SUMMARY";

pub fn run(site: &Site, flags: &CiFlags) -> Result<Passed> {
    if flags.fetch_list {
        return print_fetch_list(site).map(|()| true);
    }
    gate(site, flags).inspect_err(|error| {
        // The cause also goes to stderr, so nothing is lost if these fail.
        _ = console::print(&render::github::failure(&format!("{error:#}")));
        _ = append(SUMMARY, &render::markdown::failure(&format!("{error:#}")));
    })
}

fn print_fetch_list(site: &Site) -> Result<()> {
    let event = Event::from_environment(site)?;
    let wanted = site.repository_unless(false)?.map(|repository| event.fetch_list(&repository)).transpose()?;
    wanted.iter().flatten().try_for_each(|name| console::say(name))
}

fn gate(site: &Site, flags: &CiFlags) -> Result<Passed> {
    let event = Event::from_environment(site)?;
    let repository = site.repository_unless(false)?;
    let workspace = Workspace::new(site, repository.as_ref(), false);
    let mut hints = Vec::new();
    let base = match event.base(repository.as_deref())? {
        EventBase::Commit(commit) => Some(commit),
        EventBase::Empty => None,
        EventBase::Missing(cause) if flags.only_new => bail!("--only-new has nothing to compare with: {cause}"),
        EventBase::Missing(cause) => {
            hints.extend(
                event
                    .names_a_base()
                    .then(|| format!("not compared with a base, so a weakened gate would go unnoticed: {cause}")),
            );
            None
        }
    };
    if repository.as_ref().is_some_and(|repository| event.is_base_checked_out(repository)) {
        hints.push(
            "the checkout is the base, so this pull request's files were not checked; run on `pull_request`".to_owned(),
        );
    }
    let head = workspace.head(&SourceFlags::default())?;
    let pasts = Vec::from_iter(base.map(|commit| workspace.past(commit, &head.config)).transpose()?);
    // An issue stands in for requirements only where a checklist will be held against it.
    if flags.issue.is_none() || event.pull_request.is_none() || flags.review == ReviewMode::Off {
        workspace::demand_requirements(&head, &workspace.root)?;
    }
    let results = results::read(site, &workspace, &flags.evidence, &head.config.settings)?;
    let request = Request {
        results: results.as_ref(),
        instances: &flags.instances,
        phase: flags.phase.as_deref(),
        require: flags.evidence.require,
        is_full_check: true,
        ..Request::default()
    };
    let mut outcome = workspace::judge(&head, &pasts, None, &request, base.map(|_| Policy::New))?;
    results::demand(results.as_ref(), &outcome)?;

    let standard = Threshold { only_new: flags.only_new, deny_warnings: flags.deny_warnings };
    let findings = std::mem::take(&mut outcome.findings);
    let mut report = workspace.report(&outcome, findings, standard);
    report.is_compared = base.is_some();
    report.hints.extend(hints);
    if flags.phase.is_none() && report.is_compared {
        report.hint_at_phases();
    }
    report.add_reviews(Vec::from_iter(body::review(site, &workspace, &outcome, base, &event, flags)?));
    publish(site, &report, flags.sarif_file.as_deref())?;
    Ok(report.passes())
}

/// Tries every destination, so that one that fails does not cost the others.
fn publish(site: &Site, report: &Report<'_, '_>, sarif_file: Option<&Path>) -> Result<()> {
    let counts = [Status::Covered, Status::Uncovered, Status::Attested];
    let counts = counts.map(|status| format!("{}={}\n", status.name(), report.count(status)));
    let write_sarif = |path| files::replace(&site.folder.join(path), report.render(Format::Sarif).as_bytes(), 0o666);
    let written = [
        console::print(&report.render(Format::Github)),
        append(SUMMARY, &report.render(Format::Markdown)),
        append("GITHUB_OUTPUT", &format!("verdict={}\n{}", report.verdict(), counts.concat())),
        sarif_file.map_or(Ok(()), write_sarif).context("--sarif-file"),
    ];
    written.into_iter().collect()
}

/// Adds to the file that `variable` names, if it names one.
fn append(variable: &str, text: &str) -> Result<()> {
    let Some(path) = env::var_os(variable).filter(|path| !path.is_empty()) else { return Ok(()) };
    let file = fs::OpenOptions::new().append(true).create(true).open(&path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("{variable}: cannot write {}", Path::new(&path).display()))
}
