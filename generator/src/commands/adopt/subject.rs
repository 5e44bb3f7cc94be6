//! The classic resource blocks, and which of our types each could become.

use std::collections::{BTreeMap, BTreeSet};

use ccforge_constraints::moves;
use hcl_edit::structure::Block;
use serde_json::Value;

use super::likeness::{is_zero, text};
use super::modules::{File, Module};
use super::state::{Instance, State, is_classic};
use super::syntax::label;
use crate::load::classic::classic;
use crate::model::{Attribute, Move, Provider, Resource};

/// Why a block stays with the classic provider, as a clause.
pub type Reason = String;

/// Why blocks stay, by their numbers.
pub type Refusals = BTreeMap<usize, Reason>;

/// A `resource` block of the classic provider.
pub struct Declared<'a> {
    /// Its place among all such blocks.
    pub number: usize,
    pub module: &'a Module,
    pub file: &'a File,
    pub block: &'a Block,
    /// Those of every call of its module.
    pub instances: Vec<&'a Instance>,
}

pub fn declared<'a>(modules: &'a [Module], state: &'a State) -> Vec<Declared<'a>> {
    let mut all = Vec::new();
    for module in modules {
        for (file, block) in module.blocks("resource") {
            if is_classic(label(block, 0)) && !file.is_override() {
                let mut it =
                    Declared { number: all.len(), module, file, block, instances: Vec::new() };
                it.instances = it.addresses().filter_map(|it| state.get(&it)).flatten().collect();
                all.push(it);
            }
        }
    }
    all
}

impl<'a> Declared<'a> {
    pub fn type_name(&self) -> &'a str {
        label(self.block, 0)
    }

    pub fn name(&self) -> &'a str {
        label(self.block, 1)
    }

    /// Its address within its module.
    pub fn address(&self) -> String {
        format!("{}.{}", self.type_name(), self.name())
    }

    /// Its address in each call of its module.
    pub fn addresses(&self) -> impl Iterator<Item = String> {
        self.module.prefixes.iter().map(|prefix| format!("{prefix}{}", self.address()))
    }

    pub fn is_in(&self, module: &Module) -> bool {
        std::ptr::eq(self.module, module)
    }

    /// The block has this argument, as an attribute or as a nested block.
    pub fn has(&self, argument: &str) -> bool {
        let body = &self.block.body;
        body.has_attribute(argument)
            || body.has_blocks(argument)
            || body.get_blocks("dynamic").any(|it| label(it, 0) == argument)
    }

    /// What holds for a resource and for a part alike.
    pub fn check(&self) -> Result<(), Reason> {
        if self.instances.is_empty() {
            return Err("the state has no instance of it to learn from".into());
        }
        if self.instances.iter().any(|it| it.is_unsettled()) {
            return Err("it is tainted or deposed, so apply first".into());
        }
        let (address, quoted) = (self.address(), format!("{:?}", self.type_name()));
        for file in self.module.files.iter().filter(|it| it.is_json() || it.is_override()) {
            if file.text.contains(&address) || file.text.contains(&quoted) {
                return Err(format!("{} names it, and is not rewritten", file.name));
            }
        }
        Ok(())
    }
}

/// A block that can become one of ours.
pub struct Subject<'a> {
    pub declared: &'a Declared<'a>,
    pub resource: &'a Resource,
    /// The entry that fits its first instance. A type that is only named like ours has none.
    pub known: Option<&'a Move>,
    /// It gets `removed` and `import` blocks in place of a `moved` block.
    pub is_imported: bool,
    /// The id of each instance here.
    pub ids: Vec<String>,
    /// What Cloud Control reports for each instance.
    pub reads: Vec<Value>,
    /// The paths of the attributes that Terraform generates for an import of any instance.
    pub generated: BTreeSet<Vec<String>>,
}

impl<'a> Subject<'a> {
    pub fn new(
        declared: &'a Declared<'a>,
        provider: &'a Provider,
        imports: bool,
    ) -> Result<Self, Reason> {
        let from = declared.type_name();
        let entries =
            provider.resources.iter().flat_map(|it| it.moves.iter().map(move |known| (it, known)));
        let entries: Vec<_> = entries.filter(|(_, known)| known.from == from).collect();
        let namesake = if entries.is_empty() { Some(namesake(from, provider)?) } else { None };
        declared.check()?;
        check_arguments(declared)?;

        let mut fits = Vec::new();
        for instance in &declared.instances {
            fits.push(match namesake {
                Some(resource) => {
                    (resource, None, guess_identifier(resource, &instance.attributes)?)
                }
                None => fit(&entries, &instance.attributes)?,
            });
        }
        let (resource, known) = (fits[0].0, fits[0].1);
        if fits.iter().any(|(other, ..)| other.name != resource.name) {
            return Err("its instances would become resources of different types".into());
        }
        let ids = fits.iter().map(|(_, _, parts)| parts.join("|")).collect();
        let (reads, generated) = Default::default();
        let is_imported = imports || known.is_none();
        Ok(Self { declared, resource, known, is_imported, ids, reads, generated })
    }

