//! The guesses that the provider makes from a value's form, for its log and for the reference.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    pub id: &'static str,
    /// Which two values it takes for the same, in whole sentences of markdown.
    pub meaning: &'static str,
}

/// Declares each guess, and `ALL` with every one, so that none can miss the reference.
macro_rules! guesses {
    ($($name:ident = $id:literal: $meaning:literal;)+) => {
        $(pub const $name: Guess = Guess { id: $id, meaning: $meaning };)+
        pub const ALL: &[Guess] = &[$($name),+];
    };
}

guesses! {
    TIMESTAMP = "timestamp":
        "Two texts that name one instant are the same, as `2026-01-01T02:00:00+02:00` and \
         `2026-01-01T00:00:00Z` are. A time without a zone is UTC, and a date alone is its midnight.";
    ARN_OR_ID = "arn-or-id":
        "An ARN is the same as the id or name that it ends in, unless it names another account or \
         region than the resource's own.";
    PUBLIC_KEY = "public-key":
        "Two SSH public keys are the same if only their comments or line ends differ.";
    RATE = "rate":
        "Two rates of one length are the same, as `rate(60 minutes)` and `rate(1 hour)` are.";
    JSON_TEXT = "json-text":
        "Two texts that hold one JSON object or array are the same, whatever their spacing and the \
         order of their keys. A member that is `null` differs from one that is absent.";
    POLICY_TEXT = "policy-text":
        "Two texts that hold one IAM policy are the same. One value equals a list of one, order and \
         the case of actions mean nothing, and an account id equals its root ARN.";
    ENUM_CASE = "enum-case":
        "A read may have an enum value in another letter case, if the schema does not also allow \
         that spelling.";
    KEY_ALIAS = "key-alias":
        "Where an attribute takes an ARN or an id, the read that follows a write may hold a key's \
         ARN in place of the alias that was sent. No later read may hold another key.";
    MASK = "mask":
        "Three or more asterisks in a read stand for the value that was sent.";
    OWN_CHOICE = "own-choice":
        "A value that stays after its line was deleted may be the service's own choice if it is a \
         number, a boolean, an enum value, a version, a time window or a name that starts with \
         `default`. Unless the attribute has a default or a reset, its removal is not planned again.";
}
