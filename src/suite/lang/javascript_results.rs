//! How the runners of JavaScript and TypeScript name a test in their reports.

use super::definition::extension;
use super::naming::{LocatedTest, ReportedName, ResultAddresses, Runners, TestAddress, join_titles};
use super::scopes::{ScopeReader, tails};

pub const JAVASCRIPT_EXTENSIONS: &[&str] = &["js", "jsx", "mjs", "cjs"];
pub const TYPESCRIPT_EXTENSIONS: &[&str] = &["ts", "mts", "cts"];
pub const TSX_EXTENSIONS: &[&str] = &["tsx"];

pub const RUNNERS: Runners = Runners {
    scopes_are_paths: true,
    may_fit_template,
    ..Runners::new("JavaScript", test_addresses, result_addresses)
};

/// The scope is the file, and the name is the titles of the groups and the test.
fn test_addresses(test: &LocatedTest<'_>, reader: &ScopeReader) -> Vec<TestAddress> {
    vec![TestAddress { scopes: tails(&reader.scope(test.path)), name: join_titles(test.lineage, " ") }]
}

fn result_addresses(result: ReportedName<'_>, reader: &ScopeReader) -> ResultAddresses {
    let ReportedName { name, class, file, suites } = result;
    if class == ReportedName::NODE_CLASS {
        // node:test escapes its quotes twice.
        let full_name = format!("{suites} {name}").replace("&quot;", "\"");
        return ResultAddresses { scopes: reader.path_readings(file), names: vec![full_name] };
    }
    if reader.is_source_file(class) && class != name {
        // Vitest and Playwright give the file as the class.
        let scopes = reader.path_readings(if file.is_empty() { class } else { file });
        return ResultAddresses { scopes, names: vec![name.to_owned()] };
    }
    // For the class, Jest repeats the name and Mocha the title. Others give the groups, which the name may repeat.
    let mut names = vec![if name.ends_with(class) { name.to_owned() } else { format!("{class} {name}") }];
    if name.starts_with(class) {
        names.push(name.to_owned());
    }
    ResultAddresses { scopes: reader.path_readings(file), names }
}

/// False for the qualified names of other languages' runners, which a title such as `%s works` would otherwise fit.
fn may_fit_template(result: ReportedName<'_>, reader: &ScopeReader) -> bool {
    let ReportedName { name, class, file, .. } = result;
    if reader.is_source_file(class) {
        return is_script_file(class);
    }
    let is_from_script_runner = !file.is_empty() || class == ReportedName::NODE_CLASS || name.ends_with(class);
    let looks_qualified =
        is_one_word_with(class, &['.', '/', '\\', ':', '_']) || is_one_word_with(name, &[':', '_', '(']);
    is_from_script_runner || !looks_qualified
}

fn is_script_file(path: &str) -> bool {
    let Some(extension) = extension(path) else { return false };
    [JAVASCRIPT_EXTENSIONS, TYPESCRIPT_EXTENSIONS, TSX_EXTENSIONS].iter().any(|list| list.contains(&extension))
}

fn is_one_word_with(text: &str, marks: &[char]) -> bool {
    !text.contains(' ') && text.contains(marks)
}
