//! The IDs that scenarios take from their titles: `Empty cart` is `empty-cart`.

/// Joins the two halves of a namesake's ID, as in `checkout.empty-cart`.
pub const JOINT: char = '.';

/// The words of `title` in lower case, joined by `-`. Empty if it has no letter or digit.
pub fn slug(title: &str) -> String {
    let mut slug = String::with_capacity(title.len());
    let mut is_in_word = false;
    for c in title.chars() {
        let goes_on = c.is_alphanumeric() || (is_in_word && is_accent(c));
        if goes_on && !is_in_word && !slug.is_empty() {
            slug.push('-');
        }
        if goes_on {
            slug.extend(c.to_lowercase());
        }
        is_in_word = goes_on;
    }
    slug
}

/// The slug of a function's name, without the `test` that opens it: `lid-is-open` for `TestLidIsOpen`.
pub fn slug_of_name(name: &str) -> String {
    let mut spaced = String::with_capacity(name.len());
    for c in name.chars() {
        if c.is_uppercase() && !spaced.ends_with(char::is_uppercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let slug = slug(&spaced);
    slug.strip_prefix("test-").unwrap_or(&slug).to_owned()
}

/// A slug with nothing between its words, in which `OAuth token` and `OAuthToken` are alike.
pub fn letters(title: &str) -> String {
    slug(title).replace('-', "")
}

/// The requirement in a scenario's ID, if it has one, and the scenario's own title.
pub fn split_joint(id: &str) -> (Option<&str>, &str) {
    match id.split_once(JOINT) {
        Some((requirement, scenario)) => (Some(requirement), scenario),
        None => (None, id),
    }
}

/// Whether `c` is a mark that belongs to the letter before it, as many in Hindi and Thai are.
fn is_accent(c: char) -> bool {
    !c.is_ascii() && regex_syntax::is_word_character(c)
}

/// The ID of the scenario's form that `text` starts with, and the rest. `Empty-cart` and `empty_cart` start with none.
pub fn split_id(text: &str) -> Option<(&str, &str)> {
    let is_part = |c: char| c.is_alphanumeric() || is_accent(c) || c == '-' || c == '_' || c == JOINT;
    let length = text.find(|c| !is_part(c)).unwrap_or(text.len());
    let id = text[..length].trim_end_matches(['-', '_', JOINT]);
    let is_id = id.splitn(2, JOINT).all(|half| !half.is_empty() && slug(half) == half);
    if is_id { Some(text.split_at(id.len())) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_keeps_the_words_of_any_script() {
        assert_eq!(slug("  `--force` skips the user's prompt. "), "force-skips-the-user-s-prompt");
        assert_eq!(slug("Пустая КОРЗИНА"), "пустая-корзина");
        assert_eq!(slug("⚠️ हिन्दी 空のカート"), "हिन्दी-空のカート");
    }

    #[test]
    fn an_id_has_one_joint_at_most() {
        assert_eq!(split_id("checkout.empty-cart. Next"), Some(("checkout.empty-cart", ". Next")));
        for text in ["Checkout", "empty_cart", "a.b.c", "", "-a"] {
            assert_eq!(split_id(text), None, "{text}");
        }
    }
}
