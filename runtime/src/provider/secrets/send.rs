//! Which secrets an apply sends.
//!
//! A value often comes from an ephemeral resource, and is then another one in every run. So it is
//! sent only with a new version, or where the update could not do without it.

use ccforge_constraints::codes;

use super::declared::Declared;
use super::places::{at, set, step};
use super::{Secrets, version_in};
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::engine;
use crate::provider::Answer;
use crate::value::Value;

/// The values that have taken the places of their seals.
pub struct Revealed(Vec<Swap>);

struct Swap {
    holder: Path,
    name: &'static str,
    seal: Value,
    value: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Sending {
    /// It is new or has a new version, or it is in a list that changes and so goes out whole.
    Changed,
    /// It is as it was, and the model would be invalid without it.
    WithAnyUpdate,
    Withheld,
}

impl Secrets {
    /// Replaces the seals of a plan with the configuration's values, or with nothing.
    pub fn reveal(
        &self,
        prior: Option<&mut Value>,
        planned: &mut Value,
        config: &Value,
    ) -> Answer<Revealed> {
        let mut none = Value::Null;
        let prior = prior.unwrap_or(&mut none);
        self.adopt(prior, config);
        let swaps = self.sealed(planned).into_iter().map(|(secret, holder)| {
            let value = written(config, planned, &holder).get(secret.value_name).as_str();
            let value = value.ok_or_else(|| secret.missing(&holder))?.to_owned();
            let seal = at(planned, &holder).get(secret.name).clone();
            let sending = secret.sending(prior, planned, &holder);
            Ok((sending, Swap { holder, name: secret.name, seal, value }))
        });
        let swaps = swaps.collect::<Answer<Vec<_>>>()?;
        for (sending, Swap { holder, name, value, .. }) in &swaps {
            let sent =
                if *sending == Sending::Withheld { Value::Null } else { value.as_str().into() };
            if *sending != Sending::Changed {
                set(prior, holder, name, sent.clone());
            }
            set(planned, holder, name, sent);
        }
        Ok(Revealed(swaps.into_iter().map(|(_, swap)| swap).collect()))
    }

    /// A warning for each secret that this update sends although its version stays.
    pub fn warn_of_resending(&self, prior: &Value, planned: &Value) -> Vec<Diagnostic> {
        let is_update = !is_unchanged(prior, planned);
        let resent = self.sealed(planned).into_iter().filter(|(secret, holder)| {
            is_update
                && secret.is_resent
                && at(prior, holder).get(secret.name) == at(planned, holder).get(secret.name)
                && secret.sending(prior, planned, holder) != Sending::Withheld
        });
        let warning = |(secret, holder): (&Declared, Path)| {
            let path = holder.attribute(secret.value_name);
            let detail = format!(
                "The service cannot take this update without `{path}`, so the value that it has \
                 during the apply is sent, although its version stays."
            );
            Diagnostic::warning("A secret is sent again", detail)
                .at(path)
                .code(codes::configuration::SECRET_RESENT)
        };
        resent.map(warning).collect()
    }

    fn sealed(&self, value: &Value) -> Vec<(&Declared, Path)> {
        let mut holders = self.holders(value);
        holders.retain(|(secret, path)| version_in(at(value, path).get(secret.name)).is_some());
        holders
    }
}

impl Revealed {
    pub fn values(&self) -> Vec<String> {
        self.0.iter().map(|swap| swap.value.clone()).collect()
    }

    /// Puts the seals back. A state has each object where its plan has it.
    pub fn conceal(self, state: &mut Value) {
        for Swap { holder, name, seal, .. } in self.0 {
            if version_in(at(state, &holder).get(name)).is_none() {
                set(state, &holder, name, seal);
            }
        }
    }
}

impl Declared {
    fn sending(&self, prior: &Value, planned: &Value, holder: &Path) -> Sending {
        let path = holder.attribute(self.name);
        let outside_lists = path.0.into_iter().take_while(|step| !matches!(step, Step::Index(_)));
        let whole = Path(outside_lists.collect());
        if !is_unchanged(at(prior, &whole), at(planned, &whole)) {
            return Sending::Changed;
        }
        let errors_with = |value| {
            let mut object = at(planned, holder).clone();
            object.set(self.name, value);
            engine::validate(self.holder, &object).len()
        };
        if errors_with(Value::Null) > errors_with(Value::Unknown) {
            Sending::WithAnyUpdate
        } else {
            Sending::Withheld
        }
    }

    fn missing(&self, holder: &Path) -> Diagnostic {
        let path = holder.attribute(self.value_name);
        let detail = format!("`{path}` had a value in the plan, and has none now. Set it again.");
        Diagnostic::error("Missing secret", detail).at(path)
    }
}

/// An unknown value in a plan is the service's to choose, and no change of the user's.
fn is_unchanged(prior: &Value, planned: &Value) -> bool {
    match (prior, planned) {
        (Value::List(old), Value::List(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_unchanged(old, new))
        }
        (Value::Object(old), Value::Object(new)) => (old.keys().chain(new.keys()))
            .all(|name| is_unchanged(prior.get(name), planned.get(name))),
        _ => *planned == Value::Unknown || prior == planned,
    }
}

/// The object in the configuration that was planned as the one at this path. A plan keeps the
/// state's order for a list that was only reordered, so the position alone does not tell.
fn written<'a>(config: &'a Value, planned: &Value, path: &Path) -> &'a Value {
    let (written, _) = path.0.iter().fold((config, planned), |(config, planned), next| {
        let (same, planned) = (step(config, next), step(planned, next));
        // Of equals the last wins.
        let candidates = config.elements().iter().chain([same]);
        (candidates.max_by_key(|each| likeness(each, planned)).unwrap_or(same), planned)
    });
    written
}

/// How many scalars two values have in common, in the same places.
fn likeness(config: &Value, planned: &Value) -> usize {
    match (config, planned) {
        (Value::Object(members), _) => {
            members.iter().map(|(name, member)| likeness(member, planned.get(name))).sum()
        }
        (Value::List(ours), Value::List(theirs)) => {
            ours.iter().zip(theirs).map(|(ours, theirs)| likeness(ours, theirs)).sum()
        }
        _ => usize::from(!config.is_null() && config == planned),
    }
}
