//! The flags of one attribute, from its schema and its mark.
//!
//! # Flags
//!
//! | The schema says | The attribute is |
//! |---|---|
//! | Read-only, or inside a read-only parent | Computed |
//! | Required, also through `allOf` or in every branch, with no default | Required, at any depth |
//! | Has a default | Optional and Computed. The default is planned, and sent only if the property is required. |
//! | Anything else | Optional and Computed, because services fill in values that schemas do not declare |
//! | Create-only at any depth, or the type has no update handler | RequiresReplace |
//! | Conditionally create-only | Updated in place, with a warning in the plan |
//! | Write-only at any depth | Kept from state on read |
//! | Deprecated | Deprecated |
//!
//! A pointer follows the data through `$ref`s, lists and maps, with or without its `*`, and reaches
//! into JSON strings.

use serde_json::Value;

use super::marks::{Mark, Ruling};
use super::{retype, sensitive};
use crate::load::cfn;
use crate::model::{Attribute, DefaultValue, Fact, Order, Presence, Reasons, Reference, Type};
use crate::resolve::{Declaration, Graph, NodeId};
use crate::support::{names, pointer};

/// Everything that decides an attribute, apart from its name and type.
pub struct Source<'a> {
    pub graph: &'a Graph<'a>,
    pub step: Declaration<'a>,
    pub mark: &'a Mark,
    /// The property that holds the attribute's object. Empty at the top level and in plain JSON.
    pub holder: &'a str,
    /// The provider's name.
    pub prefix: &'a str,
}

impl Source<'_> {
    /// `default` is the schema's, if it fits.
    pub fn attribute(&self, name: Ruling<String>, ty: Type, default: Option<Value>) -> Attribute {
        let Self { graph, step, mark, .. } = *self;
        let notes = || graph.through_collections(step.node).map(|node| &node.notes);
        let own = &graph.node(step.node).notes;
        let plain = step.property.strip_suffix("Base64");
        let mut attribute = Attribute {
            name: name.value,
            property: step.property.into(),
            description: own.description.into(),
            ty,
            format: notes().find_map(|notes| notes.format).map(String::from),
            base64_of: plain
                .filter(|it| step.owner.object.properties.contains_key(it))
                .map(String::from),
            examples: own.examples.to_vec(),
            reasons: [(Fact::Name, name.reason)].into(),
            ..Attribute::default()
        };
        explain_type(&mut attribute, graph, step.node);
        retype::apply(&mut attribute, mark);
        self.decide_presence(&mut attribute, default);
        self.decide_references(&mut attribute);

        let by_name =
            sensitive::reason(&attribute.name, self.holder, &attribute.ty, own.description);
        let sensitive = match &mark.sensitive {
            Some(ruling) if ruling.overridden || by_name.is_some() => Some(ruling.clone()),
            _ => by_name.map(|reason| Ruling::new(true, reason)),
        };
        let replace = mark.replace.clone().filter(|_| attribute.presence != Presence::ReadOnly);
        let text = |text: String| Some(text).filter(|text| !text.is_empty());
        let reasons = &mut attribute.reasons;
        Attribute {
            replace: adopt(reasons, Fact::Replace, &replace),
            write_only: adopt(reasons, Fact::WriteOnly, &mark.write_only),
            sensitive: adopt(reasons, Fact::Sensitive, &sensitive),
            deprecated: adopt(reasons, Fact::Deprecated, &mark.deprecated),
            transform: text(adopt(reasons, Fact::Transform, &mark.transform)),
            note: text(adopt(reasons, Fact::Note, &mark.note)),
            ..attribute
        }
    }

    fn decide_presence(&self, attribute: &mut Attribute, default: Option<Value>) {
        let Self { step, mark, .. } = *self;
        let required = step.owner.object.required.contains(step.property);
        let default = match &mark.default {
            Some(ruling) => {
                attribute.reasons.insert(Fact::Default, ruling.reason.clone());
                ruling.value.clone().map(DefaultValue::Sent)
            }
            None if required => default.map(DefaultValue::Sent),
            None => default.map(DefaultValue::Shown),
        };
        let presence = mark.presence.clone().unwrap_or_else(|| match (required, &default) {
            (true, None) => Ruling::new(Presence::Required, "the schema requires it"),
            (_, Some(_)) => Ruling::new(Presence::Optional, "it has a default"),
            (false, None) => Ruling::new(Presence::Optional, "the schema does not require it"),
        });
        attribute.presence = presence.value;
        attribute.reasons.insert(Fact::Presence, presence.reason);
        attribute.default = default.filter(|_| presence.value == Presence::Optional);
        let reason = match attribute.default {
            Some(DefaultValue::Sent(_)) => "the schema gives a default and requires the property",
            Some(DefaultValue::Shown(_)) => "the schema gives a default, which the service applies",
            None => return,
        };
        attribute.reasons.entry(Fact::Default).or_insert(reason.into());
    }

    fn decide_references(&self, attribute: &mut Attribute) {
        let (targets, reason): (Vec<_>, _) = match &self.mark.reference {
            Some(Ruling { value, reason, .. }) => {
                (vec![(value.type_name.as_str(), value.pointer.as_str())], reason.clone())
            }
            None => {
                let nodes = self.graph.through_collections(self.step.node);
                let targets = nodes.flat_map(|node| node.notes.references.iter().copied());
                (targets.collect(), "the schema gives it a `relationshipRef`".into())
            }
        };
        attribute.references = targets
            .into_iter()
            .filter_map(|(t, p)| Reference::new(self.prefix, t, p, self.mark.reference.is_some()))
            .collect();
        if !attribute.references.is_empty() {
            attribute.reasons.insert(Fact::Reference, reason);
        }
    }
}

