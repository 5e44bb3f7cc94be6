//! Refuses a configuration that gives a nested attribute a member which it does not have.
//!
//! Terraform drops such a member before the provider sees the value. It starts the provider in the
//! root module's folder, so the provider reads the source for itself.

use std::path::{Path, PathBuf};
use std::{env, fs};

use ccforge_constraints::codes;
use ccforge_source::{Form, Kind, Problem, Schema, Tool};

use crate::diagnostic::{Diagnostic, Severity};
use crate::schema::{Place, Provider, Type};

/// Set to `warn`, it lets a run go on with a module that its user cannot edit.
const LENIENCE: &str = "CCFORGE_UNKNOWN_MEMBERS";
const MOST_SHOWN: usize = 50;

pub fn slips(provider: &'static Provider) -> Vec<Diagnostic> {
    let types = Types { provider, binary: env::current_exe().unwrap_or_default() };
    let report = ccforge_source::check(Path::new("."), tool(), &types);
    let mut diagnostics: Vec<_> = report.problems.iter().map(unread).collect();
    let slips: Vec<_> = report.slips.iter().filter(|slip| slip.is_silent).collect();
    if slips.is_empty() {
        return diagnostics;
    }
    // Terraform does not wrap a line that starts with a space.
    let line = |slip| format!("  {slip}").replace('\n', "\n  ") + "\n";
    let mut list: String = slips.iter().take(MOST_SHOWN).map(line).collect();
    if slips.len() > MOST_SHOWN {
        list += &format!("  and {} more\n", slips.len() - MOST_SHOWN);
    }
    let detail = format!(
        "{list}\nTerraform would drop each of these without a word, and AWS would get the rest. \
         Correct the name, or remove the member. If it is in a module that you cannot edit, and \
         doing without it is harmless, set {LENIENCE}=warn."
    );
    let is_lenient = env::var(LENIENCE).is_ok_and(|value| value == "warn");
    let severity = if is_lenient { Severity::Warning } else { Severity::Error };
    let diagnostic = Diagnostic::error("Unknown member of a nested attribute", detail);
    diagnostics
        .push(Diagnostic { severity, ..diagnostic }.code(codes::configuration::UNKNOWN_MEMBER));
    diagnostics
}

/// The `from` and the `to` of each `moved` block between two types. The protocol gives neither.
pub fn moved_addresses(from_type: &str, to_type: &str) -> Vec<(String, String)> {
    ccforge_source::moved_addresses(Path::new("."), tool(), [from_type, to_type])
}

/// Terraform reports a file that it cannot parse before it starts a provider, so it took this one.
fn unread(Problem { file, place, message, .. }: &Problem) -> Diagnostic {
    let place = place.as_ref().map(|place| format!(", at {place}")).unwrap_or_default();
    let detail = format!(
        "The provider cannot read {file}{place}: {message}. Terraform drops a misspelt member of \
         a nested attribute without a word, and the provider may now miss one."
    );
    Diagnostic::warning("Not all of the source is checked", detail)
        .code(codes::configuration::SOURCE_UNREAD)
}

/// No call says which program this is until the provider is configured. Linux shows the parent
/// process, and elsewhere each program signs the lock file that it writes.
fn tool() -> Tool {
    let is_tofu = match parent_program() {
        Some(name) if name.contains("tofu") => true,
        Some(name) if name.contains("terraform") => false,
        _ => fs::read_to_string(".terraform.lock.hcl").is_ok_and(|it| it.contains("\"tofu init\"")),
    };
    if is_tofu { Tool::OpenTofu } else { Tool::Terraform }
}

#[cfg(unix)]
fn parent_program() -> Option<String> {
    let path = fs::read_link(format!("/proc/{}/exe", std::os::unix::process::parent_id())).ok()?;
    Some(path.file_name()?.to_string_lossy().into())
}

#[cfg(not(unix))]
fn parent_program() -> Option<String> {
    None
}

/// It leaves out the attributes that the provider adds to a block, since Terraform checks those.
struct Types {
    provider: &'static Provider,
    binary: PathBuf,
}

impl Schema for Types {
    /// The facts say where the secrets are.
    type Place = (Type, &'static Place);

    fn name(&self) -> &str {
        self.provider.name
    }

    /// Terraform installs a provider in `HOST/NAMESPACE/NAME/VERSION/PLATFORM/`.
    fn is_in_namespace(&self, namespace: &str) -> bool {
        let folder = self.binary.ancestors().nth(3);
        folder.is_some_and(|folder| folder.ends_with(Path::new(namespace).join(self.name())))
    }

    fn block(&self, kind: Kind, type_name: &str) -> Option<Self::Place> {
        let resources = self.provider.resources;
        if let Ok(position) = resources.binary_search_by_key(&type_name, |it| it.name) {
            let resource = resources[position];
            return match kind {
                Kind::Resource => Some((Type::Object(resource.shape), resource.facts)),
                Kind::Data | Kind::List => None,
            };
        }
        let mut listings = resources.iter().filter_map(|resource| resource.listing.as_ref());
        let listing = listings.find(|it| kind == Kind::Data && it.plural_name == type_name)?;
        Some((Type::Object(listing.arguments), &Place::NONE))
    }

    fn form(&self, (ty, place): Self::Place, _: &[&str]) -> Form<'_, Self::Place> {
        let shape = match ty {
            Type::Object(shape) => shape,
            Type::List(element, ..) | Type::Set(element, _) => {
                return Form::List((*element, place.at("*")));
            }
            Type::Map(element, _) => return Form::Map((*element, place.at("*"))),
            _ => return Form::Plain,
        };
        let mut members = Vec::with_capacity(shape.attributes.len());
        for attribute in shape.attributes {
            let place = place.at(attribute.property);
            members.push((attribute.name, (attribute.ty, place)));
            if let Some(secret) = place.facts.secret {
                let names = [secret.value_name, secret.version_name];
                members.extend(names.map(|name| (name, (Type::Any, &Place::NONE))));
            }
        }
        Form::Object(members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::provider::config;

    #[test]
    fn the_source_check_knows_every_nested_member_of_the_provider_block() {
        let nested = config::BLOCK.attributes.iter().filter_map(|attribute| {
            let (is_list, shape) = match attribute.ty {
                Type::Object(shape) => (false, shape),
                Type::List(Type::Object(shape), ..) => (true, *shape),
                _ => return None,
            };
            Some((attribute.name, is_list, shape.attributes.iter().map(|it| it.name).collect()))
        });
        let listed = ccforge_source::PROVIDER_BLOCK.iter().map(|it| (it.0, it.1, it.2.to_vec()));
        assert_eq!(nested.collect::<Vec<_>>(), listed.collect::<Vec<_>>());
    }
}
