//! Warns of what a planned update will do beyond its plan, or cannot do at all.

use std::collections::BTreeSet;

use super::notice::Notice;
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::engine::node::Node;
use crate::engine::site::{Kind, Site};
use crate::engine::update::refusals::{Refusals, Sieve, attribute_path};
use crate::engine::update::target;
use crate::engine::{convert, refresh};

/// `is_certain` says that something is sent, whatever the attributes show.
pub fn warnings(root: Site, planned: &Node, prior: &Node, is_certain: bool) -> Vec<Diagnostic> {
    let mut blockers = BTreeSet::new();
    find_blockers(root, &Path::default(), planned, &mut blockers);
    if blockers.is_empty() && !root.table.holds_back() {
        return Vec::new();
    }
    let live = convert::write(root, &refresh::adopt(root, prior));
    let refusals = Refusals::default();
    let target = target::for_update(root, planned, prior, &live, &mut Sieve::new(&refusals));
    if !is_certain && !target.is_needed {
        return Vec::new();
    }
    let forced =
        target.forced.iter().map(|path| Notice::SentAgain.warning(attribute_path(root, path)));
    blockers.into_iter().take(1).map(|path| Notice::Refused.warning(path)).chain(forced).collect()
}

/// Finds the required values that no read has and no patch may carry.
fn find_blockers(site: Site, path: &Path, planned: &Node, found: &mut BTreeSet<Path>) {
    if planned.is_null() || site.read_only || site.table.is_withdrawn {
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
