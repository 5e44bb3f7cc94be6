//! The file that a trace goes to, which several processes may share, and the key of its placeholders.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use aws_lc_rs::{hmac, rand};
use tempfile::NamedTempFile;

use crate::diagnostic::Diagnostic;

/// The variable that names the file.
pub const RECORD: &str = "CCFORGE_RECORD";

pub struct Journal {
    file: Mutex<File>,
    key: hmac::Key,
}

impl Journal {
    pub fn open(path: &str) -> Result<Self, Diagnostic> {
        let open = || {
            let (file, key) = (open_privately(path)?, key_beside(path)?);
            Ok(Self { file: Mutex::new(file), key: hmac::Key::new(hmac::HMAC_SHA256, &key) })
        };
        open().map_err(|error: io::Error| {
            let detail = format!(
                "{path}: {error}. Set {RECORD} to a file in a folder that you can write to."
            );
            Diagnostic::error("Cannot record a trace", detail)
        })
    }

    /// The same for the same text in every process that writes this file. Without the key, nobody
    /// can test a guess against it.
    pub fn digest(&self, text: &str) -> u64 {
        let tag = hmac::sign(&self.key, text.as_bytes());
        tag.as_ref().iter().take(8).fold(0, |digest, byte| (digest << 8) | u64::from(*byte))
    }

    /// A change that is under way must not fail for the sake of its trace.
    pub fn append(&self, line: &str) {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let written = file.lock().and_then(|()| file.write_all(format!("{line}\n").as_bytes()));
        if let Err(error) = written.and(file.unlock()) {
            log::warn!("a call is missing from the trace: {error}");
        }
    }
}

fn open_privately(path: &str) -> io::Result<File> {
    let file = File::options().create(true).read(true).append(true).open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    Ok(file)
}

/// The trace is for sharing, so its key stands in a file of its own. The first process makes it.
fn key_beside(trace: &str) -> io::Result<Vec<u8>> {
    let path = PathBuf::from(format!("{trace}.key"));
    if !path.exists() {
        let mut key = [0; 32];
        rand::fill(&mut key).map_err(|_| io::Error::other("there is no source of randomness"))?;
        let mut staged = NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
        staged.write_all(&key)?;
        match staged.persist_noclobber(&path) {
            Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(lost.error);
            }
            _ => {}
        }
    }
    fs::read(path)
}
