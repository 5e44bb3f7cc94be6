//! Plans a resource from its configuration, its prior state and who owns each value.
//!
//! Terraform accepts a prior value in place of a configured one only for a whole attribute, or for
//! the same index of a list. So a collection either stays as it is in state, or is planned
//! "verbatim": in the configuration's order and spelling throughout.

pub mod dependents;
pub mod foresight;
mod notice;
mod ownership;

use std::collections::BTreeSet;

use self::notice::Notice;
use self::ownership::{claim, displaced, release};
use super::compare::{self, Comparison, Mode, Tolerance};
use super::convert;
use super::node::{Data, NULL, Node, Origin, Owner};
use super::site::{Kind, Site};
use super::update::protected;
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::schema::{Replace, Type};

pub struct Outcome {
    pub planned: Node,
    pub replace: Vec<Path>,
    pub warnings: Vec<Diagnostic>,
}

/// Plans a create when `prior` is null, and an update otherwise.
pub fn plan<'a>(
    comparison: Comparison<'a>,
    root: Site,
    config: &'a Node,
    prior: &Node,
    imported: bool,
) -> Outcome {
    let mut planner = Planner { imported, ..Planner::default() };
    let at = Cursor {
        site: root,
        path: Path::default(),
        comparison,
        owner: Owner::User,
        verbatim: false,
        undecided: false,
        plain: false,
    };
    let planned = planner.object(&at, config, prior);
    if prior.is_null() {
        return Outcome { planned, replace: Vec::new(), warnings: Vec::new() };
    }
    let notices = planner.notices.into_iter().filter(|_| planner.replace.is_empty());
    let warnings = notices.map(|(notice, path)| notice.warning(path)).collect();
    Outcome { planned, replace: planner.replace.into_iter().collect(), warnings }
}

#[derive(Clone)]
struct Cursor<'a> {
    site: Site,
    path: Path,
    comparison: Comparison<'a>,
    /// Who supplies what stands in for the configuration: the user, or a default.
    owner: Owner,
    verbatim: bool,
    /// Unknown values hide which prior element this is. The plan made during the apply will know,
    /// and must not contradict this one, so nothing unconfigured is promised.
    undecided: bool,
    /// Inside a collection of collections, which Terraform types as a plain value. Its objects have
    /// no computed members, so the plan must leave null what the configuration does.
    plain: bool,
}

impl Cursor<'_> {
    fn descend(&self, site: Site, step: Step) -> Self {
        let plain = self.plain || dependents::is_plain(self.site, site);
        Self { site, path: self.path.join(step), plain, ..self.clone() }
    }
}

#[derive(Default)]
struct Planner {
    imported: bool,
    replace: BTreeSet<Path>,
    notices: BTreeSet<(Notice, Path)>,
}

