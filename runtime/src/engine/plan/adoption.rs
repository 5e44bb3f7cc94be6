//! The secrets that the first plan after an import takes on trust. Sending one would reset a
//! password, or generate a secret anew.

use crate::diagnostic::Path;
use crate::engine::node::{Node, Owner};
use crate::engine::site::Site;

/// Puts them into the prior state, as if it had always held them, and gives their paths.
pub fn adopt_secrets(root: Site, wanted: &Node, prior: &mut Node) -> Vec<Path> {
    let mut adopted = Vec::new();
    adopt_below(root, root, &Path::default(), wanted, prior, &mut adopted);
    adopted
}

fn adopt_below(
    root: Site,
    site: Site,
    path: &Path,
    wanted: &Node,
    prior: &mut Node,
    adopted: &mut Vec<Path>,
) {
    for (each, site) in site.members() {
        let wanted = wanted.get(each.name);
        if wanted.is_null() || site.is_protected() {
            continue;
        }
        let Some(prior) = prior.get_mut(each.name) else { return };
        let path = path.attribute(each.name);
        if !site.write_only {
            adopt_below(root, site, &path, wanted, prior, adopted);
        } else if prior.is_null() && wanted.is_known() && is_secret(root, site, wanted) {
            *prior = wanted.clone();
            prior.visit(&|part| {
                part.note.owner = if part.is_null() { Owner::Service } else { Owner::User };
            });
            adopted.push(path);
        }
    }
}

/// A block that goes out with every update does no harm in the first, whatever it holds.
fn is_secret(root: Site, site: Site, value: &Node) -> bool {
    let twin = |path: &&[&str]| path.iter().fold(root, |site, property| site.property(property));
    site.sensitive
        || site.table.facts().twins.iter().map(twin).any(|twin| twin.sensitive)
        || (!site.table.resends && site.any(value, &|part, _| part.sensitive))
}
