//! What `adopt` tells its user.

use std::collections::BTreeMap;
use std::fmt;

#[derive(Default)]
pub struct Summary {
    /// By the classic block's address, each with its fate.
    pub moved: BTreeMap<String, String>,
    pub staying: BTreeMap<String, String>,
    /// What to look at, each with an address or a folder.
    pub notes: Vec<(String, String)>,
    /// The attributes that the first apply changes, by the address of the instance.
    pub updates: BTreeMap<String, Vec<String>>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut section = |title: &str, lines: Vec<String>| {
            if lines.is_empty() {
                Ok(())
            } else {
                writeln!(f, "{title}:\n  {}\n", lines.join("\n  "))
            }
        };
        section(
            "Moves",
            self.moved.iter().map(|(address, fate)| format!("{address} {fate}")).collect(),
        )?;
        let staying = self.staying.iter().map(|(address, reason)| format!("{address}: {reason}."));
        section("Stays with the classic provider", staying.collect())?;
        section(
            "To review",
            self.notes.iter().map(|(address, note)| format!("{address}: {note}.")).collect(),
        )?;
        let updates =
            self.updates.iter().map(|(address, names)| format!("{address}: {}", names.join(", ")));
        section("The first apply sends an update for", updates.collect())?;

        let (moved, staying) = (self.moved.len(), self.staying.len());
        writeln!(f, "{moved} of {} resources move.", moved + staying)
    }
}