impl Planner {
    /// Plans a configured value.
    fn value<'a>(&mut self, at: &Cursor<'a>, config: &'a Node, prior: &Node) -> Node {
        let agrees = at.comparison.agrees(at.site, config, prior);
        if agrees && !at.verbatim {
            return claim(at, config, prior);
        }
        let data = match (&config.data, at.site.kind()) {
            (Data::Null, _) => Data::Null,
            (Data::Unknown, _) => {
                self.changed(at);
                self.dropped(at, prior);
                if may_become_create_only(at.site.ty) {
                    self.replace.insert(outermost(&at.path));
                }
                Data::Unknown
            }
            (_, Kind::Object(_)) => return self.object(at, config, prior),
            (_, Kind::List) => self.list(at, config, prior),
            (_, Kind::Map) => self.map(at, config, prior),
            (data, Kind::Leaf) => {
                if !agrees {
                    self.leaf_changed(at, config, prior);
                }
                data.clone()
            }
        };
        Node::new(data, at.owner)
    }

    fn leaf_changed<'a>(&mut self, at: &Cursor<'a>, config: &'a Node, prior: &Node) {
        let unseen = prior.is_null() || (self.imported && prior.note.owner != Owner::User);
        if unseen
            && at.comparison.with_mode(Mode::Adoption).agrees(at.site, config, prior)
            && !at.site.write_only
        {
            return;
        }
        if prior.is_null()
            && (at.site.is_blank(config) || at.comparison.is_default(at.site, config))
        {
            return;
        }
        self.changed(at);
        if at.site.is_json() {
            let [new, old] = [config, prior]
                .map(|node| protected::create_only_part(at.site, &convert::write(at.site, node)));
            if !compare::documents_agree(at.site, &new, &old, Tolerance::Imported) {
                self.replace.insert(outermost(&at.path));
            }
        }
    }

    fn object<'a>(&mut self, at: &Cursor<'a>, config: &'a Node, prior: &Node) -> Node {
        let within = Cursor { comparison: at.comparison.within(at.site, config), ..at.clone() };
        if prior.is_null() && config.is_empty() && at.site.inside_create_only && !self.imported {
            self.changed(at);
        }
        let displaced = displaced(at.site, config, prior);
        let edited = at.verbatim && !at.comparison.agrees(at.site, config, prior);
        let members = at.site.members().map(|(attribute, site)| {
            let mut at = within.descend(site, Step::Attribute(attribute.name.to_owned()));
            let (config, before) = (config.get(attribute.name), prior.get(attribute.name));
            let (unknown, may_differ) = (Node::unknown(), edited && !site.table.follows());
            let planned = if !config.is_null() && !site.read_only {
                if self.imported
                    && site.is_unreported()
                    && site.is_create_only()
                    && before.is_null()
                {
                    self.notices.insert((Notice::Adopted, outermost(&at.path)));
                    at.site.replace = Replace::Never;
                    Planner::default().value(&at, config, before)
                } else {
                    self.value(&at, config, before)
                }
            } else if at.undecided || (site.read_only && (prior.is_null() || may_differ)) {
                unknown
            } else if site.read_only {
                before.clone()
            } else if prior.is_null() {
                initial(&at)
            } else if displaced.iter().any(|each| each.name == attribute.name) {
                unknown
            } else {
                self.unconfigured(&at, before)
            };
            let is_left_null = at.plain && config.is_null();
            (attribute.name.to_owned(), if is_left_null { Node::default() } else { planned })
        });
        Node::new(Data::Object(members.collect()), at.owner)
    }

    /// Plans an attribute that the configuration leaves out of an existing object.
    fn unconfigured(&mut self, at: &Cursor, prior: &Node) -> Node {
        let site = at.site;
        if at.comparison.agrees(site, &NULL, prior) {
            return release(at, prior);
        }
        if prior.note.owner.is_configured() {
            if site.inside_create_only {
                self.changed(at);
                return initial(at);
            }
            // The object stays for the sake of a create-only member, so its required ones stay too.
            if site.is_create_only() || site.is_required() {
                self.notices.insert((Notice::Stays, outermost(&at.path)));
                return prior.disowned();
            }
            match site.kind() {
                _ if !site.holds_create_only(prior) => {}
                Kind::Object(_) => return self.object(at, &NULL, prior),
                _ => {
                    self.notices.insert((Notice::Stays, outermost(&at.path)));
                    return prior.disowned();
                }
            }
        }
        self.changed(at);
        if prior.note.owner.is_configured() && site.table.cannot_reset() && site.default().is_none()
        {
            self.notices.insert((Notice::RemovalIgnored, outermost(&at.path)));
        }
        match convert::default(site) {
            Some(default) => plan_default(at, &default, prior),
            None => initial(at),
        }
    }

    fn list<'a>(&mut self, at: &Cursor<'a>, config: &'a Node, prior: &Node) -> Data {
        let pairs = at.comparison.pairs(at.site, config, prior);
        if !pairs.keeps_order() && at.comparison.order_matters(at.site, config, prior) {
            self.changed(at);
        }
        for gone in pairs.theirs_alone().into_iter().map(|index| &prior.elements()[index]) {
            if !compare::is_unconfigured_setting(at.site, gone) {
                self.dropped(&Cursor { site: at.site.element(), ..at.clone() }, gone);
            }
        }
        let has_doubt = !config.is_known() && !prior.is_empty();
        let elements = config.elements().iter().enumerate().map(|(index, element)| {
            let before = prior.at(pairs.theirs(index));
            let mut at = at.descend(at.site.element(), at.site.step(index));
            at.verbatim = true;
            at.undecided |= has_doubt && !at.comparison.agrees(at.site, element, before);
            let mut planned = self.entry(&at, element, before);
            if matches!(planned.data, Data::Object(_)) && !prior.is_empty() {
                planned.note.origin = Some(pairs.theirs(index).map_or(Origin::New, Origin::Index));
            }
            planned
        });
        Data::List(elements.collect())
    }

    fn map<'a>(&mut self, at: &Cursor<'a>, config: &'a Node, prior: &Node) -> Data {
        let entry_at = |key: &String| Cursor {
            verbatim: true,
            ..at.descend(at.site.element(), Step::Key(key.clone()))
        };
        for (key, gone) in prior.members().filter(|(key, _)| config.get(key).is_null()) {
            if !compare::is_unconfigured_setting(at.site, gone) {
                self.dropped(&entry_at(key), gone);
            }
        }
        let entries = config
            .members()
            .map(|(key, entry)| (key.clone(), self.entry(&entry_at(key), entry, prior.get(key))));
        Data::Object(entries.collect())
    }

    /// Plans an element or a map's entry. Unlike an attribute, an empty one is more than an absent one.
    fn entry<'a>(&mut self, at: &Cursor<'a>, config: &'a Node, prior: &Node) -> Node {
        if prior.is_null() && !config.is_null() && config.is_empty() && !self.imported {
            self.changed(at);
        }
        self.value(at, config, prior)
    }

    /// Records that the value here really changes.
    fn changed(&mut self, at: &Cursor) {
        match at.site.replace {
            Replace::Never => false,
            Replace::Sometimes => self.notices.insert((Notice::MayBeRefused, outermost(&at.path))),
            Replace::Always => self.replace.insert(outermost(&at.path)),
        };
    }

    /// Records that a prior value goes, with everything in it.
    fn dropped(&mut self, at: &Cursor, prior: &Node) {
        if !prior.is_null() {
            self.changed(at);
        }
        if at.site.holds_create_only(prior) {
            self.replace.insert(outermost(&at.path));
        }
    }
}

