use super::{check, check_cases};

#[test]
fn scenarios_outlines_and_tags() {
    check(
        "feature",
        r#"# AC-Header

@AC-Live
Feature: Locks
  Featured in AC-Live: the description.

  Background:
    Given AC-Helper

  # AC-Live
  @AC-Live
  Scenario: a
    Given this text
      """
      Scenario: AC-Data
      """
    a stray line, and a broken table
      | AC-Live |
      | a | b |

  # AC-Skipped
  @slow @Ignore
  Scenario: b
    Given an account

  Scenario: AC-Empty
    To be written.

  Scenario Outline: AC-NoCases
    Given <a>
    Examples:
      | a |

  Scenario Outline: c
    Given <a>
    Examples:
      | a       |
      | AC-Live |
    @skip
    Examples:
      | a              |
      | AC-SkippedCase |

  @wip
  Rule: d
    Example: AC-SkippedByGroup
      * an account

  Rule: AC-NoLiveTest
"#,
    );
}

#[test]
fn other_spoken_languages() {
    let text =
        "# language: fr\nFonctionnalité: a\nRègle: b\nPlan du scénario: c <d>\nSoit AC-Live\nExemples:\n|d|\n|1|";
    check("feature", text);
    check_cases("feature", text, &["Group a", "Group a > b", "Test a > b > c * []"]);
    check(
        "feature",
        "# language: ja\n機能: a\nシナリオ: AC-Live\n前提ログイン\n# シナリオ: AC-CommentedOut\nシナリオ: AC-Empty",
    );
}
