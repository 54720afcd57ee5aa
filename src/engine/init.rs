//! `init`, up to the writing of its settings.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::finish::finish;
use super::workspace::{Version, Workspace};
use crate::adopt::{Discovery, MethodCount, Proposal, WrittenKeys, evidence, namesakes, sightings, specs, tuning};
use crate::config::{self, Config, Level, List, Preset, Settings};
use crate::gate::{self, Basis, Citation, Coverage, GatedCriterion, Outcome, Question, Status, WithoutCriteria};
use crate::index::{Facts, Project};
use crate::method::Method;
use crate::report::{CriterionReport, Report};

/// `methods` and `globs` are those of the command line, and may be empty.
pub fn init(workspace: &Workspace, methods: &[Method], globs: &[String], is_strict: bool) -> Result<Proposal> {
    let snapshot = workspace.snapshot(Version::WorkingTree)?;
    let config_file = workspace.setup.config_file.clone().unwrap_or_else(|| workspace.root.join(config::PATH));
    let old_config = if config_file.symlink_metadata().is_ok() {
        workspace.config(&snapshot)?
    } else if workspace.setup.config_file.is_none() && snapshot.find(config::PATH)?.is_some() {
        bail!("this sparse checkout leaves out {}; run `git sparse-checkout add .aidlc` in its project", config::PATH);
    } else {
        Config::parse(&workspace.display(&config_file), "")?
    };
    let read = |settings: Settings| workspace.project_with(&snapshot, Arc::new(Config::new(settings)?));
    let read_pages = |settings: &Settings| read(Settings { tests: List(Some(Vec::new())), ..settings.clone() });

    let (current, written) = with_arguments(&old_config, methods, globs)?;
    if is_strict && written.has("preset") && old_config.settings.preset != Some(Preset::Strict) {
        bail!(already_set(&old_config, "preset"));
    }
    let mut discovery = specs::discover(&read_pages(&current.settings)?, &current, &written)?;
    if !methods.is_empty() && discovery.settings.method.is_empty() {
        bail!(
            "no page lists criteria under an \"Acceptance criteria\" label; name the pages, as in `acgate init --method stories 'docs/stories/*.md'`"
        );
    }
    let pages = read_pages(&discovery.settings)?;
    if !globs.is_empty() && !pages.has_requirements() {
        bail!("no file matches `{}` below {}", globs.join("`, `"), workspace.root.display());
    }
    // What settings that are in use already require stays required.
    if discovery.settings.method != old_config.settings.method || !WrittenKeys::of(&old_config).has("requirements") {
        leave_out_namesakes(&mut discovery, &pages, &old_config.settings, &written)?;
    }
    if !discovery.candidates.is_empty() {
        discovery.settings = old_config.settings.clone();
    } else {
        if pages.files().iter().any(|file| !file.criteria().is_empty()) {
            tune(&mut discovery, &written, read)?;
        }
        if !written.has("preset") {
            discovery.settings.preset = Some(if is_strict { Preset::Strict } else { Preset::Recommended });
        }
        let project = read(discovery.settings.clone())?;
        let linked = gate::link(&project, &Question::default())?;
        evidence::lower_for_unparsed_tests(&mut discovery.settings, &linked, &written);
    }

    let project = read(discovery.settings.clone())?;
    // `check` sends the user here when the settings read nothing, and those that are written may be the cause.
    if old_config.is_written && project.files().iter().all(|file| file.criteria().is_empty()) {
        let sighted = sightings::find_anywhere(&project)?.into_iter().filter(|sighting| !sighting.specs.is_empty());
        discovery.unused_methods = sighted.map(|sighting| sighting.method).collect();
    }
    let question = Question {
        require_at_most: Some(Level::Tested),
        without_criteria: WithoutCriteria::LookForOtherNumbering,
        ..Question::default()
    };
    let Outcome { coverage, findings } = gate::evaluate(&project, &question, None)?;
    let report = Report { criteria: CriterionReport::all(&coverage), findings, ..Report::default() };
    Ok(Proposal {
        report: finish(workspace, &project, report),
        counts: discovery.settings.method.iter().map(|&method| count_of(method, &coverage)).collect(),
        first_instance: coverage
            .specs()
            .instances
            .first()
            .map(|first| (first.name.to_owned(), first.file.path.clone())),
        ambiguous: coverage.linked.links.ambiguous().map(Citation::place).collect(),
        covered_in_doubt: count_covered_in_doubt(&coverage, &discovery),
        config_file,
        old_config,
        discovery,
    })
}

