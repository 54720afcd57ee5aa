//! A page that an agent saved inside the code fence in which it showed it.

use std::borrow::Cow;

/// `text` with spaces in place of a `markdown` fence around all of it, so that every line and offset stays.
pub fn without_outer_fence(text: &str) -> Cow<'_, str> {
    let Some((opener, inside, closer)) = split_fence(text.trim()) else { return Cow::Borrowed(text) };
    let before = &text[..text.len() - text.trim_start().len()];
    let after = &text[text.trim_end().len()..];
    Cow::Owned(format!("{before}{}\n{inside}\n{}{after}", " ".repeat(opener.len()), " ".repeat(closer.len())))
}

/// The first line, those between and the last, if the first opens a fence of Markdown and the last could close it.
fn split_fence(text: &str) -> Option<(&str, &str, &str)> {
    let (opener, rest) = text.split_once('\n')?;
    let (inside, closer) = rest.rsplit_once('\n')?;
    let language = opener.strip_prefix("```")?.trim_start_matches('`').trim();
    let is_closer = closer.trim_start().strip_prefix("```")?.bytes().all(|byte| byte == b'`');
    if is_closer && ["markdown", "md"].contains(&language) { Some((opener, inside, closer)) } else { None }
}
