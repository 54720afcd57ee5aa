//! `acgate review` and `acgate checklist`.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::args::{EvidenceFlags, ReviewFlags, SourceFlags};
use super::site::Site;
use super::workspace::{self, Workspace};
use super::{Passed, console, results};
use crate::finding::{Finding, Place, Rule};
use crate::gate::{self, Outcome, Request};
use crate::index::Project;
use crate::render::{self, Threshold};
use crate::review::{self, Issue, Page, Review, Terms};
use crate::snapshot::Oid;
use crate::spec::{ChecklistPage, issue};

/// For a checklist or an issue's body.
const SIZE_LIMIT: u64 = 4 << 20;
const DEFAULT_BRANCHES: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

pub fn run(site: &Site, flags: &ReviewFlags) -> Result<Passed> {
    if [&flags.file, &flags.issue].iter().all(|file| file.as_deref() == Some(Path::new("-"))) {
        bail!("--issue: standard input cannot hold both the checklist and the issue; put one in a file");
    }
    let repository = site.repository_unless(flags.source.needs_git() || flags.base.is_some())?;
    let workspace = Workspace::new(site, repository.as_ref(), !flags.source.no_cache);
    let base = match &flags.base {
        Some(revision) => Some(workspace.merge_base(revision, &flags.source)?),
        None => flags.file.is_none().then(|| branch_point(&workspace, &flags.source)).flatten(),
    };
    let head = workspace.head(&flags.source)?;
    let past = base.map(|commit| workspace.past(commit, &head.config)).transpose()?;
    let instances = flags.instance.as_slice();
    let outcome = gate::evaluate(&head, &Request { instances, skips_grading: true, ..Request::default() })?;
    let issue = flags.issue.as_deref().map(|file| read_issue(site, &workspace, &head, file)).transpose()?;
    let bases = Vec::from_iter(past.iter().map(|past| past.project()));
    let terms = Terms { instances, issue: issue.as_ref(), bases: &bases, demands_completeness: false };
    let reviews = match &flags.file {
        Some(file) => {
            let page = read_page(site, &workspace, &head, file)?;
            vec![review::review(&page, &ChecklistPage::scan(&page.text, &head.config.grammar), &outcome, terms)?]
        }
        None => of_branch(&outcome, terms)?,
    };
    workspace.save();

    let standard = Threshold { only_new: false, deny_warnings: flags.output.deny_warnings };
    let mut report = workspace.report(&outcome, Vec::new(), standard);
    (report.is_review, report.criteria) = (true, Vec::new());
    report.add_reviews(reviews);
    console::print(&report.render(flags.output.format))?;
    Ok(report.passes())
}

/// Where the current branch left the default one, or HEAD if there is no such branch.
fn branch_point(workspace: &Workspace<'_>, source: &SourceFlags) -> Option<Oid> {
    DEFAULT_BRANCHES.iter().chain(&["@{upstream}", "HEAD"]).find_map(|branch| workspace.merge_base(branch, source).ok())
}

fn of_branch(outcome: &Outcome<'_>, terms: Terms<'_>) -> Result<Vec<Review>> {
    let reviews = review::committed::review_changed(outcome, terms)?;
    if !reviews.is_empty() {
        return Ok(reviews);
    }
    let path = "<this branch>".into();
    let fix = "put one in testing.md beside the requirements (`acgate checklist INSTANCE` prints it), or name a FILE or --base";
    let finding =
        Finding::new(Rule::MissingChecklist, Place::new(&path, 1), "this branch changes no testing notes", fix);
    let mut findings = vec![finding.source("")];
    gate::apply_severities(&mut findings, &outcome.project.config.settings);
    Ok(vec![Review { path, items: Vec::new(), against: None, findings }])
}

/// A file of the project comes from the snapshot under review, if that has it.
fn read_page(site: &Site, workspace: &Workspace<'_>, project: &Project, file: &Path) -> Result<Page> {
    if file == Path::new("-") {
        return Ok(Page { path: "<stdin>".into(), text: console::input(SIZE_LIMIT)? });
    }
    let path = workspace.display(&site.folder.join(file));
    let text = match project.is_recorded().then(|| project.text(&path)).transpose()?.flatten() {
        Some(Ok(text)) => text,
        _ => site.read(file, SIZE_LIMIT)?,
    };
    Ok(Page { path: path.into(), text })
}

pub fn read_issue(site: &Site, workspace: &Workspace<'_>, project: &Project, file: &Path) -> Result<Issue> {
    let page = read_page(site, workspace, project, file).context("--issue")?;
    let criteria = issue::criteria(&page.text, &project.config.grammar);
    if criteria.is_empty() {
        bail!("--issue: {} has no criteria; list them under a heading \"Acceptance criteria\"", page.path);
    }
    Ok(Issue { page, criteria })
}

pub fn checklist(site: &Site, instance: &String, source: &SourceFlags, evidence: &EvidenceFlags) -> Result<()> {
    let repository = site.repository_unless(source.needs_git())?;
    let workspace = Workspace::new(site, repository.as_ref(), !source.no_cache);
    let head = workspace.head(source)?;
    workspace::demand_requirements(&head, &workspace.root)?;
    let results = results::read(site, &workspace, evidence, &head.config.settings)?;
    let request = Request {
        instances: std::slice::from_ref(instance),
        require: evidence.require,
        results: results.as_ref(),
        stops_at_tested: results.is_none() && evidence.require.is_none(),
        ..Request::default()
    };
    let mut outcome = gate::evaluate(&head, &request)?;
    results::demand(results.as_ref(), &outcome)?;
    let selected = outcome.instances.named(instance).to_vec();
    outcome.examine(|graded| selected.contains(&graded.instance))?;
    workspace.save();
    let name = (outcome.instances.len() > 1).then_some(instance.as_str());
    console::print(&render::checklist::render(&review::writer::entries(&outcome), name))
}
