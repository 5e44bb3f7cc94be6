//! What `adopt` tells its user.

use std::collections::BTreeMap;
use std::fmt;

use super::trial::Updates;

#[derive(Default)]
pub struct Summary {
    /// By the classic block's address, each with its fate.
    pub moved: BTreeMap<String, String>,
    pub staying: BTreeMap<String, String>,
    /// What to look at, each with an address or a folder.
    pub notes: Vec<(String, String)>,
    pub updates: Updates,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moved = self.moved.iter().map(|(address, fate)| format!("{address} {fate}"));
        section(f, "Moves", moved)?;
        let staying = self.staying.iter().map(|(address, reason)| format!("{address}: {reason}."));
        section(f, "Stays with the classic provider", staying)?;
        let notes = self.notes.iter().map(|(address, note)| format!("{address}: {note}."));
        section(f, "To review", notes)?;
        let updates =
            self.updates.iter().map(|(address, names)| format!("{address}: {}", names.join(", ")));
        section(f, "The first apply sends an update for", updates)?;

        let (moved, staying) = (self.moved.len(), self.staying.len());
        writeln!(f, "{moved} of {} resources move.", moved + staying)
    }
}

fn section(
    f: &mut fmt::Formatter,
    title: &str,
    lines: impl Iterator<Item = String>,
) -> fmt::Result {
    let lines: String = lines.map(|line| format!("  {line}\n")).collect();
    if lines.is_empty() { Ok(()) } else { writeln!(f, "{title}:\n{lines}") }
}
