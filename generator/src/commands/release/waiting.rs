//! What waits for a major release: the newest schemas of held types, and the removal of the
//! attributes that `update` kept.

use crate::commands::comparison::{Inferred, without_schemas};
use crate::commands::holds::{self, Holds, Shelf};
use crate::commands::stored;
use crate::commands::update::kept;
use crate::outputs::changes::changelog::Held;
use crate::{Project, Result, Sources};

/// The project with all of that taken in. A type stays held if its newest schema cannot be used,
/// or if none waits.
pub(super) fn take_in(mut sources: Sources) -> anyhow::Result<Sources> {
    sources.0.remove(kept::FILE);
    let bare = Project::from_sources(without_schemas(&sources))?;
    let mut shelf = Shelf::open(sources)?;
    for type_name in Vec::from_iter(shelf.holds.types.keys().cloned()) {
        let Some(newest) = shelf.sources.get(&holds::waiting_path(&type_name)) else { continue };
        if Inferred::alone(&bare, [(&*stored::usual_path(&type_name), newest)]).is_ok() {
            shelf.let_go(&type_name)?;
        }
    }
    shelf.close()
}

/// The held types that users know as resources.
pub(super) fn held(Inferred { project, provider }: &Inferred) -> Result<Vec<Held>> {
    let mut held = Vec::new();
    for (type_name, hold) in Holds::of(&project.sources)?.types {
        if let Some(resource) = provider.resource(&type_name) {
            let (resource, reason) = (resource.name.clone(), hold.reason_in_markdown());
            held.push(Held { resource, type_name, reason });
        }
    }
    Ok(held)
}
