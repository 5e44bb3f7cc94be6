//! A place in a resource's schema, with the flags that it inherits from its parents.

use std::collections::BTreeMap;

use super::document::Document;
use super::home::Home;
use super::likeness;
use super::node::{Data, Node};
use super::table::Table;
use crate::diagnostic::{Path, Step};
use crate::schema::{
    Attribute, Check, DefaultValue, Order, Place, Presence, Replace, Shape, Spelling, TagKeys,
    Trust, Type,
};

#[derive(Clone, Copy)]
pub struct Site {
    pub ty: Type,
    /// The attribute that holds this value. An element counts as part of its collection's attribute.
    attribute: Option<&'static Attribute>,
    is_element: bool,
    pub read_only: bool,
    pub write_only: bool,
    pub sensitive: bool,
    pub replace: Replace,
    /// A parent is create-only, so this is a member of a create-only attribute and not the whole.
    pub inside_create_only: bool,
    /// No update can do anything with the value, so a change of it needs none.
    pub is_inert: bool,
    pub table: Table,
    pub home: Home,
}

/// The four ways in which the engine walks a value.
#[derive(Clone, Copy)]
pub enum Kind {
    /// A scalar, or a JSON document in a string.
    Leaf,
    List,
    Map,
    Object(&'static Shape),
}

impl Site {
    pub fn root(shape: &'static Shape, facts: &'static Place) -> Self {
        Self {
            ty: Type::Object(shape),
            attribute: None,
            is_element: false,
            read_only: false,
            write_only: false,
            sensitive: false,
            replace: Replace::Never,
            inside_create_only: false,
            is_inert: false,
            table: Table::new(facts),
            home: Home::default(),
        }
    }

    pub fn kind(self) -> Kind {
        match self.ty {
            Type::List(..) | Type::Set(..) => Kind::List,
            Type::Map(..) => Kind::Map,
            Type::Object(shape) => Kind::Object(shape),
            _ => Kind::Leaf,
        }
    }

    pub fn member(self, attribute: &'static Attribute) -> Self {
        let table = self.table.below(attribute.property);
        let write_only = self.write_only || attribute.write_only;
        let is_for_delete = write_only && table.facts().delete_only.is_some();
        let is_inert = self.is_inert || table.is_withdrawn || is_for_delete;
        Self {
            ty: attribute.ty,
            attribute: Some(attribute),
            is_element: false,
            read_only: self.read_only || attribute.presence == Presence::ReadOnly,
            write_only,
            sensitive: self.sensitive || attribute.sensitive,
            replace: if is_inert { Replace::Never } else { self.replace.max(attribute.replace) },
            inside_create_only: self.is_create_only() && !is_inert,
            is_inert,
            table,
            home: self.home,
        }
    }

    /// Each attribute of an object, with its site.
    pub fn members(self) -> impl Iterator<Item = (&'static Attribute, Site)> {
        let attributes = match self.ty {
            Type::Object(shape) => shape.attributes,
            _ => &[],
        };
        attributes.iter().map(move |attribute| (attribute, self.member(attribute)))
    }

    /// The members of an object, each made from its Terraform name and its site.
    pub fn map_members<T>(self, mut make: impl FnMut(&str, Site) -> T) -> BTreeMap<String, T> {
        self.members().map(|(each, site)| (each.name.to_owned(), make(each.name, site))).collect()
    }

    /// The site of a collection's elements. What the schema does not describe may be anything.
    pub fn element(self) -> Self {
        let ty = match self.ty {
            Type::List(element, ..) | Type::Set(element, _) | Type::Map(element, _) => *element,
            _ => Type::Any,
        };
        let (table, inside_create_only) = (self.table.below("*"), self.is_create_only());
        Self { ty, is_element: true, inside_create_only, table, ..self }
    }

    /// The site of what an object or a map holds under this Terraform name or key.
    pub fn child(self, name: &str) -> Self {
        if let Type::Object(shape) = self.ty
            && let Some(attribute) = shape.attribute(name)
        {
            return self.member(attribute);
        }
        self.element()
    }

