//! One recording, and the configuration that a user would write for it.

use std::fs;

use ccforge::model::{Provider, Resource, Type};
use ccforge_acceptance::shared;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::compare;

#[derive(Clone, Deserialize)]
pub struct Recording {
    #[serde(rename = "case")]
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub identifier: String,
    /// The properties that AWS accepted, as a CloudFormation template gave them.
    pub declared: Value,
    /// What Cloud Control then reported.
    pub read: Value,
}

impl Recording {
    pub fn all() -> Vec<Self> {
        let file = shared().join("recordings/aws.jsonl");
        let text = fs::read_to_string(&file)
            .unwrap_or_else(|error| panic!("cannot read {}: {error}", file.display()));
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn key(&self) -> (&str, &str) {
        (&self.type_name, &self.identifier)
    }
}

pub struct Case<'a> {
    pub recording: &'a Recording,
    pub resource: &'a Resource,
    label: String,
}

impl<'a> Case<'a> {
    pub fn new(recording: &'a Recording, provider: &'a Provider) -> Self {
        let resource = provider.resource(&recording.type_name).unwrap();
        let label = recording.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Self { recording, resource, label }
    }

    pub fn address(&self) -> String {
        format!("{}.{}", self.resource.name, self.label)
    }

    pub fn file(&self) -> String {
        format!("{}.tf.json", self.label)
    }

    pub fn root(&self) -> Type {
        Type::Object(self.resource.root.clone())
    }

    /// The resource block, in Terraform's JSON syntax.
    pub fn configuration(&self, after: Option<&Case>) -> Value {
        let mut body = self.argument(&self.root(), &self.recording.declared);
        if let Some(earlier) = after {
            body["depends_on"] = json!([earlier.address()]);
        }
        json!({ "resource": { &self.resource.name: { &self.label: body } } })
    }

    pub fn configuration_with_import(&self) -> Value {
        let mut configuration = self.configuration(None);
        configuration["import"] =
            json!([{ "to": self.address(), "id": literal(&self.recording.identifier) }]);
        configuration
    }

    fn argument(&self, ty: &Type, value: &Value) -> Value {
        let element = ty.element().unwrap_or(&Type::Any);
        match (ty, value) {
            (_, Value::String(text)) => literal(text).into(),
            (Type::Json(..) | Type::String(_), _) if !value.is_null() => {
                literal(&value.to_string()).into()
            }
            (_, Value::Array(items)) => {
                items.iter().map(|item| self.argument(element, item)).collect()
            }
            (_, Value::Object(members)) => {
                let shape = if let Type::Object(name) = ty {
                    Some(self.resource.shape(name))
                } else {
                    None
                };
                let member = |(key, member): (&String, _)| match shape.and_then(|s| s.property(key))
                {
                    Some(known) => (known.name.clone(), self.argument(&known.ty, member)),
                    None => (literal(key), self.argument(element, member)),
                };
                members.iter().map(member).collect::<Map<_, _>>().into()
            }
            _ => value.clone(),
        }
    }

    /// The pointers, in the read, of the numbers and booleans that were declared.
    pub fn switches(&self) -> Vec<String> {
        let mut found = Vec::new();
        collect_switches(&self.recording.declared, &self.recording.read, "", &mut found);
        found
    }
}

fn collect_switches(declared: &Value, read: &Value, pointer: &str, found: &mut Vec<String>) {
    match (declared, read) {
        (Value::Object(members), Value::Object(_)) => {
            for (key, member) in members {
                let step = key.replace('~', "~0").replace('/', "~1");
                collect_switches(member, &read[key], &format!("{pointer}/{step}"), found);
            }
        }
        (Value::Array(items), Value::Array(reported)) => {
            for item in items {
                let holds = |other| compare::unmet(item, other, "").is_empty();
                if let Some(index) = reported.iter().position(holds) {
                    collect_switches(item, &reported[index], &format!("{pointer}/{index}"), found);
                }
            }
        }
        (_, Value::Bool(_) | Value::Number(_)) => found.push(pointer.to_owned()),
        _ => {}
    }
}

/// Terraform reads a string in JSON syntax as a template.
fn literal(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}
