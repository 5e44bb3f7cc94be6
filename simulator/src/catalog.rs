//! The types that the service knows.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::json::plain;
use crate::node::Node;
use crate::pointer::{Pointer, any_covers};
use crate::validate::Validator;

/// Resource schemas by type name. Clones share the schemas and their compiled validators.
#[derive(Clone)]
pub struct Catalog(Arc<BTreeMap<String, Schema>>);

impl Catalog {
    pub fn new(documents: impl IntoIterator<Item = Value>) -> Result<Self> {
        documents.into_iter().map(Schema::new).collect::<Result<_>>().map(Self::of)
    }

    /// Reads every `.json` file of a folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let mut schemas = Vec::new();
        for entry in
            fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
        {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "json") {
                let read = || Schema::new(serde_json::from_slice(&fs::read(&path)?)?);
                schemas.push(read().with_context(|| format!("cannot load {}", path.display()))?);
            }
        }
        Ok(Self::of(schemas))
    }

    pub fn type_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The raw schema of a type.
    pub fn document(&self, type_name: &str) -> Option<&Value> {
        self.get(type_name).map(|schema| &schema.document)
    }

    /// Why a type's schema cannot validate anything, if it is no valid JSON Schema.
    pub fn defect(&self, type_name: &str) -> Option<&str> {
        let schema = self.get(type_name)?;
        schema.validator().defect().or_else(|| schema.list_validator()?.defect())
    }

    pub(crate) fn get(&self, type_name: &str) -> Option<&Schema> {
        self.0.get(type_name)
    }

    fn of(schemas: Vec<Schema>) -> Self {
        Self(Arc::new(schemas.into_iter().map(|schema| (schema.name.clone(), schema)).collect()))
    }
}

pub(crate) struct Schema {
    pub name: String,
    pub document: Value,
    pub identifier: Vec<Pointer>,
    pub read_only: Vec<Pointer>,
    pub write_only: Vec<Pointer>,
    pub create_only: Vec<Pointer>,
    pub tags: Option<Pointer>,
    validator: OnceLock<Validator>,
    list_validator: OnceLock<Option<Validator>>,
}

impl Schema {
    fn new(document: Value) -> Result<Self> {
        let name = document["typeName"]
            .as_str()
            .context("not a resource schema: it has no `typeName`")?
            .to_owned();
        let identifier = Pointer::list(&document["primaryIdentifier"]);
        ensure!(!identifier.is_empty(), "{name} has no `primaryIdentifier`");
        let tagging = &document["tagging"];
        let tags = Pointer::parse(tagging["tagProperty"].as_str().unwrap_or("/properties/Tags"))
            .filter(|tags| {
                tagging["taggable"] != false && Node::root(&document).at(tags.segments()).is_some()
            });
        Ok(Self {
            name,
            identifier,
            read_only: Pointer::list(&document["readOnlyProperties"]),
            write_only: Pointer::list(&document["writeOnlyProperties"]),
            create_only: Pointer::list(&document["createOnlyProperties"]),
            tags,
            document,
            validator: OnceLock::new(),
            list_validator: OnceLock::new(),
        })
    }

    pub fn root(&self) -> Node<'_> {
        Node::root(&self.document)
    }

    pub fn at(&self, pointer: &Pointer) -> Option<Node<'_>> {
        self.root().at(pointer.segments())
    }

    /// No patch could take a value that a read shows out of this place.
    pub fn is_protected(&self, path: &str) -> bool {
        [&self.read_only, &self.write_only, &self.create_only].iter().any(|it| any_covers(it, path))
    }

    pub fn has_handler(&self, handler: &str) -> bool {
        self.document["handlers"].get(handler).is_some()
    }

    pub fn validator(&self) -> &Validator {
        self.validator.get_or_init(|| Validator::new(&self.document, None))
    }

    /// Checks the resource model of a list, for a type that describes one.
    pub fn list_validator(&self) -> Option<&Validator> {
        let described = self.document.pointer("/handlers/list/handlerSchema");
        self.list_validator
            .get_or_init(|| described.map(|model| Validator::new(&self.document, Some(model))))
            .as_ref()
    }

    /// The primary identifier of a complete model, as a string.
    pub fn identify(&self, model: &Value) -> String {
        let parts = self.identifier.iter().filter_map(|part| part.value(model)).map(plain);
        parts.collect::<Vec<_>>().join("|")
    }
}
