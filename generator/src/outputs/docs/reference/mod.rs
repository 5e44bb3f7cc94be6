//! The attribute reference of a page.

mod additions;
mod json;

use super::descriptions::Descriptions;
use super::outline::{Inherited, Outline, Section};
use super::view::{Item, Members, Reference, Subsection};
use super::{Detail, Manual, constraints, identifier, series, with_linked_basis};
use crate::model::own::Block;
use crate::model::{Attribute, Order, Presence, Replace, Resource, Type};
use crate::outputs::example::Mention;
use crate::outputs::prose::{Prose, code};
use json::json_anchor;

/// How many other users of a shared shape its section names.
const MOST_PATHS: usize = 4;

/// Words the attributes of one page.
pub struct Writer<'a> {
    manual: &'a Manual<'a>,
    resource: &'a Resource,
    /// What the attributes belong to.
    block: Block,
    outline: Outline<'a>,
    descriptions: &'a Descriptions<'a>,
}

impl<'a> Writer<'a> {
    pub fn new(descriptions: &'a Descriptions<'a>, block: Block) -> Self {
        let Descriptions { manual, resource, .. } = *descriptions;
        Self { manual, resource, block, outline: Outline::new(resource, block), descriptions }
    }

    pub fn reference(&self, detail: Detail) -> Reference {
        let (mut top, omission) =
            (self.members(&self.outline.sections[0], detail), detail.omission());
        additions::add_own(&mut top, self.resource, self.block);
        if detail == Detail::TopLevelOnly {
            return Reference { omission, top, ..Reference::default() };
        }
        let mut sections: Vec<_> = self.outline.sections[1..].iter().collect();
        sections.sort_by_key(|section| section.path());
        let nested = sections.into_iter().map(|section| Subsection {
            anchor: section.anchor(),
            name: section.path().into(),
            members: self.members(section, detail),
        });
        let json = self.outline.json_only.values().map(|shape| Subsection {
            anchor: json_anchor(shape),
            name: shape.name.clone(),
            members: self.json_members(shape, detail),
        });
        Reference { omission, top, nested: nested.collect(), json: json.collect() }
    }

    /// Whether any attribute of the page passes `test`.
    pub fn any(&self, test: impl Fn(&Attribute) -> bool) -> bool {
        self.outline.sections.iter().flat_map(|section| &section.shape.attributes).any(test)
    }

    fn members(&self, section: &Section<'a>, detail: Detail) -> Members {
        let mut members = Members { notes: self.notes(section), ..Members::default() };
        for attribute in &section.shape.attributes {
            let item = self.item(section, attribute, detail);
            match self.outline.secrets.iter().find(|it| section.is_at(attribute, &it.path)) {
                Some(secret) => additions::add_secret(&mut members, item, attribute, secret),
                None => members.add(section.presence(attribute), item),
            }
        }
        members
    }

    fn notes(&self, section: &Section) -> Vec<String> {
        let mut notes = Vec::new();
        if let [_, others @ ..] = section.paths.as_slice()
            && !others.is_empty()
        {
            let unnamed = others.len().saturating_sub(MOST_PATHS);
            let paths = others.iter().take(MOST_PATHS).map(|path| code(path));
            let paths = paths.chain((unnamed > 0).then(|| format!("{unnamed} more")));
            notes.push(format!("Also the schema of {}.", series(paths, "and")));
        }
        let is_settable = !section.read_only && self.block == Block::Resource;
        if is_settable && section.somewhere.replace != section.everywhere.replace {
            notes.push("Whether a change here replaces the resource also depends on the enclosing attributes: their marks hold for everything inside them.".into());
        }
        if is_settable && section.somewhere.write_only != section.everywhere.write_only {
            notes.push("Inside a write-only attribute, these members are write-only too.".into());
        }
        if !section.read_only {
            notes.extend(constraints::rules(section.shape, &code));
        }
        if section.shape.attributes.is_empty() && !section.paths.is_empty() {
            notes.push("It has no members: its value is `{}`.".into());
        }
        notes
    }

    fn item(&self, section: &Section<'a>, attribute: &'a Attribute, detail: Detail) -> Item {
        let is_settable = section.presence(attribute) != Presence::ReadOnly;
        let mut item = self.described(attribute, detail);
        item.labels = self.labels(attribute, section.everywhere.with(attribute), is_settable);
        if section.in_json {
            item.labels.push(format!("{} in JSON", code(&attribute.property)));
        }
        let sentences = &mut item.sentences;
        if self.block == Block::Resource {
            sentences.extend(identifier::remark(self.resource, section, attribute));
        }
        if detail < Detail::NoConstraints && is_settable {
            sentences.extend(constraints::default(self.resource, &attribute.ty, attribute));
            sentences.extend(constraints::limits(&attribute.ty));
            sentences.extend(constraints::relations(section.shape, attribute));
            sentences.extend(self.recommendation(section, attribute));
        } else if detail < Detail::NoConstraints {
            sentences.extend(constraints::possible_values(&attribute.ty));
        }
        if detail < Detail::TopLevelOnly {
            sentences.extend(self.pointer_to_members(section, attribute));
        }
        item
    }

