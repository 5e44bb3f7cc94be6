//! How long a refusal may take to pass by itself: by its cause where this process gave one, and
//! otherwise by its words.

use std::time::{Duration, Instant};

use super::code::Code;
use super::failure::Failure;
use super::recent::Recent;
use super::service::Change;
use super::words::{BUSY, COOLING, FINAL, IN_USE, UNUSABLE_ROLE};

/// How long other services may take to see a change.
const SPREAD: Duration = Duration::from_secs(30);
/// The same for a delete, and for a change that a service's words show to be of IAM.
pub const SLOW_SPREAD: Duration = Duration::from_secs(60);
/// For a role that this process knows nothing of, which is more often wrong than new.
const FOREIGN_ROLE: Duration = Duration::from_secs(20);
const BUSY_OR_COOLING: Duration = Duration::from_secs(2 * 60);
const LONGEST: Duration = Duration::from_secs(5 * 60);

/// Counted from the first refusal. A cause counts only if it was fresh when this request was sent,
/// so each try looks again, and the tries end as the cause ages.
pub fn patience(failure: &Failure, change: Change<'_>, recent: &Recent, sent: Instant) -> Duration {
    let is_within = |time: Option<Instant>, span| time.is_some_and(|time| sent < time + span);
    let is_delete = matches!(change, Change::Delete { .. });
    let message = &failure.message;
    if failure.suggests_clash() && is_within(recent.namesake_deleted(change), SLOW_SPREAD) {
        return LONGEST;
    }
    let is_denied_delete = is_delete && failure.code == Code::AccessDenied;
    if !failure.is_turned_down() || is_denied_delete || FINAL.are_in(message) {
        return Duration::ZERO;
    }
    if is_delete && IN_USE.are_in(message) {
        return LONGEST;
    }
    if BUSY.are_in(message) || COOLING.are_in(message) {
        return BUSY_OR_COOLING;
    }
    if failure.suggests_clash() {
        return Duration::ZERO;
    }
    let blames_role = UNUSABLE_ROLE.are_in(message);
    let spread = if is_delete || blames_role { SLOW_SPREAD } else { SPREAD };
    if is_within(recent.bearing_on(change), spread) {
        LONGEST
    } else if blames_role {
        FOREIGN_ROLE
    } else {
        Duration::ZERO
    }
}
