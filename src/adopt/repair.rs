//! Restores references that a second instance made ambiguous, where history shows whose they were.

use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::comment;
use super::edit::{self, Insertion};
use crate::gate::{Basis, Outcome};
use crate::index::{File, Project};
use crate::suite::{Outline, Reference, References, Structure};

/// What tells a reference from the others in its file after lines have moved: its ID, its line and its tests' names.
type Mark = (String, String, Vec<String>);
/// A reference in its file.
type ReferenceKey<'p> = (usize, &'p str);

fn key(reference: &Reference) -> ReferenceKey<'_> {
    (reference.offset as usize, &reference.id)
}

/// The ambiguous references of a project, and what has been learnt of each.
pub struct Inquiry<'o, 'p> {
    head: &'o Outcome<'p>,
    files: BTreeMap<&'p str, AmbiguousFile<'p>>,
}

struct AmbiguousFile<'p> {
    file: &'p File,
    text: String,
    open: FxHashSet<ReferenceKey<'p>>,
    ambiguous: FxHashSet<ReferenceKey<'p>>,
    owners: FxHashMap<ReferenceKey<'p>, &'p str>,
}

pub struct Repair<'p> {
    pub file: &'p File,
    pub text: String,
    pub insertions: Vec<Insertion>,
    pub restored: usize,
    /// The lines of the references that stay ambiguous, and why.
    pub left: Option<(Vec<u32>, &'static str)>,
}

impl<'o, 'p> Inquiry<'o, 'p> {
    pub fn new(head: &'o Outcome<'p>) -> Result<Self> {
        let mut files: BTreeMap<&str, AmbiguousFile<'_>> = BTreeMap::new();
        for citation in head.ambiguous() {
            let file = citation.file;
            if !files.contains_key(&*file.path) {
                let (text, (open, ambiguous, owners)) = (head.project.reread(file, str::to_owned)?, Default::default());
                files.insert(&file.path, AmbiguousFile { file, text, open, ambiguous, owners });
            }
            let case = files.get_mut(&*file.path).expect("inserted above");
            case.ambiguous.insert(key(citation.reference));
            // A comment cannot overrule a name that is already there.
            let is_bare = !matches!(citation.basis, Basis::Attached | Basis::Directive { .. });
            case.open.extend(is_bare.then(|| key(citation.reference)));
        }
        Ok(Self { head, files })
    }

    /// Whether an earlier base could still tell something.
    pub fn is_open(&self) -> bool {
        self.files.values().any(|case| !case.open.is_empty())
    }

