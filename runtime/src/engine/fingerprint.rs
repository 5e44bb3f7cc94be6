//! The hashes of values that private state stores. They must never change.

use super::document::Document;
use super::node::{Data, Node};
use super::site::{Kind, Site};

impl Site {
    /// A short name for the value that survives Terraform's reordering of sets, and that owes
    /// nothing to secret members.
    pub fn fingerprint(self, node: &Node) -> String {
        format!("{:012x}", self.hash(node) >> 16)
    }

    /// The same, for the value together with its place.
    pub fn fingerprint_at(self, place: &str, node: &Node) -> String {
        format!("{:012x}", fnv(self.hash(node), place.as_bytes()) >> 16)
    }

    fn hash(self, node: &Node) -> u64 {
        let parts = |hashes: &mut dyn Iterator<Item = u64>| hashes.fold(0, u64::wrapping_add);
        let named = |name: &str, site: Site, member: &Node| fnv(site.hash(member), name.as_bytes());
        match (&node.data, self.kind()) {
            (Data::Null, _) => 0,
            (Data::Unknown, _) => 1,
            (Data::Scalar(scalar), _) => {
                fnv(2, Document::scalar(scalar).to_json().to_string().as_bytes())
            }
            (Data::List(elements), _) => {
                fnv(parts(&mut elements.iter().map(|element| self.element().hash(element))), b"[")
            }
            (Data::Object(_), Kind::Object(_)) => {
                let members = self
                    .members()
                    .map(|(attribute, site)| (attribute.name, site, node.get(attribute.name)));
                let public =
                    members.filter(|(_, site, member)| !site.is_secret() && !member.is_null());
                fnv(parts(&mut public.map(|(name, site, member)| named(name, site, member))), b"{")
            }
            (Data::Object(entries), _) => fnv(
                parts(&mut entries.iter().map(|(key, entry)| named(key, self.element(), entry))),
                b"{",
            ),
        }
    }
}

/// FNV-1a with a final mix, so that sums of hashes do not collide on similar input.
fn fnv(seed: u64, bytes: &[u8]) -> u64 {
    let hash =
        seed.to_le_bytes().iter().chain(bytes).fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
            (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3)
        });
    let hash = (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ (hash >> 29)
}
