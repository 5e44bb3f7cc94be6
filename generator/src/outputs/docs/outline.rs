//! The sections of a page: each shape once, however many attributes share it.

use std::collections::{BTreeMap, HashMap};

use super::examples::list_arguments;
use crate::model::own::Block;
use crate::model::{Attribute, Presence, Replace, Resource, Secret, Shape, Type};

pub struct Outline<'a> {
    resource: &'a Resource,
    /// The top level first, and then shallower shapes before deeper ones.
    pub sections: Vec<Section<'a>>,
    /// The shapes that occur only inside JSON strings, by name.
    pub json_only: BTreeMap<&'a str, &'a Shape>,
    /// A shape that is read-only in some places only is two schemas to Terraform, so it has two
    /// sections. The key is the shape's name and whether it is read-only.
    index: HashMap<(&'a str, bool), usize>,
    /// The way to one of these has members that the shape lacks elsewhere, so it shares no section.
    pub secrets: &'a [Secret],
    by_definition: HashMap<&'a str, usize>,
}

pub struct Section<'a> {
    pub shape: &'a Shape,
    pub read_only: bool,
    /// The attributes that have this shape, each by its shortest path. The first names the section.
    pub paths: Vec<String>,
    /// What the members inherit in every place, and what they inherit in at least one.
    pub everywhere: Inherited,
    pub somewhere: Inherited,
    /// A JSON string holds this shape too, so readers need its property names.
    pub in_json: bool,
    /// The property that holds it, or the word `several`.
    pub holder: &'a str,
    /// The section of each attribute that has one.
    below: Vec<(&'a Attribute, usize)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Inherited {
    pub replace: Replace,
    pub write_only: bool,
}

impl Inherited {
    pub fn with(self, attribute: &Attribute) -> Self {
        self.most(Self { replace: attribute.replace, write_only: attribute.write_only })
    }

    fn most(self, other: Self) -> Self {
        Self {
            replace: self.replace.max(other.replace),
            write_only: self.write_only || other.write_only,
        }
    }

    fn least(self, other: Self) -> Self {
        Self {
            replace: self.replace.min(other.replace),
            write_only: self.write_only && other.write_only,
        }
    }
}

impl<'a> Section<'a> {
    fn new(shape: &'a Shape, read_only: bool, holder: &'a str) -> Self {
        Self {
            shape,
            read_only,
            paths: Vec::new(),
            everywhere: Inherited { replace: Replace::Always, write_only: true },
            somewhere: Inherited::default(),
            in_json: false,
            holder,
            below: Vec::new(),
        }
    }

    /// Empty at the top level.
    pub fn path(&self) -> &str {
        self.paths.first().map_or("", String::as_str)
    }

    fn path_to(&self, attribute: &Attribute) -> String {
        match self.path() {
            "" => attribute.name.clone(),
            path => format!("{path}.{}", attribute.name),
        }
    }

    /// Whether these names, from the top level down, lead to this attribute of the section.
    pub fn is_at(&self, attribute: &Attribute, path: &[String]) -> bool {
        path.last() == Some(&attribute.name) && path.join(".") == self.path_to(attribute)
    }

    pub fn anchor(&self) -> String {
        format!("nestedatt--{}", self.path().replace('.', "--"))
    }

    pub fn presence(&self, attribute: &Attribute) -> Presence {
        if self.read_only { Presence::ReadOnly } else { attribute.presence }
    }
}

impl<'a> Outline<'a> {
    pub fn new(resource: &'a Resource, block: Block) -> Self {
        let (root, secrets): (_, &[_]) = match block {
            Block::Resource => (resource.root_shape(), &resource.secrets),
            Block::Singular => (resource.root_shape(), &[]),
            Block::Plural | Block::List => (list_arguments(resource), &[]),
        };
        let mut outline = Self {
            resource,
            sections: vec![Section::new(root, block == Block::Singular, "")],
            secrets,
            json_only: BTreeMap::new(),
            index: HashMap::new(),
            by_definition: HashMap::new(),
        };
        let mut next = 0;
        while next < outline.sections.len() {
            outline.add_sections_below(next);
            next += 1;
        }
        outline.inherit(0, Inherited::default());
        outline.add_json_shapes();
        outline
    }

