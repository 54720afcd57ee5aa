//! What a Markdown page is likely to be, judging by its path alone.

use crate::config;
use crate::text::split_path;

/// Words that mark a spec, in the name of a file or of a folder above it.
#[rustfmt::skip]
const SPEC_WORDS: &[&str] = &[
    "spec", "specs", "specification", "specifications", "requirement", "requirements", "feature", "features", "story",
    "stories", "prd", "prds", "acceptance", "criteria", "openspec", "kiro", "aidlc", "srs", "frd", "brd",
    "exigences", "requisitos", "requisiti", "anforderungen", "wymagania", "требования", "要件", "要件定義", "需求", "요구사항",
];
/// Pages that every kind of project has. Only in a folder of specs may one of these be a feature.
const PROJECT_NAMES: &[&str] = &["changelog", "contributing", "claude", "agents", "gemini", "todo", "constitution"];
/// Pages that discuss a spec's criteria and define none.
#[rustfmt::skip]
const DERIVED_NAMES: &[&str] = &[
    "readme", "index", "plan", "testing", "test-plan", "traceability", "traceability-matrix", "matrix", "coverage",
    "summary", "overview", "changelog", "contributing", "constitution", "claude", "todo", "roadmap", "quickstart",
];
/// The same, except directly in a folder of specs, where any of these may be a feature.
#[rustfmt::skip]
const SUPPORTING_NAMES: &[&str] = &[
    "tasks", "design", "architecture", "research", "data-model", "review", "reviews", "notes", "report", "reports",
    "verification", "validation", "status", "progress", "agents", "checklist", "checklists", "adr", "adrs", "decisions",
    "lessons", "contracts", "templates", "plans",
];
/// Folders whose pages are test data.
const SAMPLE_FOLDERS: &[&str] = &["fixtures", "__fixtures__", "testdata"];
/// Folders whose pages show what a spec might look like, unless they are in a folder of specs.
const EXAMPLE_FOLDERS: &[&str] = &["examples", "example", "samples", "evals"];
/// Folders in which a whole project is only an example, though a page there may be a spec.
const SCAFFOLD_FOLDERS: &[&str] = &["templates", "template", "test", "tests"];
const SHELF_FOLDERS: &[&str] = &["drafts", "old", "backup", "deprecated"];
/// Folders in which coding agents and spec methods keep their own prompts, rules and templates.
#[rustfmt::skip]
const TOOL_FOLDERS: &[&str] = &[
    ".specify", "_bmad", ".bmad", ".claude", ".agents", ".agent", ".cursor", ".github", ".gitlab", ".codex", ".gemini",
    ".windsurf", ".roo", ".clinerules", ".amazonq", ".opencode", ".continue", ".junie", ".augment", ".trae", ".qwen",
];
/// The same, except directly in a folder of specs, where any of these may be a feature.
const INSTRUCTION_FOLDERS: &[&str] = &["steering", "rules", "skills", "prompts"];
/// Words for a page that tells how to work, or what was said.
#[rustfmt::skip]
const GUIDE_WORDS: &[&str] = &[
    "guide", "guides", "guideline", "guidelines", "process", "howto", "conventions", "tutorial", "tutorials", "notes",
    "sessions", "transcripts", "meetings", "journal", "retro", "retrospective", "prompt", "instructions",
];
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
    /// Never a spec: a form to fill in, a sample, a tool's own file, a guide or a note.
    Template,
}

