//! Random types, each with a random table that draws on every kind of fact.

use ccforge_runtime::schema::*;

use crate::choices::Choices;
use crate::table::{self, Entry, Kind};
use crate::widget::{TEXT, optional, required};

const NAMES: [(&str, &str); 5] = [("a", "A"), ("b", "B"), ("c", "C"), ("d", "D"), ("e", "E")];
const NUMBER: Type = Type::Integer(&[]);
/// What a service fills in for a number. No random configuration has it.
const OWN: Literal = Literal::Integer(9);

const SPELLINGS: [Spelling; 13] = [
    Spelling::AnyCase,
    Spelling::Exact,
    Spelling::ArnOrId,
    Spelling::TrailingDot,
    Spelling::TrailingSlash,
    Spelling::Json,
    Spelling::Policy,
    Spelling::Timestamp,
    Spelling::VersionPrefix,
    Spelling::Latest,
    Spelling::SshKey,
    Spelling::Rate,
    Spelling::JsonText,
];

/// An attribute with this description is filled in by the service, though no fact says so.
pub const FILLED_IN: &str = "filled in";

pub fn resource(random: &mut Choices) -> &'static Resource {
    let mut table = Vec::new();
    let shape = shape(random, &[], &mut table);
    table::resource(shape, &table)
}

/// Each object has a plain `source`, on which others may depend, and may have its twin `copy`.
fn shape(random: &mut Choices, at: &[&'static str], table: &mut Vec<Entry>) -> &'static Shape {
    let place = |property| -> PropertyPath { [at, &[property]].concat().leak() };
    let source = place("Source");
    let mut attributes = vec![optional("source", "Source", TEXT)];
    for (name, property) in &NAMES[..2 + random.below(4)] {
        let path = place(property);
        let mut attribute = optional(name, property, ty(random, path, table));
        let kinds = match attribute.ty {
            Type::String(_) if at.is_empty() && random.below(6) == 5 => {
                attribute.replace = Replace::Always;
                attribute.write_only = random.bool();
                Vec::new()
            }
            Type::String(_) => text_facts(random, &mut attribute, vec![source].leak()),
            Type::Integer(_) => number_facts(random, &mut attribute),
            ty => collection_facts(random, ty),
        };
        let trust = if random.bool() { Trust::Fact } else { Trust::Guess };
        table.extend(kinds.into_iter().map(|kind| Entry { path, kind, trust }));
        attributes.push(attribute);
    }
    let mut state = |path, kind| table.push(Entry { path, kind, trust: Trust::Fact });
    if random.below(4) == 3 {
        state(place("Copy"), Kind::Twin(source));
        state(source, Kind::Twin(place("Copy")));
        attributes.push(optional("copy", "Copy", TEXT));
    }
    if let [list @ .., "*"] = at {
        state(list.to_vec().leak(), Kind::Key(&["Name"]));
        attributes.push(required("name", "Name", TEXT));
    }
    Box::leak(Box::new(Shape { attributes: attributes.leak(), ..Shape::BASE }))
}

fn text_facts(
    random: &mut Choices,
    attribute: &mut Attribute,
    sources: &'static [PropertyPath],
) -> Vec<Kind> {
    let choice = random.below(18);
    attribute.write_only = (8..14).contains(&choice);
    if (14..17).contains(&choice) {
        attribute.presence = Presence::ReadOnly;
    }
    if choice == 17 {
        attribute.description = FILLED_IN;
    }
    match choice {
        0 if random.bool() => vec![Kind::Advice(&[Advice::Check(Check::MaxSize(1))])],
        1 | 2 => vec![Kind::Spelling(SPELLINGS[random.below(SPELLINGS.len())])],
        3 => vec![Kind::Reported],
        4 => vec![Kind::NotReadBack],
        5 => vec![Kind::Reset(None)],
        6 => vec![Kind::DerivedFrom(sources)],
        7 => vec![Kind::BlocksUpdates],
        8 | 9 if random.bool() => {
            attribute.sensitive = true;
            vec![Kind::Secret, Kind::Resend(choice == 8)]
        }
        9 => vec![Kind::Resend(false)],
        10 => vec![Kind::Resend(false), Kind::GoesWith(sources)],
        11 => vec![Kind::DroppedWhenMissing],
        12 => vec![Kind::Withdrawn],
        13 => vec![Kind::DeleteOnly],
        15 => vec![Kind::Follows(sources)],
        16 => vec![Kind::ChangesOnEveryUpdate],
        _ => Vec::new(),
    }
}

fn number_facts(random: &mut Choices, attribute: &mut Attribute) -> Vec<Kind> {
    match random.below(6) {
        1 => attribute.default = Some(DefaultValue::Shown(OWN)),
        2 => return vec![Kind::Reset(Some(OWN))],
        3 => return vec![Kind::Reset(Some(OWN)), Kind::ManagedElsewhere],
        4 => return vec![Kind::Usual(OWN)],
        _ => {}
    }
    Vec::new()
}

fn collection_facts(random: &mut Choices, ty: Type) -> Vec<Kind> {
    match (ty, random.below(4)) {
        (Type::List(_, Order::Ordered, _), 1) => vec![Kind::Unordered],
        (Type::List(..), 2) => vec![Kind::Ordered],
        (Type::List(..) | Type::Set(..), 3) => vec![Kind::EmptyRefused],
        (Type::Map(..), 1) => vec![Kind::Extended],
        (Type::Map(..), 2) => vec![Kind::HoldsTags],
        _ => Vec::new(),
    }
}

fn ty(random: &mut Choices, at: &[&'static str], table: &mut Vec<Entry>) -> Type {
    let order = if random.bool() { Order::Unordered } else { Order::Ordered };
    let choice = random.below(if at.len() < 3 { 14 } else { 11 });
    match choice {
        0..5 => TEXT,
        5..7 => NUMBER,
        7 => Type::List(&TEXT, order, &[]),
        8 => Type::Set(&TEXT, &[]),
        9 => Type::Map(&TEXT, &[]),
        10 => Type::Json(&Type::Map(&Type::Any, &[])),
        11 => Type::Object(shape(random, at, table)),
        _ => {
            let element = Type::Object(shape(random, &[at, &["*"]].concat(), table));
            let element = Box::leak(Box::new(element));
            if choice == 12 { Type::List(element, order, &[]) } else { Type::Set(element, &[]) }
        }
    }
}
