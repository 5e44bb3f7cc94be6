//! What the templates print of a page's attributes. Every string is finished markdown.

use crate::model::Presence;

#[derive(Default)]
pub struct Reference {
    /// What the page leaves out for its size.
    pub omission: Option<&'static str>,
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

#[derive(Default)]
pub struct Item {
    /// Not yet markdown, and as a JSON key it may hold anything.
    pub name: String,
    /// The type, then the flags.
    pub labels: Vec<String>,
    pub sentences: Vec<String>,
    /// The rest of the description.
    pub more: Vec<String>,
}

impl Item {
    /// An attribute that the provider adds.
    pub fn new(name: &str, ty: &str, description: String) -> Self {
        let (labels, sentences) = (vec![ty.into()], vec![description]);
        Self { name: name.into(), labels, sentences, more: Vec::new() }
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
