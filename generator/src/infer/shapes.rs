//! Walks the graph from the root and builds shapes, each distinct one once.
//!
//! Outside JSON the walk follows every path, which the attribute budget keeps short. Below JSON it
//! follows only paths that have marks, and the rest is one plain shape for each body.
//!
//! # Types
//!
//! | The schema says | Terraform type |
//! |---|---|
//! | `string`, `integer`, `number`, `boolean` | `string`, `number`, `bool` |
//! | Several scalar types, `string` among them | `string`. A map of `["boolean", "string"]` is `map(bool)`. |
//! | `array` with `uniqueItems: true` and `insertionOrder: false` | `set` |
//! | Any other `array` | `list`. Its order does not matter with `insertionOrder: false`, with `arrayType: AttributeList`, or when it holds keys and values. |
//! | `properties` | A nested object |
//! | `patternProperties` | `map` |
//! | `allOf`, `anyOf` or `oneOf` of objects | One object with the members of every branch |
//! | An object with no declared properties, no type at all, or a mixed union | A JSON string |
//! | A recursive definition | A JSON string where it re-enters |
//! | Over 5,000 attributes, or over 32 levels | The deepest level that fits, with JSON strings for the objects in it |
//!
//! A JSON string takes the place of the value itself, so a list of such objects is a list of
//! strings, each written with `jsonencode`. Its keys are CloudFormation's property names, and it is
//! still checked against its schema.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use super::attribute::Source;
use super::marks::{Mark, Remarks};
use super::members::{self, TopLevel};
use super::{defaults, tags};
use crate::model::{Attribute, Check, JsonCause, Order, Shape, Type, WarningKind};
use crate::resolve::{
    BodyId, Declaration, Form, Graph, MAX_COLLECTION_NESTING, MAX_EXPANDED_BYTES, NodeId,
};
use crate::support::pointer;

static UNMARKED: LazyLock<Mark> = LazyLock::new(Mark::default);

/// A shape before it has a name. [`Type::Object`] holds its key until then.
pub struct Draft {
    pub body: BodyId,
    pub shape: Shape,
    /// It is the body as the schema has it, and stands only below JSON.
    pub plain: bool,
}

pub struct Builder<'a> {
    graph: &'a Graph<'a>,
    prefix: &'a str,
    report: &'a mut Remarks,
    drafts: BTreeMap<String, Draft>,
    /// The keys of drafts that are not plain, members before their owners.
    built: Vec<String>,
    variants: HashMap<BodyId, Vec<String>>,
    plain_wanted: BTreeSet<BodyId>,
    plain_pending: Vec<BodyId>,
    /// The objects that the walk is inside.
    ancestors: Vec<BodyId>,
    pointer: String,
    max_depth: usize,
    spent: usize,
    /// An object was turned to JSON because it lies too deep.
    pub was_cut: bool,
}

/// Where in an attribute's type the walk stands.
#[derive(Clone, Copy)]
struct Position<'a, 'p> {
    property: &'a str,
    mark: &'a Mark,
    in_json: bool,
    /// The collections between the attribute and here.
    collections: &'p [BodyId],
}

impl<'a> Builder<'a> {
    pub fn new(graph: &'a Graph<'a>, prefix: &'a str, report: &'a mut Remarks) -> Self {
        Self {
            graph,
            prefix,
            report,
            drafts: BTreeMap::new(),
            built: Vec::new(),
            variants: HashMap::new(),
            plain_wanted: BTreeSet::new(),
            plain_pending: Vec::new(),
            ancestors: Vec::new(),
            pointer: "/properties".into(),
            max_depth: 0,
            spent: 0,
            was_cut: false,
        }
    }

    /// Builds a top-level shape with attributes down to `depth`, and gives its key.
    pub fn top(&mut self, body: BodyId, mark: &'a Mark, top: &TopLevel, depth: usize) -> String {
        self.max_depth = depth;
        let shape = self.shape(body, "", mark, false, Some(top));
        self.intern(body, shape)
    }

