//! Finds tests by the names that people and runners give them, such as `Login::locks` and `TestLogin/locks`.

use super::Outline;
use super::title::Piece;

impl Outline {
    /// The items called `name`, which may start with the groups around them and end with parameters.
    pub fn cases_named(&self, name: &str) -> Vec<usize> {
        let bare = name.split(['[', '(']).next().unwrap_or(name);
        let named = |name: &str| {
            let wanted = words(name);
            (0..self.cases.len()).filter(|&item| self.is_called(item, &wanted)).collect::<Vec<_>>()
        };
        let by_template =
            || (0..self.cases.len()).filter(|&item| self.cases[item].title.is_template_of(name)).collect();
        [name, bare].into_iter().map(named).find(|items| !items.is_empty()).unwrap_or_else(by_template)
    }

    fn is_called(&self, item: usize, mut wanted: &str) -> bool {
        let lineage = std::iter::successors(Some(&self.cases[item]), |item| Some(&self.cases[item.group?]));
        for (_, item) in lineage.enumerate().filter(|(depth, item)| *depth == 0 || !item.title.0.is_empty()) {
            let texts = item
                .title
                .0
                .iter()
                .filter_map(|it| if let Piece::Text(text) = it { Some(text.as_str()) } else { None });
            match wanted.strip_suffix(&words(&texts.collect::<String>())).filter(|rest| rest.len() < wanted.len()) {
                Some("") => return true,
                Some(rest) => wanted = rest,
                None => return false,
            }
        }
        false
    }
}

/// A space before each word, in place of the marks that join names and that Go puts for spaces.
fn words(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || ":./>›#_`".contains(c));
    words.filter(|word| !word.is_empty()).flat_map(|word| [" ", word]).collect()
}
