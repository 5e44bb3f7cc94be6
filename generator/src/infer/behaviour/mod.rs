//! The table of behaviours of one type.

use crate::load::behaviour::BehaviourOverride;
use crate::load::overrides::Entry;
use crate::model::Resource;
use crate::model::behaviour::Behaviour;
use crate::{Error, Result};

/// Infers the table, and applies `entries`, which come weakest first.
pub fn table(
    _resource: &Resource,
    _entries: &[Entry<BehaviourOverride>],
    _warnings: &mut Vec<Error>,
) -> Result<Vec<Behaviour>> {
    Ok(Vec::new())
}
