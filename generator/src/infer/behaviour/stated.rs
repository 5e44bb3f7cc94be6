//! Applies one `[[behaviour]]` override to the table.

use std::mem::discriminant;

use super::table::Table;
use super::target::{Misfit, Target};
use crate::infer::marks::Remarks;
use crate::load::overrides::{BehaviourOverride, Entry, KeepsDataOverride, ListOrder};
use crate::model::Resource;
use crate::model::behaviour::{Behaviour, KeepsData, Kind, Path, Spelling};
use crate::model::origin::Layer;
use crate::support::pointer;

pub fn apply(
    resource: &Resource,
    entry: &Entry<BehaviourOverride>,
    table: &mut Table,
    report: &mut Remarks,
) {
    if let Some(target) = find(resource, entry, &entry.value.pointer, report) {
        Stater { resource, target, entry, table, report }.every_key(&entry.value);
    }
}

/// A schema may move from under any override, so a pointer that dangles is at most a warning. A
/// baseline is written for other versions of the schema too, and there it is not even that.
pub fn find<'a, T>(
    resource: &'a Resource,
    entry: &Entry<T>,
    pointer: &str,
    report: &mut Remarks,
) -> Option<Target<'a>> {
    let target = Target::find(resource, pointer);
    if target.is_none() && entry.is_own() {
        let type_name = &resource.type_name;
        let message = format!("{type_name} declares no property at {pointer}");
        let remedy = format!("correct it; `ccforge explain {type_name}` shows the pointers");
        report.idle_overrides.push(entry.origin.error(message, remedy));
    }
    target
}

struct Stater<'a> {
    resource: &'a Resource,
    target: Target<'a>,
    entry: &'a Entry<BehaviourOverride>,
    table: &'a mut Table,
    report: &'a mut Remarks,
}

