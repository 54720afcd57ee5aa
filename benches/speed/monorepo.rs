//! The large repository. Each 500 files are one feature: 20 criteria, 100 test files of 4 KB that each cite three of
//! them, half in Python and half in TypeScript, and 400 other files.

use fastrand::Rng;

use crate::repository::File;

pub const FEATURES_IN_50_000_FILES: usize = 100;
pub const CRITERIA: usize = 20;
const PACKAGES_IN_FEATURE: usize = 10;
const TEST_FILES_IN_PACKAGE: usize = 10;
const SOURCE_FILES_IN_PACKAGE: usize = 40;
const TESTS_IN_FILE: usize = 20;
const NOUNS: [&str; 10] =
    ["invoice", "parcel", "ledger", "coupon", "carrier", "refund", "tariff", "wallet", "depot", "quota"];

/// How a tool wants criteria and citations written. Each function takes the feature and the criterion's number.
pub struct Syntax {
    pub criterion: fn(usize, usize) -> String,
    /// The lines of a comment, each without the comment's mark.
    pub citation: fn(usize, usize) -> String,
}

pub const ACGATE: Syntax = Syntax {
    criterion: |feature, n| format!("- AC-{n}: Feature {feature} MUST keep promise {n}.\n"),
    citation: |feature, n| format!(" feature-{feature}/AC-{n}"),
};

/// The files are made as they are asked for, so that they are never all in memory.
pub fn files(features: usize, syntax: &Syntax) -> impl Iterator<Item = File> {
    let specs = (0..features).map(|feature| spec(feature, syntax));
    specs.chain(packages(features, syntax))
}

/// Every file but the specs.
pub fn packages(features: usize, syntax: &Syntax) -> impl Iterator<Item = File> {
    (0..features * PACKAGES_IN_FEATURE).flat_map(|package| package_files(package, syntax))
}

fn spec(feature: usize, syntax: &Syntax) -> File {
    let criteria = (1..=CRITERIA).map(|n| (syntax.criterion)(feature, n));
    (spec_path(feature), criteria.collect())
}

fn package_files(package: usize, syntax: &Syntax) -> Vec<File> {
    let mut files = Vec::new();
    for n in 0..TEST_FILES_IN_PACKAGE {
        files.push((test_path(package, n), test_file(package, n, syntax)));
    }
    for n in 0..SOURCE_FILES_IN_PACKAGE {
        files.push((format!("{}/src/part{n}.py", folder(package)), format!("PART = {package}.{n}\n")));
    }
    files
}

pub fn feature_of(package: usize) -> usize {
    package / PACKAGES_IN_FEATURE
}

pub fn spec_path(feature: usize) -> String {
    format!("specs/feature-{feature}/requirements.md")
}

fn folder(package: usize) -> String {
    format!("packages/area{}/package{package}", package / 50)
}

fn is_python(package: usize) -> bool {
    package % 2 == 1
}

pub fn test_path(package: usize, n: usize) -> String {
    let name = if is_python(package) { format!("test_part{n}.py") } else { format!("part{n}.test.ts") };
    format!("{}/tests/{name}", folder(package))
}

fn test_file(package: usize, file: usize, syntax: &Syntax) -> String {
    let serial_number = package * TEST_FILES_IN_PACKAGE + file;
    let comment_mark = if is_python(package) { "#" } else { "//" };
    let mut rng = Rng::with_seed(serial_number as u64);
    let mut text = String::new();
    for n in 0..TESTS_IN_FILE {
        // One citation goes round all criteria, so that every one is covered whatever the dice say.
        let cited = if n == 0 { serial_number % CRITERIA + 1 } else { rng.usize(1..=CRITERIA) };
        if n % 7 == 0 {
            for line in (syntax.citation)(feature_of(package), cited).lines() {
                text += &format!("{comment_mark}{line}\n");
            }
        }
        text += &random_test(package, n, &mut rng);
    }
    text
}

/// The `n`th test of a file, in the language of `package`.
fn random_test(package: usize, n: usize, rng: &mut Rng) -> String {
    let thing = random_noun(rng);
    let field = random_noun(rng);
    let key = random_noun(rng);
    let old = rng.u32(..1_000_000);
    let new = rng.u32(..1_000_000);
    if is_python(package) {
        format!(
            "def test_{thing}_keeps_its_{field}_{n}(store):\n    # The {field} is read back from the store.\n    \
             {thing} = store.open({key}={old})\n    saved = store.save({thing}, {field}={new})\n    \
             assert saved.{field} == {new}\n\n\n"
        )
    } else {
        format!(
            "it('keeps the {field} of a {thing}, case {n}', async () => {{\n  \
             const {thing} = await open({{ {key}: {old} }});\n  \
             const saved = await save({thing}, {{ {field}: {new} }});\n  expect(saved.{field}).toBe({new});\n}});\n\n"
        )
    }
}

fn random_noun(rng: &mut Rng) -> &'static str {
    NOUNS[rng.usize(..NOUNS.len())]
}