    /// Every draft by its key, or `None` if they grew too large.
    pub fn finish(mut self) -> Option<BTreeMap<String, Draft>> {
        while let Some(body) = self.plain_pending.pop() {
            let shape = self.shape(body, "", &UNMARKED, true, None);
            self.drafts.insert(plain_key(body), Draft { body, shape, plain: true });
        }
        // A shape that nothing was done to is the same inside JSON and outside.
        let mut aliases = HashMap::new();
        for key in self.built.iter().filter(|_| !self.plain_wanted.is_empty()) {
            let Some(mut draft) = self.drafts.remove(key) else { continue };
            rename_shapes(&mut draft.shape, &aliases);
            let plain = plain_key(draft.body);
            let is_nested = self.variants.get(&draft.body).is_some_and(|keys| keys.contains(key));
            match self.drafts.get_mut(&plain) {
                Some(same) if is_nested && same.shape == draft.shape => {
                    same.plain = false;
                    aliases.insert(key.clone(), plain);
                }
                _ => _ = self.drafts.insert(key.clone(), draft),
            }
        }
        (self.spent <= MAX_EXPANDED_BYTES).then_some(self.drafts)
    }

    fn intern(&mut self, body: BodyId, shape: Shape) -> String {
        let key = self.built.len().to_string();
        // A top-level shape is never shared, and so keeps its key.
        if !self.ancestors.is_empty() {
            let variants = self.variants.entry(body).or_default();
            if let Some(same) = variants.iter().find(|key| self.drafts[*key].shape == shape) {
                return same.clone();
            }
            variants.push(key.clone());
        }
        self.built.push(key.clone());
        self.drafts.insert(key.clone(), Draft { body, shape, plain: false });
        key
    }

    fn shape(
        &mut self,
        id: BodyId,
        holder: &'a str,
        mark: &'a Mark,
        in_json: bool,
        top: Option<&TopLevel>,
    ) -> Shape {
        let owner = self.graph.body(id);
        let (definition, description) = owner.definition.unzip();
        self.spent += description.unwrap_or_default().len();
        self.ancestors.push(id);
        let mut attributes: Vec<Attribute> = Vec::new();
        for (property, name) in members::name(&owner.object, mark, top) {
            let node = owner.object.properties[property];
            self.spent += size_of::<Attribute>() + self.graph.node(node).notes.weight;
            if self.spent > MAX_EXPANDED_BYTES {
                break;
            }
            let mark = mark.member(property).unwrap_or(&UNMARKED);
            let step = Declaration { owner, property, node };
            let default = defaults::of_schema(self.graph, step);
            let owner_length = self.pointer.len();
            self.pointer.extend(["/", &pointer::escape(property)]);
            // An override of the default deals with one that does not fit.
            if let (Err(message), None, false) = (&default, &mark.default, in_json) {
                self.report.warn(WarningKind::UnfitDefault, &self.pointer, *message);
            }
            let ty = self.ty(Some(node), Position { property, mark, in_json, collections: &[] });
            self.pointer.truncate(owner_length);
            let source = Source { graph: self.graph, step, mark, holder, prefix: self.prefix };
            attributes.push(source.attribute(name, ty, default.unwrap_or_default()));
        }
        self.ancestors.pop();
        attributes.sort_by(|a, b| a.name.cmp(&b.name));
        Shape {
            name: String::new(),
            definition: definition.map(String::from),
            description: description.unwrap_or_default().into(),
            rules: if mark.no_rules { vec![] } else { members::rules(&owner.object, &attributes) },
            attributes,
        }
    }

    fn ty(&mut self, node: Option<NodeId>, at: Position<'a, '_>) -> Type {
        let id = node.map(|node| self.graph.node(node).body);
        let within_limits =
            at.collections.len() <= MAX_COLLECTION_NESTING && self.spent <= MAX_EXPANDED_BYTES;
        let Some(id) = id.filter(|_| within_limits) else {
            let cause = if node.is_some() { JsonCause::Recursion } else { JsonCause::FreeForm };
            return if at.in_json { Type::Any } else { Type::Json(Box::new(Type::Any), cause) };
        };
        let body = self.graph.body(id);
        let cause = match body.form() {
            _ if at.in_json => return self.document(id, at),
            Form::Any | Form::Open => JsonCause::FreeForm,
            Form::Union => JsonCause::Union,
            Form::Object if self.ancestors.contains(&id) => JsonCause::Recursion,
            _ if at.collections.contains(&id) => JsonCause::Recursion,
            Form::Object if self.ancestors.len() >= self.max_depth => JsonCause::Budget,
            form => return self.of_form(id, form, at),
        };
        self.was_cut |= cause == JsonCause::Budget;
        Type::Json(Box::new(self.document(id, Position { in_json: true, ..at })), cause)
    }

