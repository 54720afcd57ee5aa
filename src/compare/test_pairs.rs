//! Which tests of a base and a head are the same one, though it may have been renamed, moved or edited.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHasher};

use crate::index::{File, Project};
use crate::suite::{Outline, Reference};

/// A test, a group of tests, or what a file holds outside them. Its digests leave out every cited ID, so that it
/// stays the same test when those are corrected.
pub struct TestPrint<'p> {
    pub file: &'p File,
    /// For a caller that must find its own record of the test again.
    pub number: usize,
    /// Empty for what is outside the tests.
    pub title: String,
    /// Those that are in no test inside it.
    pub references: Vec<&'p Reference>,
    /// The digest of its title. None if that has no words.
    name: Option<u64>,
    /// The digest of its file's path and of the titles down to its own.
    address: u64,
    /// The digest of its code, with that of the tests inside it. None if it has none.
    body: Option<u64>,
}

/// Tests of a base and a head that are one test. There are several on a side only where nothing tells them apart.
#[derive(Default)]
pub struct SameTest<'a, 'p> {
    pub old: Vec<&'a TestPrint<'p>>,
    pub new: Vec<&'a TestPrint<'p>>,
    pub has_same_code: bool,
}

/// The tests of `file`, and last what is outside them. `path` is what the file is called in the head.
pub fn prints_of<'p>(file: &'p File, path: &str, project: &Project) -> Result<Vec<TestPrint<'p>>> {
    let text = project.reread(file, str::to_owned)?;
    let outline = project.outline(file)?.unwrap_or_else(|| Arc::new(Outline::sketch(&text)));
    Ok(prints_in(file, path, &text, &outline))
}

/// The same, where the text and the outline are at hand. There is one for each case, in the outline's order.
pub fn prints_in<'p>(file: &'p File, path: &str, text: &str, outline: &Outline) -> Vec<TestPrint<'p>> {
    let outside = outline.cases.len();
    let mut names: Vec<Option<u64>> = vec![None; outside + 1];
    let mut bodies: Vec<Option<u64>> = vec![None; outside + 1];
    let masked = without_references(text, file.cited());
    let mut offset = 0;
    for word in masked.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()) {
        if !word.is_empty() && outline.comment_at(offset).is_none() {
            match outline.case_at(offset) {
                Some(case) if outline.cases[case].head.contains(&offset) => add(&mut names[case], word),
                case => add(&mut bodies[case.unwrap_or(outside)], word),
            }
        }
        offset += word.len() as u32 + 1;
    }
    for (index, case) in outline.cases.iter().enumerate().rev() {
        if let Some(body) = bodies[index] {
            add(&mut bodies[case.group.unwrap_or(outside)], body);
        }
    }

    let mut prints: Vec<TestPrint<'p>> = Vec::new();
    for (index, (name, body)) in names.into_iter().zip(bodies).enumerate() {
        let case = outline.cases.get(index);
        let address = match case {
            Some(case) => digest((path, case.group.map(|group| prints[group].address), name)),
            None => digest(path),
        };
        let title = case.map(|case| case.title.to_string()).unwrap_or_default();
        prints.push(TestPrint { file, number: index, title, references: Vec::new(), name, address, body });
    }
    for reference in file.cited() {
        prints[outline.case_at(reference.offset).unwrap_or(outside)].references.push(reference);
    }
    prints
}

/// The bytes of `text`, with spaces where the IDs among `references` are written. A title stays, as it tells tests apart.
fn without_references(text: &str, references: &[Reference]) -> Vec<u8> {
    let mut masked = text.as_bytes().to_vec();
    for reference in references.iter().filter(|reference| !reference.form.is_of_scenario()) {
        masked[reference.bytes_in(text)].fill(b' ');
    }
    masked
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

fn add(so_far: &mut Option<u64>, value: impl Hash) {
    *so_far = Some(digest((*so_far, value)));
}

/// What two tests may have in common, from the surest sign that they are one to the least sure.
#[derive(Clone, Copy)]
enum Likeness {
    Untouched,
    Moved,
    Edited,
    Renamed,
    MovedAndEdited,
}

impl Likeness {
    const ALL: [Self; 5] = [Self::Untouched, Self::Moved, Self::Edited, Self::Renamed, Self::MovedAndEdited];

    /// Equal for two tests that are alike in this way. None for a test that has too little to go by.
    fn key(self, test: &TestPrint<'_>) -> Option<u64> {
        Some(match self {
            Self::Untouched => digest((test.address, test.body)),
            Self::Moved => digest((test.name?, test.body?)),
            Self::Edited => test.address,
            Self::Renamed => test.body?,
            Self::MovedAndEdited => test.name?,
        })
    }
}

/// The tests that `old` and `new` have in common, in no order.
pub fn pair<'a, 'p>(old: &'a [TestPrint<'p>], new: &'a [TestPrint<'p>]) -> Vec<SameTest<'a, 'p>> {
    let mut old_left: Vec<&TestPrint<'p>> = old.iter().collect();
    let mut new_left: Vec<&TestPrint<'p>> = new.iter().collect();
    let mut pairs = Vec::new();
    for likeness in Likeness::ALL {
        let has_same_code = matches!(likeness, Likeness::Untouched | Likeness::Moved | Likeness::Renamed);
        let mut by_key: FxHashMap<u64, SameTest<'a, 'p>> = FxHashMap::default();
        for &test in &old_left {
            if let Some(key) = likeness.key(test) {
                by_key.entry(key).or_default().old.push(test);
            }
        }
        new_left.retain(|&test| {
            let Some(same) = likeness.key(test).and_then(|key| by_key.get_mut(&key)) else { return true };
            same.new.push(test);
            false
        });
        by_key.retain(|_, same| !same.new.is_empty());
        old_left.retain(|test| likeness.key(test).is_none_or(|key| !by_key.contains_key(&key)));

        for same in by_key.into_values() {
            if same.old.len() != same.new.len() {
                pairs.push(SameTest { has_same_code, ..same });
                continue;
            }
            for (old, new) in same.old.into_iter().zip(same.new) {
                pairs.push(SameTest { old: vec![old], new: vec![new], has_same_code });
            }
        }
    }
    pairs
}
