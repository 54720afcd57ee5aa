//! The large repository. Each 500 files are one feature: 20 criteria, 100 test files of 4 KB that each cite three of
//! them, half in Python and half in TypeScript, and 400 other files.

use std::fmt::Write;

use fastrand::Rng;

use crate::repository::File;

pub const FEATURES_IN_50_000_FILES: usize = 100;
const CRITERIA: usize = 20;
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

pub fn files(features: usize, syntax: &Syntax) -> impl Iterator<Item = File> {
    let specs = (0..features).map(|feature| {
        let criteria = (1..=CRITERIA).map(|n| (syntax.criterion)(feature, n));
        (spec_path(feature), criteria.collect())
    });
    let packages = (0..features * 10).flat_map(move |package| {
        let source = move |n| (format!("{}/src/part{n}.py", folder(package)), format!("PART = {package}.{n}\n"));
        (0..10).map(move |n| (test_path(package, n), test_file(package, n, syntax))).chain((0..40).map(source))
    });
    specs.chain(packages)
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
    let (mut rng, mut text) = (Rng::with_seed((package * 10 + file) as u64), String::new());
    for n in 0..20 {
        // One citation goes round all criteria, so that every one is covered whatever the dice say.
        let cited = if n == 0 { (package * 10 + file) % CRITERIA + 1 } else { rng.usize(1..=CRITERIA) };
        for line in (syntax.citation)(package / 10, cited).lines().filter(|_| n % 7 == 0) {
            _ = writeln!(text, "{}{line}", if is_python(package) { "#" } else { "//" });
        }
        let [thing, field, key] = [(); 3].map(|()| NOUNS[rng.usize(..NOUNS.len())]);
        let [old, new] = [(); 2].map(|()| rng.u32(..1_000_000));
        _ = if is_python(package) {
            writeln!(
                text,
                "def test_{thing}_keeps_its_{field}_{n}(store):\n    # The {field} is read back from the store.\n    \
                 {thing} = store.open({key}={old})\n    saved = store.save({thing}, {field}={new})\n    \
                 assert saved.{field} == {new}\n\n"
            )
        } else {
            writeln!(
                text,
                "it('keeps the {field} of a {thing}, case {n}', async () => {{\n  \
                 const {thing} = await open({{ {key}: {old} }});\n  \
                 const saved = await save({thing}, {{ {field}: {new} }});\n  expect(saved.{field}).toBe({new});\n}});\n"
            )
        };
    }
    text
}
