//! Decides which unknown members are slips, and what their writer may have meant.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Site, slip};
use crate::report::{Report, Slip};
use crate::syntax::Key;
use crate::value::{Candidate, Certainty, Literal, Object, Value};

const MOST_SUGGESTIONS: usize = 3;

/// An object with members that its place lacks. They are slips unless something else reads them,
/// which is known only once every block has been compared.
pub(super) struct Suspect<'a> {
    pub site: Site<'a>,
    pub object: Candidate,
    pub known: Vec<&'a str>,
}

/// The members that have been named, each by where it is written.
type Blamed = HashSet<(*const Key, Arc<str>)>;

/// An object that may be meant for another place is blamed only if most of it fits this one.
pub(super) fn judge(suspect: &Suspect, blamed: &mut Blamed, report: &mut Report) {
    let Suspect { site, object: whole, known } = suspect;
    let Literal::Object(Object { members, .. }) = whole.literal() else { return };
    let is_doubtful = |it: &Candidate| it.certainty.min(whole.certainty) == Certainty::Doubtful;
    let (mut fitting, mut unfitting, mut dropped) = (0, 0, Vec::new());
    for (name, value) in members.iter().filter(|_| whole.certainty > Certainty::Unused) {
        // Nothing is lost with a null.
        let set: Vec<_> = value.live().filter(|it| !it.is_null()).collect();
        if known.contains(&&**name) {
            fitting += usize::from(set.into_iter().any(is_doubtful));
            continue;
        }
        // A loop made its name, and whatever the loop ran over counts as read.
        if set.iter().any(|it| it.key.is_none()) {
            report.untraced.insert((site.key.line(), site.name()));
        }
        let unread = set.into_iter().filter_map(|it| Some((it, it.key.as_ref()?)));
        let unread: Vec<_> = unread.filter(|(_, key)| !key.is_read()).collect();
        unfitting += usize::from(unread.iter().any(|(it, _)| is_doubtful(it)));
        dropped.extend(unread.into_iter().map(|(it, key)| (name, value, key, is_doubtful(it))));
    }
    for (name, value, key, is_doubtful) in dropped {
        if is_doubtful && fitting <= unfitting {
            report.untraced.insert((site.key.line(), site.name()));
        } else if blamed.insert((Arc::as_ptr(key), name.clone())) {
            let nearest = nearest(name, value, known);
            report.slips.insert(Slip { nearest, ..slip(site, key.line(), name) });
        }
    }
}

/// First the names that the unknown member wraps, since it may be one level too many.
fn nearest(name: &str, value: &Value, known: &[&str]) -> Vec<String> {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let name = letters(name);
    let score = |candidate: &str| {
        let is_wrapped = value.objects().any(|(_, it)| it.members.contains_key(candidate));
        let candidate = letters(candidate);
        let overlaps = candidate.contains(&name) || name.contains(&candidate);
        let likeness = strsim::normalized_damerau_levenshtein(&name, &candidate);
        likeness + if is_wrapped { 1.0 } else { 0.0 } + if overlaps { 0.2 } else { 0.0 }
    };
    let mut scored: Vec<_> = known.iter().map(|name| (score(name), *name)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.iter().take(MOST_SUGGESTIONS).map(|(_, name)| (*name).into()).collect()
}
