//! The variables of one example: their names, descriptions and blocks.

use super::Variable;
use crate::outputs::example::hcl::{braced, quoted};
use crate::outputs::example::references::{Mention, Target};
use crate::outputs::prose::Prose;
use crate::support::names;

/// A longer sentence does not describe a variable.
const MAX_DESCRIPTION: usize = 140;

/// Names that say nothing alone, or that Terraform reserves.
const BARE_NAMES: [&str; 10] = [
    "arn",
    "count",
    "id",
    "identifier",
    "lifecycle",
    "locals",
    "providers",
    "source",
    "value",
    "version",
];

#[derive(Clone, Copy)]
pub enum Kind<'a, 'b> {
    Plain,
    /// It stands for a resource for which the example has no room.
    Existing(&'b Target<'a>),
    /// It stays out of the plan file.
    Ephemeral,
}

#[derive(Default)]
pub struct Variables<'a>(Vec<Declared<'a>>);

struct Declared<'a> {
    variable: Variable<'a>,
    /// Its name before any number.
    stem: String,
    is_ephemeral: bool,
    block: String,
}

impl<'a> Variables<'a> {
    /// Refers to a variable, which is declared unless another block has asked for the same.
    pub fn expression(&mut self, mut variable: Variable<'a>, kind: Kind) -> String {
        let is_ephemeral = matches!(kind, Kind::Ephemeral);
        let namesakes = || self.0.iter().filter(|other| other.stem == variable.name);
        let is_same = |other: &&Declared| {
            (other.variable.ty, other.variable.ordinal, other.is_ephemeral)
                == (variable.ty, variable.ordinal, is_ephemeral)
        };
        if let Some(known) = namesakes().find(is_same) {
            return format!("var.{}", known.variable.name);
        }
        let (stem, count) = (variable.name.clone(), namesakes().count());
        if count > 0 {
            variable.name = format!("{stem}_{}", count + 1);
        }
        let mut arguments = vec![
            ("description".into(), quoted(&description(variable.mention, kind))),
            ("type".into(), variable.ty.terraform()),
        ];
        let flags =
            [("sensitive", variable.mention.attribute.sensitive), ("ephemeral", is_ephemeral)];
        arguments.extend(flags.iter().filter(|it| it.1).map(|it| (it.0.into(), "true".into())));
        let block = format!("variable \"{}\" {}\n", variable.name, braced(arguments, false));
        let expression = format!("var.{}", variable.name);
        self.0.push(Declared { variable, stem, is_ephemeral, block });
        expression
    }

    /// The variables, and their blocks.
    pub fn finish(self) -> (Vec<Variable<'a>>, Vec<String>) {
        self.0.into_iter().map(|declared| (declared.variable, declared.block)).unzip()
    }
}

pub fn name(mention: Mention) -> String {
    let name = &mention.attribute.name;
    match BARE_NAMES.contains(&name.as_str()) || name == "depends_on" || name == "for_each" {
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
