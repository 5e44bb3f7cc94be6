//! The target of an object: its members, and then what cannot be sent together.

use super::{Builder, Sides};
use crate::engine::compare::Comparison;
use crate::engine::document::Document;
use crate::engine::site::{Kind, Site};
use crate::engine::update::mend::{mend, resolve_conflicts};
use crate::engine::update::resend;
use crate::engine::validate;

impl Builder<'_, '_> {
    pub(super) fn object<'a>(
        &mut self,
        comparison: Comparison<'a>,
        site: Site,
        sides: Sides<'a>,
    ) -> Document {
        let Kind::Object(shape) = site.kind() else { return Document::Null };
        let within = comparison.within(site, sides.planned);
        let mut members = Vec::new();
        for (each, site) in site.members() {
            let sides = sides.get(each.name, each.property);
            members.push((
                each.property,
                self.below(each.property, |it| it.value(within, site, sides)),
            ));
        }
        for (key, newer) in sides.live.members().filter(|(key, _)| shape.property(key).is_none()) {
            members.push((key, self.below(key, |it| mend(site.property(key), newer, it.sieve))));
        }
        let mut object = Document::object(members);
        resolve_conflicts(site, shape, &mut object, |each| {
            sides.planned.get(each.name).note.owner.is_configured()
        });
        if self.is_update {
            self.hold_back(within, site, sides, &mut object);
            follow_links(within, site, sides, &mut object);
        }
        object
    }

    /// Takes out the unchanged members that are not to be sent again.
    fn hold_back<'a>(
        &mut self,
        comparison: Comparison<'a>,
        site: Site,
        sides: Sides<'a>,
        object: &mut Document,
    ) {
        // Where the whole object is held back, its parent decides.
        if !site.table.resends || !site.table.holds_back() {
            return;
        }
        let is_edited = |name, site| sides.get(name, "").is_edited(comparison, site);
        // The write-only members of a nested object belong together, as a bucket and a key do.
        if !site.is_root() && edits_write_only(comparison, site, sides) {
            return;
        }
        for (each, member) in site.members() {
            if member.table.resends || is_edited(each.name, member) {
                continue;
            }
            resend::hold_back(site, each, object, sides.live);
            if resend::carries_held(
                member,
                object.get(each.property),
                sides.live.get(each.property),
            ) {
                self.forced.insert([&self.sieve.path[..], &[each.property.to_owned()]].concat());
            }
        }
    }
}

fn edits_write_only<'a>(comparison: Comparison<'a>, site: Site, sides: Sides<'a>) -> bool {
    site.members().any(|(each, member)| {
        member.write_only && sides.get(each.name, each.property).is_edited(comparison, member)
    })
}

/// Where a read shows a configured value only as its twin, sends one of the two. Sends no reset
/// value in place of one that the service is about to work out from an edit.
fn follow_links<'a>(
    comparison: Comparison<'a>,
    site: Site,
    sides: Sides<'a>,
    object: &mut Document,
) {
    let find = |path: &[&'static str]| {
        path.iter().try_fold((site, sides), |(site, sides), property| {
            let site = site.property(property);
            Some((site, sides.get(site.attribute()?.name, property)))
        })
    };
    for link in site.table.links() {
        let Some(((own_site, own), (twin_site, twin))) = find(&link.place).zip(find(link.source))
        else {
            continue;
        };
        let is_removed = own.planned.is_unknown() && own.prior.note.owner.is_configured();
        if is_removed
            && twin.planned.note.owner.is_configured()
            && twin.is_edited(comparison, twin_site)
        {
            remove(object, &link.place);
        }
        let is_sent =
            |path: &[&'static str]| !path.iter().fold(&*object, |it, key| it.get(key)).is_null();
        if !(link.is_twin && own.planned.note.owner.is_configured() && own.live.is_null())
            || twin.planned.note.owner.is_configured()
            || !(is_sent(&link.place) && is_sent(link.source))
        {
            continue;
        }
        // The twin says what the service has now. It will not do once a write-only value that was
        // worked into it changes, such as a template's substitutions.
        let is_due = own_site.write_only
            && (twin.live.is_hollow()
                || !validate::accepts(twin_site, twin.live)
                || edits_write_only(comparison, site, sides));
        if !is_due && !own.is_edited(comparison, own_site) {
            remove(object, &link.place);
        } else if !twin_site.is_protected() {
            remove(object, link.source);
        }
    }
}

fn remove(object: &mut Document, path: &[&'static str]) {
    match (object, path) {
        (object, [last]) => object.set(last, Document::Null),
        (Document::Object(members), [first, rest @ ..]) => {
            members.get_mut(*first).into_iter().for_each(|member| remove(member, rest));
        }
        _ => {}
    }
}
