use crate::harness::{CONFIG, Repo, SPEC, TEST, citing};

/// settings/GATE-1
#[test]
fn a_bad_setting_is_exit_2_naming_the_key() {
    let repo = Repo::without_git();
    repo.write_login();
    for (yaml, key) in [
        ("requirments: a.md", "requirments"),
        ("requirements: {a: b}", "requirements"),
        ("tests: 'tests/[a'", "tests"),
        ("tests: ../other/**", "tests"),
        ("exclude: '!keep'", "exclude"),
        ("max_file_size: large", "max_file_size"),
        ("max_file_size: -1", "max_file_size"),
        ("require: none", "require"),
        ("phases: [testing, testing]", "phases"),
        ("phases: [draft, done]", "coverage_from"),
        ("coverage_from: shipping", "coverage_from"),
        ("hooks: {pre-commit: never}", "pre-commit"),
        ("hooks: {post-commit: all}", "post-commit"),
        ("rules: {no-such-rule: off}", "no-such-rule"),
        ("rules: {numbering-gap: loud}", "numbering-gap"),
        ("instances: {login: {test: a}}", "`test`"),
        ("instances: {login: {phase: desing}}", "instances.login.phase"),
        ("id_pattern: 'AC-('", "id_pattern"),
        ("id_pattern: '[0-9]*'", "id_pattern"),
    ] {
        repo.settings(yaml).acgate("check").exits(2).says(key).says(CONFIG);
    }
    for broken in ["traceability: [", "traceability: 3", "traceability:\n\trequire: mentioned", "\0"] {
        repo.write(CONFIG, broken).acgate("check").exits(2).says(CONFIG);
    }
}

/// settings/GATE-2
#[test]
fn absent_settings_are_the_defaults() {
    let repo = Repo::without_git();
    repo.write_login();
    for text in [
        "",
        "# nothing yet\n",
        "traceability:\n",
        "traceability:\n  rules:\n  hooks:\n  instances:\n",
        "tests: elsewhere/**\nother: {require: anything}\n",
        "\u{feff}traceability:\r\n  require: mentioned\r\n",
    ] {
        repo.write(CONFIG, text).report("check").exits(0).covers(&["login/AC-1", "login/AC-2"]);
    }
}

/// settings/GATE-3
#[test]
fn one_star_stays_in_its_folder() {
    let repo = Repo::without_git();
    repo.write_login().write("qa/top.py", citing(&["AC-1"])).write("qa/deep/low.py", citing(&["AC-2"]));
    repo.settings("tests: qa/*.py").report("check").covers(&["login/AC-1"]);
    repo.settings("tests: [qa/*/*.py]").report("check").covers(&["login/AC-2"]);
    repo.settings("tests: qa/**/*.py").report("check").covers(&["login/AC-1", "login/AC-2"]);
    repo.settings("tests: []").report("check").exits(1).covers(&[]);
}

/// settings/GATE-4
#[test]
fn exclude_removes_requirements_and_tests() {
    let repo = Repo::without_git();
    repo.write_login().write("old/cart/requirements.md", "AC-1: A cart starts empty\n");
    repo.settings("exclude: old/**").report("check").exits(0).defines(&["login/AC-1", "login/AC-2"]);
    repo.settings(&format!("exclude: [old, {TEST}]")).report("check").exits(1).covers(&[]);
}

/// settings/GATE-5
#[test]
fn phases_can_be_renamed_and_overridden() {
    let repo = Repo::without_git();
    repo.write(SPEC, "---\nphase: built\n---\nAC-1: A user signs in\n");
    for (more, status) in [
        ("coverage_from: shipped", 0),
        ("coverage_from: built", 1),
        ("coverage_from: draft", 1),
        ("coverage_from: built\ninstances: {login: {phase: draft}}", 0),
        ("coverage_from: shipped\ninstances: {login: {phase: shipped}}", 1),
    ] {
        repo.settings(&format!("phases: [draft, built, shipped]\n{more}")).acgate("check").exits(status);
    }
    repo.settings("instances: {login: {phase: design}}").acgate("gate login testing").exits(1);
}

/// settings/GATE-6
#[test]
fn rules_set_severities() {
    let repo = Repo::without_git();
    repo.write_login().append(SPEC, "AC-4 (retired): A user has a pin\n");
    for (severity, status) in [("error", 1), ("warning", 0)] {
        let run = repo.settings(&format!("rules: {{numbering-gap: {severity}}}")).report("check");
        assert_eq!(run.exits(status).finding("numbering-gap")["severity"], severity);
    }
    repo.settings("rules: {numbering-gap: off}").report("check --deny-warnings").exits(0).finds_only(&[]);
}

/// settings/GATE-7
#[test]
fn a_misspelt_instance_key_is_reported() {
    let repo = Repo::without_git();
    repo.write_login().settings("instances:\n  logon: {phase: design}");
    repo.report("check").exits(0).finds("unknown-instance", &[&format!("{CONFIG}:3")]);
}

