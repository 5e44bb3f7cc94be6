//! One resource of a crowd, and the configuration that a user would write for a model of it.

use ccforge::model::{Resource, Type};
use ccforge_acceptance::Diagnostic;
use serde_json::{Map, Value, json};

pub struct Member<'a> {
    pub resource: &'a Resource,
    /// No other member has it, whatever its type.
    pub label: String,
}

impl<'a> Member<'a> {
    pub fn new(resource: &'a Resource, name: &str) -> Self {
        Self { resource, label: name.replace(|c: char| !c.is_ascii_alphanumeric(), "_") }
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

    /// The diagnostics that are about this member.
    pub fn among<'d>(&self, diagnostics: &'d [Diagnostic]) -> Vec<&'d Diagnostic> {
        let (address, file) = (self.address(), self.file());
        let is_about = |it: &&Diagnostic| {
            it.address.as_ref() == Some(&address)
                || it.file.as_ref() == Some(&file)
                || it.detail.split([' ', '"', ',']).any(|word| word == address)
        };
        diagnostics.iter().filter(is_about).collect()
    }

    /// A file in Terraform's JSON syntax, whose resource block has this body.
    pub fn block(&self, body: Value) -> Value {
        json!({ "resource": { &self.resource.name: { &self.label: body } } })
    }

    /// The `import` blocks of such a file.
    pub fn import(&self, identifier: &str) -> Value {
        json!([{ "to": self.address(), "id": literal(identifier) }])
    }

    /// The body that configures a model.
    pub fn body(&self, model: &Value) -> Value {
        self.argument(&self.root(), model)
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
                let attribute = |key: &str| match ty {
                    Type::Object(name) => self.resource.shape(name).property(key),
                    _ => None,
                };
                let member = |(key, member): (&String, _)| match attribute(key) {
                    Some(known) => (known.name.clone(), self.argument(&known.ty, member)),
                    None => (literal(key), self.argument(element, member)),
                };
                members.iter().map(member).collect::<Map<_, _>>().into()
            }
            _ => value.clone(),
        }
    }
}

/// Terraform reads a string in JSON syntax as a template.
fn literal(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}
