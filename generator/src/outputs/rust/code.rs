//! The model's values as Rust expressions. Text from a schema only ever becomes a string literal.

use std::fmt::{self, Display, Formatter};

use serde_json::Value;

use crate::model::advice::Advice;
use crate::model::own::Own;
use crate::model::{Branch, Check, DefaultValue, Move, Presence, Rule, TagForm, Type};
use crate::outputs::prose;

pub trait Code {
    fn write(&self, f: &mut Formatter) -> fmt::Result;

    fn code(&self) -> impl Display {
        fmt::from_fn(|f| self.write(f))
    }
}

/// A string literal, raw where that saves escapes, as it does for patterns.
pub struct Str<T>(pub T);

impl<T: AsRef<str>> Display for Str<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let text = self.0.as_ref();
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'"';
        if text.contains('\\') && text.bytes().all(is_plain) {
            write!(f, "r\"{text}\"")
        } else {
            write!(f, "{text:?}")
        }
    }
}

/// A description as a string literal with a sentence on each line, for small diffs.
pub struct Prose {
    text: String,
    indent: usize,
}

impl Prose {
    /// `None` where the description says nothing. `level` is the indentation of its field.
    pub fn of(description: &str, level: usize) -> Option<Self> {
        let text = prose::plain(description);
        (!text.is_empty()).then_some(Self { text, indent: 4 * (level + 1) })
    }
}

impl Display for Prose {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let literal = format!("{:?}", self.text);
        let mut sentences = literal.split_inclusive(". ");
        f.write_str(sentences.next().unwrap_or_default())?;
        for sentence in sentences {
            // A continuation drops the spaces after it, so only a capital may follow one.
            if sentence.starts_with(|c: char| c.is_ascii_uppercase()) {
                write!(f, "\\\n{:1$}", "", self.indent)?;
            }
            f.write_str(sentence)?;
        }
        Ok(())
    }
}

/// The name of the static that holds a shape.
pub struct Static<T>(pub T);

impl<T: AsRef<str>> Display for Static<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        heck::AsShoutySnakeCase(self.0.as_ref()).fmt(f)
    }
}

fn slice<T>(
    f: &mut Formatter,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(T, &mut Formatter) -> fmt::Result,
) -> fmt::Result {
    f.write_str("&[")?;
    for (index, item) in items.into_iter().enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(item, f)?;
    }
    f.write_str("]")
}

impl<T: Code> Code for Vec<T> {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        slice(f, self, T::write)
    }
}

impl<A: Code, B: Code> Code for (A, B) {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.0.code(), self.1.code())
    }
}

impl Code for String {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        Str(self).fmt(f)
    }
}

impl Code for f64 {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

impl Code for Presence {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Required => "Attribute::REQUIRED",
            Self::Optional => "Attribute::OPTIONAL",
            Self::ReadOnly => "Attribute::READ_ONLY",
        })
    }
}

impl Code for TagForm {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Pairs { key, value } => {
                write!(f, "TagForm::Pairs {{ key: {}, value: {} }}", Str(key), Str(value))
            }
            Self::Map => f.write_str("TagForm::Map"),
        }
    }
}

impl Code for DefaultValue {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Shown(value) => write!(f, "DefaultValue::Shown({})", value.code()),
            Self::Sent(value) => write!(f, "DefaultValue::Sent({})", value.code()),
        }
    }
}

impl Code for Value {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("Literal::")?;
        match self {
            Self::Null => f.write_str("Null"),
            Self::Bool(value) => write!(f, "Bool({value})"),
            Self::Number(number) => match number.as_i64() {
                Some(integer) => write!(f, "Integer({integer})"),
                None => write!(f, "Number({})", number.as_f64().unwrap_or_default().code()),
            },
            Self::String(text) => write!(f, "String({})", Str(text)),
            Self::Array(items) => write!(f, "List({})", items.code()),
            Self::Object(members) => {
                let mut members: Vec<_> = members.iter().collect();
                members.sort_by_key(|&(key, _)| key);
                f.write_str("Object(")?;
                slice(f, members, |(key, value), f| write!(f, "({}, {})", Str(key), value.code()))?;
                f.write_str(")")
            }
        }
    }
}

impl Code for Type {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("Type::")?;
        match self {
            Self::Bool => f.write_str("Bool"),
            Self::Integer(checks) => write!(f, "Integer({})", checks.code()),
            Self::Number(checks) => write!(f, "Number({})", checks.code()),
            Self::String(checks) => write!(f, "String({})", checks.code()),
            Self::List(element, order, checks) => {
                write!(f, "List(&{}, Order::{order:?}, {})", element.code(), checks.code())
            }
            Self::Set(element, checks) => write!(f, "Set(&{}, {})", element.code(), checks.code()),
            Self::Map(element, checks) => write!(f, "Map(&{}, {})", element.code(), checks.code()),
            Self::Object(shape) => write!(f, "Object(&{})", Static(shape)),
            Self::Json(document, _) => write!(f, "Json(&{})", document.code()),
            Self::Any => f.write_str("Any"),
            Self::Union(types) => write!(f, "Union({})", types.code()),
        }
    }
}

