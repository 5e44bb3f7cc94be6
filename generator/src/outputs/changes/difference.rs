//! A rule that matched, before it is given a resource and an attribute.

use crate::load::policy::Rule;
use crate::outputs::prose;

pub(super) struct Difference {
    pub rule: Rule,
    pub before: Option<String>,
    pub after: Option<String>,
    /// What the rule's title leaves unsaid, as a clause in markdown. It may be empty.
    pub summary: String,
    pub refused_value: Option<String>,
}

impl Rule {
    /// The two sides are plain words.
    pub(super) fn with(self, before: Option<String>, after: Option<String>) -> Difference {
        let summary = String::new();
        Difference { rule: self, before, after, summary, refused_value: None }.shown(prose::escape)
    }

    pub(super) fn found(self) -> Difference {
        self.with(None, None)
    }

    /// The rule matches if the two descriptions differ.
    pub(super) fn between(self, before: impl ToString, after: impl ToString) -> Option<Difference> {
        let (before, after) = (before.to_string(), after.to_string());
        if before == after { None } else { Some(self.with(Some(before), Some(after))) }
    }
}

impl Difference {
    /// The summary with each side as `show` puts it in markdown.
    pub fn shown(self, show: impl Fn(&str) -> String) -> Self {
        let summary = match [&self.before, &self.after].map(|side| side.as_deref().map(&show)) {
            [Some(before), Some(after)] => format!("was {before}, now {after}"),
            [Some(before), None] => format!("no longer {before}"),
            [None, Some(after)] => format!("now {after}"),
            [None, None] => String::new(),
        };
        Self { summary, ..self }
    }

    /// The two sides are names or values.
    pub fn in_code(self) -> Self {
        self.shown(prose::code)
    }

    pub fn saying(self, summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..self }
    }

    /// The rule's title says it all.
    pub fn unsaid(self) -> Self {
        self.saying("")
    }
}

/// The items with commas between them, unless there are none.
pub(super) fn joined<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> Option<String> {
    let items: Vec<_> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.is_empty() { None } else { Some(items.join(", ")) }
}

/// Each item in a code span, with commas between them.
pub(super) fn spans<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    joined(items.into_iter().map(|item| prose::code(item.as_ref()))).unwrap_or_default()
}
