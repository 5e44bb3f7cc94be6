//! Applies one `[[behaviour]]` override to the table.

use super::table::{Table, are_rivals};
use super::target::{Misfit, Target};
use crate::load::behaviour::{BehaviourOverride, ListOrder, StatedBasis};
use crate::load::overrides::Entry;
use crate::model::Resource;
use crate::model::behaviour::{Basis, Behaviour, Kind, Path, Spelling};
use crate::model::origin::Layer;
use crate::{Error, Errors};

/// What one key of an override asks for.
enum Statement {
    Holds(Kind),
    /// Takes away what inference or an earlier override said of this kind.
    Denied(Kind),
    Spellings(Vec<Spelling>),
    NoTwins,
    /// It names a property that the schema does not declare.
    Dangling(String),
    Contradictory(Misfit),
}

/// A schema may move from under any override, so a pointer that dangles is at most a warning. A
/// baseline is written for other versions of the schema too, and there it is not even that.
pub fn apply(
    resource: &Resource,
    entry: &Entry<BehaviourOverride>,
    table: &mut Table,
    warnings: &mut Vec<Error>,
    errors: &mut Errors,
) {
    let Entry { origin, baseline, value } = entry;
    let is_own = origin.layer() == Layer::Project && !baseline;
    let dangling = |pointer: &str| {
        let message = format!("{} declares no property at {pointer}", resource.type_name);
        let remedy = format!("correct it; `ccforge explain {}` shows the pointers", resource.name);
        is_own.then(|| origin.error(message, remedy))
    };
    let Some(target) = Target::find(resource, &value.pointer) else {
        return warnings.extend(dangling(&value.pointer));
    };
    for (key, statement) in statements(resource, value) {
        let misfit = match &statement {
            Statement::Holds(kind) => target.misfit(kind),
            Statement::Spellings(all) => {
                all.iter().find_map(|it| target.misfit(&Kind::Spelling(*it)))
            }
            Statement::Contradictory(misfit) => Some(*misfit),
            Statement::Dangling(pointer) => {
                warnings.extend(dangling(pointer));
                continue;
            }
            Statement::Denied(_) | Statement::NoTwins => None,
        };
        let Some((why, remedy)) = misfit else {
            state(table, &target.path, statement, entry);
            continue;
        };
        let error =
            origin.error(format!("`{key}` cannot apply to {}: {why}", value.pointer), remedy);
        if is_own {
            errors.push(error);
        } else if origin.layer() == Layer::Project {
            warnings.push(error);
        }
    }
}

fn statements(resource: &Resource, value: &BehaviourOverride) -> Vec<(&'static str, Statement)> {
    let flag = |holds, kind| if holds { Statement::Holds(kind) } else { Statement::Denied(kind) };
    let paths = |pointers: &[String], kind: fn(Vec<Path>) -> Kind| {
        let find =
            |pointer: &String| Target::find(resource, pointer).ok_or_else(|| pointer.clone());
        let found: Result<_, _> = pointers.iter().map(|it| Ok(find(it)?.path)).collect();
        found.map_or_else(Statement::Dangling, |paths| Statement::Holds(kind(paths)))
    };
    let spelling = |all: &Vec<Spelling>| match all.len() > 1 && all.contains(&Spelling::Exact) {
        true => {
            Statement::Contradictory(("`exact` allows no other spelling", "remove one of them"))
        }
        false => Statement::Spellings(all.clone()),
    };
    let order = |order| match order {
        ListOrder::Ordered => Statement::Holds(Kind::Ordered),
        ListOrder::Unordered => Statement::Holds(Kind::Unordered),
    };
    let reset = |reset| match value.removal_ignored {
        Some(false) => {
            Statement::Contradictory(("`removal_ignored` is false", "remove one of the two"))
        }
        _ => Statement::Holds(Kind::Reset(Some(reset))),
    };
    let twin = |pointer: &String| match Target::find(resource, pointer) {
        _ if pointer.is_empty() => Statement::NoTwins,
        Some(other) => Statement::Holds(Kind::Twin(other.path)),
        None => Statement::Dangling(pointer.clone()),
    };
    let derived_from = |pointers: &Vec<String>| match pointers.is_empty() {
        true => Statement::Denied(Kind::DerivedFrom(Vec::new())),
        false => paths(pointers, Kind::DerivedFrom),
    };
    let all = [
        ("spelling", value.spelling.as_ref().map(spelling)),
        ("order", value.order.map(order)),
        ("key", value.key.clone().map(|names| flag(!names.is_empty(), Kind::Key(names)))),
        ("extended", value.extended.map(|holds| flag(holds, Kind::Extended))),
        ("holds_tags", value.holds_tags.map(|holds| flag(holds, Kind::HoldsTags))),
        ("read_back", value.read_back.map(|is_read| flag(!is_read, Kind::NotReadBack))),
        ("usual", value.usual.clone().map(|usual| Statement::Holds(Kind::Usual(usual)))),
        ("removal_ignored", value.removal_ignored.map(|holds| flag(holds, Kind::Reset(None)))),
        ("reset", value.reset.clone().map(reset)),
        ("twin", value.twin.as_ref().map(twin)),
        ("derived_from", value.derived_from.as_ref().map(derived_from)),
        ("resend", value.resend.map(|resend| Statement::Holds(Kind::Resend(resend)))),
        ("empty_refused", value.empty_refused.map(|holds| flag(holds, Kind::EmptyRefused))),
        ("follows", value.follows.as_ref().map(|pointers| paths(pointers, Kind::Follows))),
    ];
    all.into_iter().filter_map(|(key, statement)| Some((key, statement?))).collect()
}

