//! The warnings about a read that differs from what was applied.

use std::collections::BTreeSet;

use ccforge_constraints::codes;

use crate::diagnostic::{Diagnostic, Path};

/// The most differences that one warning lists.
const MOST_LISTED: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    Omitted,
    Respelled,
    Reordered,
    Extended,
    OtherDefault,
    OtherValue,
    NotRemoved,
}

#[derive(Default)]
pub struct Differences(BTreeSet<(Path, Difference)>);

impl Differences {
    pub fn note(&mut self, path: &Path, difference: Difference) {
        self.0.insert((path.clone(), difference));
    }

    pub fn warnings(self) -> Vec<Diagnostic> {
        let (kept, others): (Vec<_>, Vec<_>) =
            self.0.into_iter().partition(|(_, each)| *each == Difference::NotRemoved);
        let differs = list(&others).map(|(first, lines)| {
            let detail = format!("The read after this change differs from the plan:\n{lines}");
            Diagnostic::warning("The service reports other values than were applied", detail)
                .at(first)
                .code(codes::plans::VALUES_DIFFER)
        });
        let stays = list(&kept).map(|(first, lines)| {
            let detail = format!(
                "The update took these out, and the service still reports them:\n{lines}\n\nEither \
                 that is the service's own default, or it ignores a removal. To change such a \
                 value, set the one that you want."
            );
            Diagnostic::warning("Removal had no effect", detail)
                .at(first)
                .code(codes::plans::REMOVAL_IGNORED)
        });
        differs.into_iter().chain(stays).collect()
    }
}

/// The first path, and a line for each difference.
fn list(differences: &[(Path, Difference)]) -> Option<(Path, String)> {
    let (first, _) = differences.first()?;
    let mut lines: Vec<_> =
        differences.iter().take(MOST_LISTED).map(|(path, each)| each.line(path)).collect();
    if differences.len() > MOST_LISTED {
        lines.push(format!("- and {} more", differences.len() - MOST_LISTED));
    }
    Some((first.clone(), lines.join("\n")))
}

impl Difference {
    fn line(self, path: &Path) -> String {
        const ACCEPTED: &str = "That is not drift for as long as it stays so.";
        match self {
            Self::Omitted => format!("- {path} is left out. {ACCEPTED}"),
            Self::Respelled => format!("- {path} is spelled another way. {ACCEPTED}"),
            Self::Reordered => {
                format!("- {path} is in another order. Its order is ignored from now on.")
            }
            Self::Extended => format!("- {path} has entries that the service added. {ACCEPTED}"),
            Self::OtherDefault => {
                format!("- {path} is not its documented default. The service's value stands.")
            }
            Self::OtherValue => {
                format!("- {path} has another value. If it still does, the next plan will show it.")
            }
            Self::NotRemoved => format!("- {path} keeps the value that was configured."),
        }
    }
}
