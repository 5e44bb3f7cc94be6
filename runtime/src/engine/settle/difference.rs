//! The warnings about a read that differs from what was applied.

use std::collections::BTreeSet;

use ccforge_constraints::codes::{self, Code};

use crate::diagnostic::{Diagnostic, Path};

/// The most differences that one warning lists.
const MOST_LISTED: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    Unseen,
    Respelled,
    Reordered,
    Extended,
    OtherDefault,
    OtherValue,
    Missing,
    NotEmpty,
    /// It was to be removed, like the next, which is the worse of the two.
    MayBeOwnChoice,
    Stayed,
}

pub fn warnings(differences: BTreeSet<(Path, Difference)>) -> Vec<Diagnostic> {
    let (removals, others): (Vec<_>, Vec<_>) =
        differences.into_iter().partition(|(_, each)| *each >= Difference::MayBeOwnChoice);
    let differs = warning(
        &others,
        "The service reports other values than were applied",
        "The read after this change differs from the plan:",
        "To report this, apply again with CCFORGE_RECORD=trace.jsonl, which records the calls \
         with secrets masked.",
        codes::plans::VALUES_DIFFER,
    );
    let stays = warning(
        &removals,
        "Removal had no effect",
        "The update took these out, and the service still reports them:",
        "To keep such a value, write its line again. To be rid of it, set the value that you \
         want, clear it outside Terraform, or use -replace, which destroys the resource with \
         all that it holds.",
        codes::plans::REMOVAL_IGNORED,
    );
    differs.into_iter().chain(stays).collect()
}

fn warning(
    differences: &[(Path, Difference)],
    summary: &str,
    opening: &str,
    advice: &str,
    code: Code,
) -> Option<Diagnostic> {
    let (first, _) = differences.first()?;
    let listed = differences.iter().take(MOST_LISTED);
    let mut lines: Vec<_> = listed.map(|(path, it)| format!("- {path} {}", it.words())).collect();
    if differences.len() > MOST_LISTED {
        lines.push(format!("- and {} more", differences.len() - MOST_LISTED));
    }
    let detail = format!("{opening}\n{}\n\n{advice}", lines.join("\n"));
    Some(Diagnostic::warning(summary, detail).at(first.clone()).code(code))
}

impl Difference {
    pub fn is_contradiction(self) -> bool {
        matches!(self, Self::OtherValue | Self::Missing | Self::NotEmpty)
    }

    fn words(self) -> &'static str {
        match self {
            Self::Unseen => {
                "is left out, and reads are not known to hold it. State keeps it, unconfirmed."
            }
            Self::Respelled => "is spelled another way. That is not drift while it stays so.",
            Self::Reordered => "is in another order. Its order is ignored from now on.",
            Self::Extended => {
                "has entries that the service added. That is not drift while they stay."
            }
            Self::OtherDefault => "is not its documented default. The service's value stands.",
            Self::OtherValue => "has another value. It stays planned until it has yours.",
            Self::Missing => "is missing. It stays planned until the resource has it.",
            Self::NotEmpty => "is configured empty, and has entries. Their removal stays planned.",
            Self::MayBeOwnChoice => {
                "keeps its value, which may be the service's own choice. It is not planned again."
            }
            Self::Stayed => "keeps its value. Its removal stays planned.",
        }
    }
}
