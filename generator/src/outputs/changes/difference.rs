//! Puts a change together: first the rule and its two sides, and then the resource that it is of.

use super::Change;
use crate::load::policy::Rule;
use crate::model::Resource;
use crate::outputs::prose;

impl Rule {
    /// The two sides are plain words. It is the provider's until it is given a resource.
    pub(super) fn with(self, before: Option<String>, after: Option<String>) -> Change {
        let change = Change {
            class: self.default_class(),
            rule: self,
            cause: self,
            summary: String::new(),
            accepted: None,
            resource: "provider".into(),
            type_name: String::new(),
            attribute: None,
            json_path: Vec::new(),
            before,
            after,
            members: Vec::new(),
            pointer: None,
            definition: None,
            refused_value: None,
        };
        change.shown(prose::escape)
    }

    pub(super) fn found(self) -> Change {
        self.with(None, None)
    }

    pub(super) fn found_at(self, attribute: &str) -> Change {
        Change { attribute: Some(attribute.into()), ..self.found() }
    }

    /// The rule matches if the two descriptions differ.
    pub(super) fn between(self, before: impl ToString, after: impl ToString) -> Option<Change> {
        let (before, after) = (before.to_string(), after.to_string());
        if before == after { None } else { Some(self.with(Some(before), Some(after))) }
    }
}

impl Change {
    /// `name` is that of the resource, or of its plural data source.
    pub fn of(self, name: &str, resource: &Resource) -> Self {
        Self { resource: name.into(), type_name: resource.type_name.clone(), ..self }
    }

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
