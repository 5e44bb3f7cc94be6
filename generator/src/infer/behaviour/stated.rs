//! Applies one `[[behaviour]]` override to the table.

use std::mem::discriminant;

use super::table::Table;
use super::target::{Misfit, Target};
use crate::load::overrides::{BehaviourOverride, Entry, KeepsDataOverride, ListOrder};
use crate::model::Resource;
use crate::model::behaviour::{Behaviour, KeepsData, Kind, Path, Spelling};
use crate::model::origin::Layer;
use crate::support::pointer;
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
    let value = &entry.value;
    let dangling = |pointer: &str| dangling(resource, entry, pointer);
    let Some(target) = Target::find(resource, &value.pointer) else {
        return warnings.extend(dangling(&value.pointer));
    };
    for (key, statement) in statements(resource, &target, value) {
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
        let message = format!("`{key}` cannot apply to {}: {why}", value.pointer);
        refuse(entry, entry.origin.error(message, remedy), warnings, errors);
    }
}

/// The warning for a pointer that leads nowhere, if the entry deserves one.
pub fn dangling<T>(resource: &Resource, entry: &Entry<T>, pointer: &str) -> Option<Error> {
    let type_name = &resource.type_name;
    let message = format!("{type_name} declares no property at {pointer}");
    let remedy = format!("correct it; `ccforge explain {type_name}` shows the pointers");
    entry.is_own().then(|| entry.origin.error(message, remedy))
}

/// A key that cannot apply is an error in the project's own file, and a warning in its baseline.
fn refuse<T>(entry: &Entry<T>, error: Error, warnings: &mut Vec<Error>, errors: &mut Errors) {
    if entry.is_own() {
        errors.push(error);
    } else if entry.origin.layer() == Layer::Project {
        warnings.push(error);
    }
}

fn statements(
    resource: &Resource,
    target: &Target,
    value: &BehaviourOverride,
) -> Vec<(&'static str, Statement)> {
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
    let linked = |pointers: &[String], kind: fn(Vec<Path>) -> Kind| {
        if pointers.is_empty() {
            Statement::Denied(kind(Vec::new()))
        } else {
            paths(pointers, kind)
        }
    };
    let follows = |pointers: &Vec<String>| {
        if *pointers == [pointer::ROOT] {
            return Statement::Holds(Kind::FollowsEveryUpdate);
        }
        paths(pointers, Kind::Follows)
    };
    let keeps_data = |keeps| match keeps {
        KeepsDataOverride::WhenSet => Statement::Holds(Kind::DeleteOnly(KeepsData::WhenSet)),
        KeepsDataOverride::When(all) => Statement::Holds(Kind::DeleteOnly(KeepsData::When(all))),
    };
    let all = [
        ("spelling", value.spelling.as_ref().map(spelling)),
        ("order", value.order.map(order)),
        ("key", value.key.clone().map(|names| flag(!names.is_empty(), Kind::Key(names)))),
        ("extended", value.extended.map(|holds| flag(holds, Kind::Extended))),
        (
            "holds_tags",
            value.holds_tags.map(|holds| flag(holds, Kind::HoldsTags(target.tag_key()))),
        ),
        ("read_back", value.read_back.map(|is_read| flag(!is_read, Kind::NotReadBack))),
        ("usual", value.usual.clone().map(|usual| Statement::Holds(Kind::Usual(usual)))),
        ("removal_ignored", value.removal_ignored.map(|holds| flag(holds, Kind::Reset(None)))),
        ("reset", value.reset.clone().map(reset)),
        ("twin", value.twin.as_ref().map(twin)),
        ("derived_from", value.derived_from.as_ref().map(|all| linked(all, Kind::DerivedFrom))),
        ("resend", value.resend.map(|resend| Statement::Holds(Kind::Resend(resend)))),
        ("empty_refused", value.empty_refused.map(|holds| flag(holds, Kind::EmptyRefused))),
        ("follows", value.follows.as_ref().map(follows)),
        ("reported", value.reported.map(|holds| flag(holds, Kind::Reported))),
        ("managed_elsewhere", value.managed_elsewhere.map(|it| flag(it, Kind::ManagedElsewhere))),
        ("goes_with", value.goes_with.as_ref().map(|all| linked(all, Kind::GoesWith))),
        (
            "dropped_when_missing",
            value.dropped_when_missing.map(|it| flag(it, Kind::DroppedWhenMissing)),
        ),
        ("delete_only", value.delete_only.map(|it| flag(it, Kind::DeleteOnly(KeepsData::Never)))),
        ("keeps_data", value.keeps_data.clone().map(keeps_data)),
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
        Statement::Denied(kind) => {
            table.remove(path, |earlier| discriminant(&earlier.kind) == discriminant(&kind));
        }
        Statement::Spellings(spellings) => {
            if !entry.baseline || spellings.is_empty() {
                table.remove(path, |earlier| matches!(earlier.kind, Kind::Spelling(_)));
            }
            // Plain JSON is what an override says of a document that is wrongly taken for a policy.
            if spellings.contains(&Spelling::Json) {
                let policy = Kind::Spelling(Spelling::Policy);
                table.remove(path, |earlier| earlier.kind == policy && earlier.origin.is_none());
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
        basis: value.basis.into(),
        reason: value.reason.trim().trim_end_matches('.').to_owned().into(),
        source: value.source.clone(),
        origin: Some(entry.origin.clone()),
    }
}
