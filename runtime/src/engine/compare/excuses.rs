//! Lists the differences that a comparison excuses, for the log.

use super::reason::Reason;
use super::{Comparison, Mode};
use crate::diagnostic::{Path, Step};
use crate::engine::node::Node;
use crate::engine::site::{Kind, Site};

impl<'a> Comparison<'a> {
    pub fn log_excuses(self, type_name: &str, root: Site, ours: &'a Node, theirs: &Node) {
        if !log::log_enabled!(log::Level::Debug) {
            return;
        }
        let against = match self.mode {
            Mode::Read => "between state and the read",
            Mode::Edit | Mode::Adoption => "between the configuration and state",
        };
        // The line has the path without any map's key, and no value.
        let log = |path: &Path, reason: Reason| {
            log::debug!("{type_name}: {path} differs {against}, and is excused: {reason}");
        };
        self.each_excuse(root, &Path::default(), ours, theirs, &log);
    }

    fn each_excuse(
        self,
        site: Site,
        path: &Path,
        ours: &'a Node,
        theirs: &Node,
        found: &impl Fn(&Path, Reason),
    ) {
        if site.read_only || site.write_only || ours.is_null() || ours.is_identical(theirs) {
            return;
        }
        let agrees = self.agrees(site, ours, theirs);
        match site.kind() {
            _ if agrees && theirs.is_null() => found(path, Reason::Absent),
            Kind::Leaf => {
                self.excuse(site, ours, theirs).into_iter().for_each(|it| found(path, it))
            }
            _ if self.is_transformed(site, ours, theirs) => found(path, Reason::Transform),
            Kind::Object(_) => {
                let within = self.within(site, ours);
                for (each, site) in site.members() {
                    let (ours, theirs) = (ours.get(each.name), theirs.get(each.name));
                    within.each_excuse(site, &path.attribute(each.name), ours, theirs, found);
                }
            }
            Kind::Map => {
                let below = path.join(Step::Element);
                for (key, entry) in ours.members() {
                    self.each_excuse(site.element(), &below, entry, theirs.get(key), found);
                }
            }
            Kind::List => {
                let pairs = self.pairs(site, ours, theirs);
                if agrees && !pairs.keeps_order() {
                    found(path, Reason::Unordered);
                }
                for (index, element) in ours.elements().iter().enumerate() {
                    let (below, partner) = (path.join(site.step(index)), pairs.theirs(index));
                    self.each_excuse(site.element(), &below, element, theirs.at(partner), found);
                }
            }
        }
        let is_collection = matches!(site.kind(), Kind::List | Kind::Map);
        if agrees && is_collection && theirs.children().count() > ours.children().count() {
            found(path, Reason::AddedByService);
        }
    }
}
