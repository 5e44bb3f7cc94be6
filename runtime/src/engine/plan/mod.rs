//! Plans a resource from its configuration, its prior state and who owns each value.
//!
//! Terraform accepts a prior value in place of a configured one only for a whole attribute, or for
//! the same index of a list. So a collection either stays as it is in state, or is planned
//! "verbatim": in the configuration's order and spelling throughout.

pub mod adoption;
mod collection;
pub mod dependents;
pub mod foresight;
pub mod managed;
pub mod notice;
mod ownership;
mod unconfigured;
pub mod unknowns;

use std::collections::BTreeSet;

use self::notice::Notice;
use self::ownership::{claim, displaced};
use super::compare::{self, Comparison, Mode, Tolerance};
use super::convert;
use super::document::Document;
use super::node::{Data, Node, Note, Owner};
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
pub fn plan(
    comparison: Comparison,
    root: Site,
    config: &Node,
    prior: &Node,
    is_trusting: bool,
) -> Outcome {
    let mut planner = Planner { is_trusting, ..Planner::default() };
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
    if !planner.replace.is_empty() {
        planner.notices.clear();
    }
    let warnings = planner.notices.into_iter().map(|(notice, path)| notice.warning(path)).collect();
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
        let plain = self.plain || self.site.is_plain();
        Self { site, path: self.path.join(step), plain, ..self.clone() }
    }

    /// The path as far as the first collection. Terraform looks a path up in both the prior and the
    /// planned value, where one position may hold two different elements.
    fn outermost(&self) -> Path {
        let attributes = self.path.0.iter().take_while(|step| matches!(step, Step::Attribute(_)));
        Path(attributes.cloned().collect())
    }
}

#[derive(Default)]
struct Planner {
    /// It is the first plan after an import.
    is_trusting: bool,
    replace: BTreeSet<Path>,
    notices: BTreeSet<(Notice, Path)>,
}

/// What an object means for its members that are not configured.
#[derive(Clone, Copy, PartialEq)]
enum Parent {
    New,
    /// It is an entry of a collection, and changes, so the service may make it anew.
    Edited,
    Kept,
}

impl Planner {
    /// Plans a configured value.
    fn value(&mut self, at: &Cursor, config: &Node, prior: &Node) -> Node {
        let agrees = at.comparison.agrees(at.site, config, prior);
        if agrees && !at.verbatim {
            return claim(at, config, prior);
        }
        let data = match (&config.data, at.site.kind()) {
            (Data::Null, _) => Data::Null,
            (Data::Unknown, _) => self.unknown(at, prior),
            (_, Kind::Object(_)) => self.object(at, config, prior).data,
            (_, Kind::List) => self.list(at, config, prior),
            (_, Kind::Map) => self.map(at, config, prior),
            (data, Kind::Leaf) => {
                if !agrees {
                    self.leaf_changed(at, config, prior);
                }
                data.clone()
            }
        };
        let mut planned = Node::new(data, at.owner);
        if planned.is_identical(prior) {
            planned.note = Note { owner: at.owner, written: None, ..prior.note.clone() };
        }
        planned
    }

    fn unknown(&mut self, at: &Cursor, prior: &Node) -> Data {
        self.changed(at);
        self.dropped(at, prior);
        if may_become_create_only(at.site.ty) || !create_only_in_json(at.site, prior).is_null() {
            self.replace.insert(at.outermost());
        }
        Data::Unknown
    }

    fn leaf_changed(&mut self, at: &Cursor, config: &Node, prior: &Node) {
        let Cursor { site, comparison, .. } = *at;
        let was_read = prior.is_null() || (self.is_trusting && prior.note.owner != Owner::User);
        let is_as_read = || comparison.with_mode(Mode::Adoption).agrees(site, config, prior);
        if was_read && !site.write_only && is_as_read() {
            return;
        }
        if prior.is_null() && (site.is_blank(config) || comparison.is_default(site, config)) {
            return;
        }
        self.changed(at);
        let [new, old] = [config, prior].map(|node| create_only_in_json(site, node));
        if !compare::documents_agree(site, &new, &old, Tolerance::Imported) {
            self.replace.insert(at.outermost());
        }
    }

    fn object(&mut self, at: &Cursor, config: &Node, prior: &Node) -> Node {
        let within = Cursor { comparison: at.comparison.within(at.site, config), ..at.clone() };
        if prior.is_null() && config.is_empty() && at.site.inside_create_only && !self.is_trusting {
            self.changed(at);
        }
        let parent = if prior.is_null() {
            Parent::New
        } else if at.verbatim && !at.comparison.agrees(at.site, config, prior) {
            Parent::Edited
        } else {
            Parent::Kept
        };
        let displaced = displaced(at.site, config, prior);
        let members = at.site.map_members(|name, site| {
            let at = within.descend(site, Step::Attribute(name.to_owned()));
            let (config, prior) = (config.get(name), prior.get(name));
            if !config.is_null() && !site.read_only {
                return self.configured(at, config, prior);
            }
            let is_displaced = displaced.iter().any(|each| each.name == name);
            self.left_out(&at, parent, is_displaced, prior)
        });
        Node::new(Data::Object(members), at.owner)
    }

    fn configured(&mut self, mut at: Cursor, config: &Node, prior: &Node) -> Node {
        let is_unknowable = at.site.is_unreported() && at.site.is_create_only() && prior.is_null();
        if !(self.is_trusting && is_unknowable) {
            return self.value(&at, config, prior);
        }
        self.notice(&at, Notice::Adopted);
        at.site.replace = Replace::Never;
        Planner::default().value(&at, config, prior)
    }

    fn notice(&mut self, at: &Cursor, notice: Notice) {
        self.notices.insert((notice, at.outermost()));
    }

    /// Records that the value here really changes.
    fn changed(&mut self, at: &Cursor) {
        match at.site.replace {
            Replace::Never => {}
            Replace::Sometimes => self.notice(at, Notice::MayBeRefused),
            Replace::Always => drop(self.replace.insert(at.outermost())),
        }
    }

    /// Records that a prior value goes, with everything in it.
    fn dropped(&mut self, at: &Cursor, prior: &Node) {
        if !prior.is_null() {
            self.changed(at);
        }
        if at.site.holds_create_only(prior) {
            self.replace.insert(at.outermost());
        }
    }
}

/// The create-only values in a JSON string. Null for any other value.
fn create_only_in_json(site: Site, node: &Node) -> Document {
    if !site.is_json() {
        return Document::Null;
    }
    protected::create_only_part(site, &convert::write(site, node))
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
