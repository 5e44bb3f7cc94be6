//! What can be known of a value without running Terraform: the literals that may end up in it.

use std::collections::HashSet;
use std::rc::Rc;

use crate::commands::used_by::modules::File;

pub enum Literal<'a> {
    /// A string or a number, which may pick a member or an element.
    Key(String),
    /// `each.key` and its like, which pick every element in turn.
    EveryKey,
    Object(Vec<Member<'a>>),
    Tuple(Vec<Value<'a>>),
    /// A list or map of these, whose positions or keys are unknown.
    Collection(Value<'a>),
}

#[derive(Clone)]
pub struct Member<'a> {
    /// Absent where the key is computed.
    pub name: Option<String>,
    pub file: &'a File,
    /// Where the key is in the file's text.
    pub offset: usize,
    pub value: Value<'a>,
}

/// The literals that a value may be or hold the members of. With none, nothing is known of it.
#[derive(Clone, Default)]
pub struct Value<'a>(Vec<Rc<Literal<'a>>>);

impl<'a> From<Literal<'a>> for Value<'a> {
    fn from(literal: Literal<'a>) -> Self {
        Self(vec![Rc::new(literal)])
    }
}

/// Any of the values. Each literal is kept once, or locals that use each other twice would double.
impl<'a> FromIterator<Value<'a>> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = Value<'a>>>(values: I) -> Self {
        let mut literals: Vec<_> = values.into_iter().flat_map(|value| value.0).collect();
        let mut seen = HashSet::new();
        literals.retain(|literal| seen.insert(Rc::as_ptr(literal)));
        Self(literals)
    }
}

impl<'a> Value<'a> {
    pub fn collection_of(elements: Self) -> Self {
        Literal::Collection(elements).into()
    }

    fn only(&self) -> Option<&Literal<'a>> {
        match &self.0[..] {
            [literal] => Some(literal),
            _ => None,
        }
    }

    pub fn as_key(&self) -> Option<&str> {
        match self.only()? {
            Literal::Key(key) => Some(key),
            _ => None,
        }
    }

    pub fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        self.0.iter().flat_map(|literal| match &**literal {
            Literal::Object(members) => &members[..],
            _ => &[],
        })
    }

    /// Every element of a list, set or map.
    pub fn elements(&self) -> Self {
        let of_lists = self.0.iter().flat_map(|literal| match &**literal {
            Literal::Tuple(elements) => &elements[..],
            Literal::Collection(elements) => std::slice::from_ref(elements),
            _ => &[],
        });
        of_lists.chain(self.members().map(|member| &member.value)).cloned().collect()
    }

    /// The member with this name, or the element at this position.
    pub fn get(&self, key: &str) -> Self {
        let elements = self.0.iter().filter_map(|literal| match &**literal {
            Literal::Tuple(elements) => elements.get(key.parse::<usize>().ok()?),
            _ => None,
        });
        let members = self.members().filter(|member| member.name.as_deref() == Some(key));
        elements.chain(members.map(|member| &member.value)).cloned().collect()
    }

    /// An unknown key gives nothing, since the elements that it passes over may be for other uses.
    pub fn index(&self, key: &Self) -> Self {
        match key.only() {
            Some(Literal::Key(key)) => self.get(key),
            Some(Literal::EveryKey) => self.elements(),
            _ => Self::default(),
        }
    }

    /// Terraform's `flatten`.
    pub fn flatten(&self) -> Self {
        let (mut pending, mut seen, mut leaves) = (self.0.clone(), HashSet::new(), Vec::new());
        while let Some(literal) = pending.pop() {
            if seen.insert(Rc::as_ptr(&literal)) {
                match &*literal {
                    Literal::Tuple(_) | Literal::Collection(_) => {
                        pending.extend(Self(vec![literal]).elements().0);
                    }
                    _ => leaves.push(literal),
                }
            }
        }
        Self::collection_of(Self(leaves))
    }

    /// Terraform's `merge`, without the members that a later argument is sure to replace.
    pub fn merge(arguments: &[Self]) -> Self {
        let (mut replaced, mut parts) = (HashSet::new(), Vec::new());
        for argument in arguments.iter().rev() {
            let stays = |member: &&Member| {
                member.name.as_deref().is_none_or(|name| !replaced.contains(name))
            };
            let kept: Vec<_> = argument.members().filter(stays).cloned().collect();
            if kept.len() == argument.members().count() {
                parts.push(argument.clone());
            } else if !kept.is_empty() {
                parts.push(Literal::Object(kept).into());
            }
            if argument.only().is_some() {
                replaced.extend(argument.members().filter_map(|member| member.name.as_deref()));
            }
        }
        parts.into_iter().collect()
    }
}
