//! The warnings that a plan can give.

use ccforge_constraints::codes;

use crate::diagnostic::{Diagnostic, Path};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notice {
    Adopted,
    SecretAdopted,
    Stays,
    MayBeRefused,
    Refused,
    RemovalIgnored,
    SentAgain,
    GoesAlong,
    Attempted,
}

impl Notice {
    pub fn warning(self, path: Path) -> Diagnostic {
        const REPLACE: &str = "-replace, which destroys the resource with all that it holds";
        let (code, summary, detail) = match self {
            Self::Adopted => (
                codes::plans::WRITE_ONLY_ADOPTED,
                "Write-only value adopted",
                format!(
                    "The service never reports {path}, and cannot change it. This resource was \
                     imported, so the configured value is taken to be the one that it has, and \
                     nothing is sent. Giving it another takes {REPLACE}."
                ),
            ),
            Self::SecretAdopted => (
                codes::plans::WRITE_ONLY_ADOPTED,
                "Write-only value adopted",
                format!(
                    "The service never reports {path}. This resource was imported, so the \
                     configured value is taken to be the one that it has, and is no reason for an \
                     update. To send a value, change it after this apply."
                ),
            ),
            Self::Stays => (
                codes::plans::CREATE_ONLY_STAYS,
                "Create-only value stays",
                format!(
                    "{path} is no longer configured, but no update can change it, so it keeps its \
                     value. Being rid of it takes {REPLACE}."
                ),
            ),
            Self::MayBeRefused => (
                codes::plans::MAY_BE_REFUSED,
                "Change may be refused",
                format!(
                    "The service can change {path} in place only in some cases, and its schema \
                     does not say which. This plan updates it in place, and the service may refuse."
                ),
            ),
            Self::Refused => (
                codes::plans::WILL_BE_REFUSED,
                "Update will be refused",
                format!(
                    "{path} is required, write-only and create-only, so Cloud Control refuses an \
                     update both with it and without it. Make the change outside Terraform, or use \
                     {REPLACE}."
                ),
            ),
            Self::RemovalIgnored => (
                codes::plans::WILL_BE_IGNORED,
                "Removal will be ignored",
                format!(
                    "The service keeps {path} when an update takes it out, and no value is known \
                     to reset it. The apply tries the empty value where there is one. To be sure, \
                     set the value that you want."
                ),
            ),
            Self::SentAgain => (
                codes::plans::SENT_AGAIN,
                "Unchanged value is sent again",
                format!(
                    "{path} has not changed, but the schema requires it and reads leave it out, so \
                     this update carries it. The service may act on it again, and undo a change \
                     that was made to it outside Terraform."
                ),
            ),
            Self::GoesAlong => (
                codes::plans::SENT_AGAIN,
                "Unchanged value is sent again",
                format!(
                    "{path} has not changed, but the service takes another of these changes only \
                     together with it, so this update carries it. That undoes any change that was \
                     made to it outside Terraform."
                ),
            ),
            Self::Attempted => (
                codes::plans::SENT_WITHOUT,
                "Value from a failed update is taken back",
                format!(
                    "An update that failed may have left {path}, which is no longer configured. No \
                     read can show that, so this apply sends an update without it."
                ),
            ),
        };
        Diagnostic::warning(summary, detail).at(path).code(code)
    }
}
