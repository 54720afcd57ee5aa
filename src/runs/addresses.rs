//! How each ecosystem's runners name a test: a scope (a file, class or package) and a name within it.
//!
//! A test is listed under every address that a runner might give it. A result is looked up under the
//! addresses that it might mean, the most exact first.

use super::junit::{NODE_CLASS, ReportedCase};
use super::units::Unit;
use crate::suite::{CaseKind, Language, Outline, Piece, TestCase};
use crate::text::split_path;

pub type Name = Vec<Piece>;

/// Languages that share their runners.
pub fn family(language: Language) -> Language {
    match language {
        Language::TypeScript | Language::Tsx => Language::JavaScript,
        other => other,
    }
}

/// Whether runners name a file from the folder that they started in.
pub fn is_scoped_by_path(family: Language) -> bool {
    matches!(family, Language::JavaScript | Language::Python | Language::Ruby)
}

/// False for the qualified names of other languages' runners, which a title such as `%s works` would otherwise fit.
pub fn may_fit_a_template(case: &ReportedCase, family: Language) -> bool {
    let (name, class) = (case.name.trim(), case.class.trim());
    let is_script = !case.file.is_empty() || class == NODE_CLASS || name.ends_with(class);
    let is_qualified = |text: &str, marks: &[char]| !text.contains(' ') && text.contains(marks);
    family != Language::JavaScript
        || Language::of(class).map_or_else(
            || is_script || !(is_qualified(class, &['.', '/', '\\', ':', '_']) || is_qualified(name, &[':', '_', '('])),
            |language| self::family(language) == family,
        )
}

/// The scopes and names of `test` when it runs in the item `parent` of `outline`, which may only inherit it.
/// A scope that starts with `/` is whole, and the empty one is unstated.
pub fn of_test(
    path: &str,
    language: Language,
    unit: &Unit,
    outline: &Outline,
    parent: Option<usize>,
    test: &TestCase,
) -> Vec<(Vec<String>, Name)> {
    let outer = std::iter::successors(parent.map(|at| &outline.cases[at]), |item| Some(&outline.cases[item.group?]));
    let lineage =
        std::iter::once(test).chain(outer.filter(|group| language != Language::Rust || !group.title.0.is_empty()));
    let mut chain: Vec<&TestCase> = lineage.filter(|item| item.kind != CaseKind::Helper).collect();
    chain.reverse();
    let groups = &chain[..chain.len() - 1];
    let own = || test.title.0.clone();
    let below = |start: &str, groups: &[&TestCase]| {
        scope(
            &std::iter::once(start.to_owned()).chain(groups.iter().map(|it| literal(it))).collect::<Vec<_>>().join("/"),
        )
    };
    let file = scope(path);
    match family(language) {
        Language::Python => vec![(tails(&below(&file, groups)), own())],
        Language::Java | Language::Kotlin | Language::CSharp => {
            let namespace = outline.namespace_at(chain[0].head.end.saturating_sub(1));
            let class = |depth: usize| tails(&below(namespace, &groups[..depth]));
            let mut addresses: Vec<_> =
                (1..=groups.len()).map(|depth| (class(depth), join(&chain[depth..], " "))).collect();
            addresses.extend(test.label.iter().map(|label| (class(groups.len()), label.0.clone())));
            // Kotest may leave its containers out.
            addresses.extend((language == Language::Kotlin && groups.len() > 1).then(|| (class(1), own())));
            let group_label = groups.last().and_then(|group| group.label.as_ref()).map(|it| scope(&text_of(&it.0)));
            let name = || test.label.as_ref().map_or_else(own, |label| label.0.clone());
            // Surefire can join the display names of nested classes.
            let phrases: Vec<String> =
                groups.iter().map(|it| text_of(&it.label.as_ref().unwrap_or(&it.title).0)).collect();
            let labels = group_label.into_iter().chain((groups.len() > 1).then(|| scope(&phrases.join(" "))));
            let labels: Vec<String> = labels.collect();
            addresses.extend([(labels.clone(), name()), (labels, own())]);
            addresses
        }
        Language::Ruby => {
            let (class, method) = (tails(&below("", groups)), format!("test_{}", literal(test).replace(' ', "_")));
            vec![(tails(&file), join(&chain, " ")), (class.clone(), own()), (class, vec![Piece::Text(method)])]
        }
        Language::Gherkin => {
            let scopes = [tails(&file), tails(&below("", &groups[..groups.len().min(1)]))].concat();
            let names = [own(), join(&chain[groups.len().min(1)..], " - ")];
            let with_example =
                |name: Name| [name, Vec::from_iter(test.is_parameterised.then_some(Piece::Any))].concat();
            names.into_iter().map(|name| (scopes.clone(), with_example(name))).collect()
        }
        Language::Go => go(path, unit, &chain),
        Language::Rust => rust(path, unit, &chain),
        _ => vec![(tails(&file), join(&chain, " "))],
    }
}

