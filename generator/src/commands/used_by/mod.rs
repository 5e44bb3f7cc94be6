//! `generate --used-by`: which types a folder of Terraform configuration uses.

pub(super) mod modules;

use std::collections::BTreeMap;
use std::path::PathBuf;

use hcl_edit::structure::Body;
use serde_json::Value;

use self::modules::{Content, labelled, objects};
use crate::model::{Provider, Resource};
use crate::{Error, Errors, Result};

/// Blocks whose first label is a type.
const TYPED_BLOCKS: [&str; 3] = ["resource", "data", "list"];
/// Blocks that give the address of a resource, and the arguments that hold it.
const ADDRESSES: [(&str, &str); 4] =
    [("import", "to"), ("moved", "from"), ("moved", "to"), ("removed", "from")];

/// Keeps only the resources that the modules in `folders`, or those that they call, use.
pub fn retain(provider: &mut Provider, folders: &[PathBuf]) -> Result<()> {
    let mut errors = Errors::default();
    // Each type, with the first file that uses it.
    let mut unknown = BTreeMap::new();
    for file in modules::read(folders, &mut errors).into_iter().flatten() {
        let mut mentions = Mentions::default();
        match &file.content {
            Content::Hcl(body) => mentions.add_hcl(body),
            Content::Json(body) => mentions.add_json(body),
        }
        for name in mentions.types {
            unknown.entry(name).or_insert_with(|| file.name.clone());
        }
    }
    let prefix = format!("{}_", provider.name);
    unknown.retain(|name, _| name.starts_with(&prefix));
    let none_used = unknown.is_empty();
    let is_used = |resource: &Resource| {
        let plural = resource.listing.iter().map(|listing| &listing.plural_name);
        plural.chain([&resource.name]).filter_map(|name| unknown.remove(name)).count() > 0
    };
    provider.resources.retain(is_used);
    for (name, file) in unknown {
        let remedy = "correct the name, or sync its schema and see that ccforge.toml includes it";
        errors.push(Error::new(file, "the provider has no such type", remedy).at(name));
    }
    if none_used && errors.0.is_empty() {
        let message = format!("the configuration uses no type that starts with {prefix}");
        errors.push(Error::new("--used-by", message, "name the folder of a module that does"));
    }
    errors.or(())
}

/// The types that one file names.
#[derive(Default)]
struct Mentions {
    types: Vec<String>,
}

impl Mentions {
    fn add_hcl(&mut self, body: &Body) {
        for block in body.blocks() {
            let argument = |name| block.body.get_attribute(name).map(|argument| &argument.value);
            match block.ident.as_str() {
                kind if TYPED_BLOCKS.contains(&kind) => {
                    self.types.extend(block.labels.first().map(|label| label.as_str().into()));
                }
                "check" => self.add_hcl(&block.body),
                kind => {
                    let names = ADDRESSES.iter().filter(|(block, _)| *block == kind);
                    for address in names.filter_map(|(_, name)| argument(name)) {
                        self.add_address(&address.to_string());
                    }
                }
            }
        }
    }

    fn add_json(&mut self, body: &Value) {
        for kind in TYPED_BLOCKS {
            self.types.extend(labelled(&body[kind]).map(|(label, _)| label.clone()));
        }
        for (_, check) in labelled(&body["check"]) {
            objects(check).for_each(|check| self.add_json(check));
        }
        for (kind, name) in ADDRESSES {
            for address in objects(&body[kind]).filter_map(|block| block[name].as_str()) {
                self.add_address(address);
            }
        }
    }

    /// Takes the type from an address such as `module.a["b.c"].TYPE.NAME[each.key]`.
    fn add_address(&mut self, address: &str) {
        let Ok(address) = hcl_edit::parser::parse_expr(address.trim()) else { return };
        let Some(traversal) = address.as_traversal() else { return };
        let steps = traversal.operators.iter().filter_map(|operator| match operator.value() {
            hcl_edit::expr::TraversalOperator::GetAttr(name) => Some(name),
            _ => None,
        });
        let names: Vec<_> = traversal
            .expr
            .as_variable()
            .into_iter()
            .map(|name| name.as_str())
            .chain(steps.map(|name| name.as_str()))
            .collect();
        let resource = names.chunks(2).find(|pair| pair[0] != "module");
        self.types.extend(resource.map(|pair| pair[0].into()));
    }
}
