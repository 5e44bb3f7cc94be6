//! What generated code says of a type beside its [`Resource`](crate::schema::Resource), whose
//! fields are fixed.

pub use crate::behaviour::{Basis, Behaviour, Kind, Spelling};

pub struct Supplement {
    /// Sorted by path.
    pub behaviours: &'static [Behaviour],
    /// The name of the argument that picks the region. A global type has no such argument.
    pub region_name: &'static str,
    /// The name of the data sources' argument that filters by attribute.
    pub match_name: &'static str,
    pub secrets: &'static [Secret],
    pub moves: &'static [Move],
}

impl Supplement {
    /// Also what a type has in a crate that was generated without supplements.
    pub const BASE: Self = Self {
        behaviours: &[],
        region_name: "region",
        match_name: "match",
        secrets: &[],
        moves: &[],
    };
}

/// A write-only secret string that can also be given without entering state.
pub struct Secret {
    /// Attribute names from the resource down to the secret. None of them is a set.
    pub path: &'static [&'static str],
    /// The name of its sibling that Terraform does not store, usually `NAME_wo`.
    pub value_name: &'static str,
    /// The name of the number whose change sends that value again, usually `NAME_wo_version`.
    pub version_name: &'static str,
}

/// A type of terraform-provider-aws whose state can be moved to this type.
pub struct Move {
    /// Such as `aws_s3_bucket`.
    pub from: &'static str,
    /// The attribute of that type which holds each part of our primary identifier, in order.
    pub identifier: &'static [&'static str],
}
