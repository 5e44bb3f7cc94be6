//! The layout of an explanation.

/// A heading, and under it one line for each fact.
pub struct Section(pub String);

impl Section {
    pub fn add(&mut self, label: &str, value: impl AsRef<str>, reason: Option<&str>) {
        let because = reason.map(|reason| format!(", because {reason}")).unwrap_or_default();
        self.0 += &format!("  {label:<12}{}{because}\n", value.as_ref());
    }
}