impl Stater<'_> {
    fn every_key(&mut self, value: &BehaviourOverride) {
        let order =
            |order| if order == ListOrder::Ordered { Kind::Ordered } else { Kind::Unordered };
        let keeps_data = |keeps| match keeps {
            KeepsDataOverride::WhenSet => Kind::DeleteOnly(KeepsData::WhenSet),
            KeepsDataOverride::When(all) => Kind::DeleteOnly(KeepsData::When(all)),
        };
        if let Some(spellings) = &value.spelling {
            self.spellings(spellings);
        }
        self.state("order", value.order.map(order));
        if let Some(names) = &value.key {
            self.flag("key", Some(!names.is_empty()), Kind::Key(names.clone()));
        }
        self.flag("extended", value.extended, Kind::Extended);
        if value.holds_tags.is_some() {
            self.flag("holds_tags", value.holds_tags, Kind::HoldsTags(self.target.tag_key()));
        }
        self.flag("read_back", value.read_back.map(|is_read| !is_read), Kind::NotReadBack);
        self.state("usual", value.usual.clone().map(Kind::Usual));
        self.flag("removal_ignored", value.removal_ignored, Kind::Reset(None));
        if value.reset.is_some() && value.removal_ignored == Some(false) {
            self.refuse("reset", ("`removal_ignored` is false", "remove one of the two"));
        } else {
            self.state("reset", value.reset.clone().map(|reset| Kind::Reset(Some(reset))));
        }
        if let Some(pointer) = &value.twin {
            self.twin(pointer);
        }
        self.links("derived_from", value.derived_from.as_deref(), Kind::DerivedFrom);
        self.state("resend", value.resend.map(Kind::Resend));
        self.flag("empty_refused", value.empty_refused, Kind::EmptyRefused);
        let follows = match value.follows.as_deref() {
            Some([only]) if only == pointer::ROOT => Some(Kind::FollowsEveryUpdate),
            pointers => pointers.and_then(|all| self.paths(all)).map(Kind::Follows),
        };
        self.state("follows", follows);
        self.flag("reported", value.reported, Kind::Reported);
        self.flag("managed_elsewhere", value.managed_elsewhere, Kind::ManagedElsewhere);
        self.links("goes_with", value.goes_with.as_deref(), Kind::GoesWith);
        self.flag("dropped_when_missing", value.dropped_when_missing, Kind::DroppedWhenMissing);
        self.flag("delete_only", value.delete_only, Kind::DeleteOnly(KeepsData::Never));
        self.state("keeps_data", value.keeps_data.clone().map(keeps_data));
    }

    fn state(&mut self, key: &str, kind: Option<Kind>) {
        let Some(kind) = kind else { return };
        if let Some(misfit) = self.target.misfit(&kind) {
            return self.refuse(key, misfit);
        }
        let (path, entry) = (&self.target.path, self.entry);
        // A baseline gathers facts from several sources, and one without a value denies no other.
        let has_reset = |it: &Behaviour| matches!(it.kind, Kind::Reset(Some(_)));
        if kind == Kind::Reset(None) && entry.baseline && self.table.at(path).iter().any(has_reset)
        {
            return;
        }
        if matches!(kind, Kind::Resend(_) | Kind::DerivedFrom(_)) {
            self.table.remove_everywhere(|it| is_weaker(it, entry) && settles(path, &kind, it));
        }
        self.table.put(behaviour(path, kind, entry));
    }

    /// `false` takes away what inference or an earlier override said of this kind.
    fn flag(&mut self, key: &str, holds: Option<bool>, kind: Kind) {
        let is_alike = |earlier: &Behaviour| discriminant(&earlier.kind) == discriminant(&kind);
        match holds {
            Some(true) => self.state(key, Some(kind)),
            Some(false) => self.table.remove(&self.target.path, is_alike),
            None => {}
        }
    }

    /// So does an empty list.
    fn links(&mut self, key: &str, pointers: Option<&[String]>, kind: fn(Vec<Path>) -> Kind) {
        if let Some(paths) = pointers.and_then(|all| self.paths(all)) {
            self.flag(key, Some(!paths.is_empty()), kind(paths));
        }
    }

    fn paths(&mut self, pointers: &[String]) -> Option<Vec<Path>> {
        let path = |it: &String| Some(find(self.resource, self.entry, it, self.report)?.path);
        pointers.iter().map(path).collect()
    }

    fn twin(&mut self, pointer: &str) {
        if pointer.is_empty() {
            let path = &self.target.path;
            self.table.remove_everywhere(|earlier| {
                matches!(&earlier.kind, Kind::Twin(other) if other == path || earlier.path == *path)
            });
        } else if let Some(other) = find(self.resource, self.entry, pointer, self.report) {
            self.state("twin", Some(Kind::Twin(other.path)));
        }
    }

    fn spellings(&mut self, all: &[Spelling]) {
        if all.len() > 1 && all.contains(&Spelling::Exact) {
            let misfit = ("`exact` allows no other spelling", "remove one of them");
            return self.refuse("spelling", misfit);
        }
        if let Some(misfit) = all.iter().find_map(|it| self.target.misfit(&Kind::Spelling(*it))) {
            return self.refuse("spelling", misfit);
        }
        let (path, entry) = (&self.target.path, self.entry);
        if !entry.baseline || all.is_empty() {
            self.table.remove(path, |earlier| matches!(earlier.kind, Kind::Spelling(_)));
        }
        // Plain JSON is what an override says of a document that is wrongly taken for a policy.
        if all.contains(&Spelling::Json) {
            let policy = Kind::Spelling(Spelling::Policy);
            self.table.remove(path, |earlier| earlier.kind == policy && earlier.origin.is_none());
        }
        self.table.put_all(all.iter().map(|it| behaviour(path, Kind::Spelling(*it), entry)));
    }

    /// A key that cannot apply is an error in the project's own file, and a warning in its baseline.
    fn refuse(&mut self, key: &str, (why, remedy): Misfit) {
        let Entry { origin, value, .. } = self.entry;
        let error =
            origin.error(format!("`{key}` cannot apply to {}: {why}", value.pointer), remedy);
        if self.entry.is_own() {
            self.report.errors.push(error);
        } else if origin.layer() == Layer::Project {
            self.report.idle_overrides.push(error);
        }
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
