//! The layout of an explanation.

use std::fmt::Display;

/// A heading, and under it one line for each fact.
pub struct Section(pub String);

impl Section {
    pub fn add(&mut self, label: &str, value: impl Display, reason: Option<&str>) {
        let because = reason.map(|reason| format!(", because {reason}")).unwrap_or_default();
        self.0 += &format!("  {label:<12}{value}{because}\n");
    }
}
