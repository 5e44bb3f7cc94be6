//! Standard output, for commands that print reports.

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub fn print(text: &str) -> std::io::Result<()> {
    match std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
