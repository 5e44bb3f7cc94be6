//! Finds a planned value in the configuration and in the prior state, whose lists may be in other
//! orders.

use super::compare::Comparison;
use super::node::Node;
use super::site::Site;
use crate::diagnostic::{Path, Step};

/// Where the configuration has what was planned at this path.
pub fn in_config<'a>(
    comparison: Comparison<'a>,
    root: Site,
    config: &'a Node,
    planned: &Node,
    path: &Path,
) -> Path {
    let partner = |site: Site, config: &'a Node, planned: &Node, index: usize| {
        let (written, kept) = (config.elements(), planned.elements());
        let agree = |(written, kept)| comparison.agrees(site.element(), written, kept);
        if written.len() == kept.len() && written.iter().zip(kept).all(agree) {
            return Some(index);
        }
        comparison.matches(site, config, planned).ours(index)
    };
    follow(root, config, planned, path, partner).unwrap_or_else(|| path.clone())
}

/// Where the prior state has what the plan continues at this path. `None` for a new element.
pub fn in_prior<'a>(
    comparison: Comparison<'a>,
    root: Site,
    prior: &'a Node,
    planned: &'a Node,
    path: &Path,
) -> Option<Path> {
    follow(root, prior, planned, path, |site, prior, planned, index| {
        comparison.origins(site, planned, prior).theirs(index)
    })
}

fn follow<'o, 'p>(
    mut site: Site,
    mut other: &'o Node,
    mut planned: &'p Node,
    path: &Path,
    partner: impl Fn(Site, &'o Node, &'p Node, usize) -> Option<usize>,
) -> Option<Path> {
    let mut found = Path::default();
    for step in &path.0 {
        match step {
            Step::Attribute(name) | Step::Key(name) => {
                (site, other, planned) = (site.child(name), other.get(name), planned.get(name));
                found.0.push(step.clone());
            }
            Step::Index(index) => {
                let element = planned.elements().get(*index)?;
                let position = partner(site, other, planned, *index)?;
                (site, other, planned) = (site.element(), other.at(Some(position)), element);
                found.0.push(Step::Index(position));
            }
            Step::Element => return None,
        }
    }
    Some(found)
}
