//! The variables of one example: their names, descriptions and blocks.

use serde_json::Value;

use crate::model::Type;
use crate::outputs::example::Named;
use crate::outputs::example::hcl::{braced, quoted};
use crate::outputs::example::references::phrase::is_in;
use crate::outputs::example::references::{Mention, Target};
use crate::outputs::example::synthesis::{Slot, Synthesis};
use crate::outputs::prose::Prose;
use crate::support::names;

/// A longer sentence does not describe a variable.
const MAX_DESCRIPTION: usize = 140;

/// Names that say nothing alone, or that Terraform reserves.
const BARE_NAMES: &str =
    "arn count depends_on for_each id identifier lifecycle locals providers source value version";

#[derive(Clone, Copy)]
pub enum Kind<'a, 'b> {
    Plain,
    /// It stands for a resource for which the example has no room.
    Existing(&'b Target<'a>),
    /// It stays out of the plan file.
    Ephemeral,
}

/// A value that the reader must supply.
pub struct Variable<'a> {
    pub name: String,
    pub block: String,
    /// Its name before any number.
    stem: String,
    mention: Mention<'a>,
    /// The attribute's type, or that of one element.
    ty: &'a Type,
    /// How many variables before it stand for the same attribute.
    ordinal: usize,
    is_ephemeral: bool,
}

impl Variable<'_> {
    /// A made-up value that passes the attribute's checks.
    pub fn sample(&self) -> Option<Value> {
        let mut extras = Named(Vec::new());
        let mut synthesis = Synthesis::new(self.mention.owner, &mut extras);
        synthesis.open.push(&self.mention.owner.root);
        synthesis.value(self.ty, Slot { mention: self.mention, variant: self.ordinal })
    }
}

/// Refers to a variable, which is declared unless another block has asked for the same.
pub fn expression<'a>(
    declared: &mut Vec<Variable<'a>>,
    mention: Mention<'a>,
    ty: &'a Type,
    ordinal: usize,
    kind: Kind,
) -> String {
    let (stem, is_ephemeral) = (stem(mention), matches!(kind, Kind::Ephemeral));
    let namesakes = || declared.iter().filter(|other| other.stem == stem);
    let is_same =
        |it: &&Variable| (it.ty, it.ordinal, it.is_ephemeral) == (ty, ordinal, is_ephemeral);
    if let Some(known) = namesakes().find(is_same) {
        return format!("var.{}", known.name);
    }
    let count = namesakes().count();
    let name = if count == 0 { stem.clone() } else { format!("{stem}_{}", count + 1) };
    let mut arguments =
        vec![("description", quoted(&description(mention, kind))), ("type", ty.terraform())];
    let flags = [("sensitive", mention.attribute.sensitive), ("ephemeral", is_ephemeral)];
    arguments.extend(flags.iter().filter(|it| it.1).map(|it| (it.0, "true".into())));
    let block = format!("variable \"{name}\" {}\n", braced(&arguments));
    let expression = format!("var.{name}");
    declared.push(Variable { name, block, stem, mention, ty, ordinal, is_ephemeral });
    expression
}

pub fn stem(mention: Mention) -> String {
    let name = &mention.attribute.name;
    match is_in(BARE_NAMES, name) {
        true => format!("{}_{name}", holder(mention)),
        false => name.clone(),
    }
}

/// What the attribute belongs to, in snake case.
fn holder(mention: Mention) -> String {
    let owner = names::short_name(&mention.owner.type_name);
    names::attribute(if mention.parent.is_empty() { owner } else { mention.parent })
}

fn description(mention: Mention, kind: Kind) -> String {
    if let Kind::Existing(Target { resource, attribute }) = kind {
        return format!("The {attribute} of an existing {}.", resource.name);
    }
    let prose = Prose::parse(&mention.attribute.description);
    let opening = prose.blocks.first().map(|block| block.plain().replace('`', ""));
    let sentence = opening.as_deref().and_then(|text| text.split(". ").next()).unwrap_or_default();
    if (10..MAX_DESCRIPTION).contains(&sentence.len()) && !sentence.contains(':') {
        format!("{}.", sentence.trim_end_matches('.'))
    } else {
        format!("The {} of the {}.", mention.attribute.name, holder(mention)).replace('_', " ")
    }
}
