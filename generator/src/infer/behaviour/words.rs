//! Finds words in property names, and property names in prose.

/// The first of the endings with which the name ends, in any case, from the start of a word.
/// `SubnetIds` and `CallbackURLs` end in `Ids` and `Urls`, and `AudioPids` in neither.
pub fn ending<'w>(name: &str, endings: &[&'w str]) -> Option<&'w str> {
    let name = name.as_bytes();
    endings.iter().copied().find(|ending| {
        name.len().checked_sub(ending.len()).is_some_and(|start| {
            name[start..].eq_ignore_ascii_case(ending.as_bytes())
                && (start == 0 || name[start].is_ascii_uppercase())
        })
    })
}

/// What follows the name's first words, if those are `start`.
pub fn after<'n>(name: &'n str, start: &str) -> Option<&'n str> {
    name.strip_prefix(start).filter(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase()))
}

/// The first of the words that the name holds whole. `Tag` is in `TagList`, and not in `Tagged`.
pub fn within<'w>(name: &str, words: &[&'w str]) -> Option<&'w str> {
    words.iter().copied().find(|word| {
        name.match_indices(word).any(|(start, _)| {
            !name[start + word.len()..].starts_with(|c: char| c.is_ascii_lowercase())
        })
    })
}

pub fn of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Whether the text names the property, as `SubnetMappings` or as "subnet mappings". A name of one
/// word must have its capital, or every "type" would count.
pub fn names(text: &str, property: &str) -> bool {
    let words: Vec<_> = of(text).collect();
    if !property.chars().skip(1).any(|c| c.is_ascii_uppercase()) {
        return words.contains(&property);
    }
    let spells = |words: &[&str]| {
        let mut rest = property;
        for word in words {
            match rest.split_at_checked(word.len()) {
                Some((head, "")) => return head.eq_ignore_ascii_case(word),
                Some((head, tail)) if head.eq_ignore_ascii_case(word) => rest = tail,
                _ => break,
            }
        }
        false
    };
    (0..words.len()).any(|start| spells(&words[start..]))
}

/// Whether two names have the same letters and digits, as `fixed-response` and `FixedResponse` do.
pub fn are_alike(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}
