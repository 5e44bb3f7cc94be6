//! Finds the properties that a refusal names, in the schema's spelling, a handler's, or prose.

/// Words that prose uses too often for one to name a property without a further sign.
const COMMON: &[&str] = &[
    "account",
    "action",
    "arn",
    "attribute",
    "code",
    "condition",
    "config",
    "configuration",
    "count",
    "data",
    "default",
    "description",
    "enabled",
    "error",
    "field",
    "format",
    "group",
    "id",
    "input",
    "instance",
    "key",
    "length",
    "limit",
    "message",
    "mode",
    "model",
    "name",
    "operation",
    "option",
    "parameter",
    "path",
    "pattern",
    "permission",
    "policy",
    "properties",
    "property",
    "range",
    "region",
    "request",
    "resource",
    "role",
    "rule",
    "service",
    "setting",
    "size",
    "source",
    "state",
    "status",
    "target",
    "time",
    "type",
    "user",
    "value",
    "version",
];
/// The word after one of these is a name.
const LABELS: &[&str] = &["attribute", "field", "member", "parameter", "property"];
/// The most words of prose that make one name.
const LONGEST_NAME: usize = 6;

/// Something in a refusal that may name a property.
pub struct Mention {
    /// The name, after those of any parents that the refusal gives.
    segments: Vec<String>,
    /// As the refusal has it.
    text: String,
    /// It is not just an everyday word.
    pub is_pointed: bool,
}

impl Mention {
    /// How many names at the end of a path of properties this spells.
    pub fn depth_in(&self, path: &[String]) -> usize {
        let names = path.iter().rev().filter(|name| *name != "*").map(|name| plain(name));
        names.zip(self.segments.iter().rev()).take_while(|(a, b)| a == *b).count()
    }

    pub fn spells(&self, key: &str) -> bool {
        self.is_pointed && self.text == key
    }
}

pub fn mentions(refusal: &str) -> Vec<Mention> {
    // The SDK's trailer and a quoted model name things without blaming them.
    let refusal = refusal.split("(Service:").next().unwrap_or_default();
    let mut depth = 0_usize;
    let outside_braces = |each: &char| {
        depth = (depth + usize::from(*each == '{')).saturating_sub(usize::from(*each == '}'));
        depth == 0
    };
    let refusal: String = refusal.chars().filter(outside_braces).collect();
    let words: Vec<_> =
        refusal.split([' ', '\n', '\t', ',', ';']).filter(|w| !w.is_empty()).collect();
    let mut mentions = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let text = word.trim_matches(|each: char| !each.is_alphanumeric());
        let segments: Vec<_> = text
            .split(['.', '/', '[', ']'])
            .filter(|each| *each != "member" && each.contains(char::is_alphabetic))
            .map(plain)
            .collect();
        let Some(name) = segments.last() else { continue };
        let before = words[..index].last().copied().unwrap_or(".");
        let is_labelled = LABELS.contains(&before) && !["name", "value"].contains(&name.as_str());
        let is_capitalised = text.starts_with(char::is_uppercase) && !before.ends_with(['.', ':']);
        let is_pointed = segments.len() > 1
            || is_labelled
            || is_capitalised
            || word.starts_with(['\'', '"', '`', '[', '#', '/'])
            || !COMMON.iter().any(|common| plain(common) == *name);
        mentions.push(Mention { segments, text: text.to_owned(), is_pointed });
        for phrase in (2..=LONGEST_NAME).filter_map(|count| words.get(index..index + count)) {
            let text = phrase.join(" ");
            mentions.push(Mention { segments: vec![plain(&text)], text, is_pointed: true });
        }
    }
    mentions
}

/// A name without its case, its punctuation and its plural.
fn plain(name: &str) -> String {
    let letters: String = name.chars().filter(|each| each.is_alphanumeric()).collect();
    letters.to_lowercase().trim_end_matches('s').to_owned()
}
