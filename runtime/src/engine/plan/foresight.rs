//! Foresees what a planned update will do beyond its plan, or cannot do at all.

use std::collections::BTreeSet;

use ccforge_constraints::codes;

use super::notice::Notice;
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::engine::node::{NULL, Node, Owner};
use crate::engine::site::{Kind, Site};
use crate::engine::update::sieve::{Sieve, attribute_path};
use crate::engine::update::target::{self, Remark};
use crate::engine::{Engine, convert, refresh};

pub struct Foreseen {
    pub warnings: Vec<Diagnostic>,
    /// The blocks that no patch may carry, and that the service is not known to keep.
    pub left_out: Vec<Path>,
}

/// `None` when the update sends nothing. `is_certain` says that it does, whatever the attributes show.
pub fn update(root: Site, planned: &Node, prior: &Node, is_certain: bool) -> Option<Foreseen> {
    let live = convert::write(root, &refresh::adopt(root, prior));
    let target = target::for_update(root, planned, prior, &live, &mut Sieve::open(root));
    if !is_certain && !target.is_needed {
        return None;
    }
    let mut blockers = BTreeSet::new();
    find_blockers(root, &Path::default(), planned, &mut blockers);
    let blocked = blockers.pop_first().map(|path| Notice::Refused.warning(path));
    let is_blocked = blocked.is_some();
    let mut foreseen = Foreseen { warnings: Vec::from_iter(blocked), left_out: Vec::new() };
    for (remark, properties) in &target.remarks {
        let path = attribute_path(root, properties);
        match remark {
            Remark::Required => foreseen.warnings.push(Notice::SentAgain.warning(path)),
            Remark::Due => foreseen.warnings.push(Notice::GoesAlong.warning(path)),
            Remark::LeftOut | Remark::Unsendable if is_blocked => {}
            Remark::LeftOut => foreseen.left_out.push(path),
            Remark::Unsendable => foreseen.warnings.push(Notice::Refused.warning(path)),
        }
    }
    Some(foreseen)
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

pub fn would_drop(engine: &Engine, paths: &[Path]) -> Diagnostic {
    let detail = format!(
        "This resource was made elsewhere. Reads never show these attributes, and the service \
         drops them when an update lacks them:\n{}\nSet each one that the resource has in its \
         configuration. If it has none, or they may go, say so for this one apply:\n\n{}",
        listed(paths),
        engine.lines_that_allow(paths),
    );
    Diagnostic::error("The update could drop values that reads never show", detail)
        .code(codes::plans::WOULD_DROP)
}

pub fn cannot_carry(engine: &Engine, paths: &[Path]) -> Diagnostic {
    let detail = format!(
        "Each of these has a member that is required, write-only and create-only, so Cloud Control \
         takes it in no update:\n{}\nThe service may drop what an update lacks, and no read would \
         show that. Apply with -replace, or let updates go without them:\n\n{}",
        listed(paths),
        engine.lines_that_allow(paths),
    );
    Diagnostic::error("The update could drop a block that it cannot carry", detail)
        .code(codes::plans::BLOCK_LEFT_OUT)
}

fn listed(paths: &[Path]) -> String {
    paths.iter().map(|path| format!("- {path}\n")).collect()
}