impl Code for Check {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("Check::")?;
        match self {
            Self::Enum(values) => write!(f, "Enum({})", values.code()),
            Self::NumberEnum(values) => write!(f, "NumberEnum({})", values.code()),
            Self::Pattern(pattern) => write!(f, "Pattern({})", Str(pattern)),
            Self::KeyPattern(pattern) => write!(f, "KeyPattern({})", Str(pattern)),
            Self::AnyOf(groups) => write!(f, "AnyOf({})", groups.code()),
            // These hold at most a number, and so print as the Rust that makes them.
            Self::MinSize(_)
            | Self::MaxSize(_)
            | Self::Minimum(_)
            | Self::Maximum(_)
            | Self::Above(_)
            | Self::Below(_)
            | Self::MultipleOf(_)
            | Self::Unique => write!(f, "{self:?}"),
        }
    }
}

impl Code for Own<String> {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        let base = Own::BASE;
        f.write_str("Own { ")?;
        for (field, name, usual) in [
            ("timeouts", &self.timeouts, base.timeouts),
            ("managed_attributes", &self.managed_attributes, base.managed_attributes),
        ] {
            if name != usual {
                write!(f, "{field}: {}, ", Str(name))?;
            }
        }
        for (field, name, usual) in [
            ("all_tags", &self.all_tags, base.all_tags),
            ("region", &self.region, base.region),
            ("criteria", &self.criteria, base.criteria),
        ] {
            if name.as_deref() != usual {
                write!(f, "{field}: {name:?}, ")?;
            }
        }
        f.write_str("..Own::BASE }")
    }
}

impl Code for Move {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "Move {{ from: {}, identifier: {}, ", Str(&self.from), self.identifier.code())?;
        if !self.when.is_empty() {
            write!(f, "when: {}, ", self.when.code())?;
        }
        if !self.versions.is_empty() {
            write!(f, "versions: {}, ", self.versions.code())?;
        }
        if let Some(reason) = &self.reason {
            write!(f, "reason: {}, ", Str(reason))?;
        }
        f.write_str("..Move::BASE }")
    }
}

impl Code for Advice {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        let branch =
            |required: &[String]| Branch { required: required.into(), ..Branch::default() };
        let each = |names: &[String]| names.chunks(1).map(branch).collect();
        let check = |f: &mut Formatter, check: Check| write!(f, "Advice::Check({})", check.code());
        let rule = |f: &mut Formatter, rule: Rule| write!(f, "Advice::Rule({})", rule.code());
        match self.clone() {
            Self::Enum(values) => check(f, Check::Enum(values)),
            Self::AnyCaseEnum(values) => write!(f, "Advice::AnyCaseEnum({})", values.code()),
            Self::NumberEnum(values) => check(f, Check::NumberEnum(values)),
            Self::Minimum(limit) => check(f, Check::Minimum(limit)),
            Self::Maximum(limit) => check(f, Check::Maximum(limit)),
            Self::Pattern(pattern) => check(f, Check::Pattern(pattern)),
            Self::Required(names) => rule(f, Rule::AtLeastOne(vec![branch(&names)])),
            Self::AtLeastOne(names) => rule(f, Rule::AtLeastOne(each(&names))),
            Self::ExactlyOne(names) => rule(f, Rule::ExactlyOne(each(&names))),
            Self::Needs(member, others) => rule(f, Rule::Needs(member, others)),
            Self::Excludes(member, others) => {
                write!(f, "Advice::Excludes({}, {})", Str(member), others.code())
            }
        }
    }
}

impl Code for Rule {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("Rule::")?;
        match self {
            Self::ExactlyOne(branches) => write!(f, "ExactlyOne({})", branches.code()),
            Self::AtLeastOne(branches) => write!(f, "AtLeastOne({})", branches.code()),
            Self::Needs(member, needed) => write!(f, "Needs({}, {})", Str(member), needed.code()),
            Self::MinMembers(count) => write!(f, "MinMembers({count})"),
            Self::MaxMembers(count) => write!(f, "MaxMembers({count})"),
        }
    }
}

impl Code for Branch {
    fn write(&self, f: &mut Formatter) -> fmt::Result {
        let fields = [
            (!self.required.is_empty()).then(|| format!("required: {},", self.required.code())),
            (!self.forbidden.is_empty()).then(|| format!("forbidden: {},", self.forbidden.code())),
            (!self.values.is_empty()).then(|| format!("values: {},", self.values.code())),
        ];
        let base = if fields.contains(&None) { "..Branch::BASE" } else { "" };
        write!(f, "Branch {{ {} {base} }}", fields.into_iter().flatten().collect::<String>())
    }
}
