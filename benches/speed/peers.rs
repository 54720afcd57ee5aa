//! The cold gate beside other traceability tools, each on a working tree with the same criteria and tests in its syntax.

use std::process::Command;

use anyhow::Result;

use crate::measure::{self, ACGATE, Job};
use crate::monorepo::{self, FEATURES_IN_50_000_FILES, Syntax};
use crate::repository::{File, Repository};

struct Peer {
    program: &'static str,
    install: &'static str,
    /// Checks coverage, and writes no report.
    arguments: &'static str,
    syntax: Syntax,
    settings: fn() -> File,
}

const PEERS: [Peer; 2] = [
    Peer {
        program: "duvet",
        install: "cargo install --locked duvet",
        // duvet demands a test only of what is also cited from the source, so the tests stand in for the source.
        arguments: "report --ci --require-citations true --require-tests false",
        syntax: Syntax {
            criterion: |feature, n| format!("## AC-{n}\n\nFeature {feature} MUST keep promise {n}.\n\n"),
            citation: |feature, n| {
                format!("= specs/feature-{feature}/requirements.md#ac-{n}\n# Feature {feature} MUST keep promise {n}.")
            },
        },
        settings: || (".duvet/config.toml".to_owned(), duvet_settings()),
    },
    Peer {
        program: "reqcov",
        install: "pip install reqcov",
        arguments: "check --no-report --quiet",
        syntax: Syntax {
            criterion: |feature, n| format!("## F{feature}-{n}: Promise\nFeature {feature} MUST keep promise {n}.\n\n"),
            citation: |feature, n| format!(" @req F{feature}-{n}"),
        },
        settings: || ("reqcov.yml".to_owned(), REQCOV_SETTINGS.to_owned()),
    },
];

const REQCOV_SETTINGS: &str = "version: 1\nrequirements: ['specs/*/requirements.md']\nsources: []\n\
                               tests: ['packages/*/*/tests/*']\njunit: []\nrules: {min_test_coverage: 100}\n";

fn duvet_settings() -> String {
    let source = |(ending, mark)| {
        format!(
            "[[source]]\npattern = 'packages/*/*/tests/*.{ending}'\ntype = 'implementation'\n\
             comment-style = {{ meta = '{mark}=', content = '{mark}#' }}\n"
        )
    };
    let spec = |feature| format!("[[specification]]\nsource = 'specs/feature-{feature}/requirements.md'\n");
    let tables = [("py", "#"), ("ts", "//")].map(source).into_iter().chain((0..FEATURES_IN_50_000_FILES).map(spec));
    format!("'$schema' = 'https://awslabs.github.io/duvet/config/v0.4.0.json'\n{}", tables.collect::<String>())
}

pub fn run() -> Result<bool> {
    println!("Peers on 50000 files: acgate, then the peer, then how many times faster acgate is");
    let generate = |syntax, settings: Option<File>| {
        Repository::of(monorepo::files(FEATURES_IN_50_000_FILES, syntax).chain(settings))?.checked_out()
    };
    let own = generate(&monorepo::ACGATE, None)?;
    let mut holds = true;
    for peer in &PEERS {
        if Command::new(peer.program).arg("--help").output().is_err() {
            println!("  {} is not measured: `{}` puts it on PATH", peer.program, peer.install);
            continue;
        }
        let repository = generate(&peer.syntax, Some((peer.settings)()))?;
        let gate = || Job::new(&own, ACGATE, "check --no-cache --require tested");
        let check = || Job::new(&repository, peer.program, peer.arguments);
        let [ours, theirs] = measure::in_turns(5, || Ok([gate(), check()]))?;
        let ratio = theirs.seconds / ours.seconds;
        holds &= measure::row(peer.program, &format!("{ours} {theirs}  {ratio:.2} (at least 2)"), ratio >= 2.0);

        // The comparison is fair only if the peer, so set up, does check coverage.
        repository.git("rm -qr packages/area0")?;
        Job { status: 1, ..check() }.run()?;
    }
    Ok(holds)
}