fn go(path: &str, unit: &Unit, chain: &[&TestCase]) -> Vec<(Vec<String>, Name)> {
    let package = scope(&format!("{}/{}", unit.name, split_path(&path[unit.depth..]).0));
    let scopes = vec![if unit.name.is_empty() { format!("*/{package}") } else { format!("/{package}") }, String::new()];
    let tests: Vec<&TestCase> = chain.iter().copied().filter(|item| item.kind == CaseKind::Test).collect();
    let underscored = |piece| if let Piece::Text(text) = piece { Piece::Text(text.replace(' ', "_")) } else { piece };
    let name: Name = join(&tests, "/").into_iter().map(underscored).collect();
    // A testify method runs as a subtest of whichever function starts its suite.
    let is_method = tests.first().is_some_and(|test| test.label.is_some());
    let runner = if is_method { vec![Piece::Any, Piece::Text("/".to_owned())] } else { Vec::new() };
    vec![(scopes, [runner, name].concat())]
}

/// The scope is the crate and the target, where `src` stands for a module that the library or any binary may hold.
fn rust(path: &str, unit: &Unit, chain: &[&TestCase]) -> Vec<(Vec<String>, Name)> {
    let parts: Vec<&str> = path[unit.depth..].trim_end_matches(".rs").split('/').collect();
    let start = parts.iter().position(|part| ["src", "tests", "benches", "examples"].contains(part)).unwrap_or(0);
    let homes = match &parts[start..] {
        ["src", "bin", target, modules @ ..] => vec![(format!("bin/{target}"), modules)],
        ["src", target @ ("lib" | "main")] => vec![(format!("src/{target}"), &parts[..0])],
        ["src", modules @ ..] => vec![("src".to_owned(), modules)],
        [_, target, modules @ ..] => vec![((*target).to_owned(), modules), ("*".to_owned(), &parts[start + 1..])],
        _ => vec![("src".to_owned(), &parts[..])],
    };
    let address = |(target, modules): (String, &[&str])| {
        let modules = modules.iter().filter(|name| !["mod", "lib", "main"].contains(name));
        let mut name: Name = modules.map(|module| Piece::Text(format!("{module}::"))).collect();
        name.extend(join(chain, "::"));
        if chain.last().is_some_and(|test| test.is_parameterised) {
            let cases = [name.clone(), vec![Piece::Text("::".to_owned()), Piece::Any]].concat();
            return vec![(rust_scopes(&unit.name, &target), name), (rust_scopes(&unit.name, &target), cases)];
        }
        vec![(rust_scopes(&unit.name, &target), name)]
    };
    homes.into_iter().flat_map(address).collect()
}

fn rust_scopes(package: &str, target: &str) -> Vec<String> {
    vec![rust_scope(package, target), String::new()]
}

fn rust_scope(package: &str, target: &str) -> String {
    format!("{package}/{target}").replace('-', "_")
}

/// The scopes and names that `case` may mean for a test of `family`, in the order to try them.
pub fn of_case(case: &ReportedCase, family: Language, root: &str) -> Vec<(String, String)> {
    let (name, class) = (case.name.trim(), case.class.trim());
    let stated = if case.file.is_empty() { class } else { &case.file };
    let (scopes, names): (Vec<String>, Vec<String>) = match family {
        Language::Python if class.is_empty() => (readings(&case.file, root), without_arguments(name)),
        Language::Python => (readings(class, root), without_arguments(name)),
        Language::Java | Language::Kotlin | Language::CSharp => {
            let method = name.strip_prefix(class).and_then(|rest| rest.strip_prefix('.')).unwrap_or(name);
            // A generic or parameterised fixture has its arguments after its name.
            let bare = class.split_once(['(', '<', '`']).map(|(bare, _)| readings(bare, ""));
            ([readings(class, ""), bare.unwrap_or_default()].concat(), without_arguments(&method.replace(" -- ", " ")))
        }
        Language::Ruby => {
            // minitest numbers the examples of a spec, as in `test_0001_locks`.
            let numbered = name.strip_prefix("test_").and_then(|rest| rest.split_once('_'));
            let title = numbered.filter(|(number, _)| number.parse::<u32>().is_ok()).map(|(_, title)| title);
            (
                [readings(stated, root), readings(class, root)].concat(),
                [Some(name), title].into_iter().flatten().map(str::to_owned).collect(),
            )
        }
        Language::Gherkin => {
            // behave puts the file's name before the feature's.
            let feature = class.split_once('.').map(|(_, feature)| scope(feature));
            ([readings(class, root), Vec::from_iter(feature)].concat(), vec![name.to_owned()])
        }
        Language::Go if class.is_empty() => (vec![String::new()], vec![name.to_owned()]),
        Language::Go => {
            let package = scope(class);
            let folders = tails(&package).into_iter().skip(1).map(|tail| format!("*/{tail}"));
            (std::iter::once(format!("/{package}")).chain(folders).collect(), vec![name.to_owned()])
        }
        Language::Rust if class.is_empty() => (vec![String::new()], vec![name.to_owned()]),
        Language::Rust => {
            let (package, target) = class.split_once("::").unwrap_or((class, ""));
            let targets = match target.split_once('/') {
                None if target.is_empty() => vec!["src/lib", "src"],
                Some(("bin", _)) => vec![target, "src/main", "src"],
                _ => vec![split_path(target).1, "*"],
            };
            (
                [package, ""].iter().flat_map(|it| targets.iter().map(|target| rust_scope(it, target))).collect(),
                vec![name.to_owned()],
            )
        }
        _ => script(case, root),
    };
    scopes.iter().flat_map(|scope| names.iter().map(move |name| (scope.clone(), name.clone()))).collect()
}

