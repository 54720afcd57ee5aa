//! Places cited in prose, such as `tests/login.rs:42`.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: String,
    pub lines: RangeInclusive<u32>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.lines.start())?;
        if self.lines.end() != self.lines.start() {
            write!(f, "-{}", self.lines.end())?;
        }
        Ok(())
    }
}

impl Location {
    /// Every `path:line` in free text. Addresses, times and ratios are not paths.
    pub fn in_prose(text: &str) -> Vec<Self> {
        static CITED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"([^\s`'"(),;<>\[\]*]+?)(?::|#L)([0-9]+)(?:-L?([0-9]+))?(?-u:\b)"#).expect("valid")
        });
        const HOST_ENDINGS: &[&str] =
            &["com", "org", "net", "io", "dev", "app", "local", "internal", "test", "example"];
        let is_build_file =
            |path: &str| path.starts_with(char::is_uppercase) && path.ends_with("file") && path != "Profile";
        let is_path = |path: &str| {
            let extension = path.rsplit_once('.').map(|(_, extension)| extension);
            let is_file =
                extension.is_some_and(|it| it.starts_with(char::is_alphabetic) && !HOST_ENDINGS.contains(&it));
            !path.contains("://")
                && (is_file || is_build_file(path) || path.contains('/') && path.contains(char::is_alphabetic))
        };
        let number = |digits: &str| digits.parse().unwrap_or(u32::MAX);
        let cited = CITED.captures_iter(text).filter(|found| is_path(&found[1]));
        cited
            .map(|found| {
                let first = number(&found[2]);
                Self {
                    path: found[1].to_owned(),
                    lines: first..=found.get(3).map_or(first, |last| number(last.as_str())),
                }
            })
            .collect()
    }
}