impl Reference {
    /// Names come from the rules alone, so that no resource's output depends on another's schema.
    pub fn new(provider: &str, type_name: &str, pointer: &str, is_stated: bool) -> Option<Self> {
        let path = pointer::properties(pointer).filter(|_| cfn::is_type_name(type_name))?;
        let (first, rest) = path.split_first()?;
        let mut attribute = vec![names::top_level_attribute(type_name, first)];
        attribute.extend(rest.iter().map(|property| names::attribute(property)));
        Some(Self {
            type_name: type_name.into(),
            pointer: pointer.into(),
            resource: format!("{provider}_{}", names::stem(type_name)),
            attribute: attribute.join("."),
            is_stated,
        })
    }
}

/// The value of a ruling, if there is one, whose reason is then recorded.
fn adopt<T: Clone + Default>(reasons: &mut Reasons, fact: Fact, ruling: &Option<Ruling<T>>) -> T {
    let Some(Ruling { value, reason, .. }) = ruling else { return T::default() };
    reasons.insert(fact, reason.clone());
    value.clone()
}

fn explain_type(attribute: &mut Attribute, graph: &Graph, node: NodeId) {
    let Attribute { ty, reasons, .. } = attribute;
    let body = graph.body_of(node);
    let reason = match ty.leaf() {
        Type::Json(_, cause) => cause.reason(),
        Type::String(_) if matches!(ty, Type::String(_)) && body.forms().count() > 1 => {
            "the schema allows several scalar types, and a string can spell them all"
        }
        _ => "the schema declares it",
    };
    reasons.insert(Fact::Type, reason.into());
    let ordering = match ty {
        Type::Set(..) => {
            Some("the schema says that items are unique and their order means nothing")
        }
        Type::List(_, Order::AttributeList, _) => Some("the schema's `arrayType` says so"),
        Type::List(_, Order::Ordered, _) => Some("the schema does not turn `insertionOrder` off"),
        Type::List(..) if body.array.unordered => Some("the schema turns `insertionOrder` off"),
        Type::List(..) => Some("it holds keys and values, which services report in any order"),
        _ => None,
    };
    reasons.extend(ordering.map(|reason| (Fact::Ordering, reason.into())));
    if !ty.checks().is_empty() || ty.elements().any(|it| !it.checks().is_empty()) {
        reasons.insert(Fact::Checks, "the schema states them".into());
    }
}
