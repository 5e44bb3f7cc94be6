//! Parts of split resources, and the parents that they can be folded into.

use hcl_edit::structure::Structure;

use super::state::Instance;
use super::subject::{Declared, Reason};
use super::syntax::{Mentions, argument, names, span};
use crate::load::classic::{Part, classic};

pub struct Folded<'a> {
    pub declared: &'a Declared<'a>,
    pub part: &'static Part,
    pub parent: &'a Declared<'a>,
    /// In the order of its parent's.
    pub instances: Vec<&'a Instance>,
}

impl<'a> Folded<'a> {
    pub fn new(
        declared: &'a Declared<'a>,
        part: &'static Part,
        all: &'a [Declared<'a>],
    ) -> Result<Self, Reason> {
        declared.check()?;
        let belongs = |it: &Instance, parent: &Instance| {
            let link = &it.attributes[&part.link];
            (&it.module, &it.key) == (&parent.module, &parent.key)
                && [&parent.attributes["id"], &parent.attributes["arn"]].contains(&link)
        };
        for parent in all.iter().filter(|it| it.is_in(declared.module) && it.type_name() == part.of)
        {
            let of = |parent: &&Instance| {
                declared.instances.iter().copied().find(|it| belongs(it, parent))
            };
            let instances: Vec<_> = parent.instances.iter().map_while(of).collect();
            if [parent.instances.len(), declared.instances.len()] == [instances.len(); 2] {
                let folded = Self { declared, part, parent, instances };
                return folded.check(all).map(|()| folded);
            }
        }
        Err(format!("no {} in its module has exactly its instances", part.of))
    }

    /// Its arguments must mean the same inside its parent's block.
    fn check(&self, all: &[Declared]) -> Result<(), Reason> {
        let parent = self.parent.address();
        if self.parent.has(self.part.inline.as_deref().unwrap_or_default()) {
            return Err(format!("{parent} sets the same thing"));
        }
        let is_family = |address: &str| {
            let is_sibling = |it: &Declared| {
                classic().part(it.type_name()).is_some_and(|part| part.of == self.part.of)
            };
            address == parent || all.iter().any(|it| it.address() == address && is_sibling(it))
        };
        let mut mentions = Vec::new();
        for structure in &self.declared.block.body {
            match structure {
                Structure::Attribute(it) if it.key.as_str() == "depends_on" => {
                    let entries = it.value.as_array().into_iter().flatten();
                    if !entries.map(|it| names(it).join(".")).all(|it| is_family(&it)) {
                        return Err("it has a `depends_on` of its own".into());
                    }
                }
                Structure::Attribute(it)
                    if ["count", "for_each", &self.part.link].contains(&it.key.as_str()) => {}
                Structure::Block(it)
                    if matches!(it.ident.as_str(), "lifecycle" | "provisioner") =>
                {
                    return Err(format!("it has a `{}` block of its own", it.ident.as_str()));
                }
                _ => mentions.extend(Mentions::of(structure)),
            }
        }
        let follows_parent = repetition(self.declared) == Some(&parent);
        let has_own_values = mentions.iter().any(|it| it == "each.value");
        if repetition(self.declared) != repetition(self.parent)
            && (!follows_parent || has_own_values)
        {
            return Err(format!("its `count` or `for_each` is not that of {parent}"));
        }
        if self.declared.module.closure(mentions).contains(&parent) {
            return Err(format!("its arguments depend on {parent}, so they cannot stand in it"));
        }
        Ok(())
    }
}

fn repetition<'a>(declared: &Declared<'a>) -> Option<&'a str> {
    let value = argument(declared.block, "for_each").or(argument(declared.block, "count"))?;
    Some(&declared.file.text[span(value)])
}
