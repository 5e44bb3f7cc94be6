//! From a failure of Cloud Control to an error that says what to do, and that holds no secret.

use serde_json::Value as Json;

use super::identity;
use super::stored::{Action, Instance};
use crate::cloud_control::{Failure, Stage};
use crate::diagnostic::{Diagnostic, Path};
use crate::schema::{Attribute, Presence, Replace, Resource, Shape, Supplier, Type};
use crate::value::Value;

/// Anything shorter would match by chance, and blank out the message that it is in.
const SHORTEST_SECRET: usize = 4;

/// What a failure is about.
pub struct Subject<'a> {
    resource: &'static Resource,
    id: Option<&'a str>,
    model: &'a Value,
    prior: &'a Value,
}

impl<'a> Subject<'a> {
    pub fn of(instance: &'a Instance, prior: Option<&'a Instance>) -> Self {
        Self {
            resource: instance.resource,
            id: prior.unwrap_or(instance).id.as_str(),
            model: &instance.model.value,
            prior: prior.map_or(&Value::Null, |prior| &prior.model.value),
        }
    }

    /// A resource of which at most the id is known.
    pub fn named(resource: &'static Resource, id: Option<&'a str>) -> Self {
        Self { resource, id, model: &Value::Null, prior: &Value::Null }
    }

    pub fn explain(&self, verb: &str, failure: &Failure) -> Diagnostic {
        let message = match failure.message.as_str() {
            "" => "The service gave no message.".to_owned(),
            message => self.redact(message),
        };
        let facts = [
            ("Identifier", failure.identifier.as_deref().or(self.id)),
            ("Request token", failure.request_token.as_deref()),
        ];
        let facts = facts.into_iter().filter_map(|(name, it)| Some(format!("\n{name}: {}", it?)));
        let detail = format!("{}: {message}\n{}", failure.code, facts.collect::<String>());
        Diagnostic::error(format!("Cannot {verb} {}", self.resource.type_name), detail.trim_end())
    }

    /// The same with advice, and pointing at the attribute to blame if there is one.
    pub fn explain_change(&self, action: Action, failure: &Failure) -> Diagnostic {
        let mut error = self.explain(action.name(), failure);
        let blamed = self.blamed(failure).filter(|_| action != Action::Delete);
        let advice = match action {
            _ if failure.stage == Stage::Unfinished => {
                Some((self.unfinished(action, failure), None))
            }
            Action::Create if failure.is_already_exists() => Some((self.import(failure), None)),
            Action::Create if blamed.is_none() => self.omitted_identifier(failure),
            Action::Update => self.replacement(failure),
            _ => None,
        };
        let (advice, path) = advice.unzip();
        error.detail.extend(advice.map(|text| format!("\n\n{text}")));
        error.at(path.flatten().or(blamed).unwrap_or_default())
    }

    fn unfinished(&self, action: Action, failure: &Failure) -> String {
        let mut advice = "The request goes on in AWS.".to_owned();
        if failure.kind() == "Timeout" {
            let (block, name) = (self.resource.timeouts_name, action.name());
            advice += &format!(" To wait longer, set `{name}` in the `{block}` block.");
        }
        advice
    }

    fn import(&self, failure: &Failure) -> String {
        let own = || identity::parts_in(self.resource, self.model).map(|parts| parts.join("|"));
        let id = failure.identifier.clone().or_else(own);
        let id = id.unwrap_or_else(|| super::import::id_form(self.resource));
        format!(
            "Terraform did not create it and has left it alone. Choose another name, or manage it \
             with `terraform import` or this block:\n\n  import {{\n    to = {}.NAME\n    id = {id:?}\n  }}",
            self.resource.name
        )
    }

    /// Some handlers crash, or refuse in vague terms, when left to choose a name.
    fn omitted_identifier(&self, failure: &Failure) -> Option<(String, Option<Path>)> {
        let vague = failure.message.is_empty() || failure.message.to_lowercase().contains("null");
        let suspect = match failure.kind() {
            "InternalFailure" | "HandlerFailure" | "HandlerInternalFailure" => true,
            "InvalidRequest" | "GeneralService" | "Failed" => vague,
            _ => false,
        };
        let part = self.resource.identifier.iter().find(|part| {
            let value = identity::part_value(part, self.model);
            part.supplier != Supplier::Service && matches!(value, Value::Null | Value::Unknown)
        });
        let path = Path::of(part.filter(|_| suspect)?.path.iter().copied());
        let advice = format!(
            "`{path}` identifies the resource and was omitted. The service may be unable to \
             generate it, so try setting it."
        );
        Some((advice, Some(path)))
    }

