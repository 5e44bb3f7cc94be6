//! What a command prints: its report, or its error.

use std::process::ExitCode;

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub fn print(text: &str) -> std::io::Result<()> {
    match std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Prints a command's error and gives its exit status. Errors are 2, so that 1 can mean a finding.
pub fn finish(result: anyhow::Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
