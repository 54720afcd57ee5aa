//! `acgate why`.

use anyhow::Result;

use super::args::{EvidenceFlags, SourceFlags};
use super::site::Site;
use super::workspace::{self, Workspace};
use super::{console, results};
use crate::finding::Rule;
use crate::gate::{self, Request, Topic, explain};
use crate::render::{self, Format, Report, Threshold};

pub fn run(site: &Site, topic: &str, source: &SourceFlags, evidence: &EvidenceFlags, format: Format) -> Result<()> {
    let repository = site.repository_unless(source.needs_git())?;
    let workspace = Workspace::new(site, repository.as_ref(), !source.no_cache);
    if let Some(rule) = Rule::named(topic) {
        let severity = workspace.config(&workspace.snapshot(source)?)?.settings.severity(rule);
        return console::print(&render::why::rule(rule, severity, format));
    }
    let head = workspace.head(source)?;
    workspace::demand_requirements(&head, &workspace.root)?;
    let results = results::read(site, &workspace, evidence, &head.config.settings)?;
    let request = Request { require: evidence.require, results: results.as_ref(), ..Request::default() };
    let mut outcome = gate::evaluate(&head, &request)?;
    let topic = Topic::parse(topic, &outcome)?;
    outcome.examine(|graded| topic.includes(graded))?;
    let output = if format == Format::Json {
        let findings = outcome.findings.iter().filter(|finding| topic.concerns(finding, &outcome)).cloned().collect();
        let mut report = Report::new(&outcome, findings, Threshold::default(), site.is_verbose);
        report.criteria.retain(|graded| topic.includes(graded));
        report.render(format)
    } else {
        render::why::accounts(&explain::explain(&outcome, &topic)?, site.is_verbose)
    };
    workspace.save();
    console::print(&output)
}