    fn replacement(&self, failure: &Failure) -> Option<(String, Option<Path>)> {
        let name = self.resource.name;
        let replace = format!("Replace the resource: `terraform apply -replace={name}.NAME`.");
        let attributes = || self.resource.shape.attributes.iter();
        if failure.kind() == "NotUpdatable" {
            let changed = |it: &&Attribute| self.prior.get(it.name) != self.model.get(it.name);
            let culprit = attributes().filter(changed).find(|it| it.replace != Replace::Never);
            let advice = format!("The service cannot make this change in place. {replace}");
            return Some((advice, culprit.map(|it| Path::of([it.name]))));
        }
        let path = unsendable(self.resource.shape, self.model, (false, false), failure)?;
        let advice = format!(
            "Every update needs `{path}`, which the service neither reports nor accepts again, so \
             no update can succeed. {replace}"
        );
        Some((advice, Some(path)))
    }

    /// The attribute that the message names by a JSON pointer, or the only one named at all.
    fn blamed(&self, failure: &Failure) -> Option<Path> {
        let words = || failure.message.split(|c: char| !c.is_alphanumeric() && c != '/');
        let shape = self.resource.shape;
        let pointed = words().filter(|word| word.starts_with('/')).find_map(|it| follow(shape, it));
        pointed.or_else(|| {
            // A plain word such as `Name` is too often just a word.
            let compound = |name: &str| name.chars().skip(1).any(char::is_uppercase);
            let mut named = shape.attributes.iter().filter(|attribute| {
                attribute.presence != Presence::ReadOnly
                    && compound(attribute.property)
                    && words().any(|word| word.eq_ignore_ascii_case(attribute.property))
            });
            named.next().filter(|_| named.next().is_none()).map(|it| Path::of([it.name]))
        })
    }

    /// Handlers quote what they were sent, and Terraform copies errors into its log.
    fn redact(&self, message: &str) -> String {
        let mut secrets = Vec::new();
        for value in [self.model, self.prior] {
            collect_secrets(Type::Object(self.resource.shape), value, false, &mut secrets);
        }
        secrets.retain(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets.iter().fold(message.to_owned(), |message, secret| {
            let quoted = Json::from(secret.as_str()).to_string();
            message.replace(&quoted[1..quoted.len() - 1], "(hidden)").replace(secret, "(hidden)")
        })
    }
}

/// The path of a pointer, as far as it leads through objects. Indexes are the service's own.
fn follow(mut shape: &'static Shape, pointer: &str) -> Option<Path> {
    let mut names = Vec::new();
    for property in pointer.strip_prefix("/properties").unwrap_or(pointer).split('/').skip(1) {
        let Some(attribute) = shape.property(property) else { break };
        names.push(attribute.name);
        let Type::Object(inner) = attribute.ty else { break };
        shape = inner;
    }
    (!names.is_empty()).then(|| Path::of(names))
}

/// A property that the failure names, and that is required, write-only and create-only at once.
fn unsendable(
    shape: &Shape,
    value: &Value,
    above: (bool, bool),
    failure: &Failure,
) -> Option<Path> {
    shape.attributes.iter().find_map(|attribute| {
        let flags =
            (above.0 || attribute.write_only, above.1 || attribute.replace == Replace::Always);
        let required = attribute.presence == Presence::Required;
        if required && flags == (true, true) && failure.message.contains(attribute.property) {
            return Some(Path::of([attribute.name]));
        }
        let (Type::Object(inner), member @ Value::Object(_)) =
            (attribute.ty, value.get(attribute.name))
        else {
            return None;
        };
        let below = unsendable(inner, member, flags, failure)?;
        Some(below.0.into_iter().fold(Path::of([attribute.name]), |path, step| path.join(step)))
    })
}

fn collect_secrets(ty: Type, value: &Value, secret: bool, found: &mut Vec<String>) {
    match (ty, value) {
        (Type::Object(shape), Value::Object(_)) => {
            for member in shape.attributes {
                let secret = secret || member.write_only || member.sensitive;
                collect_secrets(member.ty, value.get(member.name), secret, found);
            }
        }
        (Type::List(element, ..) | Type::Set(element, _) | Type::Map(element, _), _) => {
            for value in value.elements().iter().chain(value.members().map(|(_, value)| value)) {
                collect_secrets(*element, value, secret, found);
            }
        }
        (_, Value::String(text)) if secret => {
            found.push(text.clone());
            // Secrets often come as JSON text, which the service may quote in parts.
            if let Ok(document) = serde_json::from_str(text) {
                collect_strings(&document, found);
            }
        }
        (_, Value::Number(number)) if secret => found.push(number.to_string()),
        _ => {}
    }
}

fn collect_strings(document: &Json, found: &mut Vec<String>) {
    match document {
        Json::String(text) => found.push(text.clone()),
        Json::Array(elements) => elements.iter().for_each(|it| collect_strings(it, found)),
        Json::Object(members) => members.values().for_each(|it| collect_strings(it, found)),
        _ => {}
    }
}
