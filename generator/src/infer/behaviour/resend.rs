//! Write-only values that do something each time that they are sent.
//!
//! Many handlers drop a setting that an update lacks, so only these kinds are held back.
//!
//! # Values that are not sent again
//!
//! An unchanged write-only value goes out with every update, unless it is code, the resource's own
//! password or secret, a lone certificate, a command such as `ForceNewDeployment`, or the location
//! of a document that reads report. A password for another system inside a block is sent again, and
//! so is a switch for every update, since leaving those out can lose them.

use super::member::Member;
use super::{twins, words};
use crate::model::Type;
use crate::model::behaviour::{Behaviour, Kind};

/// Secrets that the resource itself holds, and that may have been rotated since.
const SECRETS: &[&str] =
    &["Password", "Passwords", "Passphrase", "SecretString", "SecretBinary", "AuthToken"];

/// Deeper down, a password usually opens another system, and its block is replaced as a whole.
const OWN_ACCOUNTS: &[&str] = &["Master", "Admin", "Login"];

const COMMANDS: &[&str] = &["ForceNew", "Rotate", "Reenroll", "Reboot", "Restart", "Redeploy"];
const LIST_EDITS: &[&str] = &["ToAdd", "ToRemove", "ToDelete"];

pub fn infer(site: &Member, members: &[Member]) -> Option<Behaviour> {
    let reason = if site.attribute.write_only { of_value(site, members) } else { of_object(site) };
    Some(site.guess(Kind::Resend(false), reason?))
}

fn of_value(site: &Member, members: &[Member]) -> Option<&'static str> {
    if is_command(site) {
        Some("it is a command, which the service would carry out again")
    } else if is_own_secret(site) {
        Some("it sets a secret, which may have been rotated since")
    } else if is_inline_code(site) {
        Some("it is code, and sending it deploys it again")
    } else if is_source(site, members) {
        Some("reads report what it gave, and sending it would fetch that again")
    } else if is_lone_certificate(site, members) {
        Some("it is a certificate, which may have been renewed since")
    } else {
        of_object(site)
    }
}

/// The entry goes on the object, so that an edit to one member sends the others too.
fn of_object(site: &Member) -> Option<&'static str> {
    let members = site.shape().map_or(&[][..], |shape| &shape.attributes);
    let is_hidden = site.attribute.write_only || members.iter().any(|member| member.write_only);
    (site.property == "Code" && is_hidden).then_some("it is code, and sending it deploys it again")
}

fn is_inline_code(site: &Member) -> bool {
    let is_in_code = site.path.iter().nth_back(1).is_some_and(|parent| parent == "Code");
    site.ends_in(&["ZipFile", "ZipFileContent", "SourceCode"]) && !is_in_code
}

fn is_command(site: &Member) -> bool {
    let starts = |word: &&str| words::after(site.property, word).is_some();
    // A switch for every update means what it says, and leaving it out may turn it on.
    let is_standing = site.property.contains("OnUpdate");
    (COMMANDS.iter().any(starts) && !is_standing)
        || site.property.starts_with("ForceRe")
        || (site.is_list() && (site.ends_in(LIST_EDITS) || ["Add", "Remove"].iter().any(starts)))
}

fn is_own_secret(site: &Member) -> bool {
    let is_own = site.is_top_level()
        || site.path.iter().any(|step| words::within(step, OWN_ACCOUNTS).is_some());
    let is_secret = site.ends_in(SECRETS) && site.attribute.ty != Type::Bool;
    let holds_one = site.shape().is_some_and(|shape| {
        let mut names = shape.attributes.iter().map(|member| &member.property);
        names.any(|name| words::ending(name, SECRETS).is_some())
    });
    let is_account = words::within(site.property, OWN_ACCOUNTS).is_some();
    is_own && (is_secret || (holds_one && is_account))
}

/// With substitutions, an edit to those needs the unchanged source beside it.
fn is_source(site: &Member, members: &[Member]) -> bool {
    site.siblings(members).any(|other| twins::gives_document(site, other))
        && !members.iter().any(|member| member.ends_in(&["Substitutions"]))
}

/// A certificate that goes with a key or a chain must be sent when those change.
fn is_lone_certificate(site: &Member, members: &[Member]) -> bool {
    site.is_top_level()
        && site.ends_in(&["Certificate", "CertificateBody", "CertificatePem"])
        && !site.siblings(members).any(|other| other.attribute.write_only)
}
