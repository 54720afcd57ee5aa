//! Finds tests by the names that people and runners give them, such as `Login::locks` and `TestLogin/locks`.

use super::model::Outline;

impl Outline {
    /// The cases called `name`, which may start with the groups around them and end with parameters.
    pub fn cases_named(&self, name: &str) -> Vec<usize> {
        let all_cases = 0..self.cases.len();
        let without_parameters = name.split(['[', '(']).next().unwrap_or(name);
        for spelling in [name, without_parameters] {
            let wanted = spaced_words(spelling);
            let cases: Vec<usize> = all_cases.clone().filter(|&case| self.is_called(case, &wanted)).collect();
            if !cases.is_empty() {
                return cases;
            }
        }
        all_cases.filter(|&case| self.cases[case].title.is_template_of(name)).collect()
    }

    /// Whether `wanted` is the title of `case`, after those of any number of the groups directly around it.
    fn is_called(&self, case: usize, wanted: &str) -> bool {
        let mut unmatched = wanted;
        for index in self.lineage(case) {
            let title = &self.cases[index].title;
            let is_untitled_group = index != case && title.0.is_empty();
            if is_untitled_group {
                continue;
            }
            let words = spaced_words(&title.without_holes());
            if words.is_empty() {
                return false;
            }
            match unmatched.strip_suffix(&words) {
                Some("") => return true,
                Some(rest) => unmatched = rest,
                None => return false,
            }
        }
        false
    }
}

/// A space before each word, in place of the marks that join names and that Go puts for spaces.
/// `Login::locks_out` becomes ` Login locks out`.
fn spaced_words(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || ":./>›#_`".contains(c));
    words.filter(|word| !word.is_empty()).flat_map(|word| [" ", word]).collect()
}
