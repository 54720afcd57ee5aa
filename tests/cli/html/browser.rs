//! The page in a real browser, which `browser.mjs` drives.

use std::io::Write;

use super::{PAGE, full_of_markup, shop};

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/html/browser.mjs");
/// The path of a Chromium. `.ci/run` sets it, with the `NODE_PATH` that holds playwright-core.
const BROWSER: &str = "ACGATE_BROWSER";

/// html/GATE-10
#[test]
fn the_page_works_in_a_browser() {
    if std::env::var_os(BROWSER).is_none() {
        // Past `eprintln!`, whose output a passing test does not show.
        let notice = "Left out: the HTML report's test in a browser. `.ci/run test_browser` installs one and runs it.";
        writeln!(std::io::stderr(), "\n{notice}").unwrap();
        return;
    }
    let repo = shop();
    repo.write("../shop.html", &repo.acgate(PAGE).exits(1).stdout);
    repo.write("../markup.html", &full_of_markup().acgate(PAGE).exits(1).stdout);
    let driver = shlex::try_quote(DRIVER).unwrap();
    repo.run("node", &format!("{driver} ../shop.html ../markup.html")).exits(0).says("7 checks passed");
}
