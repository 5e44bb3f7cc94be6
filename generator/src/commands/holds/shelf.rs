//! Holding types and letting them go, on a project's files in memory.

use super::{FILE, Hold, Holds, waiting_path};
use crate::commands::stored;
use crate::support::text;
use crate::{Error, Sources};

const HEADER: &str =
    "# Written by `ccforge hold` and `ccforge update`. A sync leaves these types as they are.\n";

pub struct Shelf {
    pub sources: Sources,
    pub holds: Holds,
}

impl Shelf {
    pub fn open(sources: Sources) -> crate::Result<Self> {
        Ok(Self { holds: Holds::of(&sources)?, sources })
    }

    /// The project's files, with the holds written down.
    pub fn close(mut self) -> anyhow::Result<Sources> {
        if self.holds.types.is_empty() {
            self.sources.0.remove(FILE);
        } else if Holds::of(&self.sources)?.types != self.holds.types {
            let body = toml::to_string(&Holds { format: text::FORMAT, ..self.holds })?;
            self.sources.0.insert(FILE.into(), format!("{HEADER}{body}").into());
        }
        Ok(self.sources)
    }

    /// Holds a type at its present schema.
    pub fn hold(&mut self, type_name: &str, hold: Hold) {
        self.holds.types.retain(|held, _| !held.eq_ignore_ascii_case(type_name));
        self.holds.types.insert(type_name.into(), hold);
    }

    /// Holds a type at an earlier schema, and leaves its newest waiting.
    pub fn hold_at(&mut self, type_name: &str, schema: &[u8], hold: Hold) -> Result<(), Error> {
        let (path, waiting) = (self.path_for(type_name)?, waiting_path(type_name));
        let present = self.sources.0.insert(path, schema.into());
        if let Some(newest) = self.sources.0.remove(&waiting).or(present)
            && newest != schema
        {
            self.sources.0.insert(waiting, newest);
        }
        self.hold(type_name, hold);
        Ok(())
    }

    /// Takes the schema that waits, if there is one. The name is as [`Holds::find`] gives it.
    pub fn let_go(&mut self, type_name: &str) -> Result<(), Error> {
        self.holds.types.remove(type_name);
        if let Some(newest) = self.sources.0.remove(&waiting_path(type_name)) {
            self.sources.0.insert(self.path_for(type_name)?, newest);
        }
        Ok(())
    }

    /// Where the type's schema is, or would be.
    fn path_for(&self, type_name: &str) -> Result<String, Error> {
        if let Some((path, _)) = stored::locate(&self.sources, type_name) {
            return Ok(path);
        }
        let path = stored::usual_path(type_name);
        match self.sources.get(&path) {
            Some(_) => Err(Error::new(path, format!("{type_name} needs its name"), "rename it")),
            None => Ok(path),
        }
    }
}
