//! From a failure of Cloud Control to an error that says what to do, and that holds no secret.

use ccforge_constraints::codes::requests as codes;

use super::Lifecycle;
use super::identifier;
use super::instance::{Action, Instance};
use crate::cloud_control::{Code, Failure, Remains, Stage, redact};
use crate::diagnostic::{Diagnostic, Path};
use crate::engine;
use crate::provider::walk::{self, Setting};
use crate::schema::{Attribute, Place, Presence, Replace, Resource, Shape, Supplier, Type};
use crate::value::Value;

const HOW_TO_RECORD: &str = "To report this, run again with CCFORGE_RECORD=trace.jsonl, which \
                             records the calls with secrets masked.";

/// What a failure is about.
pub struct Subject<'a> {
    resource: &'static Resource,
    id: Option<&'a str>,
    model: &'a Value,
    prior: &'a Value,
    secrets: &'a [String],
    /// An earlier run sent a secret that this one does not know, and so could not hide.
    has_unknown_secret: bool,
}

impl Lifecycle {
    pub(super) fn subject<'a>(
        &'a self,
        instance: &'a Instance,
        prior: Option<&'a Instance>,
    ) -> Subject<'a> {
        Subject {
            resource: instance.resource,
            id: prior.unwrap_or(instance).id.as_str(),
            model: &instance.model.value,
            prior: prior.map_or(&Value::Null, |prior| &prior.model.value),
            secrets: &self.secrets,
            has_unknown_secret: prior.is_none()
                && instance.record.pending.is_some()
                && instance.resource.facts.any(&|facts| facts.secret.is_some()),
        }
    }

    /// Lets a trace mask the secrets of the state, which a message may quote.
    pub(super) fn confide(&self, state: &Instance) {
        self.client.confide(|| engine::to_document(state.resource.shape, &state.model.value));
    }

    /// A warning for each hook that objected to the last request, and let it pass.
    pub(super) fn objections(&self, subject: &Subject<'_>) -> Vec<Diagnostic> {
        let summary = format!("A hook objected to this {}", subject.resource.type_name);
        let warning = |objection: &String| {
            Diagnostic::warning(&summary, subject.redact(objection)).code(codes::HOOK_OBJECTED)
        };
        self.client.objections().iter().map(warning).collect()
    }
}

impl<'a> Subject<'a> {
    /// A resource of which at most the id is known.
    pub fn named(resource: &'static Resource, id: Option<&'a str>) -> Self {
        let (model, prior) = (&Value::Null, &Value::Null);
        Self { resource, id, model, prior, secrets: &[], has_unknown_secret: false }
    }

    pub fn explain(&self, verb: &str, failure: &Failure) -> Diagnostic {
        let token = failure.request_token.as_deref();
        let message = match token {
            _ if failure.message.is_empty() => "The service gave no message.".to_owned(),
            Some(token) if self.has_unknown_secret && failure.stage == Stage::Failed => format!(
                "The service's message is left out, because it may quote a secret that the state \
                 does not hold. To see it:\n\n  aws cloudcontrol get-resource-request-status \
                 --request-token {token}"
            ),
            _ => self.redact(&failure.message),
        };
        let mut detail = format!("{}: {message}\n", failure.name);
        if let Some(id) = failure.identifier.as_deref().or(self.id) {
            detail += &format!("\nIdentifier: {id}");
        }
        if let Some(token) = token {
            detail += &format!("\nRequest token: {token}");
        }
        if failure.is_the_service_s() && crate::env(crate::aws::RECORD).is_none() {
            detail += &format!("\n{HOW_TO_RECORD}");
        }
        Diagnostic::error(format!("Cannot {verb} {}", self.resource.type_name), detail.trim_end())
    }

    /// The same with advice, and pointing at the attribute to blame if there is one.
    pub(super) fn explain_change(&self, action: Action, failure: &Failure) -> Diagnostic {
        let mut error = self.explain(action.name(), failure);
        let blamed = if action == Action::Delete { None } else { self.blamed(failure) };
        let advice = match action {
            _ if failure.stage == Stage::Unfinished || failure.is_timeout() => {
                Some((self.unfinished(action, failure), None))
            }
            Action::Create if blamed.is_none() => self.omitted_identifier(failure),
            Action::Update => self.replacement(failure),
            _ => None,
        };
        let (advice, path) = advice.unzip();
        error.detail.extend(advice.map(|text| format!("\n\n{text}")));
        error.at(path.flatten().or(blamed).unwrap_or_default())
    }

