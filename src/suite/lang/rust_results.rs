//! How Cargo's targets and nextest name a Rust test in a report.

use super::naming::{LocatedTest, PackageManifest, ReportedName, ResultAddresses, Runners, TestAddress, join_titles};
use super::scopes::ScopeReader;
use crate::suite::outline::TestCase;
use crate::suite::outline::title::Piece;
use crate::text::split_path;

pub const RUNNERS: Runners = Runners {
    manifest: Some(PackageManifest { file_name: "Cargo.toml", package_name }),
    ..Runners::new("Rust", test_addresses, result_addresses)
};

/// A Cargo target that a file may be part of, and the way from the target's root to the file.
struct TargetModule<'a> {
    /// `src` stands for the library or any binary, and `*` for any integration test, bench or example.
    target: String,
    modules: &'a [&'a str],
}

/// The scope is the crate and the target, and the name is the module path, as in `login::tests::locks`.
fn test_addresses(test: &LocatedTest<'_>, _: &ScopeReader) -> Vec<TestAddress> {
    let mut lineage: Vec<&TestCase> = test.groups().iter().copied().filter(|group| !group.title.0.is_empty()).collect();
    lineage.push(test.case());
    let path_parts: Vec<&str> = test.path_in_package().trim_end_matches(".rs").split('/').collect();

    let mut addresses = Vec::new();
    for TargetModule { target, modules } in target_modules(&path_parts) {
        let scopes = vec![target_scope(&test.package.name, &target), String::new()];
        let named_modules = modules.iter().filter(|module| !matches!(**module, "mod" | "lib" | "main"));
        let mut name: Vec<Piece> = named_modules.map(|module| Piece::Text(format!("{module}::"))).collect();
        name.extend(join_titles(&lineage, "::"));
        if test.case().is_parameterised {
            // It may also be a module, with a test for each case.
            addresses.push(TestAddress { scopes: scopes.clone(), name: name.clone() });
            name.extend([Piece::Text("::".to_owned()), Piece::Any]);
        }
        addresses.push(TestAddress { scopes, name });
    }
    addresses
}

/// Where Cargo's conventions put the file whose path, without `.rs`, has these parts.
fn target_modules<'a>(path_parts: &'a [&'a str]) -> Vec<TargetModule<'a>> {
    let top_folder = path_parts.iter().position(|part| matches!(*part, "src" | "tests" | "benches" | "examples"));
    let from_top = &path_parts[top_folder.unwrap_or(0)..];
    match from_top {
        ["src", "bin", binary, modules @ ..] => vec![TargetModule { target: format!("bin/{binary}"), modules }],
        ["src", root @ ("lib" | "main")] => vec![TargetModule { target: format!("src/{root}"), modules: &[] }],
        ["src", modules @ ..] => vec![TargetModule { target: "src".to_owned(), modules }],
        // `tests/login.rs` is a target of its own, or a module of another.
        [_, target, modules @ ..] => vec![
            TargetModule { target: (*target).to_owned(), modules },
            TargetModule { target: "*".to_owned(), modules: &from_top[1..] },
        ],
        _ => vec![TargetModule { target: "src".to_owned(), modules: path_parts }],
    }
}

fn target_scope(package: &str, target: &str) -> String {
    format!("{package}/{target}").replace('-', "_")
}

/// nextest's class is `package` for a library, `package::bin/name` for a binary, and `package::name` for other tests.
fn result_addresses(result: ReportedName<'_>, _: &ScopeReader) -> ResultAddresses {
    let names = vec![result.name.to_owned()];
    if result.class.is_empty() {
        return ResultAddresses { scopes: vec![String::new()], names };
    }
    let (package, target) = result.class.split_once("::").unwrap_or((result.class, ""));
    let targets: &[&str] = if target.is_empty() {
        &["src/lib", "src"]
    } else if target.starts_with("bin/") {
        &[target, "src/main", "src"]
    } else {
        &[split_path(target).1, "*"]
    };
    let mut scopes = Vec::new();
    // A test with no `Cargo.toml` above it is listed under no package.
    for package in [package, ""] {
        scopes.extend(targets.iter().map(|target| target_scope(package, target)));
    }
    ResultAddresses { scopes, names }
}

fn package_name(cargo_toml: &str) -> Option<&str> {
    let from_package = cargo_toml.lines().map(str::trim).skip_while(|line| !line.starts_with("[package]"));
    let mut table = from_package.skip(1).take_while(|line| !line.starts_with('['));
    let value = table.find_map(|line| line.strip_prefix("name")?.trim_start().strip_prefix('='))?;
    value.split(['"', '\'']).nth(1)
}
