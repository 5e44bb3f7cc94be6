//! What a caller is held to: the schema, less the values that the service writes.

use serde_json::Value;

use crate::catalog::Schema;
use crate::errors::Exception;
use crate::pointer::{self, Pointer};
use crate::tags;
use crate::validate::Violation;

impl Schema {
    /// What is wrong with a model, apart from values that the service made up and no caller can
    /// mend: read-only ones, `aws:` tags and the `generated` parts of the identifier.
    pub fn violations(&self, model: &Value, generated: &[Pointer]) -> Vec<Violation> {
        let mut model = model.clone();
        self.read_only.iter().for_each(|pointer| pointer.remove(&mut model));
        tags::take_system(self, &mut model);
        let mut violations = self.validator().violations(&model);
        violations.retain(|Violation { path, .. }| {
            !pointer::any_covers(&self.read_only, path) && !pointer::any_covers(generated, path)
        });
        violations
    }

    pub fn validate(&self, model: &Value, generated: &[Pointer]) -> Result<(), Exception> {
        let violations = self.violations(model, generated);
        let messages: Vec<_> = violations.into_iter().map(|it| it.message).collect();
        if messages.is_empty() {
            return Ok(());
        }
        Err(Exception::validation(format!("Model validation failed ({})", messages.join("\n"))))
    }
}
