//! Terraform plans again during the apply, when every value is known, and holds that plan to the
//! first. The provider cannot tell the two apart, so the first must leave room for any second.

use crate::engine::compare::{self, Comparison};
use crate::engine::node::{Data, Node, Owner};
use crate::engine::site::{Kind, Site};
use crate::schema::Type;

/// Makes a whole collection unknown if it may turn out to agree with state, which holds it in
/// another order or spelling: the second plan would then keep that.
pub fn leave_open(
    comparison: Comparison,
    site: Site,
    config: &Node,
    planned: &mut Node,
    prior: &Node,
) {
    if config.is_known() || config.is_unknown() || prior.is_null() {
        return;
    }
    if matches!(site.kind(), Kind::Object(_)) && site.transform().is_none() {
        let within = comparison.within(site, config);
        for (each, site) in site.members() {
            let Some(planned) = planned.get_mut(each.name) else { return };
            leave_open(within, site, config.get(each.name), planned, prior.get(each.name));
        }
    } else if !fits(site, planned, prior) && could_agree(comparison, site, config, prior) {
        *planned = Node::new(Data::Unknown, Owner::User);
    }
}

/// Whether unknown values break Terraform's rule that a configured value is planned as it is
/// written, or as state has it at the same index. They do in a collection that was left open, and
/// in one that keeps the order of state.
pub fn departs_from_config(site: Site, config: &Node, planned: &Node, prior: &Node) -> bool {
    !planned.is_known() && departs(site, config, planned, prior)
}

fn departs(site: Site, config: &Node, planned: &Node, prior: &Node) -> bool {
    if config.is_null() || config.is_unknown() || (planned.is_identical(prior) && !prior.is_null())
    {
        return false;
    }
    match (&config.data, &planned.data) {
        (Data::List(written), Data::List(kept)) if written.len() == kept.len() => {
            let mut pairs = written.iter().zip(kept).enumerate();
            !matches!(site.ty, Type::Set(..))
                && pairs.any(|(at, (a, b))| departs(site.element(), a, b, prior.at(Some(at))))
        }
        (Data::Object(written), Data::Object(kept)) => {
            let has_more = matches!(site.kind(), Kind::Map) && kept.len() != written.len();
            has_more
                || written.iter().any(|(name, each)| {
                    departs(site.child(name), each, planned.get(name), prior.get(name))
                })
        }
        _ => !planned.is_identical(config),
    }
}

/// Whether the configuration may agree with state, once its unknown values are known.
pub fn could_agree(comparison: Comparison, site: Site, config: &Node, prior: &Node) -> bool {
    if config.is_known() {
        return comparison.agrees(site, config, prior);
    }
    if config.is_unknown() || site.transform().is_some() {
        return true;
    }
    let own = prior.children().filter(|each| !compare::is_unconfigured_setting(site, each));
    match site.kind() {
        Kind::Object(_) => {
            let within = comparison.within(site, config);
            site.members().all(|(each, site)| {
                could_agree(within, site, config.get(each.name), prior.get(each.name))
            })
        }
        _ if own.count() > config.children().count() => false,
        Kind::List => {
            let pairs = comparison.matches(site, config, prior);
            pairs.ours_alone().into_iter().map(|index| &config.elements()[index]).all(|element| {
                let could = |other| could_agree(comparison, site.element(), element, other);
                !element.is_known() && prior.elements().iter().any(could)
            })
        }
        _ => config
            .members()
            .all(|(key, entry)| could_agree(comparison, site.element(), entry, prior.get(key))),
    }
}

/// Whether Terraform would take `later` for what `early` promised.
pub fn fits(site: Site, early: &Node, later: &Node) -> bool {
    match (&early.data, &later.data) {
        (Data::Unknown, _) => true,
        (Data::List(ours), Data::List(theirs)) => {
            let fit = |ours, theirs| fits(site.element(), ours, theirs);
            if ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| fit(a, b)) {
                return true;
            }
            matches!(site.ty, Type::Set(..))
                && ours.len() >= theirs.len()
                && ours.iter().all(|a| theirs.iter().any(|b| fit(a, b)))
                && theirs.iter().all(|b| ours.iter().any(|a| fit(a, b)))
        }
        (Data::Object(ours), Data::Object(theirs)) => (ours.keys().chain(theirs.keys()))
            .all(|name| fits(site.child(name), early.get(name), later.get(name))),
        _ => early.is_identical(later),
    }
}
