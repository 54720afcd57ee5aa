//! What a Markdown page is likely to be, judging by its path alone.

use crate::text::split_path;

/// Words that mark a spec, in the name of a file or of a folder above it.
#[rustfmt::skip]
const SPEC_WORDS: &[&str] = &[
    "spec", "specs", "specification", "specifications", "requirement", "requirements", "feature", "features", "story",
    "stories", "prd", "prds", "acceptance", "criteria", "openspec", "kiro", "aidlc",
];
/// Pages that discuss a spec's criteria and define none.
#[rustfmt::skip]
const DERIVED_NAMES: &[&str] = &[
    "readme", "index", "plan", "testing", "test-plan", "traceability", "traceability-matrix", "matrix", "coverage",
    "summary", "changelog", "contributing", "constitution", "claude", "todo", "roadmap", "quickstart",
];
/// The same, except directly in a folder of specs, where any of these may be a feature.
#[rustfmt::skip]
const SUPPORTING_NAMES: &[&str] = &[
    "tasks", "design", "architecture", "research", "data-model", "review", "reviews", "notes", "report", "reports",
    "verification", "validation", "status", "progress", "agents", "checklist", "checklists", "adr", "adrs", "decisions",
    "lessons", "contracts", "templates",
];
/// Folders whose pages are samples or instructions for tools.
const SAMPLE_FOLDERS: &[&str] = &["fixtures", "__fixtures__", "testdata", ".specify", ".claude", ".cursor", ".github"];
/// File names that say what a page is and not what it is about. The folder of such a page names its feature.
#[rustfmt::skip]
const FIXED_NAMES: &[&str] = &[
    "requirements", "requirement", "spec", "specification", "prd", "story", "stories", "feature", "criteria",
    "acceptance", "acceptance-criteria", "acceptance_criteria", "readme", "index",
];

/// What a page's path suggests that it is, from the likeliest to define criteria to the least likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PageKind {
    /// Named or placed as a spec is, like `specs/login.md`.
    Spec,
    /// Nothing in the path says, like `docs/login.md`.
    Other,
    /// A plan, a task list, a README or the like.
    Derived,
    /// A form to fill in, or a sample.
    Template,
}

impl PageKind {
    pub fn of(path: &str) -> Self {
        let path = path.to_lowercase();
        let (folder, name) = split_path(&path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).replace('_', "-");
        let mut parts: Vec<&str> = folder.split('/').collect();
        parts.push(&stem);

        if is_template(&parts) {
            Self::Template
        } else if DERIVED_NAMES.contains(&stem.as_str()) || is_aidlc_plan(&parts) || is_supporting(&parts) {
            Self::Derived
        } else if words(folder).any(is_spec_word) || words(&stem).next_back().is_some_and(is_spec_word) {
            Self::Spec
        } else {
            Self::Other
        }
    }

    /// Whether pages of this kind mostly repeat or imitate criteria, and define none.
    pub fn is_secondary(self) -> bool {
        matches!(self, Self::Derived | Self::Template)
    }
}

/// Whether the folder's name says that each thing in it is a spec.
pub fn is_spec_folder(folder: &str) -> bool {
    let (_, name) = split_path(folder);
    is_spec_word(&name.trim_start_matches('.').to_lowercase())
}

/// Whether the file has a name like `spec.md`, which the spec of any feature might have.
pub fn has_fixed_name(path: &str) -> bool {
    let (_, name) = split_path(path);
    name.to_lowercase().rsplit_once('.').is_some_and(|(stem, _)| FIXED_NAMES.contains(&stem))
}

// Below, `parts` are the folders of a path and then its file's stem, all in lower case.

fn is_template(parts: &[&str]) -> bool {
    parts.iter().enumerate().any(|(index, part)| {
        names_a_template(part) || SAMPLE_FOLDERS.contains(part) || is_folder_of_templates(parts, index)
    })
}

/// `spec-template` and `_template` are templates; `email-template` is a feature.
fn names_a_template(name: &str) -> bool {
    let telling_words: Vec<&str> = words(name).filter(|word| !is_generic_word(word)).collect();
    matches!(telling_words[..], ["template" | "tmpl"])
}

/// Whether `word` says nothing of a feature. The `000` of `000-template` is such a word.
fn is_generic_word(word: &str) -> bool {
    is_spec_word(word)
        || DERIVED_NAMES.contains(&word)
        || SUPPORTING_NAMES.contains(&word)
        || word.parse::<u32>() == Ok(0)
}

/// `specs/templates/story.md` is a template; `specs/templates/spec.md` is the spec of a feature called templates.
fn is_folder_of_templates(parts: &[&str], index: usize) -> bool {
    if parts[index] != "templates" {
        return false;
    }
    match parts[index + 1..] {
        [] => false,
        ["spec" | "requirements"] => !is_directly_in_spec_folder(parts, index),
        _ => true,
    }
}

fn is_aidlc_plan(parts: &[&str]) -> bool {
    parts.windows(2).any(|pair| matches!(pair, ["inception" | "construction", "plans"]))
}

/// `specs/login/design.md` supports a spec; `specs/design.md` may be one.
fn is_supporting(parts: &[&str]) -> bool {
    parts
        .iter()
        .enumerate()
        .any(|(index, part)| SUPPORTING_NAMES.contains(part) && !is_directly_in_spec_folder(parts, index))
}

fn is_directly_in_spec_folder(parts: &[&str], index: usize) -> bool {
    index > 0 && is_spec_folder(parts[index - 1])
}

fn is_spec_word(word: &str) -> bool {
    SPEC_WORDS.contains(&word)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}