    /// Its new address within its module.
    pub fn address(&self) -> String {
        format!("{}.{}", self.resource.name, self.declared.name())
    }

    /// An instance's attributes as its new block will have them, as far as a reference can rely on.
    pub fn attributes(&self, index: usize) -> Value {
        let mut attributes = self.reads[index].clone();
        // A read has the default tags among the resource's own.
        if let Some(holder) = self.tags_holder()
            && let Some(members) = attributes.as_object_mut()
        {
            members.remove(&holder.name);
            let all = self.declared.instances[index].attributes["tags_all"].clone();
            members.extend(self.resource.own.all_tags.clone().map(|name| (name, all)));
        }
        attributes
    }

    /// The top-level attribute that holds the tags, at any depth.
    pub fn tags_holder(&self) -> Option<&'a Attribute> {
        self.resource.root_shape().property(self.resource.tags.as_ref()?.path.first()?)
    }

    /// The name of our argument for an instance's region, and that region.
    pub fn region(&self, instance: &'a Instance) -> Option<(&'a str, &'a str)> {
        Some((self.resource.own.region.as_deref()?, instance.region()?))
    }

    /// The id by which an instance is imported, whatever the provider's region is.
    pub fn import_id(&self, index: usize) -> String {
        match self.region(self.declared.instances[index]) {
            Some((_, region)) => format!("{}@{region}", self.ids[index]),
            None => self.ids[index].clone(),
        }
    }
}

type Fit<'a> = (&'a Resource, Option<&'a Move>, Vec<String>);

fn fit<'a>(entries: &[(&'a Resource, &'a Move)], attributes: &Value) -> Result<Fit<'a>, Reason> {
    for &(resource, known) in entries {
        if let Some(parts) = moves::identifier(&known.identifier, &known.when, attributes) {
            return Ok((resource, Some(known), parts));
        }
    }
    Err(match entries.iter().find_map(|(_, known)| known.reason.as_ref()) {
        Some(reason) => format!("no move fits it. {}", reason.trim_end_matches('.')),
        None => "its state lacks a part of the identifier".into(),
    })
}

/// Our type of the same name, for a classic type of which nothing else is known.
fn namesake<'a>(from: &str, provider: &'a Provider) -> Result<&'a Resource, Reason> {
    let is_listed = |names: &[String]| names.iter().any(|it| it == from);
    if let Some(shared) = classic().shared.iter().find(|it| is_listed(&it.from)) {
        return Err(format!("it shares `{}` of its {} with others", shared.property, shared.of[0]));
    }
    if let Some(other) = classic().others.iter().find(|it| is_listed(&it.resources)) {
        let instead = other.instead(&provider.name);
        return Err(format!("it has no twin. {}", instead.trim_end_matches('.')));
    }
    let letters = |name: &str| name.replace(['_', ':'], "").to_lowercase();
    let found = provider.resources.iter().find(|it| letters(&it.type_name) == letters(from));
    found.ok_or_else(|| "this provider has no type that is known to be its twin".into())
}

/// Each part from the classic attribute with its name, or with its last word, such as `arn`.
fn guess_identifier(resource: &Resource, attributes: &Value) -> Result<Vec<String>, Reason> {
    let mut parts = Vec::new();
    for part in &resource.identifier {
        let last_word = part.name.rsplit('_').next().unwrap_or_default();
        let mut texts = [&*part.name, last_word].into_iter().filter_map(|it| text(&attributes[it]));
        let missing =
            || format!("its state does not tell the `{}` of {}", part.name, resource.name);
        parts.push(texts.find(|it| !it.is_empty()).ok_or_else(missing)?);
    }
    Ok(parts)
}

fn check_arguments(declared: &Declared) -> Result<(), Reason> {
    let has_its_type = |from: &Vec<String>| from.iter().any(|it| it == declared.type_name());
    for entry in classic().stays.iter().filter(|it| it.from.as_ref().is_none_or(has_its_type)) {
        for argument in entry.arguments.iter().filter(|it| declared.has(it)) {
            if declared.instances.iter().any(|it| !is_zero(&it.attributes[argument])) {
                return Err(format!("it sets `{argument}`, and {}", entry.reason));
            }
        }
    }
    Ok(())
}
