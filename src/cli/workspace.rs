//! One project: its snapshots, their settings, and the gate run over them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::args::SourceFlags;
use super::site::Site;
use crate::compare::{self, Base};
use crate::config::{self, Config, Policy, Role, Settings};
use crate::finding::Finding;
use crate::gate::{self, Outcome, Request};
use crate::index::{Index, Project};
use crate::render::{Report, Threshold};
use crate::review::{self, Terms};
use crate::snapshot::{self, Oid, Repository, Snapshot};
use crate::text::NoText;

pub struct Workspace<'a> {
    site: &'a Site,
    repository: Option<&'a Arc<Repository>>,
    pub root: PathBuf,
    index: Index,
}

/// A base, read for a comparison with one head.
pub struct Past {
    project: Project,
    /// The same files under the defaults, when the base had no settings and the head has.
    unconfigured: Option<Project>,
}

impl Past {
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The base under the settings that applied to it.
    pub fn in_force(&self) -> &Project {
        self.unconfigured.as_ref().unwrap_or(&self.project)
    }

    fn evaluate(&self, request: &Request<'_>) -> Result<Base<'_>> {
        let unconfigured = self.unconfigured.as_ref().map(|project| gate::evaluate(project, request)).transpose()?;
        Ok(Base { outcome: gate::evaluate(&self.project, request)?, unconfigured })
    }
}

impl<'a> Workspace<'a> {
    pub fn new(site: &'a Site, repository: Option<&'a Arc<Repository>>, use_cache: bool) -> Self {
        Self::at(site.project_root(repository.map(Arc::as_ref)), site, repository, use_cache)
    }

    pub fn at(root: PathBuf, site: &'a Site, repository: Option<&'a Arc<Repository>>, use_cache: bool) -> Self {
        let cache = repository.filter(|_| use_cache).map(|it| it.paths.common_dir.join("acgate"));
        let prefix = repository.map(|it| it.prefix_of(&root)).unwrap_or_default();
        let index = Index::new(cache, prefix, Arc::clone(&site.files_read));
        Self { site, repository, root, index }
    }

    pub fn repository(&self) -> Result<&'a Arc<Repository>> {
        self.repository.context("this needs a git repository")
    }

    pub fn disk(&self) -> Snapshot {
        Snapshot::of_disk(&self.root, self.repository.cloned(), config::may_hold_files)
    }

    pub fn tree(&self, tree: Oid) -> Result<Snapshot> {
        Snapshot::of_tree(tree, &self.root, Arc::clone(self.repository()?), config::may_hold_files)
    }

    pub fn commit(&self, commit: Oid) -> Result<Snapshot> {
        self.tree(self.repository()?.tree_of(commit)?)
    }

    /// The snapshot that the flags select.
    pub fn snapshot(&self, source: &SourceFlags) -> Result<Snapshot> {
        match &source.rev {
            Some(revision) => self.commit(self.repository()?.commit(revision).context("--rev")?),
            None if source.staged => self.tree(self.repository()?.git.staged_tree()?),
            None => Ok(self.disk()),
        }
    }

    pub fn head(&self, source: &SourceFlags) -> Result<Project> {
        self.read(self.snapshot(source)?)
    }

    /// The snapshot's own settings, or those of `--config`.
    pub fn config(&self, snapshot: &Snapshot) -> Result<Config> {
        match &self.site.config_file {
            Some(file) => {
                Config::parse(&self.display(file), &self.site.read(file, config::SIZE_LIMIT).context("--config")?)
            }
            None => config_in(snapshot, config::PATH),
        }
    }

    pub fn read(&self, snapshot: Snapshot) -> Result<Project> {
        let config = self.config(&snapshot)?;
        Project::read(Arc::new(snapshot), Arc::new(config), &self.index)
            .inspect(|project| self.index.focus_on(&project.listing))
    }

    /// Reads `snapshot` with settings that are only being tried.
    pub fn read_with(&self, snapshot: &Arc<Snapshot>, settings: Settings) -> Result<Project> {
        Project::read(Arc::clone(snapshot), Arc::new(Config::new(settings)?), &self.index)
    }