fn state(table: &mut Table, path: &Path, statement: Statement, entry: &Entry<BehaviourOverride>) {
    let has_reset = |it: &Behaviour| matches!(it.kind, Kind::Reset(Some(_)));
    match statement {
        // A baseline gathers facts from several sources, and one without a value denies no other.
        Statement::Holds(Kind::Reset(None)) if entry.baseline && table.at(path).iter().any(has_reset) => {}
        Statement::Holds(kind) => {
            if matches!(kind, Kind::Resend(_) | Kind::DerivedFrom(_)) {
                table.remove_everywhere(|it| is_weaker(it, entry) && settles(path, &kind, it));
            }
            table.put(behaviour(path, kind, entry));
        }
        Statement::Denied(kind) => table.remove(path, |earlier| are_rivals(&earlier.kind, &kind)),
        Statement::Spellings(spellings) => {
            if !entry.baseline || spellings.is_empty() {
                table.remove(path, |earlier| matches!(earlier.kind, Kind::Spelling(_)));
            }
            for spelling in spellings {
                table.put(behaviour(path, Kind::Spelling(spelling), entry));
            }
        }
        Statement::NoTwins => table.remove_everywhere(|earlier| {
            matches!(&earlier.kind, Kind::Twin(other) if other == path || earlier.path == *path)
        }),
        Statement::Dangling(_) | Statement::Contradictory(_) => {}
    }
}

/// Whether a statement also decides what `other` says at another place or in another way.
fn settles(path: &Path, kind: &Kind, other: &Behaviour) -> bool {
    match (kind, &other.kind) {
        (Kind::Resend(_), Kind::Resend(_)) => other.path.starts_with(path),
        (Kind::DerivedFrom(sources), Kind::Twin(twin)) => {
            let links = |a: &Path, b| a == path && sources.contains(b);
            other.origin.is_none() && (links(&other.path, twin) || links(twin, &other.path))
        }
        _ => false,
    }
}

/// Whether it was inferred, or stated in an earlier layer.
fn is_weaker(earlier: &Behaviour, entry: &Entry<BehaviourOverride>) -> bool {
    earlier.origin.as_ref().is_none_or(|origin| origin.layer() < entry.origin.layer())
}

fn behaviour(path: &Path, kind: Kind, entry: &Entry<BehaviourOverride>) -> Behaviour {
    let value = &entry.value;
    Behaviour {
        path: path.clone(),
        kind,
        basis: match value.basis {
            Some(StatedBasis::Observed) => Basis::Observed,
            Some(StatedBasis::Documented) => Basis::Documented,
            Some(StatedBasis::ModelLabelled) => Basis::ModelLabelled,
            None => Basis::Stated,
        },
        reason: value.reason.trim().trim_end_matches('.').to_owned().into(),
        source: value.source.clone(),
        origin: Some(entry.origin.clone()),
    }
}
