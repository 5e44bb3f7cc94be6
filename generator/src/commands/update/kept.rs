//! The `[[kept]]` entries that `update` writes, in a file of their own.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::outputs::changes::Kept;
use crate::support::text;
use crate::{Error, Sources};

pub const FILE: &str = "schemas/overrides/kept-by-update.toml";

const HEADER: &str = "# Written by `ccforge update`: properties that their schemas have dropped, which stay as\n\
                      # deprecated attributes until they are back, or until `ccforge release --major`.\n";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    format: u32,
    kept: BTreeSet<Kept>,
}

pub fn read(sources: &Sources) -> Result<BTreeSet<Kept>, Error> {
    let text = text::decode(FILE, sources.get(FILE).unwrap_or_default())?;
    let file: File = text::parse_toml(FILE, &text).map_err(|error| {
        let remedy = "restore this file, which is `update`'s, and put your own entries in another";
        Error { remedy: remedy.into(), ..error }
    })?;
    Ok(file.kept)
}

pub fn write(sources: &mut Sources, kept: BTreeSet<Kept>) -> Result<(), Error> {
    if kept.is_empty() {
        sources.0.remove(FILE);
        return Ok(());
    }
    let body = toml::to_string(&File { format: text::FORMAT, kept });
    let body = body.map_err(|error| Error::new(FILE, error, "report this"))?;
    sources.0.insert(FILE.into(), format!("{HEADER}{body}").into());
    Ok(())
}
