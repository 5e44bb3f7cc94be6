//! Validation of a configuration in which `x_wo` may stand for `x`.

use super::Secrets;
use super::declared::Declared;
use super::places::{at, set};
use crate::diagnostic::Diagnostic;
use crate::provider::{Answer, mocks};
use crate::value::Value;

impl Secrets {
    /// What is wrong with the secrets, and what `check` finds with each `x_wo` in the place of `x`.
    pub fn validate(
        &self,
        config: &Value,
        client_has_write_only: bool,
        check: impl Fn(&Value) -> Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let (mut plain, mut errors, mut stood_in) = (config.clone(), Vec::new(), Vec::new());
        for secret in Declared::all(self.0, config) {
            let holder = at(config, &secret.holder);
            errors.extend(secret.fault(holder, client_has_write_only));
            if holder.get(secret.name).is_null() {
                set(&mut plain, &secret.holder, secret.name, holder.get(secret.value_name).clone());
                stood_in.push((secret.holder.attribute(secret.name), secret, holder));
            }
        }
        for found in check(&plain) {
            errors.push(
                match stood_in.iter().find(|(path, ..)| found.path.0.starts_with(&path.0)) {
                    Some((_, secret, holder)) => secret.redirect(found, holder),
                    None => found,
                },
            );
        }
        errors
    }

    /// Validation lets an unknown value pass, as it may turn out null. A plan has to choose.
    pub fn refuse_conflicts(&self, config: &Value) -> Answer<()> {
        for secret in Declared::all(self.0, config) {
            let holder = at(config, &secret.holder);
            if !holder.get(secret.name).is_null() && !holder.get(secret.value_name).is_null() {
                return Err(secret.conflict());
            }
        }
        Ok(())
    }
}

impl Declared {
    fn fault(&self, holder: &Value, client_has_write_only: bool) -> Option<Diagnostic> {
        let Self { holder: ref path, name, value_name, .. } = *self;
        let is_set = |name| !matches!(holder.get(name), Value::Null | Value::Unknown);
        if is_set(value_name) && !client_has_write_only {
            let detail = format!(
                "`{value_name}` needs Terraform or OpenTofu 1.11 or later. This one would store it \
                 in the plan. Upgrade, or set `{name}`."
            );
            let error = Diagnostic::error("Write-only attributes are not supported", detail);
            Some(error.at(path.attribute(value_name)))
        } else if is_set(value_name) && !path.0.is_empty() && mocks::hides(value_name) {
            let detail = format!(
                "In a module with `mock_provider`, a nested `{value_name}` is write-only only if a \
                 .tf file names it. Add its name to one, in a comment if need be."
            );
            let error = Diagnostic::error("The secret would enter the plan", detail);
            Some(error.at(path.attribute(value_name)))
        } else if is_set(value_name) && is_set(name) {
            Some(self.conflict())
        } else {
            None
        }
    }

    fn conflict(&self) -> Diagnostic {
        let detail = format!("Set `{}` or `{}`, not both.", self.name, self.value_name);
        Diagnostic::error("Conflicting attributes", detail)
            .at(self.holder.attribute(self.value_name))
    }

    /// A finding about an `x` that is not configured is about `x_wo`, or about the lack of both.
    fn redirect(&self, found: Diagnostic, holder: &Value) -> Diagnostic {
        if holder.get(self.value_name).is_null() {
            let detail = format!("{} Set it, or `{}`.", found.detail, self.value_name);
            return Diagnostic { detail, ..found };
        }
        let [plain, path] = [self.name, self.value_name].map(|name| self.holder.attribute(name));
        let detail = found.detail.replacen(&plain.to_string(), &path.to_string(), 1);
        Diagnostic { detail, path, ..found }
    }
}