impl PageKind {
    pub fn of(path: &str) -> Self {
        let path = path.to_lowercase();
        let (folder, name) = split_path(&path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).replace('_', "-");
        let mut parts: Vec<&str> = folder.split('/').collect();
        parts.push(&stem);

        if is_template(&parts) || is_of_a_tool(&parts) || is_guide_or_note(&parts) {
            Self::Template
        } else if DERIVED_NAMES.contains(&stem.as_str()) || is_supporting(&parts) {
            Self::Derived
        } else if words(folder).any(is_spec_word) || is_named_as_spec(&stem) {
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
    name.to_lowercase().rsplit_once('.').is_some_and(|(stem, _)| FIXED_NAMES.contains(&without_number(stem)))
}

/// The `requirements` of `01_requirements`. The number of `1.2.story` says which story it is, and stays.
fn without_number(stem: &str) -> &str {
    match stem.split_once(['-', '_']) {
        Some((number, rest @ ("requirements" | "spec"))) if number.len() <= 2 && number.parse::<u8>().is_ok() => rest,
        _ => stem,
    }
}

/// Whether `path` is that of a Markdown page outside the folders of dependencies.
pub fn is_page(path: &str) -> bool {
    let extension = path.rsplit('.').next().unwrap_or_default();
    let is_markdown = ["md", "markdown", "mdx"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    is_markdown && config::may_hold_files(split_path(path).0)
}

/// Whether the page or a folder above it is called a template, and nothing else.
pub fn is_named_as_template(path: &str) -> bool {
    let path = path.to_lowercase();
    path.rsplit_once('.').map_or(&*path, |(stem, _)| stem).split('/').any(names_a_template)
}

/// Whether whole projects below `folder` are examples, test data or a tool's, and not the repository's own.
pub fn holds_samples(folder: &str) -> bool {
    let folder = folder.to_lowercase();
    let is_sample = |name: &str| {
        [SAMPLE_FOLDERS, EXAMPLE_FOLDERS, SCAFFOLD_FOLDERS].iter().any(|names| names.contains(&name))
            || is_tool_folder(name)
    };
    folder.split('/').any(is_sample) || !config::may_hold_files(&format!("{folder}/"))
}

/// Whether the page is in a folder of drafts, or of what is past.
pub fn is_shelved(path: &str) -> bool {
    let folder = split_path(path).0.to_lowercase();
    folder
        .split('/')
        .any(|name| words(name).next().is_some_and(|word| word.starts_with("archive")) || SHELF_FOLDERS.contains(&name))
}

// Below, `parts` are the folders of a path and then its file's stem, all in lower case.

fn is_template(parts: &[&str]) -> bool {
    parts.iter().enumerate().any(|(index, part)| {
        let is_example = EXAMPLE_FOLDERS.contains(part) && !is_below_spec_folder(parts, index);
        names_a_template(part) || SAMPLE_FOLDERS.contains(part) || is_example || is_folder_of_templates(parts, index)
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

fn is_of_a_tool(parts: &[&str]) -> bool {
    let Some((stem, folders)) = parts.split_last() else { return false };
    let holds_instructions = |(index, folder): (usize, &&str)| {
        is_tool_folder(folder) || (INSTRUCTION_FOLDERS.contains(folder) && !is_below_spec_folder(parts, index))
    };
    *stem == "skill" || folders.iter().enumerate().any(holds_instructions)
}

fn is_tool_folder(name: &str) -> bool {
    TOOL_FOLDERS.contains(&name) || name.starts_with(".bmad-") || name.ends_with("rule-details")
}

/// `docs/review-process.md` and `specs/spec-writing-guide.md` are guides; `specs/checkout-process.md` is a spec.
fn is_guide_or_note(parts: &[&str]) -> bool {
    parts.iter().enumerate().any(|(index, part)| {
        let is_guide_word = |word: &str| GUIDE_WORDS.contains(&word);
        if !is_below_spec_folder(parts, index) {
            let is_file = index + 1 == parts.len();
            let ends_as_guide = is_file && words(part).next_back().is_some_and(is_guide_word);
            let is_of_any_project = is_file && PROJECT_NAMES.contains(part);
            return is_guide_word(part) || ends_as_guide || is_of_any_project || part.starts_with("how-to-");
        }
        let is_about_specs = |word: &str| is_spec_word(word) || ["writing", "how", "to", "write"].contains(&word);
        let tells_how = words(part).any(|word| is_guide_word(word) || word == "how");
        tells_how
            && words(part).any(is_about_specs)
            && words(part).all(|word| is_guide_word(word) || is_about_specs(word))
    })
}

/// `login-spec` and `prd-login` are named as specs.
fn is_named_as_spec(stem: &str) -> bool {
    words(stem).next_back().is_some_and(is_spec_word)
        || words(stem).next().is_some_and(|word| ["prd", "srs", "story"].contains(&word))
}

fn is_below_spec_folder(parts: &[&str], index: usize) -> bool {
    // `.kiro` and `openspec` hold more than specs.
    parts[..index].iter().any(|folder| is_spec_word(folder) && !["openspec", "aidlc"].contains(folder))
}

/// `specs/login/design.md` supports a spec; `specs/design.md` and `design/specs/login.md` may be one.
fn is_supporting(parts: &[&str]) -> bool {
    let Some((stem, folders)) = parts.split_last() else { return false };
    let first_that_tells = folders.iter().rposition(|folder| is_spec_folder(folder)).map_or(0, |last| last + 2);
    parts.iter().skip(first_that_tells).any(|part| {
        // Some teams keep their specs in a folder of tasks: `tasks/prd.md`.
        let holds_spec = *part == "tasks" && is_named_as_spec(stem);
        SUPPORTING_NAMES.contains(part) && !holds_spec
    })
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
