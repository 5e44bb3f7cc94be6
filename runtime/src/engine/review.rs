//! Gives state the notes that it lacks, and takes away those that today's facts contradict.

use super::compare::Comparison;
use super::node::{Data, Node, Owner, Report};
use super::refresh;
use super::site::Site;

/// Makes the notes for state that has none, because it was imported or written by another provider.
/// A value that is its default or its reset is held to it, and any other stands.
pub fn presume(comparison: Comparison, site: Site, state: &mut Node) {
    if site.read_only {
        return;
    }
    refresh::hold_to_fallback(comparison, site, state);
    // The service may never have reported `allow = {}`, nor a create-only value, whose loss would
    // replace the resource. The next read that has the value clears this note.
    let is_create_only_leaf = site.is_create_only() && matches!(state.data, Data::Scalar(_));
    if !site.is_blank(state) && (state.is_empty() || is_create_only_leaf) {
        state.note.report = Some(Report::Omitted);
    }
    for (site, child) in site.children_of(state) {
        presume(comparison, site, child);
    }
}

/// Says whether the value holds one that reads are now known to report, and that was noted as left
/// out of them. The next read then shows whether the resource has it.
pub fn update_notes(comparison: Comparison, site: Site, state: &mut Node) -> bool {
    let is_default = state.note.owner == Owner::Default;
    if is_default && site.fallback().is_some() {
        return false;
    }
    if is_default {
        state.note.owner = Owner::Service;
    }
    let mut is_doubted = state.is_omitted()
        && site.table.is_reported()
        && !site.is_create_only()
        && comparison.must_show(site, state);
    if is_doubted {
        state.visit(&|part| part.note.report = None);
    }
    for (below, child) in site.children_of(state) {
        let holds_doubted = update_notes(comparison, below, child);
        is_doubted |= holds_doubted;
    }
    if is_doubted && state.is_omitted() {
        state.note.report = None;
    }
    is_doubted
}
