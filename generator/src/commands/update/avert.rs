//! Takes out of a sync whatever would break the provider's users.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::kept;
use super::verdict::{Judge, Verdict};
use crate::commands::holds::{Hold, Shelf};
use crate::commands::stored;
use crate::load::policy::Rule;
use crate::{Result, Sources};

/// What was not taken as it came.
#[derive(Default)]
pub(super) struct Averted {
    /// The types that are held, each with the rules under which it would break.
    pub held: BTreeMap<String, BTreeSet<Rule>>,
    /// New types that are left out, each with why in markdown.
    pub unusable: BTreeMap<String, String>,
}

/// `working` and `committed` are the project before the sync, and `offered` the types in its source.
pub(super) fn breaks(
    shelf: &mut Shelf,
    working: &Sources,
    committed: Option<&Sources>,
    offered: &BTreeSet<String>,
) -> Result<Averted> {
    let mut all_kept = kept::read(&shelf.sources)?;
    let kept_types: BTreeSet<_> = all_kept.iter().map(|it| it.type_name.clone()).collect();
    let mut candidates = candidates(&shelf.sources, working, committed, offered, &kept_types);
    candidates.retain(|it| shelf.holds.find(&it.type_name).is_none());

    let judge = Judge::new(&shelf.sources)?;
    let newest = |it: &Candidate| shelf.sources.get(&it.path).unwrap_or_default();
    let verdicts = candidates.par_iter().filter_map(|it| {
        let old = it.old?;
        let so_far = all_kept.iter().filter(|kept| kept.type_name == it.type_name);
        let verdict = judge.verdict(&it.path, [old, newest(it)], &Vec::from_iter(so_far.cloned()));
        Some(verdict.map(|verdict| (&it.type_name, old, verdict)))
    });
    let verdicts = verdicts.collect::<Result<Vec<_>>>()?;
    let added = candidates.iter().filter(|it| it.old.is_none());
    let added: Vec<_> = added.map(|it| (it.path.as_str(), newest(it))).collect();
    let unusable: BTreeMap<_, _> = judge.unusable(&added).into_iter().collect();

    let mut averted = Averted::default();
    for Candidate { type_name, path, .. } in &candidates {
        if let Some(why) = unusable.get(path.as_str()) {
            shelf.sources.0.remove(path);
            averted.unusable.insert(type_name.clone(), why.clone());
        }
    }
    for (type_name, old, verdict) in verdicts {
        match verdict {
            Verdict::Take(needed) => {
                all_kept.retain(|it| it.type_name != *type_name);
                all_kept.extend(needed);
            }
            Verdict::Hold { reason, rules } => {
                shelf.hold_at(type_name, old, Hold { reason, by_update: true })?;
                averted.held.insert(type_name.clone(), rules);
            }
        }
    }
    kept::write(&mut shelf.sources, all_kept)?;
    Ok(averted)
}

struct Candidate<'a> {
    type_name: String,
    /// Where its newest schema is.
    path: String,
    /// The schema that users have. A new type has none.
    old: Option<&'a [u8]>,
}

/// The types whose schemas have changed, and those with kept attributes, which the policy may free.
fn candidates<'a>(
    now: &Sources,
    working: &'a Sources,
    committed: Option<&'a Sources>,
    offered: &BTreeSet<String>,
    kept_types: &BTreeSet<String>,
) -> Vec<Candidate<'a>> {
    let mut changed = stored::types_unlike(now, working);
    if let Some(committed) = committed {
        let uncommitted = stored::types_unlike(now, committed).into_iter();
        changed.extend(uncommitted.filter(|(_, type_name)| offered.contains(type_name)));
    }
    let mut paths: BTreeMap<_, _> =
        changed.into_iter().map(|(path, type_name)| (path.to_owned(), type_name)).collect();
    paths.extend(kept_types.iter().filter_map(|type_name| stored::locate(now, type_name)));

    // What is committed counts first, so that a `sync` just before does not smuggle a break in.
    let versions = committed.into_iter().chain([working]);
    let versions: Vec<_> = versions.map(|it| (it, stored::types_unlike(it, now))).collect();
    let candidate = |(path, type_name): (String, String)| {
        let old = versions.iter().find_map(|(sources, differing)| {
            match stored::find(differing, &type_name) {
                Some((path, _)) => sources.get(path),
                None if sources.get(&path) == now.get(&path) => sources.get(&path),
                None => None,
            }
        });
        Candidate { type_name, path, old }
    };
    paths.into_iter().map(candidate).collect()
}
