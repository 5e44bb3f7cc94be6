//! The target of a scalar or of a JSON string.

use super::{Builder, Sides};
use crate::engine::compare::{self, Tolerance, guesses};
use crate::engine::document::Document;
use crate::engine::node::{Node, Owner};
use crate::engine::site::Site;
use crate::engine::update::mend::{is_json_text, mend};
use crate::engine::update::resend;
use crate::engine::update::sieve::Sieve;
use crate::engine::{convert, validate};

impl Builder<'_, '_> {
    pub(super) fn leaf(&mut self, site: Site, sides: Sides) -> Document {
        let Sides { comparison, planned, prior, live } = sides;
        let wanted = without_withdrawn(site, convert::write(site, planned));
        if sides.is_edited(site) {
            self.target.is_needed |= wanted != *live;
            return wanted;
        }
        let reported = convert::read(site, live);
        let is_unseen =
            guesses::by_mask(&reported).is_some() || (prior.is_omitted() && reported.is_empty());
        if !is_unseen && !comparison.agrees(site, prior, &reported) {
            return mend(site, live, self.sieve);
        }
        // The service's own spelling of an unchanged value needs no operation, unless it lost something.
        if !is_unseen
            && self.is_whole(site, &wanted, &reported, live)
            && self.is_sendable(site, live)
        {
            live.clone()
        } else if planned.note.owner == Owner::Adopted {
            // State holds what the import read, which is no fitter to send than any other read.
            mend(site, &wanted, &mut Sieve::open(site))
        } else if site.table.resends {
            resend::lean(site, &wanted, live)
        } else {
            wanted
        }
    }

    /// Whether the read has all of the value.
    fn is_whole(&self, site: Site, wanted: &Document, reported: &Node, live: &Document) -> bool {
        if !site.is_json() {
            return !reported.is_empty() && !site.is_secret();
        }
        let tolerance =
            if self.sieve.refusals.is_plain { Tolerance::Exact } else { Tolerance::Imported };
        compare::documents_agree(site, wanted, &convert::write(site, reported), tolerance)
            && (live.as_str().is_some() || wanted.survives_a_read())
    }

    fn is_sendable(&self, site: Site, live: &Document) -> bool {
        if is_json_text(site, live) {
            return !self.sieve.refusals.is_plain;
        }
        validate::accepts(site, live)
            && (!site.is_json() || mend(site, live, &mut Sieve::open(site)) == *live)
    }
}

/// The document in a JSON string, without the properties that the service no longer has.
fn without_withdrawn(site: Site, mut document: Document) -> Document {
    let site = site.inside();
    match &mut document {
        _ if site.table.is_empty() => {}
        Document::Object(members) => members.retain(|key, member| {
            *member = without_withdrawn(site.property(key), std::mem::take(member));
            !site.property(key).table.is_withdrawn
        }),
        Document::List(elements) => {
            for element in elements {
                *element = without_withdrawn(site.element(), std::mem::take(element));
            }
        }
        _ => {}
    }
    document
}