    /// The type of a JSON document, which may take every form that the schema allows.
    fn document(&mut self, id: BodyId, at: Position<'a, '_>) -> Type {
        let forms = self.graph.body(id).forms();
        let mut types: Vec<_> = forms.map(|form| self.of_form(id, form, at)).collect();
        if types.len() > 1 { Type::Union(types) } else { types.pop().unwrap_or(Type::Any) }
    }

    fn of_form(&mut self, id: BodyId, form: Form, at: Position<'a, '_>) -> Type {
        let body = self.graph.body(id);
        let is_reference = form == Form::Object && at.in_json && at.mark.members.is_empty();
        self.spent += if is_reference { 0 } else { body.weight };
        match form {
            Form::Bool => Type::Bool,
            Form::Integer => Type::Integer(body.number.clone()),
            Form::Number => Type::Number(body.number.clone()),
            Form::String => Type::String(body.string.clone()),
            Form::Array => self.list(id, at),
            Form::Map if !at.in_json && self.graph.is_map_of_flags(body) => {
                Type::Map(Box::new(Type::Bool), body.object.checks.clone())
            }
            Form::Map => Type::Map(self.element(id, Form::Map, at), body.object.checks.clone()),
            Form::Open => {
                let mut checks = body.object.checks.clone();
                checks.extend(body.object.closed.then_some(Check::MaxSize(0)));
                Type::Map(Box::new(Type::Any), checks)
            }
            Form::Object if is_reference => {
                if self.plain_wanted.insert(id) {
                    self.plain_pending.push(id);
                }
                Type::Object(plain_key(id))
            }
            Form::Object => {
                let shape = self.shape(id, at.property, at.mark, at.in_json, None);
                Type::Object(self.intern(id, shape))
            }
            Form::Union | Form::Any => Type::Any,
        }
    }

    fn list(&mut self, id: BodyId, at: Position<'a, '_>) -> Type {
        let array = &self.graph.body(id).array;
        let element = self.element(id, Form::Array, at);
        let mut checks = array.sizes.clone();
        if array.unique && array.unordered {
            return Type::Set(element, checks);
        }
        checks.extend(array.unique.then_some(Check::Unique));
        let holds_tags =
            || array.items.is_some_and(|id| tags::is_tag_like(self.graph, id, at.property));
        let order = if array.attribute_list {
            Order::AttributeList
        } else if array.unordered || holds_tags() {
            Order::Unordered
        } else {
            Order::Ordered
        };
        Type::List(element, order, checks)
    }

    fn element(&mut self, id: BodyId, form: Form, at: Position<'a, '_>) -> Box<Type> {
        let length = self.pointer.len();
        self.pointer.push_str("/*");
        let collections = &[at.collections, &[id]].concat();
        let ty = self.ty(self.graph.body(id).element(form), Position { collections, ..at });
        self.pointer.truncate(length);
        Box::new(ty)
    }
}

fn plain_key(body: BodyId) -> String {
    format!("{body:?}")
}

/// Replaces the names of the shapes that a shape's attributes refer to.
pub fn rename_shapes(shape: &mut Shape, names: &HashMap<String, String>) {
    fn rename(ty: &mut Type, names: &HashMap<String, String>) {
        match ty {
            Type::Object(name) => *name = names.get(name).unwrap_or(name).clone(),
            Type::List(inner, ..)
            | Type::Set(inner, _)
            | Type::Map(inner, _)
            | Type::Json(inner, _) => rename(inner, names),
            Type::Union(types) => types.iter_mut().for_each(|ty| rename(ty, names)),
            Type::Bool | Type::Integer(_) | Type::Number(_) | Type::String(_) | Type::Any => {}
        }
    }
    shape.attributes.iter_mut().for_each(|attribute| rename(&mut attribute.ty, names));
}