    /// The requirements files whose history may hold the collision.
    pub fn rivals(&self) -> Vec<&'p str> {
        let ids: FxHashSet<&str> = self.files.values().flat_map(|case| &case.open).map(|(_, id)| *id).collect();
        let rivals: FxHashSet<usize> = ids.iter().flat_map(|id| self.head.instances.definers(id)).copied().collect();
        rivals.into_iter().map(|at| &*self.head.instances[at].file.path).collect()
    }

    /// Learns whose the open references were in `base`. One that it lacks came later, so no earlier base can tell.
    pub fn consult(&mut self, base: &Outcome<'_>) -> Result<()> {
        let successors = crate::compare::successors(base, self.head);
        let mut owners: FxHashMap<(&str, ReferenceKey<'_>), usize> = FxHashMap::default();
        for graded in &base.criteria {
            owners.extend(graded.citations.iter().map(|it| ((&*it.file.path, key(it.reference)), graded.instance)));
        }
        for case in self.files.values_mut().filter(|case| !case.open.is_empty()) {
            let moved = || {
                let is_same = |old: &&File| old.facts.digest() == case.file.facts.digest();
                base.project
                    .files()
                    .iter()
                    .filter(is_same)
                    .find(|old| self.head.project.listing.get(&old.path).is_none())
            };
            let Some(old) = base.project.listing.get(&case.file.path).or_else(moved).filter(|it| it.cites_anything())
            else {
                case.open.clear();
                continue;
            };
            let twins = twins(case, old, base.project)?;
            case.open.retain(|open| twins.contains_key(open));
            for (own, twin) in twins.into_iter().filter(|(own, _)| case.open.contains(own)).collect::<Vec<_>>() {
                let Some(&earlier) = owners.get(&(&*old.path, twin)) else { continue };
                let later = successors[earlier].map(|at| &self.head.instances[at]);
                let owner =
                    later.filter(|it| it.position_of(own.1).is_some() && self.head.instances.named(it.name).len() == 1);
                case.owners.extend(owner.map(|instance| (own, instance.name)));
                case.open.remove(&own);
            }
        }
        Ok(())
    }

    pub fn repairs(self) -> Vec<Repair<'p>> {
        let mut current: FxHashMap<(&str, ReferenceKey<'_>), &str> = FxHashMap::default();
        for graded in &self.head.criteria {
            let name = self.head.instance_of(graded).name;
            current.extend(graded.citations.iter().map(|it| ((&*it.file.path, key(it.reference)), name)));
        }
        let repair = |case: AmbiguousFile<'p>| {
            let owner =
                |it: &'p Reference| case.owners.get(&key(it)).or(current.get(&(&*case.file.path, key(it)))).copied();
            let (insertions, restored, cause) = plan(&case, self.head, owner);
            let is_left = |it: &&'p Reference| case.ambiguous.contains(&key(it)) && !restored.contains(&key(it));
            let mut lines: Vec<u32> = references(case.file).iter().filter(is_left).map(|it| it.line).collect();
            lines.dedup();
            let left = (!lines.is_empty()).then_some((lines, cause));
            Repair { file: case.file, restored: restored.len(), insertions, left, text: case.text }
        };
        self.files.into_values().map(repair).collect()
    }
}

fn references(file: &File) -> &[Reference] {
    file.references().map_or(&[], |found| &found.references)
}

fn outline_of(file: &File, text: &str) -> Option<Outline> {
    Outline::parse(text, file.language()?).ok()
}

/// For each reference of the file as it is, the same one as it was.
fn twins<'p, 'b>(
    case: &AmbiguousFile<'p>,
    old: &'b File,
    base: &Project,
) -> Result<FxHashMap<ReferenceKey<'p>, ReferenceKey<'b>>> {
    if !old.differs_from(case.file) {
        return Ok(references(case.file).iter().map(key).zip(references(old).iter().map(key)).collect());
    }
    let (now, then) = (by_mark(case.file, &case.text), base.reread(old, |text| by_mark(old, text))?);
    // Where one more look-alike has appeared, nothing says which is the new one.
    let pairs = now.iter().filter_map(|(mark, own)| Some((own, then.get(mark).filter(|old| old.len() == own.len())?)));
    Ok(pairs.flat_map(|(own, old)| own.iter().copied().zip(old.iter().copied())).collect())
}

fn by_mark<'a>(file: &'a File, text: &str) -> FxHashMap<Mark, Vec<ReferenceKey<'a>>> {
    let (outline, lines) =
        (outline_of(file, text).unwrap_or_else(|| Outline::sketch(text)), text.lines().collect::<Vec<_>>());
    let mut marks: FxHashMap<Mark, Vec<ReferenceKey<'_>>> = FxHashMap::default();
    for reference in references(file) {
        let items = std::iter::successors(outline.case_at(reference.offset), |&item| outline.cases[item].group);
        let names = items.map(|item| outline.cases[item].title.to_string()).collect();
        let line = crate::wording::shorten(lines[reference.line as usize - 1].trim(), 500);
        marks.entry((reference.id.to_string(), line, names)).or_default().push(key(reference));
    }
    marks
}

