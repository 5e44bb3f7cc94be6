//! The locals and typed blocks of a module, alike for Terraform's two syntaxes.

use std::collections::{BTreeMap, HashMap};

use hcl_edit::expr::Expression;
use hcl_edit::structure::Body;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::commands::used_by::modules::{Content, File};

/// JSON whose keys are slices of its text, which tells where they stand.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Json<'a> {
    Text(String),
    List(Vec<Json<'a>>),
    #[serde(borrow)]
    Object(BTreeMap<&'a str, Json<'a>>),
    /// Also an object that has an escape in a key.
    Other(IgnoredAny),
}

impl<'a> Json<'a> {
    /// An array of objects may stand wherever a block does.
    fn blocks(&self) -> &[Self] {
        match self {
            Self::List(blocks) => blocks,
            _ => std::slice::from_ref(self),
        }
    }

    fn entries(&self) -> impl Iterator<Item = (&'a str, &Self)> {
        let objects = self.blocks().iter().filter_map(|block| match block {
            Self::Object(entries) => Some(entries),
            _ => None,
        });
        objects.flatten().map(|(key, value)| (*key, value))
    }
}

pub enum Document<'a> {
    Hcl(&'a File, &'a Body),
    Json(&'a File, Json<'a>),
}

impl<'a> Document<'a> {
    pub fn new(file: &'a File) -> Self {
        match &file.content {
            Content::Hcl(body) => Self::Hcl(file, body),
            Content::Json(_) => {
                let json = serde_json::from_str(&file.text).unwrap_or(Json::Other(IgnoredAny));
                Self::Json(file, json)
            }
        }
    }
}

/// A value as the user wrote it.
#[derive(Clone, Copy)]
pub enum Written<'a> {
    Expression(&'a Expression),
    Body(&'a Body),
    Json(&'a Json<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Resource,
    Data,
    List,
}

impl Kind {
    fn named(word: &str) -> Option<Self> {
        match word {
            "resource" => Some(Self::Resource),
            "data" => Some(Self::Data),
            "list" => Some(Self::List),
            _ => None,
        }
    }
}

/// A block whose first label is a type.
pub struct Block<'a> {
    pub file: &'a File,
    pub kind: Kind,
    pub type_name: &'a str,
    name: &'a str,
    pub body: Written<'a>,
    pub for_each: Option<Written<'a>>,
}

impl Block<'_> {
    pub fn address(&self) -> String {
        let prefix = match self.kind {
            Kind::Resource => "",
            Kind::Data => "data.",
            Kind::List => "list.",
        };
        format!("{prefix}{}.{}", self.type_name, self.name)
    }
}

pub type Locals<'a> = HashMap<&'a str, (&'a File, Written<'a>)>;

#[derive(Default)]
pub struct Declarations<'a> {
    pub locals: Locals<'a>,
    pub blocks: Vec<Block<'a>>,
}

impl<'a> Declarations<'a> {
    pub fn of(module: &'a [Document<'a>]) -> Self {
        let mut declarations = Self::default();
        let mut documents: Vec<_> = module.iter().collect();
        // A local in an override file takes the place of the original.
        documents.sort_by_key(|(Document::Hcl(file, _) | Document::Json(file, _))| {
            file.name.contains("override.t")
        });
        for document in documents {
            match document {
                Document::Hcl(file, body) => declarations.add_hcl(file, body),
                Document::Json(file, body) => declarations.add_json(file, body),
            }
        }
        declarations
    }

    fn add_hcl(&mut self, file: &'a File, body: &'a Body) {
        for block in body.blocks() {
            let word = block.ident.as_str();
            if let (Some(kind), [type_name, name]) = (Kind::named(word), &block.labels[..]) {
                let (type_name, name) = (type_name.as_str(), name.as_str());
                let for_each = block.body.get_attribute("for_each");
                let for_each = for_each.map(|argument| Written::Expression(&argument.value));
                let body = Written::Body(&block.body);
                self.blocks.push(Block { file, kind, type_name, name, body, for_each });
            } else if word == "locals" {
                for local in block.body.attributes() {
                    let value = Written::Expression(&local.value);
                    self.locals.insert(local.key.as_str(), (file, value));
                }
            } else if word == "check" {
                self.add_hcl(file, &block.body);
            }
        }
    }

    fn add_json(&mut self, file: &'a File, body: &'a Json<'a>) {
        for (word, blocks) in body.entries() {
            for (label, value) in blocks.entries() {
                if let Some(kind) = Kind::named(word) {
                    for (name, bodies) in value.entries() {
                        self.blocks.extend(bodies.blocks().iter().map(|body| {
                            let for_each = body.entries().find(|(key, _)| *key == "for_each");
                            let for_each = for_each.map(|(_, value)| Written::Json(value));
                            let body = Written::Json(body);
                            Block { file, kind, type_name: label, name, body, for_each }
                        }));
                    }
                } else if word == "locals" {
                    self.locals.insert(label, (file, Written::Json(value)));
                } else if word == "check" {
                    self.add_json(file, value);
                }
            }
        }
    }
}
