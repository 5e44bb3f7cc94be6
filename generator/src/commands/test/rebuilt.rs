//! The configurations that a user had for one resource of a trace, as far as its calls show them.

use ccforge_simulator::{History, Verb, is_placeholder};
use serde_json::{Value, json};

use crate::commands::learn::writes;
use crate::model::{Presence, Resource, Type};
use crate::outputs::example::{self, Named};
use crate::support::pointer;

pub struct Rebuilt<'a> {
    pub resource: &'a Resource,
    /// The line of its first call.
    line: usize,
    /// Never empty.
    models: Vec<Value>,
    /// The identifier of a resource that was there before the trace.
    imported: Option<String>,
}

impl<'a> Rebuilt<'a> {
    /// A resource that was neither created nor read has no configuration.
    pub fn new(resource: &'a Resource, history: &History) -> Option<Self> {
        let first = history.events[0];
        let (mut models, mut current, mut imported) = (Vec::new(), json!({}), None);
        if first.call != Verb::Create {
            let mut opening = history.events.iter().take_while(|event| event.call == Verb::Read);
            current = opening.find(|read| read.succeeded())?.properties.clone();
            models.push(current.clone());
            imported.clone_from(&first.identifier);
        }
        for write in writes::of(history) {
            let mut model = current.clone();
            write.edit(&mut model);
            if write.event.succeeded() {
                current = model.clone();
            }
            models.push(model);
        }
        let (root, mut secrets) = (Type::Object(resource.root.clone()), Vec::new());
        for model in &mut models {
            *model = settable(resource, &root, model);
            complete(resource, model, &mut secrets);
        }
        models.dedup();
        Some(Self { resource, line: first.line, models, imported })
    }

    pub fn rounds(&self) -> usize {
        self.models.len()
    }

    pub fn address(&self) -> String {
        format!("{}.line_{}", self.resource.name, self.line)
    }

    pub fn configuration(&self, round: usize) -> String {
        let model = &self.models[round.min(self.models.len() - 1)];
        let block = example::block(self.resource, &format!("line_{}", self.line), model);
        let import = self.imported.iter().map(|id| {
            format!("\nimport {{\n  to = {}\n  id = {}\n}}\n", self.address(), example::quoted(id))
        });
        block + &import.collect::<String>() + "\n"
    }
}

/// Without what only the service writes: read-only and undeclared members, empty texts and its tags.
fn settable(resource: &Resource, ty: &Type, value: &Value) -> Value {
    let is_system = |text: &str| text.starts_with("aws:");
    match (ty, value) {
        (Type::Object(name), Value::Object(members)) => {
            let kept = members.iter().filter_map(|(key, member)| {
                let attribute = resource.shape(name).property(key)?;
                let is_refused = member == "" && !attribute.ty.checks().is_empty();
                let is_set =
                    attribute.presence != Presence::ReadOnly && !member.is_null() && !is_refused;
                if is_set { Some((key, settable(resource, &attribute.ty, member))) } else { None }
            });
            kept.collect()
        }
        (Type::Map(element, _), Value::Object(entries)) => {
            let own = entries.iter().filter(|(key, _)| !is_system(key));
            own.map(|(key, entry)| (key, settable(resource, element, entry))).collect()
        }
        (Type::List(element, ..) | Type::Set(element, _), Value::Array(items)) => {
            let own = items.iter().filter(|item| !item["Key"].as_str().is_some_and(is_system));
            own.map(|item| settable(resource, element, item)).collect()
        }
        _ => value.clone(),
    }
}

/// Makes up the values that the trace hides, and the required ones that no read has.
fn complete(resource: &Resource, model: &mut Value, secrets: &mut Vec<String>) {
    // A patch in a trace can replace the whole model with any value.
    let Value::Object(model) = model else { return };
    for attribute in &resource.root_shape().attributes {
        let sample = |variant| {
            let model = example::model(resource, &mut Named(vec![&attribute.name]), variant);
            model.map(|mut model| model[&attribute.property].take()).unwrap_or_default()
        };
        if let Some(value) = model.get_mut(&attribute.property) {
            unmask(value, "", &sample, secrets);
        } else if attribute.presence == Presence::Required && attribute.write_only {
            model.insert(attribute.property.clone(), sample(0));
        }
    }
}

/// Equal placeholders get equal values, and others get others.
fn unmask(
    value: &mut Value,
    at: &str,
    sample: &impl Fn(usize) -> Value,
    secrets: &mut Vec<String>,
) {
    match value {
        Value::String(text) if is_placeholder(text) => {
            if !secrets.contains(text) {
                secrets.push(text.clone());
            }
            let number = secrets.iter().position(|other| other == text).unwrap_or_default();
            let made_up = sample(number).pointer(at).filter(|it| !it.is_null()).cloned();
            *value = made_up.unwrap_or_else(|| format!("Secret{number}Value").into());
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| unmask(item, &format!("{at}/0"), sample, secrets));
        }
        Value::Object(members) => {
            for (name, member) in members {
                unmask(member, &format!("{at}/{}", pointer::escape(name)), sample, secrets);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use ccforge_simulator::Trace;

    use super::*;

    #[test]
    fn a_patch_that_leaves_no_object_gives_a_block_without_arguments() {
        let schema = r#"{"required": ["It"], "writeOnlyProperties": ["/properties/It"]}"#;
        let provider = crate::testing::project(schema, "").infer().unwrap();
        let start = r#""format":1,"type":"AWS::Test::Thing","region":"us-east-1","identifier":"a","outcome":"success""#;
        let calls = [
            r#""call":"read","properties":{}"#,
            r#""call":"update","patch":[{"op":"replace","path":"","value":"text"}]"#,
        ];
        let lines = calls.map(|call| format!("{{{start},{call}}}\n"));
        let trace = Trace::parse("trace", &lines.concat()).unwrap();
        let rebuilt = Rebuilt::new(&provider.resources[0], &trace.histories()[0]).unwrap();
        assert!(rebuilt.configuration(0).contains("it = "));
        assert!(!rebuilt.configuration(1).contains("it = "));
    }
}