/// settings/GATE-8
#[test]
fn id_pattern_replaces_the_default() {
    let repo = Repo::without_git();
    repo.settings("id_pattern: 'FR-[0-9]{3}'").write(SPEC, "FR-001: One\nFR-002: Two\nFR-003: Three\nAC-1: Other\n");
    repo.write(TEST, citing(&["login/FR-001", "FR-2", "FR-0033"]));
    repo.report("check").defines(&["login/FR-001", "login/FR-002", "login/FR-003"]).covers(&["login/FR-001"]);
}

/// settings/GATE-9
#[test]
fn config_flag_replaces_the_file() {
    let repo = Repo::without_git();
    repo.write_login().settings("tests: nowhere/**").write("other.yaml", "traceability:\n  tests: tests/**\n");
    repo.acgate("check").exits(1);
    repo.acgate("check --config other.yaml").exits(0);
}

/// settings/GATE-10
#[test]
fn the_search_for_settings_stops_at_the_top_level() {
    let repo = Repo::login();
    repo.at("..").settings("tests: nowhere/**");
    repo.report("check").exits(0).criterion("login/AC-1");
}

/// settings/GATE-11
#[test]
fn settings_that_would_be_dropped_are_refused() {
    for (path, text, words) in [
        (CONFIG, "traceability:\n  rules: {numbering-gap: error, numbering-gap: off}\n", "numbering-gap"),
        (CONFIG, "Tracability:\n  require: mentioned\n", "Tracability"),
        (CONFIG, "traceability:\n  tests: *.py\n", "single quotes"),
        (".aidlc/config.yml", "traceability: {}\n", "rename it"),
    ] {
        Repo::without_git().write_login().write(path, text).acgate("check").exits(2).says(words);
    }
}

/// settings/GATE-12
#[test]
fn a_setting_that_missed_its_section_is_refused() {
    let repo = Repo::login_without_git();
    for (text, words) in [
        ("traceability:\nrequire: tested\n", "line 2: `require` is outside"),
        ("a: 1\r\ntraceability: # gate\r\n\r\n# require: x\r\n'hooks':\r\n  pre-push: all\r\n", "line 5: `hooks`"),
        ("traceability:\nmethod:\n- kiro\n", "line 2: `method` is outside"),
        ("traceability:\n\u{a0}\u{a0}require: tested\n", "line 2: `require` is indented with no-break"),
        ("traceability:\n  context: true\n\u{a0} require: tested\n", "line 3: `require` is indented"),
        ("traceability:\n  instances:\n    \u{3000}login: {require: tested}\n", "line 3: `login` is indented"),
        ("{\n\u{a0}\u{a0}\"traceability\": {\"require\": \"tested\"}}", "line 2: `\"traceability\"` is indented"),
        ("traceability.require: tested\n", "line 1: `traceability.require` is not read"),
        ("traceability: {context: true}\ntraceability.hooks.pre-push: all\n", "line 2: `traceability.hooks.pre-push`"),
    ] {
        repo.write(CONFIG, text).acgate("check").exits(2).says(CONFIG).says(words);
    }
    for others in [
        "traceability:\nowner: team\ntests: elsewhere\n",
        "tests: elsewhere\ntraceability:\n",
        "traceability:\n  context: true\ntests: elsewhere\n",
        "other:\n\u{a0}\u{a0}tests: elsewhere\nother.tests: elsewhere\ntraceability_report: weekly\n",
        "other:\n  traceability:\n  tests: elsewhere\n",
    ] {
        repo.write(CONFIG, others).acgate("check").exits(0);
    }
}

/// settings/GATE-13
#[test]
fn unusual_yaml_opens() {
    let repo = Repo::login_without_git();
    for others in [
        format!("a: &a x\nb: [{}]", "*a, ".repeat(20_000)),
        format!("a: '{}' # {}", "[".repeat(2_000), "{".repeat(2_000)),
        "a: &a {b: 1}\nc: {<<: *a, b: 2, b: 3}\nd: !Ref {e: .nan}\nf: !!binary aGk=".to_owned(),
        "a: \"b\"#c\nd: [\ne\n]\nf: 'g\nh'".to_owned(),
    ] {
        repo.write(CONFIG, format!("{others}\ntraceability: {{tests: []}}\n")).report("check").exits(1).covers(&[]);
    }
    repo.write(CONFIG, "shared: &none [a/**]\ntraceability: {tests: *none}\n").report("check").exits(1).covers(&[]);
}

/// settings/GATE-14
#[test]
fn a_key_is_found_where_yaml_has_it() {
    let repo = Repo::login_without_git();
    repo.write(
        CONFIG,
        "a: [{b: c}]\ntraceability:\n  instances:\n    # tests: later\n    login: {tests: a}\n    tests: {}\n",
    );
    repo.report("check").finds("unknown-instance", &[&format!("{CONFIG}:6")]);
}