/// The comments to add, the references that they restore, and why any others stay as they are.
fn plan<'p>(
    case: &AmbiguousFile<'p>,
    head: &Outcome<'p>,
    owner: impl Fn(&'p Reference) -> Option<&'p str>,
) -> (Vec<Insertion>, FxHashSet<ReferenceKey<'p>>, &'static str) {
    let refuse = |cause| (Vec::new(), FxHashSet::default(), cause);
    let Some(found) = case.file.references().filter(|_| !case.owners.is_empty()) else {
        return refuse("history does not show whose it is");
    };
    let outline = outline_of(case.file, &case.text);
    let is_governed = |it: &&Reference| {
        let is_production =
            case.file.has_inline_tests() && !outline.as_ref().is_some_and(|outline| outline.is_test_code(it.offset));
        head.instances.named(&it.attached).is_empty()
            && found.directive_over(it).is_none()
            && !is_production
            && !head.instances.definers(&it.id).is_empty()
            && (!it.is_qualified || head.project.config.grammar.dialect.loose_references)
    };
    // A comment governs every bare reference below it, so none may go above one whose owner is unknown.
    let bare: Vec<&'p Reference> = found.references.iter().filter(is_governed).collect();
    let known = &bare[bare.iter().rposition(|it| owner(it).is_none()).map_or(0, |unknown| unknown + 1)..];
    let Some(first) = known.iter().position(|it| case.owners.contains_key(&key(it))) else {
        return refuse("a comment here would also claim a later reference whose owner history does not show");
    };
    if comment::mark(&case.file.path).is_none() {
        return refuse("acgate does not know this language's comments");
    }
    if !known[first..].iter().filter_map(|it| owner(it)).all(comment::can_hold) {
        return refuse("the instance's name is not safe in a comment");
    }
    let runs = known[first..].chunk_by(|a, b| owner(a) == owner(b));
    let words = |reference| format!("acgate-instance: {}", owner(reference).unwrap_or_default());
    let insertions: Option<Vec<Insertion>> = runs
        .map(|run| comment::above(&case.file.path, &case.text, outline.as_ref(), run[0].offset, &words(run[0])))
        .collect();
    let restored = known[first..].iter().map(|it| key(it)).filter(|it| case.owners.contains_key(it)).collect();
    match insertions.filter(|insertions| holds(case, head.project, insertions, &bare, &owner)) {
        Some(insertions) => (insertions, restored, "history does not show whose it is, or that of one below it"),
        None => refuse("no place for a comment would leave its code and its other references as they are"),
    }
}

/// Reads the edited text again, and checks that the comments claim just what they should and change nothing else.
fn holds<'p>(
    case: &AmbiguousFile<'p>,
    project: &Project,
    insertions: &[Insertion],
    bare: &[&'p Reference],
    owner: impl Fn(&'p Reference) -> Option<&'p str>,
) -> bool {
    if !insertions.is_sorted_by(|a, b| a.offset < b.offset) {
        return false;
    }
    let (grammar, before) = (&project.config.grammar, references(case.file));
    let text = edit::apply_to_text(&case.text, &insertions.iter().collect::<Vec<_>>());
    let after = References::scan(&text, grammar);
    let bare: FxHashSet<ReferenceKey<'_>> = bare.iter().map(|it| key(it)).collect();
    let is_claimed_rightly = |(old, new): (&'p Reference, &Reference)| {
        !bare.contains(&key(old)) || after.directive_over(new).is_none_or(|over| Some(over.rest.as_str()) == owner(old))
    };
    let structure = |text: &str, references| Structure {
        surroundings: None,
        ..Structure::scan(text, case.file.language(), references, grammar)
    };
    let mut ends = insertions.iter().scan(0, |added, it| {
        *added += it.text.len();
        Some((it.offset + *added - "\n".len()) as u32)
    });
    outline_of(case.file, &text).is_none_or(|outline| ends.all(|end| outline.comment_at(end - 1).is_some()))
        && before.len() == after.references.len()
        && before.iter().zip(&after.references).all(is_claimed_rightly)
        && structure(&case.text, before).grades_like(&structure(&text, &after.references))
}