fn script(case: &ReportedCase, root: &str) -> (Vec<String>, Vec<String>) {
    let (name, class) = (case.name.trim(), case.class.trim());
    let class_is_file = Language::of(class).is_some() && class != name;
    let full_name = if class == NODE_CLASS {
        // node:test escapes its quotes twice.
        format!("{} {name}", case.suites).replace("&quot;", "\"")
    } else if class_is_file || name.ends_with(class) {
        // Vitest and Playwright give the file; Jest repeats the name, and Mocha the title.
        name.to_owned()
    } else {
        format!("{class} {name}")
    };
    let repeats_groups = !class_is_file && name.starts_with(class) && class != NODE_CLASS;
    let names = std::iter::once(full_name).chain(repeats_groups.then(|| name.to_owned())).collect();
    (readings(if class_is_file && case.file.is_empty() { class } else { &case.file }, root), names)
}

/// `name`, then what is left without `[1]`, `(int)`, `{int}`, `<Int32>`, Kotlin's `$module` or xdist's `@group`.
fn without_arguments(name: &str) -> Vec<String> {
    let suffix = name.find(['[', '(', '{', '<', '$', '@']).filter(|&at| !name[..at].contains(' '));
    let cuts = [Some(name.len()), name.strip_suffix("()").map(str::len), name.find(['[', '(']), suffix];
    cuts.into_iter().flatten().map(|end| name[..end].to_owned()).collect()
}

/// A path or a qualified name, with `/` between its parts and no file ending.
pub fn scope(text: &str) -> String {
    let stem = text.rsplit_once('.').filter(|_| Language::of(text).is_some()).map_or(text, |(stem, _)| stem);
    let parts = stem.split(['/', '\\', '.', '$', '+', ':']).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("/")
}

/// `scope` as a whole, then as a runner started further down would give it, then unstated.
fn tails(scope: &str) -> Vec<String> {
    let shorter = scope.match_indices('/').map(|(at, _)| &scope[at + 1..]);
    [format!("/{scope}"), scope.to_owned()]
        .into_iter()
        .chain(shorter.map(str::to_owned))
        .chain([String::new()])
        .collect()
}

/// What a stated scope may be: a whole one, the end of one, or a whole one after the way to the project.
fn readings(stated: &str, root: &str) -> Vec<String> {
    let (whole, root) = (scope(stated), format!("/{}", scope(root)));
    if whole.is_empty() {
        return vec![whole];
    }
    let is_absolute = stated.starts_with(['/', '\\']) || stated.get(1..3).is_some_and(|it| it == ":\\" || it == ":/");
    if let Some(inside) = format!("/{whole}").strip_prefix(&root).filter(|rest| is_absolute && rest.starts_with('/')) {
        return vec![inside.to_owned()];
    }
    let leads_to_root = |&(at, _): &(usize, &str)| is_absolute || root.ends_with(&format!("/{}", &whole[..at]));
    let inside = whole.match_indices('/').filter(leads_to_root).map(|(at, _)| whole[at..].to_owned());
    [format!("/{whole}"), whole.clone()].into_iter().chain(inside).collect()
}

fn join(items: &[&TestCase], separator: &str) -> Name {
    items.iter().map(|item| item.title.0.clone()).collect::<Vec<_>>().join(&Piece::Text(separator.to_owned()))
}

fn literal(item: &TestCase) -> String {
    text_of(&item.title.0)
}

fn text_of(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| if let Piece::Text(text) = piece { text.as_str() } else { "*" }).collect()
}