    /// The section for the members of an attribute.
    pub fn below(&self, section: &Section, attribute: &Attribute) -> Option<&Section<'a>> {
        let (_, index) = section.below.iter().find(|(it, _)| std::ptr::eq(*it, attribute))?;
        Some(&self.sections[*index])
    }

    /// The section that describes a shape inside a JSON string, unless it is in `json_only`.
    pub fn twin(&self, shape: &Shape) -> Option<&Section<'a>> {
        self.twin_index(shape).map(|index| &self.sections[index])
    }

    fn twin_index(&self, shape: &Shape) -> Option<usize> {
        let same = self.index.get(&(shape.name.as_str(), self.sections[0].read_only));
        let index = *same.or_else(|| self.by_definition.get(shape.definition.as_deref()?))?;
        let twin = self.sections[index].shape;
        let same_members = twin.attributes.len() == shape.attributes.len()
            && shape.attributes.iter().all(|member| twin.property(&member.property).is_some());
        same_members.then_some(index)
    }

    fn add_sections_below(&mut self, parent: usize) {
        for attribute in &self.sections[parent].shape.attributes {
            let Some(name) = attribute.ty.nested_shape() else { continue };
            let read_only = self.sections[parent].presence(attribute) == Presence::ReadOnly;
            let path = self.sections[parent].path_to(attribute);
            let leads_to_secret = self.secrets.iter().any(|secret| {
                let depth = path.split('.').count();
                secret.path.iter().take(depth).eq(path.split('.'))
            });
            let index = match leads_to_secret {
                true => self.sections.len(),
                false => *self.index.entry((name, read_only)).or_insert(self.sections.len()),
            };
            self.sections[parent].below.push((attribute, index));
            if index == self.sections.len() {
                let shape = self.resource.shape(name);
                self.sections.push(Section::new(shape, read_only, &attribute.property));
                // A read-only section does not say what a JSON document must hold.
                if let Some(definition) = &shape.definition
                    && read_only == self.sections[0].read_only
                {
                    self.by_definition.entry(definition).or_insert(index);
                }
            }
            let section = &mut self.sections[index];
            if section.holder != attribute.property {
                section.holder = "several";
            }
            section.paths.push(path);
        }
    }

    /// Goes down only while it learns something, so a shared shape is visited a few times at most.
    fn inherit(&mut self, index: usize, inherited: Inherited) {
        let section = &mut self.sections[index];
        let bounds = (section.everywhere.least(inherited), section.somewhere.most(inherited));
        if bounds == (section.everywhere, section.somewhere) {
            return;
        }
        (section.everywhere, section.somewhere) = bounds;
        for (attribute, below) in section.below.clone() {
            self.inherit(below, inherited.with(attribute));
        }
    }

    fn add_json_shapes(&mut self) {
        let attributes = self.sections.iter().flat_map(|section| &section.shape.attributes);
        let documents = attributes.map(|attribute| attribute.ty.leaf());
        let mut pending: Vec<_> =
            documents.filter(|ty| matches!(ty, Type::Json(..))).flat_map(Type::shapes).collect();
        while let Some(name) = pending.pop() {
            let shape = self.resource.shape(name);
            if let Some(index) = self.twin_index(shape) {
                self.mark_in_json(index);
            } else if self.json_only.insert(name, shape).is_none() {
                pending.extend(shape.attributes.iter().flat_map(|member| member.ty.shapes()));
            }
        }
    }

    fn mark_in_json(&mut self, index: usize) {
        if std::mem::replace(&mut self.sections[index].in_json, true) {
            return;
        }
        for (_, below) in self.sections[index].below.clone() {
            self.mark_in_json(below);
        }
    }
}