/// The settings of `config` with those of the command line, and the keys that either sets.
fn with_arguments(config: &Config, methods: &[Method], globs: &[String]) -> Result<(Config, WrittenKeys)> {
    let mut settings = config.settings.clone();
    let mut written = WrittenKeys::of(config);
    if !methods.is_empty() {
        if written.has("method") && settings.method != methods {
            bail!(already_set(config, "method"));
        }
        settings.method = methods.to_vec();
    }
    if !globs.is_empty() {
        if written.has("requirements") && settings.requirements.items() != globs {
            bail!(already_set(config, "requirements"));
        }
        settings.requirements = List(Some(globs.to_vec()));
        written.add("requirements");
    }
    let mut current = Config::new(settings)?;
    current.is_written = config.is_written;
    Ok((current, written))
}

fn already_set(config: &Config, key: &str) -> String {
    format!("{} already sets `{key}`, and init changes no key that is set; edit it there", config.path)
}

/// Excludes all but one of the specs that share a name. Where that cannot be done, or loses most criteria, it gives up.
fn leave_out_namesakes(
    discovery: &mut Discovery,
    pages: &Project,
    old: &Settings,
    written: &WrittenKeys,
) -> Result<()> {
    let specs = gate::link(pages, &Question::default())?.specs;
    let surplus = namesakes::surplus(&specs);
    if surplus.is_empty() || !discovery.candidates.is_empty() {
        return Ok(());
    }
    let lost: usize = surplus.iter().map(|instance| instance.criteria.len()).sum();
    if written.has("exclude") || 2 * lost > specs.criteria.len() {
        *discovery = Discovery::unsure(old, namesakes::candidates(&specs, &discovery.settings));
    } else {
        let exclusions = discovery.settings.exclude.0.get_or_insert_default();
        exclusions.extend(surplus.iter().map(|instance| globset::escape(&instance.file.path)));
    }
    discovery.namesakes = surplus.iter().map(|instance| Arc::clone(&instance.file.path)).collect();
    Ok(())
}

/// Fills in the settings that depend on the tests.
fn tune(discovery: &mut Discovery, written: &WrittenKeys, read: impl Fn(Settings) -> Result<Project>) -> Result<()> {
    if discovery.settings.method.is_empty() {
        discovery.settings = tuning::tune(discovery.settings.clone(), written, read)?;
        return Ok(());
    }
    // A method already reads references as widely as any settings would.
    let project = read(discovery.settings.clone())?;
    let linked = gate::link(&project, &Question::default())?;
    let kinds = tuning::cited_kinds(&linked);
    if !kinds.is_empty() && !written.has("kinds") {
        discovery.settings.kinds = kinds;
        discovery.has_chosen_kinds = true;
    }
    Ok(())
}

fn count_of(method: Method, coverage: &Coverage<'_>) -> MethodCount {
    let mut count = MethodCount { method, instances: 0, criteria: BTreeMap::new(), cited: 0 };
    let specs = coverage.specs();
    for instance in &specs.instances {
        if !matches!(&*instance.file.facts, Facts::MethodPage(reader, _) if *reader == method) {
            continue;
        }
        count.instances += 1;
        for criterion in specs.criteria_of(instance.index) {
            *count.criteria.entry(criterion.definition.kind).or_default() += 1;
            if !coverage.citations(criterion).is_empty() {
                count.cited += 1;
            }
        }
    }
    count
}

/// An ID has one definer only among the pages that are read, and tests number the items of the others alike.
fn count_covered_in_doubt(coverage: &Coverage<'_>, discovery: &Discovery) -> usize {
    let is_in_doubt = |criterion: &&GatedCriterion<'_>| {
        coverage.status(criterion) == Status::Covered
            && coverage.citations(criterion).iter().all(|citation| citation.basis == Basis::OnlyDefiner)
            && discovery.unlabelled.iter().any(|(form, _)| form.is_cited_like(criterion.id()))
    };
    coverage.specs().criteria.iter().filter(is_in_doubt).count()
}
