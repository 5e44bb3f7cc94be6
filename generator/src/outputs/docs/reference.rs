//! The attribute reference of a page.

use std::collections::HashMap;

use super::outline::{Inherited, Outline, Section};
use super::{Detail, Site, arns, constraints, identifier, series};
use crate::model::{Attribute, Order, Presence, Replace, Resource, Shape, Type};
use crate::outputs::prose::{Block, Prose, code};

/// How many other users of a shared shape its section names.
const MOST_PATHS: usize = 4;

#[derive(Default)]
pub struct Reference {
    pub top: Members,
    pub nested: Vec<Subsection>,
    pub json: Vec<Subsection>,
}

pub struct Subsection {
    pub anchor: String,
    pub name: String,
    pub members: Members,
}

#[derive(Default)]
pub struct Members {
    /// Paragraphs that concern all the members.
    pub notes: Vec<String>,
    pub required: Vec<Item>,
    pub optional: Vec<Item>,
    pub read_only: Vec<Item>,
}

pub struct Item {
    pub name: String,
    /// The type, then the flags.
    pub labels: Vec<String>,
    pub sentences: Vec<String>,
    /// The rest of the description.
    pub more: Vec<Paragraph>,
}

pub struct Paragraph {
    pub is_item: bool,
    pub text: String,
}

impl From<&Block> for Paragraph {
    fn from(block: &Block) -> Self {
        Self { is_item: block.is_item, text: block.markdown() }
    }
}

impl Item {
    /// A JSON key may hold anything.
    pub fn name_code(&self) -> String {
        code(&self.name)
    }

    /// An attribute that the provider adds.
    pub fn new(name: &str, ty: &str, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            labels: vec![ty.into()],
            sentences: vec![description.into()],
            more: Vec::new(),
        }
    }
}

impl Members {
    /// Adds an item, keeping its group sorted by name.
    pub fn add(&mut self, presence: Presence, item: Item) {
        let group = match presence {
            Presence::Required => &mut self.required,
            Presence::Optional => &mut self.optional,
            Presence::ReadOnly => &mut self.read_only,
        };
        group.insert(group.partition_point(|other| other.name < item.name), item);
    }

    /// The groups that have members, with their titles.
    pub fn groups(&self) -> impl Iterator<Item = (&str, &Vec<Item>)> {
        [("Required", &self.required), ("Optional", &self.optional), ("Read-Only", &self.read_only)]
            .into_iter()
            .filter(|(_, items)| !items.is_empty())
    }
}

/// What a page's attributes belong to.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Resource,
    DataSource,
    ListArguments,
}

/// Words the attributes of one page.
pub struct Writer<'a> {
    site: &'a Site<'a>,
    resource: &'a Resource,
    subject: Subject,
    outline: Outline<'a>,
    /// Terraform names by property. A name of one word is left out: it may be a value instead.
    names: HashMap<&'a str, &'a str>,
}

impl<'a> Writer<'a> {
    pub fn new(
        site: &'a Site<'a>,
        resource: &'a Resource,
        root: &'a Shape,
        subject: Subject,
    ) -> Self {
        let outline = Outline::new(resource, root, subject == Subject::DataSource);
        let names = (outline.sections.iter().rev())
            .flat_map(|section| &section.shape.attributes)
            .filter(|member| member.property.chars().skip(1).any(char::is_uppercase))
            .map(|member| (member.property.as_str(), member.name.as_str()))
            .collect();
        Self { site, resource, subject, outline, names }
    }