    /// An item with its name and description. A maintainer's note follows the first paragraph.
    fn described(&self, attribute: &'a Attribute, detail: Detail) -> Item {
        let mut item = Item { name: attribute.name.clone(), ..Item::default() };
        if detail < Detail::NoDescriptions && !attribute.description.is_empty() {
            let worded = self.descriptions.of_attribute(attribute);
            let is_brief = detail > Detail::Full || self.block == Block::Singular;
            item.sentences.extend(worded.lead.clone());
            if !is_brief || worded.lead.is_none() {
                item.more.clone_from(&worded.more);
            }
        }
        if let Some(note) = &attribute.note {
            let note = Prose::parse(note);
            item.sentences.extend(note.blocks.iter().map(|it| with_linked_basis(it.sentence())));
        }
        item
    }

    fn labels(&self, attribute: &Attribute, flags: Inherited, is_settable: bool) -> Vec<String> {
        let is_managed = is_settable && self.block == Block::Resource;
        let is_unordered = matches!(
            attribute.ty,
            Type::Set(..) | Type::List(_, Order::Unordered | Order::AttributeList, _)
        );
        let flags = [
            (matches!(attribute.ty.leaf(), Type::Integer(_)), "integer"),
            (matches!(attribute.ty.leaf(), Type::Json(..)), "JSON"),
            (is_managed && is_unordered, "order-insensitive"),
            (attribute.sensitive, "sensitive"),
            (flags.write_only && !matches!(self.block, Block::Plural | Block::List), "write-only"),
            (attribute.deprecated, "**deprecated**"),
            (is_managed && flags.replace == Replace::Sometimes, "**may force replacement**"),
            (is_managed && flags.replace == Replace::Always, "**forces replacement**"),
        ];
        let flags = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, label)| label.into());
        [type_label(&attribute.ty)].into_iter().chain(flags).collect()
    }

    /// The attributes of other resources that can be passed.
    fn recommendation(&self, section: &Section, attribute: &Attribute) -> Option<String> {
        let known = &self.manual.examples.references;
        let mention = Mention { owner: self.resource, parent: section.holder, attribute };
        let linked = known.taken_by(mention).into_iter().map(|to| {
            let (name, stem) = (code(&to.resource.name), &to.resource.stem);
            format!("the {} of [{name}](../resources/{stem}.md)", code(&to.attribute))
        });
        let mut sources: Vec<_> = linked.collect();
        if sources.is_empty() {
            // A type that this provider leaves out may be in another. One without handlers is in none.
            let absent = attribute.references.iter().filter(|to| {
                known.resource(&to.type_name).is_none()
                    && !self.manual.lacks_handlers(&to.type_name)
            });
            let absent = absent.map(|to| (code(&to.attribute), code(&to.resource)));
            sources.extend(absent.map(|(attribute, name)| format!("the {attribute} of {name}")));
        }
        // A transform can say that the service turns the value into an ARN.
        if sources.is_empty() && attribute.transform.as_ref()?.contains("arn:") {
            sources.push("an ARN, which is what the service reports".into());
        }
        if sources.is_empty() { None } else { Some(format!("Pass {}.", series(sources, "or"))) }
    }

    fn pointer_to_members(&self, section: &Section, attribute: &Attribute) -> Option<String> {
        if let Some(below) = self.outline.below(section, attribute) {
            return Some(format!("See [its nested schema](#{}).", below.anchor()));
        }
        let Type::Json(document, _) = attribute.ty.leaf() else { return None };
        let subject = if attribute.ty.element().is_some() { "Each is a" } else { "A" };
        Some(format!("{subject} JSON string that holds {}.", self.json_type(document, false)))
    }
}

/// A type in the words that the Registry's other providers use.
fn type_label(ty: &Type) -> String {
    let collection = |kind: &str, element: &Type| match element {
        Type::Object(_) => format!("Attributes {kind}"),
        _ => format!("{kind} of {}", type_label(element)),
    };
    match ty {
        Type::Bool => "Boolean".into(),
        Type::Integer(_) | Type::Number(_) => "Number".into(),
        Type::String(_) | Type::Json(..) | Type::Any | Type::Union(_) => "String".into(),
        Type::List(element, ..) => collection("List", element),
        Type::Set(element, _) => collection("Set", element),
        Type::Map(element, _) => collection("Map", element),
        Type::Object(_) => "Attributes".into(),
    }
}
