//! What services say where their codes say too little.
//!
//! Each group gives its source. "Observed" words stand in messages of AWS that
//! hashicorp/terraform-provider-awscc's issues or go-to-k/cdkd quote. "Documented" ones are AWS's
//! error codes and HTTP statuses.

/// Phrases in lower case. A `*` stands for any text within one sentence.
pub struct Words(&'static [&'static str]);

impl Words {
    pub fn are_in(&self, message: &str) -> bool {
        let message = message.to_lowercase();
        let mut sentences = message.lines().flat_map(|line| line.split(". "));
        sentences.any(|sentence| self.0.iter().any(|phrase| holds(sentence, phrase)))
    }
}

fn holds(sentence: &str, phrase: &str) -> bool {
    phrase.split('*').try_fold(sentence, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

pub const THROTTLED: Words = Words(&[
    // Observed.
    "rate exceeded",
    // Documented.
    "status code: 429",
    "throttlingexception",
    "toomanyrequests",
    "requestlimitexceeded",
    "request limit exceeded",
    "slowdown",
    "reduce your request rate",
    // Model-labelled.
    "throttled",
    "too many requests",
    "rate limit exceeded",
    "exceeded * request rate",
]);

/// The service behind the handler broke, so the call may have had its effect.
pub const BROKEN: Words = Words(&[
    // Documented.
    "status code: 50",
    // Model-labelled.
    "unable to execute http request",
    "service unavailable",
    "internal error",
    "internal server error",
    "timed out",
]);

pub const DENIED: Words = Words(&[
    // Documented.
    "status code: 403",
    "not authorized to perform",
    "accessdenied",
    "access denied",
]);

pub const REDIRECTED: Words = Words(&[
    // Documented, for S3.
    "status code: 301",
    "permanentredirect",
    "must be addressed using the specified endpoint",
    "the region * is wrong; expecting",
    "illegallocationconstraint",
    "location constraint is incompatible",
]);

/// Something else is at work on the resource, or on what it belongs to.
pub const BUSY: Words = Words(&[
    // Observed.
    "concurrent modification",
    "try again later",
    "disabled for mutation",
    // Documented.
    "concurrentmodification",
    "operationaborted",
    "priorrequestnotcomplete",
    "incorrectstate",
    // Model-labelled.
    "concurrent* update",
    "concurrent* operation",
    "modified concurrently",
    "conflicting * operation",
    "in progress",
    "another * operation",
    "retry * later",
    "retry later",
    "try * again later",
    "try again in ",
    "try again after",
    "please wait",
    "is busy",
    "not yet ",
    "not ready",
    "temporarily",
    "is pending",
    "currently being",
    "still being",
    "is being created",
    "is being modified",
    "is being updated",
    "not in * state",
    "not currently in * state",
    "in the following state",
    "in * invalid state",
    "in * pending state",
    "must be in * state",
]);

/// A name that was given up cannot be taken again at once.
pub const COOLING: Words = Words(&[
    // Observed.
    "must wait",
    "scheduled for deletion",
    // Documented.
    "deletedrecently",
    // Model-labelled.
    "recently deleted",
    "deleted recently",
    "being deleted",
    "marked for deletion",
    "pending deletion",
]);

/// Of a delete: what depends on the resource has not let go of it yet.
pub const IN_USE: Words = Words(&[
    // Observed.
    "has dependencies",
    "has non-deleted",
    // Documented.
    "dependencyviolation",
    "resourceinuse",
    // Model-labelled.
    "in use",
    "in-use",
    "dependent",
    "being used",
    "used by",
    "still ",
    "is attached",
    "are attached",
    "is associated",
    "are associated",
    "has * associated",
    "has * attached",
    "referenced by",
    "mapped public address",
    "has active",
    "are active",
]);

/// A role or a policy cannot be used. It may be seconds old, and another provider's work.
pub const UNUSABLE_ROLE: Words = Words(&[
    // Observed.
    "be assumed",
    "assume * role",
    "role * not have",
    "role * is invalid",
    "invalid iam",
    "invalid principal",
    "principalnotfound",
    "trust relationship",
    "trustpolicy",
    "authorize instance profile",
    "security token * is invalid",
    "serviceaccessdenied",
    "user with name * cannot be found",
    // Model-labelled.
    "assume role",
    "assume the",
    "sts:assumerole",
    "role * doesn't have",
    "role doesn't have",
    "role is not authorized",
    "role does not exist",
    "role is invalid",
    "invalid role",
    "invalid instance profile",
    "invalid instanceprofile",
    "trust policy",
]);

/// The model itself was judged, by its schema or by a hook, so no wait can help.
pub const FINAL: Words = Words(&["model validation failed", "hook * ended hook_"]);

pub const ABSENT: Words = Words(&["not found", "does not exist"]);

pub const TAKEN: Words = Words(&["already exist"]);

pub const NOTHING_TO_UPDATE: Words = Words(&["no updates are to be performed"]);

/// A change cannot be made in place. Model-labelled.
pub const NOT_IN_PLACE: Words =
    Words(&["replace", "be modified", "be changed", "be updated", "immutable", "downgrade"]);