    pub fn reference(&self, detail: Detail) -> Reference {
        let top = self.members(&self.outline.sections[0], detail);
        if detail == Detail::TopLevelOnly {
            return Reference { top, ..Reference::default() };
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
        Reference { top, nested: nested.collect(), json: json.collect() }
    }

    /// Whether any attribute of the page passes `test`.
    pub fn any(&self, test: impl Fn(&Attribute) -> bool) -> bool {
        self.outline.sections.iter().flat_map(|section| &section.shape.attributes).any(test)
    }

    /// A description, with the names in it as Terraform spells them.
    pub fn prose(&self, description: &str) -> Prose {
        let mut prose = Prose::parse(description);
        prose.rename(|word| {
            let resource = || self.site.by_type.get(word).map(|resource| resource.name.as_str());
            self.names.get(word).copied().or_else(resource)
        });
        prose
    }

    fn members(&self, section: &Section<'a>, detail: Detail) -> Members {
        let mut members = Members { notes: self.notes(section), ..Members::default() };
        for attribute in &section.shape.attributes {
            members.add(section.presence(attribute), self.item(section, attribute, detail));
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
        let is_settable = !section.read_only && self.subject == Subject::Resource;
        if is_settable && section.somewhere.replace != section.everywhere.replace {
            notes.push("Whether a change here replaces the resource also depends on the enclosing attributes: their marks hold for everything inside them.".into());
        }
        if is_settable && section.somewhere.write_only != section.everywhere.write_only {
            notes.push("Inside a write-only attribute, these members are write-only too.".into());
        }
        if !section.read_only {
            notes.extend(
                section
                    .shape
                    .rules
                    .iter()
                    .map(|rule| format!("-> {}", constraints::rule(rule, &code))),
            );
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
        if self.subject == Subject::Resource {
            sentences.extend(identifier::remark(self.resource, &section.path_to(attribute)));
            if attribute.changes_on_update {
                sentences.push("An update can change it.".into());
            }
        }
        if detail < Detail::NoConstraints && is_settable {
            sentences.extend(attribute.default.iter().map(|default| {
                let value = constraints::literal(self.resource, &attribute.ty, default.value());
                format!("Defaults to {}.", code(&value))
            }));
            sentences.extend(constraints::limits(&attribute.ty));
            sentences.extend(constraints::relations(section.shape, attribute));
            sentences.extend(self.recommendation(attribute));
        } else if detail < Detail::NoConstraints {
            sentences.extend(constraints::possible_values(&attribute.ty));
        }
        if detail < Detail::TopLevelOnly {
            sentences.extend(self.pointer_to_members(section, attribute));
        }
        item
    }

    /// An item with its name and description. A maintainer's note follows the first paragraph.
    fn described(&self, attribute: &Attribute, detail: Detail) -> Item {
        let prose = match &attribute.ty {
            _ if detail >= Detail::NoDescriptions => Prose::default(),
            // The names in it are the document's keys.
            Type::Json(..) => Prose::parse(&attribute.description),
            _ => self.prose(&attribute.description),
        };
        let is_brief = detail > Detail::Full || self.subject == Subject::DataSource;
        let (lead, more) = prose.split_lead();
        let note = Prose::parse(attribute.note.as_deref().unwrap_or_default());
        Item {
            name: attribute.name.clone(),
            labels: Vec::new(),
            sentences: lead.into_iter().chain(&note.blocks).map(Block::sentence).collect(),
            more: if is_brief && lead.is_some() {
                Vec::new()
            } else {
                more.iter().map(Paragraph::from).collect()
            },
        }
    }

    fn labels(&self, attribute: &Attribute, flags: Inherited, is_settable: bool) -> Vec<String> {
        let is_managed = is_settable && self.subject == Subject::Resource;
        let is_unordered = matches!(
            attribute.ty,
            Type::Set(..) | Type::List(_, Order::Unordered | Order::AttributeList, _)
        );
        let flags = [
            (matches!(attribute.ty.leaf(), Type::Integer(_)), "integer"),
            (matches!(attribute.ty.leaf(), Type::Json(..)), "JSON"),
            (is_managed && is_unordered, "order-insensitive"),
            (attribute.sensitive, "sensitive"),
            (flags.write_only && self.subject != Subject::ListArguments, "write-only"),
            (attribute.deprecated, "**deprecated**"),
            (is_managed && flags.replace == Replace::Sometimes, "**may force replacement**"),
            (is_managed && flags.replace == Replace::Always, "**forces replacement**"),
        ];
        let flags = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, label)| label.into());
        [type_label(&attribute.ty)].into_iter().chain(flags).collect()
    }

    /// What the model says to pass, or else the ARNs that the schema's wording asks for.
    fn recommendation(&self, attribute: &Attribute) -> Option<String> {
        let source = |type_name: &str, resource: &str, attribute: &str| {
            let (resource, attribute) = (code(resource), code(attribute));
            match self.site.by_type.get(type_name) {
                Some(page) => {
                    format!("the {attribute} of [{resource}](../resources/{}.md)", page.stem)
                }
                None => format!("the {attribute} of {resource}"),
            }
        };
        let sources: Vec<_> = match attribute.references.as_slice() {
            [] => (self.site.arns.taken_by(self.resource, attribute).iter())
                .map(|to| source(&to.resource.type_name, &to.resource.name, to.attribute))
                .collect(),
            given => {
                given.iter().map(|to| source(&to.type_name, &to.resource, &to.attribute)).collect()
            }
        };
        if sources.is_empty() {
            return arns::is_reported_as_arn(attribute)
                .then(|| "Pass an ARN, which is what the service reports.".into());
        }
        Some(format!("Pass {}.", series(sources, "or")))
    }

    fn pointer_to_members(
        &self,
        section: &Section<'a>,
        attribute: &'a Attribute,
    ) -> Option<String> {
        if let Some(below) = self.outline.below(section, attribute) {
            return Some(format!("See [its nested schema](#{}).", below.anchor()));
        }
        let Type::Json(document, _) = attribute.ty.leaf() else { return None };
        let subject = if attribute.ty.element().is_some() { "Each is a" } else { "A" };
        Some(format!("{subject} JSON string that holds {}.", self.json_type(document, false)))
    }

    /// The contents of a JSON document as a noun phrase, with links to its shapes.
    fn json_type(&self, ty: &Type, plural: bool) -> String {
        let noun = |one: &str, many: &str| String::from(if plural { many } else { one });
        match ty {
            Type::Bool => noun("a boolean", "booleans"),
            Type::Integer(_) => noun("an integer", "integers"),
            Type::Number(_) => noun("a number", "numbers"),
            Type::String(_) => noun("a string", "strings"),
            Type::Any => noun("any value", "any values"),
            Type::Json(inner, _) => self.json_type(inner, plural),
            Type::Union(types) => series(types.iter().map(|ty| self.json_type(ty, plural)), "or"),
            Type::Map(element, _) if **element == Type::Any => noun("an object", "objects"),
            Type::Map(element, _) => {
                noun("an object of ", "objects of ") + &self.json_type(element, true)
            }
            Type::List(element, ..) | Type::Set(element, _) => {
                noun("an array of ", "arrays of ") + &self.json_type(element, true)
            }
            Type::Object(name) => {
                let shape = self.resource.shape(name);
                let (name, anchor) = match self.outline.twin(shape) {
                    Some(twin) => (twin.path(), twin.anchor()),
                    None => (name.as_str(), json_anchor(shape)),
                };
                format!("{} of the shape [`{name}`](#{anchor})", noun("an object", "objects"))
            }
        }
    }

    fn json_members(&self, shape: &Shape, detail: Detail) -> Members {
        let key = |attribute: &Attribute| constraints::json(&attribute.property.as_str().into());
        let spell = |name: &str| code(&shape.attribute(name).map_or_else(|| name.into(), key));
        let rules =
            shape.rules.iter().map(|rule| format!("-> {}", constraints::rule(rule, &spell)));
        let mut members = Members { notes: rules.collect(), ..Members::default() };
        for attribute in &shape.attributes {
            let mut item = self.described(attribute, detail);
            item.name = key(attribute);
            item.labels = vec![self.json_type(&attribute.ty, false)];
            if detail < Detail::NoConstraints {
                let defaults =
                    attribute.default.iter().map(|default| constraints::json(default.value()));
                item.sentences
                    .extend(defaults.map(|value| format!("Defaults to {}.", code(&value))));
                item.sentences.extend(constraints::limits(&attribute.ty));
            }
            members.add(attribute.presence, item);
        }
        members
    }
}

fn json_anchor(shape: &Shape) -> String {
    format!("json--{}", shape.name.to_ascii_lowercase())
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
