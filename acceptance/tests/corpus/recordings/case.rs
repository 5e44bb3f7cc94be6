//! One recording, and the configuration that a user would write for it.

use ccforge::model::Provider;
use serde_json::{Value, json};

use crate::crowd::evidence::Recording;
use crate::crowd::{Member, compare};

pub struct Case<'a> {
    pub recording: &'a Recording,
    pub member: Member<'a>,
}

impl<'a> Case<'a> {
    pub fn new(recording: &'a Recording, provider: &'a Provider) -> Self {
        let resource = provider.resource(&recording.type_name).unwrap();
        Self { recording, member: Member::new(resource, &recording.name) }
    }

    pub fn configuration(&self, after: Option<&Case>) -> Value {
        let mut body = self.member.body(&self.recording.declared);
        if let Some(earlier) = after {
            body["depends_on"] = json!([earlier.member.address()]);
        }
        self.member.block(body)
    }

    pub fn configuration_with_import(&self) -> Value {
        let mut configuration = self.configuration(None);
        configuration["import"] = self.member.import(&self.recording.identifier);
        configuration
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
