//! The classic provider's resources in a Terraform state.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::syntax::literal;
use crate::Error;

/// The local name of terraform-provider-aws.
pub const CLASSIC: &str = "aws";

/// By the address of their block, such as `module.a.aws_vpc.main`.
pub type State = BTreeMap<String, Vec<Instance>>;

#[derive(Deserialize)]
pub struct Instance {
    /// The instance of its module, such as `module.a[0].`.
    #[serde(skip)]
    pub module: String,
    /// The address of its provider's configuration.
    #[serde(skip)]
    pub provider: String,
    #[serde(default, rename = "index_key")]
    pub key: Value,
    #[serde(default)]
    pub attributes: Value,
    #[serde(default)]
    pub schema_version: u64,
    status: Option<String>,
    deposed: Option<String>,
    #[serde(default)]
    sensitive_attributes: Vec<Vec<Step>>,
}

#[derive(Deserialize)]
struct Step {
    /// An attribute's name, or a key with its type.
    value: Value,
}

#[derive(Deserialize)]
struct Document {
    version: u64,
    #[serde(default)]
    resources: Vec<Resource>,
}

#[derive(Deserialize)]
struct Resource {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    #[serde(default)]
    provider: String,
    instances: Vec<Instance>,
}

pub fn parse(name: &str, text: &str) -> Result<State, Error> {
    let remedy = "apply the module with the classic provider first, or name its state with --state";
    if text.trim().is_empty() {
        return Err(Error::new(name, "there is no state", remedy));
    }
    // The library's message could quote a secret.
    let document: Document = serde_json::from_str(text).map_err(|error| {
        let place = format!("line {} column {}", error.line(), error.column());
        Error::new(name, "this is not a Terraform state", remedy).at(place)
    })?;
    if document.version != 4 {
        let message = format!("this release reads states of version 4, not {}", document.version);
        return Err(Error::new(name, message, "apply the module with Terraform 1"));
    }
    let mut state = State::new();
    for Resource { module, mode, type_name, name, provider, instances } in document.resources {
        if mode == "managed" && is_classic(&type_name) {
            let module = module.map(|address| address + ".").unwrap_or_default();
            let entry = state.entry(format!("{}{type_name}.{name}", without_keys(&module)));
            entry.or_default().extend(instances.into_iter().map(|instance| Instance {
                module: module.clone(),
                provider: provider.clone(),
                ..instance
            }));
        }
    }
    Ok(state)
}

pub fn is_classic(type_name: &str) -> bool {
    type_name.split_once('_').is_some_and(|(provider, _)| provider == CLASSIC)
}

fn without_keys(address: &str) -> String {
    let (mut plain, mut characters) = (String::new(), address.chars());
    let (mut in_key, mut in_text) = (false, false);
    while let Some(character) = characters.next() {
        match character {
            '\\' if in_text => _ = characters.next(),
            '"' => in_text = !in_text,
            '[' | ']' if !in_text => in_key = character == '[',
            _ if !in_key => plain.push(character),
            _ => {}
        }
    }
    plain
}

impl Instance {
    /// Its address within its module, as an instance of this block.
    pub fn address(&self, block: &str) -> String {
        match &self.key {
            Value::Null => block.to_owned(),
            key => format!("{block}[{}]", literal(key)),
        }
    }

    /// The next apply replaces or deletes it.
    pub fn is_unsettled(&self) -> bool {
        self.status.is_some() || self.deposed.is_some()
    }

    /// Before its version 6, the classic provider shows the region only in an ARN.
    pub fn region(&self) -> Option<&str> {
        self.attributes["region"].as_str().or(self.arn_field(3))
    }

    pub fn account(&self) -> Option<&str> {
        self.arn_field(4)
    }

    fn arn_field(&self, index: usize) -> Option<&str> {
        let field = self.attributes["arn"].as_str()?.split(':').nth(index)?;
        if field.is_empty() { None } else { Some(field) }
    }

    /// The values that Terraform hides in plans.
    pub fn sensitive_values(&self) -> impl Iterator<Item = &Value> {
        self.sensitive_attributes.iter().map(|path| {
            path.iter().fold(&self.attributes, |value, step| {
                match step.value.get("value").unwrap_or(&step.value) {
                    Value::String(name) => &value[name],
                    // An element of a set has no number, so the whole set counts.
                    key => key.as_u64().map_or(value, |index| &value[index as usize]),
                }
            })
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_key_may_hold_brackets_and_quotes() {
        let address = r#"module.a["x]\".y"].module.b[0]."#;
        assert_eq!(super::without_keys(address), "module.a.module.b.");
    }
}
