//! Warns of what a planned update will do beyond its plan, or cannot do at all.

use std::collections::BTreeSet;

use super::notice::Notice;
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::engine::node::{NULL, Node, Owner};
use crate::engine::site::{Kind, Site};
use crate::engine::update::sieve::{Sieve, attribute_path};
use crate::engine::update::target::{self, Remark};
use crate::engine::{convert, refresh};

/// `None` when the update sends nothing. `is_certain` says that it does, whatever the attributes show.
pub fn warnings(
    root: Site,
    planned: &Node,
    prior: &Node,
    is_certain: bool,
) -> Option<Vec<Diagnostic>> {
    let live = convert::write(root, &refresh::adopt(root, prior));
    let target = target::for_update(root, planned, prior, &live, &mut Sieve::open(root));
    if !is_certain && !target.is_needed {
        return None;
    }
    let mut blockers = BTreeSet::new();
    find_blockers(root, &Path::default(), planned, &mut blockers);
    let blocked = blockers.pop_first().map(|path| Notice::Refused.warning(path));
    let is_blocked = blocked.is_some();
    let remarks = target.remarks.iter().filter_map(|(remark, properties)| {
        let notice = match remark {
            Remark::Required => Notice::SentAgain,
            Remark::Due => Notice::GoesAlong,
            Remark::LeftOut | Remark::Unsendable if is_blocked => return None,
            Remark::LeftOut => Notice::LeftOut,
            Remark::Unsendable => Notice::Refused,
        };
        Some(notice.warning(attribute_path(root, properties)))
    });
    Some(blocked.into_iter().chain(remarks).collect())
}

/// The values that the handler drops when an update lacks them, and that a resource made elsewhere
/// may have although neither the configuration nor state speaks of them.
pub fn values_at_risk(root: Site, planned: &Node, prior: &Node) -> Vec<Path> {
    let mut found = BTreeSet::new();
    find_at_risk(root, &Path::default(), planned, prior, &mut found);
    found.into_iter().collect()
}

fn find_at_risk(site: Site, path: &Path, planned: &Node, prior: &Node, found: &mut BTreeSet<Path>) {
    if !site.table.any(|facts| facts.dropped_when_missing) || site.is_protected() || site.is_inert {
        return;
    }
    if site.is_unreported() {
        if planned.note.owner == Owner::Service && !prior.is_configured() {
            found.insert(path.clone());
        }
    } else if !matches!(site.kind(), Kind::Object(_)) {
        let (element, path) = (site.element(), path.join(Step::Element));
        planned.children().for_each(|each| find_at_risk(element, &path, each, &NULL, found));
    } else if !planned.is_null() && !planned.is_unknown() {
        for (each, site) in site.members() {
            let (planned, prior) = (planned.get(each.name), prior.get(each.name));
            find_at_risk(site, &path.attribute(each.name), planned, prior, found);
        }
    }
}

/// Finds the required values that no read has and no patch may carry.
fn find_blockers(site: Site, path: &Path, planned: &Node, found: &mut BTreeSet<Path>) {
    if planned.is_null() || site.read_only || site.is_inert {
        return;
    }
    if site.table.facts().blocks_updates {
        found.insert(path.clone());
    } else if matches!(site.kind(), Kind::Object(_)) {
        for (each, site) in site.members().filter(|(each, _)| !planned.get(each.name).is_null()) {
            find_blockers(site, &path.attribute(each.name), planned.get(each.name), found);
        }
    } else {
        let (element, path) = (site.element(), path.join(Step::Element));
        planned.children().for_each(|each| find_blockers(element, &path, each, found));
    }
}
