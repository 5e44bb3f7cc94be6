//! What a maintainer adds to the docs, held against the provider.

use std::cell::OnceCell;
use std::collections::HashMap;

use ccforge_source::Slip;

use super::Manual;
use crate::load::Inputs;
use crate::load::cfn::Schema;
use crate::load::sources::has_extension;
use crate::model::Resource;
use crate::outputs::example::inspect;
use crate::outputs::example::references::attribute_at;
use crate::outputs::example::written::{Written, name_and_title};
use crate::support::{names, text};
use crate::{Error, Errors, OVERRIDES_DIR, Result, TYPES_DIR};

/// The `.tf` files beside the overrides, by the resource that they are named after.
///
/// Fails where one of them, or a `reference` override, names what the project does not have.
pub fn read<'a>(manual: &Manual<'a>, inputs: Inputs) -> Result<HashMap<&'a str, Vec<Written>>> {
    let mut reader = Reader { manual, inputs, errors: Errors::default(), types: OnceCell::new() };
    reader.check_references();
    let mut examples = HashMap::<_, Vec<Written>>::new();
    let files = inputs.sources.under(OVERRIDES_DIR).filter(|(file, _)| has_extension(file, "tf"));
    for (file, bytes) in files {
        let Some(resource) = reader.resource_of(file) else { continue };
        let Some(text) = reader.example(file, bytes, resource) else { continue };
        let (own, (_, title)) =
            (examples.entry(resource.name.as_str()).or_default(), name_and_title(file));
        if own.iter().any(|example| example.title == title) {
            let message = format!("this is a second example for {}", resource.name);
            let remedy =
                format!("give it a title of its own, as in {}.with-logs.tf", resource.stem);
            reader.errors.push(Error::new(file, message, remedy));
        }
        own.push(Written { title, introduction: Vec::new(), text });
        own.sort_by(|a, b| a.title.cmp(&b.title));
    }
    reader.errors.or(examples)
}

struct Reader<'a, 'b> {
    manual: &'b Manual<'a>,
    inputs: Inputs<'b>,
    errors: Errors,
    /// The types that could be served, though `ccforge.toml` or `--used-by` may leave them out.
    types: OnceCell<Vec<String>>,
}

const ADD_THE_TYPE: &str = "correct the name, or add the type's schema with `ccforge sync`";

impl<'a> Reader<'a, '_> {
    fn types(&self) -> &[String] {
        self.types.get_or_init(|| {
            let files = self.inputs.sources.under(TYPES_DIR);
            let types =
                files.filter_map(|(file, bytes)| Some(Schema::parse(file, bytes).ok()?.type_name));
            types.filter(|type_name| !self.manual.lacks_handlers(type_name)).collect()
        })
    }

    /// Whether a resource or data source is missing only from this build of the provider.
    fn is_left_out(&self, name: &str) -> bool {
        let prefix = format!("{}_", self.manual.provider.name);
        let name = name.strip_prefix(&prefix).unwrap_or(name);
        let absent =
            self.types().iter().filter(|it| self.manual.examples.references.resource(it).is_none());
        absent.map(|it| names::stem(it)).any(|stem| stem == name || names::plural(&stem) == name)
    }

    /// Our own overrides are written for all of AWS's types, so they are exempt.
    fn check_references(&mut self) {
        let entries = self.inputs.overrides.0.values().flat_map(|of_type| &of_type.properties);
        for entry in entries.filter(|entry| !entry.baseline) {
            let Some(to) = &entry.value.reference else { continue };
            let known = &self.manual.examples.references;
            let (message, remedy) = match known.resource(&to.type_name) {
                _ if known.resource(&entry.value.type_name).is_none() => continue,
                Some(resource) if attribute_at(resource, &to.pointer).is_some() => continue,
                Some(resource) => (
                    format!(
                        "`reference` names {}, which {} does not have",
                        to.pointer, to.type_name
                    ),
                    format!(
                        "correct the pointer: `ccforge explain {}` lists the attributes",
                        resource.name
                    ),
                ),
                None if self.types().contains(&to.type_name) => continue,
                None => (
                    format!("`reference` names {}, which the provider does not have", to.type_name),
                    ADD_THE_TYPE.into(),
                ),
            };
            self.errors.push(entry.origin.error(message, remedy));
        }
    }

    fn resource_of(&mut self, file: &str) -> Option<&'a Resource> {
        let (name, _) = name_and_title(file);
        let mut resources = self.manual.provider.resources.iter();
        let found = resources.find(|resource| resource.name == name || resource.stem == name);
        if found.is_none() && !self.is_left_out(name) {
            let message =
                format!("this example is named after {name}, which the provider does not have");
            self.errors.push(Error::new(file, message, ADD_THE_TYPE));
        }
        found
    }

    fn example(&mut self, file: &str, bytes: &[u8], resource: &Resource) -> Option<String> {
        let example = self.errors.keep(text::decode(file, bytes))?.replace("\r\n", "\n");
        let report = self.manual.inspector.faults(&example);
        if let Some(problem) = report.problems.first() {
            let remedy = "mend the Terraform syntax".into();
            self.errors.push(Error { file: file.into(), remedy, ..inspect::error(problem) });
            return None;
        }
        let prefix = format!("{}.", resource.name);
        if !report.checked.iter().any(|(_, address)| address.starts_with(&prefix)) {
            let message = format!("this example declares no {} resource", resource.name);
            let remedy = "add one, or name the file after the resource that it shows";
            self.errors.push(Error::new(file, message, remedy));
        }
        // Unfit values pass: an example may leave things out, or show what an override allows.
        for (line, name) in &report.missing_types {
            if !self.is_left_out(name) {
                let error = Error::new(file, format!("the provider has no {name}"), ADD_THE_TYPE);
                self.errors.push(error.at(format!("line {}", line.number)));
            }
        }
        for Slip { line, type_name, path, member, .. } in report.slips {
            let message =
                format!("{type_name} has no `{}`", [path, vec![member]].concat().join("."));
            let remedy =
                format!("use the attributes that the page of {type_name} lists, each with `=`");
            self.errors.push(Error::new(file, message, remedy).at(format!("line {}", line.number)));
        }
        Some(example.trim().into())
    }
}
