//! Prose as inline markdown, in which no text can start a block, a tag or a link.

use super::{Block, Span};

impl Block {
    /// One line of markdown, without a list marker.
    pub fn markdown(&self) -> String {
        let mut line = String::new();
        for span in &self.spans {
            match span {
                Span::Text(text) => push_escaped(&mut line, text),
                Span::Code(text) => line.push_str(&code(text)),
                Span::Emphasis(text) => line.extend(["*", &escape(text), "*"]),
                Span::Link { text, url } => {
                    line.push_str(&link(if text.is_empty() { url } else { text }, url));
                }
            }
        }
        line
    }

    /// The same with a full stop, so that other sentences can follow on the line.
    pub fn sentence(&self) -> String {
        let line = self.markdown();
        let is_closed = line.trim_end_matches(['*', '"', ')']).ends_with(['.', '?', '!', ':']);
        if is_closed { line } else { line + "." }
    }
}

/// Text that reads the same wherever in a page it stands.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    push_escaped(&mut escaped, text);
    escaped
}

fn push_escaped(line: &mut String, text: &str) {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let starts_line = line.is_empty();
    let is_plain = |byte: u8| {
        byte.is_ascii_alphanumeric()
            || matches!(byte, b' ' | b',' | b'.' | b'\'' | b'(' | b')' | b':')
    };
    if digits == 0 && text.bytes().all(is_plain) {
        return line.push_str(text);
    }
    for (at, c) in text.char_indices() {
        let after = || text[at + 1..].chars().next();
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' => true,
            '_' => {
                !(line.ends_with(char::is_alphanumeric)
                    && after().is_some_and(char::is_alphanumeric))
            }
            '#' | '-' | '+' | '=' => starts_line && at == 0,
            // Before a link it would make an image, and at the start a callout.
            '!' => (starts_line && at == 0) || after().is_none(),
            '.' | ')' => starts_line && at > 0 && at == digits && after().is_none_or(|c| c == ' '),
            _ => false,
        };
        match c {
            '<' => line.push_str("&lt;"),
            '>' => line.push_str("&gt;"),
            '&' if after() != Some(' ') => line.push_str("&amp;"),
            _ if is_markup => line.extend(['\\', c]),
            _ if c.is_control() => line.push(' '),
            _ => line.push(c),
        }
    }
}

/// A code span that holds `text`, with control characters spelt out.
pub fn code(text: &str) -> String {
    if !text.is_empty() && text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'`') {
        return ["`", text, "`"].concat();
    }
    let fence = fence(text, 1);
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    let mut span = [&fence, padding].concat();
    for c in text.chars() {
        if c.is_control() { span.extend(c.escape_default()) } else { span.push(c) }
    }
    span + padding + &fence
}

/// At least so many backticks, and so many that nothing in the text can close them.
pub fn fence(text: &str, least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest_run + 1))
}

/// A link to a web address, or only its text where `url` is anything else.
pub fn link(text: &str, url: &str) -> String {
    if is_web_address(url) { format!("[{}]({url})", escape(text)) } else { escape(text) }
}

pub(super) fn is_web_address(url: &str) -> bool {
    (url.starts_with("https://") || url.starts_with("http://"))
        && url.chars().all(|c| c.is_ascii_graphic() && !"<>()[]\\`\"|".contains(c))
}