    /// The error or warning for a create that did not succeed, with what it left and what to do.
    pub(super) fn explain_create(&self, failure: &Failure, remains: &Remains) -> Diagnostic {
        let mut error = self.explain_change(Action::Create, failure);
        let type_name = self.resource.type_name;
        let (finding, id) = match remains {
            Remains::Ours(_) => {
                error.detail +=
                    "\n\nThe resource is in the state, tainted: the next apply replaces it.";
                return error.code(codes::CREATE_TAINTED);
            }
            Remains::Nothing if !failure.suggests_clash() => {
                return error.code(codes::CREATE_FAILED);
            }
            Remains::Nothing => {
                ("Nothing was made. If the name is taken, choose another, or".into(), None)
            }
            Remains::Anothers(id) => {
                let finding = "The resource already exists. Terraform did not create it and has \
                               left it alone. If it is the one that is being replaced, \
                               `create_before_destroy` cannot work while the name stays the same. \
                               Choose another name, or";
                (finding.to_owned(), id.as_ref())
            }
            Remains::Unseen(id) => {
                ("Reads do not find the resource. Should it appear after all,".into(), Some(id))
            }
            Remains::Disputed(id) => {
                let finding = format!(
                    "A resource with this id may exist, and nothing shows whether this request \
                     made it, so it is not in the state. Look at it with\n\n  aws cloudcontrol \
                     get-resource --type-name {type_name} --identifier {id:?}\n\nIf it is yours,"
                );
                (finding, Some(id))
            }
            Remains::Unnamed => {
                let finding = format!(
                    "The resource may exist all the same. The service did not name it, so it is \
                     not in the state, and another apply would make a second one. Look for it \
                     with\n\n  aws cloudcontrol list-resources --type-name {type_name}\n  aws \
                     cloudcontrol list-resource-requests\n\nIf it is there, delete it, or"
                );
                (finding, None)
            }
        };
        let id = id.cloned().unwrap_or_else(|| identifier::id_form(self.resource));
        let block = identifier::import_block(&format!("{}.NAME", self.resource.name), &id);
        error.detail +=
            &format!("\n\n{finding} manage it with `terraform import` or this block:\n\n{block}");
        error.code(match remains {
            Remains::Anothers(_) => codes::NAME_TAKEN,
            Remains::Disputed(_) | Remains::Unnamed => codes::MAY_EXIST,
            _ => codes::CREATE_FAILED,
        })
    }

    fn unfinished(&self, action: Action, failure: &Failure) -> String {
        let (block, name) = (self.resource.own.timeouts, action.name());
        let mut advice = Vec::new();
        if failure.stage == Stage::Unfinished {
            advice.push("The request goes on in AWS.".to_owned());
        }
        if failure.is_timeout() {
            advice.push(format!("To wait longer, set `{name}` in the `{block}` block."));
        }
        advice.join(" ")
    }

    /// Some handlers crash, or refuse in vague terms, when left to choose a name.
    fn omitted_identifier(&self, failure: &Failure) -> Option<(String, Option<Path>)> {
        let vague = failure.message.is_empty() || failure.message.to_lowercase().contains("null");
        match failure.code {
            Code::InternalFailure | Code::HandlerFailure => {}
            Code::InvalidRequest | Code::General | Code::Unstated if vague => {}
            _ => return None,
        }
        let part = self.resource.identifier.iter().find(|part| {
            let value = identifier::part_value(part, self.model);
            part.supplier != Supplier::Service && matches!(value, Value::Null | Value::Unknown)
        });
        let path = Path::of(part?.path.iter().copied());
        let advice = format!(
            "`{path}` identifies the resource and was omitted. The service may be unable to \
             generate it, so try setting it."
        );
        Some((advice, Some(path)))
    }

    /// Advises a replacement only once the service has refused to do without.
    fn replacement(&self, failure: &Failure) -> Option<(String, Option<Path>)> {
        let replace = format!(
            "Undo the change, or replace the resource: `terraform apply -replace={}.NAME`. That \
             destroys it, with all the data that it holds, and creates a new one, so make a backup \
             first.",
            self.resource.name
        );
        let changed = |it: &&Attribute| self.prior.get(it.name) != self.model.get(it.name);
        let mut changed = self.resource.shape.attributes.iter().filter(changed);
        let culprit = changed.find(|it| it.replace != Replace::Never);
        let says_so = culprit.is_some() && failure.suggests_replacement();
        if failure.code == Code::NotUpdatable || says_so {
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
            let (Some(only), None) = (named.next(), named.next()) else { return None };
            Some(Path::of([only.name]))
        })
    }

    fn redact(&self, message: &str) -> String {
        let is_secret = |it: &Setting| it.attribute.write_only || it.attribute.sensitive;
        let mut secrets = self.secrets.to_vec();
        for value in [self.model, self.prior] {
            let held = walk::settings(self.resource.shape, &Place::NONE, value, is_secret);
            secrets.extend(held.iter().flat_map(|it| walk::scalars(it.value)));
        }
        redact(message, &secrets)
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
    if names.is_empty() { None } else { Some(Path::of(names)) }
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