/// The plan for an unconfigured attribute that has no value yet.
fn initial(at: &Cursor) -> Node {
    match convert::default(at.site) {
        Some(default) => plan_default(at, &default, &NULL),
        None => {
            Node::new(if at.site.write_only { Data::Null } else { Data::Unknown }, Owner::Service)
        }
    }
}

/// Plans a default as if it were configured. A planner of its own keeps it from forcing replacement.
fn plan_default(at: &Cursor, default: &Node, prior: &Node) -> Node {
    Planner::default().value(
        &Cursor { owner: Owner::Default, verbatim: true, ..at.clone() },
        default,
        prior,
    )
}

/// Whether an unknown value of this type could turn out to hold a create-only one.
fn may_become_create_only(ty: Type) -> bool {
    match ty {
        Type::Object(shape) => shape
            .attributes
            .iter()
            .any(|each| each.replace == Replace::Always || may_become_create_only(each.ty)),
        Type::List(element, ..) | Type::Set(element, _) | Type::Map(element, _) => {
            may_become_create_only(*element)
        }
        _ => false,
    }
}

/// The path as far as the first collection. Terraform looks a path up in both the prior and the
/// planned value, where one position may hold two different elements.
fn outermost(path: &Path) -> Path {
    Path(path.0.iter().take_while(|step| matches!(step, Step::Attribute(_))).cloned().collect())
}