    /// What a value holds, each part with its site.
    pub fn children_of(self, node: &mut Node) -> Vec<(Self, &mut Node)> {
        match &mut node.data {
            Data::Object(members) => {
                let set = members.iter_mut().filter(|(_, member)| !member.is_null());
                set.map(|(name, member)| (self.child(name), member)).collect()
            }
            Data::List(elements) => {
                elements.iter_mut().map(|each| (self.element(), each)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The site of what a document's object holds under `key`.
    pub fn property(self, key: &str) -> Self {
        if let Type::Object(shape) = self.ty
            && let Some(attribute) = shape.property(key)
        {
            return self.member(attribute);
        }
        // An override may name a place in free-form JSON.
        match self.table.below(key) {
            table if table.is_empty() && table.reset.is_none() => self.element(),
            table => Self { table, ..self.element() },
        }
    }

    /// The site of the document inside a JSON string. Any other site stays as it is.
    pub fn inside(self) -> Self {
        match self.ty {
            Type::Json(inner) => self.with_type(*inner).inside(),
            _ => self,
        }
    }

    pub fn with_type(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn without_table(self) -> Self {
        Self { table: Table::new(&Place::NONE), ..self }
    }

    pub fn at_home(self, home: Home) -> Self {
        Self { home, ..self }
    }

    pub fn as_settable(self) -> Self {
        Self { read_only: false, ..self }
    }

    /// The attribute whose whole value this is.
    pub fn attribute(self) -> Option<&'static Attribute> {
        self.attribute.filter(|_| !self.is_element)
    }

    pub fn is_root(self) -> bool {
        self.attribute.is_none()
    }

    pub fn is_json(self) -> bool {
        matches!(self.ty, Type::Json(_) | Type::Any | Type::Union(_))
    }

    pub fn is_create_only(self) -> bool {
        self.replace == Replace::Always
    }

    /// No patch may touch the value.
    pub fn is_protected(self) -> bool {
        self.read_only || self.is_create_only()
    }

    pub fn is_secret(self) -> bool {
        self.write_only || self.sensitive
    }

    /// Reads do not show the value, so only state knows it.
    pub fn is_unreported(self) -> bool {
        self.write_only || self.table.is_not_read_back
    }

    /// How sure it is that the order of this list means nothing. `None` where it means something.
    pub fn unordered(self) -> Option<Trust> {
        match self.ty {
            Type::Set(..) => Some(Trust::Fact),
            // Where the schema and a guess disagree, a reorder is sent, and is no drift.
            Type::List(_, Order::Unordered | Order::AttributeList, _) => match self.table.ordered()
            {
                None => Some(Trust::Fact),
                Some(Trust::Guess) => Some(Trust::Guess),
                Some(Trust::Fact) => None,
            },
            _ => self.table.unordered(),
        }
    }

    /// How sure it is that the service adds entries of its own to this collection.
    pub fn extended(self) -> Option<Trust> {
        match self.ty {
            Type::List(_, Order::AttributeList, _) => Some(Trust::Fact),
            _ => self.table.extended(),
        }
    }

    pub fn holds_tags(self) -> bool {
        self.table.facts().holds_tags.is_some()
    }

    pub fn is_tag(self) -> bool {
        self.table.tag_key().is_some()
    }

    pub fn is_required(self) -> bool {
        self.attribute().is_some_and(|attribute| attribute.presence == Presence::Required)
    }

    /// The strings that the schema allows here, if it lists them.
    pub fn allowed_strings(self) -> Option<&'static [&'static str]> {
        let Type::String(checks) = self.ty else { return None };
        checks.iter().find_map(|check| match check {
            Check::Enum(allowed) => Some(*allowed),
            _ => None,
        })
    }

    /// The schema's spelling of an enum value that the service reports in another case.
    pub fn schema_spelling(self, reported: &str) -> Option<&'static str> {
        let allowed = self
            .allowed_strings()
            .filter(|allowed| !self.read_only && !allowed.contains(&reported))?;
        allowed.iter().copied().find(|each| each.eq_ignore_ascii_case(reported))
    }

    pub fn default(self) -> Option<Document> {
        let (DefaultValue::Shown(literal) | DefaultValue::Sent(literal)) =
            self.attribute()?.default?;
        Some(literal.into())
    }

    /// What a deleted line is planned back to: the default, or else the value that resets it.
    pub fn fallback(self) -> Option<Document> {
        if self.attribute().is_none() || self.is_protected() || self.write_only {
            return self.default();
        }
        self.default().or(self.table.reset.map(|reset| Document::from(*reset)))
    }

    /// An unconfigured value may leave its fallback, and is then not planned back.
    pub fn may_drift(self) -> bool {
        let is_worked_out = self.table.is_derived() || self.table.has_twin();
        self.table.facts().managed_elsewhere || (is_worked_out && self.default().is_none())
    }

    pub fn transform(self) -> Option<&'static str> {
        self.attribute()?.transform
    }

    /// A collection of collections is a plain value to Terraform, with nothing computed inside it.
    pub fn is_plain(self) -> bool {
        let is_collection = |site: Self| matches!(site.kind(), Kind::List | Kind::Map);
        !self.read_only && is_collection(self) && is_collection(self.element())
    }

    pub fn sends_default(self) -> bool {
        self.attribute().is_some_and(|each| matches!(each.default, Some(DefaultValue::Sent(_))))
    }

    /// The step from this collection to its element at `index`.
    pub fn step(self, index: usize) -> Step {
        match self.ty {
            Type::Set(..) => Step::Element,
            _ => Step::Index(index),
        }
    }

    /// An empty value that means no more than an absent one. An empty object is not one of these,
    /// because `allow = {}` means something.
    pub fn is_blank(self, node: &Node) -> bool {
        node.is_null() || (node.is_empty() && !matches!(self.kind(), Kind::Object(_)))
    }

    /// Whether `test` holds for this value or any value below it.
    pub fn any(self, node: &Node, test: &impl Fn(Site, &Node) -> bool) -> bool {
        test(self, node)
            || match self.kind() {
                Kind::Leaf => false,
                Kind::Object(_) => self.members().any(|(attribute, site)| {
                    let member = node.get(attribute.name);
                    !member.is_null() && site.any(member, test)
                }),
                Kind::List | Kind::Map => {
                    node.children().any(|child| self.element().any(child, test))
                }
            }
    }

    /// Whether the value holds anything that only a replacement can change.
    pub fn holds_create_only(self, node: &Node) -> bool {
        self.any(node, &|site, part| {
            site.is_create_only() && !site.read_only && !site.is_blank(part)
        })
    }

    /// Whether a read may show this object as empty only because its members are write-only.
    pub fn holds_write_only(self) -> bool {
        self.members().any(|(_, member)| member.write_only)
    }

    /// A tag that AWS itself put in this list or map, given the key of the map's entry.
    pub fn is_system_tag(self, key: Option<&str>, entry: &Node) -> bool {
        let key = match (self.table.facts().holds_tags, self.element().kind()) {
            (Some(TagKeys::OfMap), _) => key,
            (Some(TagKeys::In(property)), Kind::Object(shape)) => {
                shape.property(property).and_then(|member| entry.get(member.name).as_str())
            }
            _ => None,
        };
        key.is_some_and(is_system_tag_key)
    }

    /// Whether a service with these spellings may report our text as theirs, here.
    pub fn spells_alike(
        self,
        spellings: impl Iterator<Item = Spelling> + Clone,
        ours: &str,
        theirs: &str,
    ) -> bool {
        let is_abroad = self.home.excludes(ours) || self.home.excludes(theirs);
        let usable = spellings.filter(move |each| !is_abroad || *each != Spelling::ArnOrId);
        likeness::are_alike(usable, ours, theirs)
    }
}

pub fn is_system_tag_key(key: &str) -> bool {
    key.starts_with("aws:")
}

/// The names of the attributes on a path, joined by dots. All entries of a collection share it.
pub fn dotted(path: &Path) -> String {
    path.0.iter().fold(String::new(), |place, step| match step {
        Step::Attribute(name) => dotted_member(&place, name),
        _ => place,
    })
}

pub fn dotted_member(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}
