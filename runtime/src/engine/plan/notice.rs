//! The warnings that a plan can give.

use crate::diagnostic::{Diagnostic, Path};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notice {
    Adopted,
    Stays,
    MayBeRefused,
}

impl Notice {
    pub fn warning(self, path: Path) -> Diagnostic {
        let warning = match self {
            Self::Adopted => Diagnostic::warning(
                "Write-only value adopted",
                format!(
                    "The service never reports {path}, and cannot change it. This resource was imported, so the \
                     configured value is taken to be the one that it has, and nothing is sent. If it is not, use \
                     -replace."
                ),
            ),
            Self::Stays => Diagnostic::warning(
                "Create-only value stays",
                format!(
                    "{path} is no longer configured, but only a replacement can change it, so it keeps its value. \
                     To create the resource without it, use -replace."
                ),
            ),
            Self::MayBeRefused => Diagnostic::warning(
                "Change may need a replacement",
                format!(
                    "The service can change {path} in place only in some cases, and its schema does not say which. \
                     If it refuses this update, use -replace."
                ),
            ),
        };
        warning.at(path)
    }
}
