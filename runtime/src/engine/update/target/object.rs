//! The target of an object: its members, and then what cannot be sent together.

use super::{Builder, Remark, Sides};
use crate::engine::document::Document;
use crate::engine::site::{Kind, Site};
use crate::engine::table::{Link, Tie};
use crate::engine::update::mend::{mend, resolve_conflicts};
use crate::engine::update::refusals::Condition;
use crate::engine::update::resend;
use crate::engine::validate;

impl Builder<'_, '_> {
    pub(super) fn object(&mut self, site: Site, sides: Sides) -> Document {
        let Kind::Object(shape) = site.kind() else { return Document::Null };
        let sides = Sides { comparison: sides.comparison.within(site, sides.planned), ..sides };
        let mut members = Vec::new();
        for (each, site) in site.members() {
            let sides = sides.get(each.name, each.property);
            let member = self.below(each.property, |it| it.value(site, sides));
            members.push((each.property, member));
        }
        for (key, newer) in sides.live.members().filter(|(key, _)| shape.property(key).is_none()) {
            members.push((key, self.below(key, |it| mend(site.property(key), newer, it.sieve))));
        }
        let mut object = Document::object(members);
        resolve_conflicts(site, shape, &mut object, |it| {
            sides.planned.get(it.name).is_configured()
        });
        if self.is_update {
            self.hold_back(site, sides, &mut object);
            for link in site.table.links().iter().filter(|link| link.tie != Tie::GoesWith) {
                self.follow(site, sides, link, &mut object);
            }
        }
        object
    }

    /// Whether an object that the read lacks has to stay out, because it needs a member that no
    /// patch may carry. If it changes it goes out all the same, for the service to refuse.
    pub(super) fn cannot_be_whole(&mut self, site: Site, sides: Sides) -> bool {
        let is_unsendable = |it: &Site| it.is_required() && it.is_create_only() && it.write_only;
        let member = site.members().find(|(_, member)| is_unsendable(member));
        let (Some((member, _)), true) = (member, self.is_update) else { return false };
        // Only adoption puts a create-only value where state had none.
        if sides.prior.is_null() || !sides.is_edited(site) {
            // The service keeps a value that is not resent.
            if site.table.resends {
                self.remark(Remark::LeftOut);
            }
            return true;
        }
        self.below(member.property, |it| it.remark(Remark::Unsendable));
        false
    }

    /// Takes out the unchanged members that are not to be sent again.
    fn hold_back(&mut self, site: Site, sides: Sides, object: &mut Document) {
        // Where the whole object is held back, its parent decides.
        if !site.table.resends || !site.table.holds_back() {
            return;
        }
        // The write-only members of a nested object belong together, as a bucket and a key do.
        if !site.is_root() && edits_write_only(site, sides) {
            return;
        }
        for (each, member) in site.members().filter(|(_, member)| !member.table.resends) {
            let own = sides.get(each.name, each.property);
            if own.is_edited(member) {
                continue;
            }
            if member.any(own.planned, &|_, part| part.note.is_due) {
                self.below(each.property, |it| it.remark(Remark::Due));
                continue;
            }
            resend::hold_back(site, each, object, sides.live);
            if resend::carries_held(member, object.get(each.property), own.live) {
                self.below(each.property, |it| it.remark(Remark::Required));
            }
        }
    }

    /// Takes out one end of a link, where the two cannot both be sent.
    fn follow(&mut self, site: Site, sides: Sides, link: &Link, object: &mut Document) {
        let find = |path: &[&'static str]| {
            path.iter().try_fold((site, sides), |(site, sides), property| {
                let site = site.property(property);
                Some((site, sides.get(site.attribute()?.name, property)))
            })
        };
        let Some((own_site, own)) = find(&link.place) else { return };
        let Some((source_site, source)) = find(link.source) else { return };
        if source.planned.is_configured() {
            // No reset is sent in place of a value that the service is about to work out.
            let is_removed = own.planned.is_unknown() && own.prior.is_configured();
            if is_removed && source.is_edited(source_site) {
                remove(object, &link.place);
            }
            return;
        }
        let has_both = is_in(object, &link.place) && is_in(object, link.source);
        if link.tie != Tie::Twin || !own.planned.is_configured() || !has_both {
            return;
        }
        if !own.live.is_null() {
            if !source_site.is_protected() && self.is_refused_twin(link.source) {
                remove(object, link.source);
            }
            return;
        }
        // Reads show the value only as its twin, which says what the service has now. That will not
        // do once a write-only value that was worked into it changes, such as a template's
        // substitutions.
        let is_twin_unfit = own_site.write_only
            && (source.live.is_hollow()
                || own.planned.note.is_due
                || !validate::accepts(source_site, source.live)
                || edits_write_only(site, sides));
        if !is_twin_unfit && !own.is_edited(own_site) {
            remove(object, &link.place);
        } else if !source_site.is_protected() {
            remove(object, link.source);
        }
    }

    fn is_refused_twin(&mut self, path: &[&'static str]) -> bool {
        match path {
            [] => self.sieve.drops(Condition::Twin),
            [first, rest @ ..] => self.below(first, |it| it.is_refused_twin(rest)),
        }
    }
}

fn edits_write_only(site: Site, sides: Sides) -> bool {
    site.members().any(|(each, member)| {
        member.write_only && sides.get(each.name, each.property).is_edited(member)
    })
}

fn is_in(object: &Document, path: &[&'static str]) -> bool {
    !path.iter().fold(object, |it, key| it.get(key)).is_null()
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
