//! What the path of a page says: whose spec it is, and whether it is accepted, proposed or history.

/// Where a page stands in an `openspec` folder.
#[derive(Debug, PartialEq)]
pub struct PageLocation<'p> {
    /// What comes before `specs` or `changes`, such as `openspec/`.
    pub root: &'p str,
    /// The folders below `specs`, such as `shop/api`.
    pub capability: &'p str,
    /// The folder of its change, with the last slash. None for an accepted spec.
    pub change: Option<&'p str>,
}

impl<'p> PageLocation<'p> {
    /// None for a page of an archived change. One outside any `specs` folder is the accepted spec of its own folder.
    pub fn of(path: &'p str) -> Option<Self> {
        let folders_end = path.rfind('/').unwrap_or(0);
        let names: Vec<&str> = path[..folders_end].split('/').collect();
        let start_of = |nth: usize| names[..nth].iter().map(|name| name.len() + 1).sum::<usize>();
        let below = |nth: usize| path.get(start_of(nth + 1)..folders_end).unwrap_or(names[nth]);

        let first = names.iter().position(|name| *name == "openspec").unwrap_or(0);
        for nth in first..names.len() {
            let root = &path[..start_of(nth)];
            match names[nth..] {
                ["changes", "archive", ..] => return None,
                ["changes", _, "specs", ..] => {
                    return Some(Self { root, capability: below(nth + 2), change: Some(&path[..start_of(nth + 2)]) });
                }
                ["specs", ..] => return Some(Self { root, capability: below(nth), change: None }),
                _ => {}
            }
        }
        let last = names.len() - 1;
        let capability = if names[last].is_empty() { "default" } else { names[last] };
        Some(Self { root: &path[..start_of(last)], capability, change: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(path: &str) -> Option<(&str, &str, Option<&str>)> {
        PageLocation::of(path).map(|location| (location.root, location.capability, location.change))
    }

    #[test]
    fn a_capability_may_have_the_name_of_any_folder() {
        assert_eq!(parts("openspec/specs/changes/archive/spec.md"), Some(("openspec/", "changes/archive", None)));
        assert_eq!(parts("specs/openspec/specs/specs/spec.md"), Some(("specs/openspec/", "specs", None)));
        assert_eq!(parts("changes/specs/specs/cart/spec.md"), Some(("", "cart", Some("changes/specs/"))));
        assert_eq!(parts("openspec/changes/archive/old/specs/cart/spec.md"), None);
        assert_eq!(parts("openspec/specs/spec.md"), Some(("openspec/", "specs", None)));
        assert_eq!(parts("docs/cart/spec.md"), Some(("docs/", "cart", None)));
        assert_eq!(parts("spec.md"), Some(("", "default", None)));
    }
}
