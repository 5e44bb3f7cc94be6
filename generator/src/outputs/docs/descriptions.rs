//! The descriptions of one type, worded once for all its pages.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::Manual;
use crate::model::{Attribute, Check, Resource, Type};
use crate::outputs::example::references::vocabulary::vocabulary;
use crate::outputs::prose::{Block, Prose, Respelling};

pub struct Descriptions<'a> {
    pub resource: &'a Resource,
    pub manual: &'a Manual<'a>,
    /// The attributes that Terraform sees, by property. The shallowest of a name wins.
    attributes: HashMap<&'a str, &'a Attribute>,
    /// The values that the type's enums allow.
    values: OnceCell<HashSet<&'a str>>,
    /// By the description, and whether it is that of a JSON document.
    worded: RefCell<HashMap<(&'a str, bool), Rc<Worded>>>,
}

pub struct Worded {
    /// The first paragraph, unless it introduces a list.
    pub lead: Option<String>,
    pub more: Vec<String>,
}

impl<'a> Descriptions<'a> {
    pub fn new(manual: &'a Manual<'a>, resource: &'a Resource) -> Self {
        let (mut shapes, mut seen) = (vec![resource.root_shape()], HashSet::new());
        let (mut attributes, mut next) = (HashMap::new(), 0);
        while let Some(&shape) = shapes.get(next) {
            for attribute in &shape.attributes {
                attributes.entry(attribute.property.as_str()).or_insert(attribute);
                let unseen = attribute.ty.nested_shape().filter(|name| seen.insert(*name));
                shapes.extend(unseen.map(|name| resource.shape(name)));
            }
            next += 1;
        }
        Self { resource, manual, attributes, values: OnceCell::new(), worded: RefCell::default() }
    }

    pub fn of_resource(&self) -> Vec<String> {
        self.prose(&self.resource.description, false).blocks.iter().map(paragraph).collect()
    }

    pub fn of_attribute(&self, attribute: &'a Attribute) -> Rc<Worded> {
        let is_json = matches!(attribute.ty, Type::Json(..));
        let mut worded = self.worded.borrow_mut();
        let entry = worded.entry((&attribute.description, is_json)).or_insert_with(|| {
            let prose = self.prose(&attribute.description, is_json);
            let (lead, more) = prose.split_lead();
            let more = more.iter().map(paragraph).collect();
            Rc::new(Worded { lead: lead.map(Block::sentence).map(with_capital), more })
        });
        Rc::clone(entry)
    }

    /// The names in the description of a JSON document are its keys, so they stay.
    fn prose(&self, description: &str, is_json: bool) -> Prose {
        let service = self.resource.service();
        let mut prose = match vocabulary().about_cloudformation.contains(service) {
            true => Prose::parse(description),
            false => Prose::for_terraform(description),
        };
        prose.number_steps();
        let abbreviations = vocabulary().abbreviations.get(service);
        prose.rename(|word| match abbreviations.and_then(|known| known.get(word)) {
            Some(words) => Some(Respelling::Words(words)),
            None if is_json => None,
            None => self.respelling(word),
        });
        prose
    }

    fn respelling(&self, word: &str) -> Option<Respelling<'a>> {
        if word.contains("::") {
            let resource = self.manual.examples.references.resource(word)?;
            return Some(Respelling::Name(&resource.name));
        }
        let attribute = *self.attributes.get(word)?;
        let name = attribute.name.as_str();
        let is_one_word = !word.chars().skip(1).any(char::is_uppercase);
        // `LoRaWAN` and `IoTSiteWise` fall apart into syllables.
        let mut parts = name.split('_').rev().skip(1);
        let is_compound = parts.clone().count() > 1
            && parts.all(|part| part.len() > 2 || ["db", "ip", "s3"].contains(&part));
        if (is_one_word && attribute.ty == Type::Bool)
            || self.manual.services.contains(word)
            || self.is_value(word)
        {
            Some(Respelling::IfCalled(name))
        } else if is_compound || ["_id", "_arn"].iter().any(|end| name.ends_with(end)) {
            Some(Respelling::Name(name))
        } else {
            Some(Respelling::InCode(name))
        }
    }

    fn is_value(&self, word: &str) -> bool {
        let values = self.values.get_or_init(|| {
            let attributes = self.resource.shapes.values().flat_map(|shape| &shape.attributes);
            let checks = attributes.flat_map(|attribute| attribute.ty.leaf().checks());
            let values =
                checks.flat_map(|it| if let Check::Enum(values) = it { &values[..] } else { &[] });
            values.map(String::as_str).collect()
        });
        values.contains(word)
    }
}

fn paragraph(block: &Block) -> String {
    if block.is_item { format!("* {}", block.markdown()) } else { block.markdown() }
}

/// Only an article is sure not to be a name that is spelt in lower case.
fn with_capital(mut sentence: String) -> String {
    if ["a ", "an ", "the "].iter().any(|article| sentence.starts_with(article)) {
        sentence[..1].make_ascii_uppercase();
    }
    sentence
}