    /// A path as output shows it: from the project root where it lies below it.
    pub fn display(&self, path: &Path) -> String {
        let path = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        path.strip_prefix(&self.root).unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Reads `commit` as the base of a head whose settings are `current`.
    pub fn past(&self, commit: Oid, current: &Arc<Config>) -> Result<Past> {
        let snapshot = Arc::new(self.commit(commit)?);
        let read = |config: Arc<Config>| Project::read(Arc::clone(&snapshot), config, &self.index);
        let own = match snapshot.settings_text(&current.path, config::SIZE_LIMIT)? {
            None if self.site.config_file.is_some() => Ok(Arc::clone(current)),
            None if !current.is_written => Ok(Arc::clone(current)),
            Some(Ok(text)) if text == current.text => Ok(Arc::clone(current)),
            _ => config_in(&snapshot, &current.path).map(Arc::new),
        };
        Ok(match own {
            Ok(own) if own.is_written || !current.is_written => Past { project: read(own)?, unconfigured: None },
            Ok(defaults) => Past { unconfigured: Some(read(defaults)?), project: read(Arc::clone(current))? },
            // Otherwise the commit that repairs a config could never be made.
            Err(error) => {
                tracing::debug!("reading the base with the current settings: {error:#}");
                Past {
                    unconfigured: Some(read(Arc::new(Config::parse(&current.path, "")?))?),
                    project: read(Arc::clone(current))?,
                }
            }
        })
    }

    /// The commit that `--base REV` compares with.
    pub fn merge_base(&self, revision: &str, source: &SourceFlags) -> Result<Oid> {
        let repository = self.repository()?;
        let other = repository.commit(revision).context("--base")?;
        let checked = source.rev.as_deref().unwrap_or("HEAD");
        let base = repository.base_between(other, repository.commit(checked)?)?;
        base.with_context(|| format!("--base: `{revision}` and `{checked}` have no commit in common"))
    }

    /// The way from the top of the checkout to the project root, with a closing `/` unless they are the same.
    pub fn prefix(&self) -> String {
        let top = self.repository.map(|it| it.paths.top.as_path()).or(self.site.ci_workspace.as_deref());
        let below = top.filter(|top| self.root.starts_with(top));
        below.map(|top| snapshot::display_path(&snapshot::prefix_between(top, &self.root))).unwrap_or_default()
    }

    pub fn report<'o, 'p>(
        &self,
        outcome: &'o Outcome<'p>,
        findings: Vec<Finding>,
        standard: Threshold,
    ) -> Report<'o, 'p> {
        Report { prefix: self.prefix(), ..Report::new(outcome, findings, standard, self.site.is_verbose) }
    }

    /// Keeps what this run learnt for the next.
    pub fn save(&self) {
        self.index.save();
    }
}

fn config_in(snapshot: &Snapshot, path: &str) -> Result<Config> {
    match snapshot.settings_text(path, config::SIZE_LIMIT)? {
        Some(Err(skip @ NoText::TooLarge { .. })) => bail!("{path} {skip}; shorten it"),
        Some(Err(skip)) => bail!("{path} {skip}; the settings must be in a text file, or be named with --config"),
        Some(Ok(text)) => Config::parse(path, &text),
        None => {
            let other = path.replace(".yaml", ".yml");
            let text = snapshot.settings_text(&other, config::SIZE_LIMIT)?.and_then(Result::ok);
            if text.is_some_and(|text| text.contains(config::SECTION)) {
                bail!("{other} is not read; rename it to {path}");
            }
            Config::parse(path, "")
        }
    }
}

pub fn has_requirements(project: &Project) -> bool {
    project.files().iter().any(|file| matches!(file.role, Role::Requirements { .. }))
}

pub fn demand_requirements(project: &Project, root: &Path) -> Result<()> {
    if !has_requirements(project) {
        bail!(
            "no requirements file matches `{}` below {}\n\
             Run `acgate init` to find existing specs, write `- AC-1: what must hold` in specs/NAME/requirements.md, or set `requirements` in {}.{}",
            project.config.settings.requirements().join("`, `"),
            root.display(),
            config::PATH,
            if project.is_recorded() {
                "\nFiles that git has not recorded are not read here, the settings included."
            } else {
                ""
            },
        );
    }
    Ok(())
}

/// Runs the gate on `head`, and compares it with `pasts`, which parted at `fork`. With no policy, nothing is compared.
pub fn judge<'p>(
    head: &'p Project,
    pasts: &[Past],
    fork: Option<&Past>,
    request: &Request<'_>,
    policy: Option<Policy>,
) -> Result<Outcome<'p>> {
    let Some(policy) = policy else { return gate::evaluate(head, request) };
    let of_past = Request {
        instances: &[],
        phase: None,
        results: None,
        stops_at_tested: true,
        judged_by: Some(&head.config),
        ..request.clone()
    };
    let (outcome, earlier) = std::thread::scope(|scope| {
        let earlier =
            scope.spawn(|| pasts.iter().chain(fork).map(|past| past.evaluate(&of_past)).collect::<Result<Vec<_>>>());
        (gate::evaluate(head, request), earlier.join().expect("the gate does not panic"))
    });
    let (mut outcome, earlier) = (outcome?, earlier?);
    compare::compare(&mut outcome, &earlier[..pasts.len()], earlier.get(pasts.len()), policy)?;
    let bases: Vec<&Project> = pasts.iter().map(Past::project).collect();
    let reviews = review::committed::review_new(&outcome, Terms { bases: &bases, ..Terms::default() })?;
    outcome.findings.extend(reviews.into_iter().flat_map(|review| review.findings).filter(|it| it.rule.is_of_review()));
    Ok(outcome)
}
