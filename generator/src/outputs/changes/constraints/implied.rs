//! What a type's constraints imply without saying it, so that saying it refuses nothing.

use ccforge_constraints::Check as _;
use ccforge_constraints::pattern::is_match;
use serde_json::json;

use super::witness;
use crate::model::{Check, Type};
use crate::outputs::example::pattern::{Node, Pattern};

/// Whether every value of the type passes the check. In doubt, it does not.
pub(super) fn passes(ty: &Type, check: &Check) -> bool {
    let (least, most) = range(ty);
    match *check {
        Check::MinSize(size) => least >= size as f64,
        Check::MaxSize(size) => most <= size as f64,
        Check::Minimum(bound) => least >= bound,
        Check::Maximum(bound) => most <= bound,
        Check::Above(bound) => least > bound,
        Check::Below(bound) => most < bound,
        Check::MultipleOf(_) => steps(ty).any(|step| check.passes(&json!(step))),
        Check::Unique => most <= 1.0 || is_unique(ty),
        Check::Pattern(ref source) | Check::KeyPattern(ref source) => {
            matches_everything(source, ty)
        }
        Check::AnyOf(ref groups) => {
            groups.iter().any(|group| group.iter().all(|check| passes(ty, check)))
        }
        Check::Enum(_) | Check::NumberEnum(_) => false,
    }
}

/// The numbers of which each value of the type is a multiple.
fn steps(ty: &Type) -> impl Iterator<Item = f64> {
    let stated = ty.checks().iter().filter_map(|check| match check {
        Check::MultipleOf(step) => Some(*step),
        _ => None,
    });
    let whole = if matches!(ty, Type::Integer(_)) { Some(1.0) } else { None };
    stated.chain(whole)
}

fn is_unique(ty: &Type) -> bool {
    matches!(ty, Type::Set(..)) || ty.checks().contains(&Check::Unique)
}

/// Bounds, both included, on a number or on the size of anything else.
fn range(ty: &Type) -> (f64, f64) {
    let is_number = matches!(ty, Type::Integer(_) | Type::Number(_));
    let (mut least, mut most) = (if is_number { f64::NEG_INFINITY } else { 0.0 }, f64::INFINITY);
    for check in ty.checks() {
        match *check {
            Check::MinSize(size) => least = least.max(size as f64),
            Check::MaxSize(size) => most = most.min(size as f64),
            Check::Minimum(bound) => least = least.max(bound),
            Check::Maximum(bound) => most = most.min(bound),
            Check::Above(bound) => least = least.max(bound.next_up()),
            Check::Below(bound) => most = most.min(bound.next_down()),
            Check::Pattern(ref source) if is_match(source, "").is_some() => {
                let (shortest, longest) = pattern_lengths(source);
                (least, most) = (least.max(shortest), most.min(longest));
            }
            _ => {}
        }
    }
    if is_unique(ty) {
        for check in ty.element().map(Type::checks).unwrap_or_default() {
            if let Check::Enum(values) = check {
                most = most.min(values.len() as f64);
            }
        }
    }
    if matches!(ty, Type::Integer(_)) { (least.ceil(), most.floor()) } else { (least, most) }
}

/// Bounds on the length of a text that a pattern matches.
fn pattern_lengths(source: &str) -> (f64, f64) {
    let root = &Pattern::get(source).root;
    let (shortest, longest) = lengths(root);
    let is_whole = is_anchored(root) && !refers_back(source) && !source.starts_with("(?m)");
    (shortest, if is_whole { longest } else { f64::INFINITY })
}

fn lengths(node: &Node) -> (f64, f64) {
    let times = |(shortest, longest): (f64, f64), min: usize, max: usize| {
        (
            shortest * min as f64,
            if max == usize::MAX { f64::INFINITY } else { longest * max as f64 },
        )
    };
    match node {
        Node::Start | Node::End => (0.0, 0.0),
        Node::Run { min, max, .. } => times((1.0, 1.0), *min, *max),
        Node::Repeat { node, min, max } => times(lengths(node), *min, *max),
        Node::Sequence(nodes) => {
            nodes.iter().map(lengths).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1))
        }
        Node::Choice(nodes) => {
            let widest = |a: (f64, f64), b: (f64, f64)| (a.0.min(b.0), a.1.max(b.1));
            nodes.iter().map(lengths).reduce(widest).unwrap_or_default()
        }
    }
}

fn is_anchored(node: &Node) -> bool {
    match node {
        Node::Sequence(nodes) => match nodes.as_slice() {
            [Node::Start, .., Node::End] => true,
            [only] => is_anchored(only),
            _ => false,
        },
        Node::Choice(nodes) => nodes.iter().all(is_anchored),
        _ => false,
    }
}

fn refers_back(source: &str) -> bool {
    source.split('\\').skip(1).any(|rest| rest.starts_with(|c| matches!(c, '1'..='9' | 'k')))
}

/// A pattern that looks around can refuse one word, such as `aws:`, which no probe would hit.
fn matches_everything(source: &str, ty: &Type) -> bool {
    let looks_around = ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|start| source.contains(start));
    !looks_around && witness::probes(ty).iter().all(|text| is_match(source, text) == Some(true))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(source: &str) -> Check {
        Check::Pattern(source.into())
    }

    #[test]
    fn a_pattern_matches_everything_only_if_it_refuses_no_character_and_no_length() {
        let free = Type::String(vec![]);
        for source in ["", ".*", r"[\S\s]*", r"^[\s\S]*$", "[a-z]*", "^.*"] {
            assert!(passes(&free, &pattern(source)), "{source}");
        }
        let ascii = r"^[\x00-\x7f]*$";
        let refusing = ["^.*$", ".+", r"^[\s\S]{0,4096}$", r"^(?!aws:)[\s\S]*", ascii, "(unclosed"];
        for source in refusing {
            assert!(!passes(&free, &pattern(source)), "{source}");
        }
        let sized = Type::String(vec![Check::MinSize(1), Check::MaxSize(64)]);
        assert!(passes(&sized, &pattern(r"^[\s\S]{1,64}$")));
        assert!(!passes(&sized, &pattern(r"^[\s\S]{1,63}$")));
    }

    #[test]
    fn a_limit_is_implied_up_to_the_last_value_and_no_further() {
        let text = |source| Type::String(vec![pattern(source)]);
        let two_values = Type::String(vec![Check::Enum(vec!["a".into(), "b".into()])]);
        let cases = [
            (text("^[a-z](-?[a-z])*$"), Check::MinSize(1), Check::MinSize(2)),
            (text("^id-[0-9]{8}$|^$"), Check::MaxSize(11), Check::MaxSize(10)),
            (text("^[a-z]{2}"), Check::MinSize(2), Check::MaxSize(1000)),
            (text(r"^(a)\1$"), Check::MinSize(1), Check::MaxSize(1)),
            (Type::Integer(vec![Check::Above(0.0)]), Check::Minimum(1.0), Check::Minimum(2.0)),
            (Type::Number(vec![Check::Above(0.0)]), Check::Minimum(0.0), Check::Minimum(1.0)),
            (Type::Integer(vec![]), Check::MultipleOf(0.5), Check::MultipleOf(2.0)),
            (Type::Set(two_values.into(), vec![]), Check::MaxSize(2), Check::MaxSize(1)),
        ];
        for (ty, implied, stricter) in cases {
            assert!(passes(&ty, &implied) && !passes(&ty, &stricter), "{ty:?}");
        }
    }
}
