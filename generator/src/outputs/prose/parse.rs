//! Reads AWS's markup in one pass. No search runs past the next mark of its own kind.

use super::markdown::is_web_address;
use super::{Block, Span, wording};

pub fn blocks(description: &str) -> Vec<Block> {
    let mut parser = Parser { is_html: description.starts_with("<p>"), ..Parser::default() };
    let mut rest = parser.list_marker(description);
    while let Some(c) = rest.chars().next() {
        rest = parser.markup(c, rest).unwrap_or_else(|| {
            parser.push_char(c);
            &rest[c.len_utf8()..]
        });
    }
    parser.end_block();
    parser.blocks
}

#[derive(Default)]
struct Parser<'a> {
    blocks: Vec<Block>,
    block: Block,
    /// The text of the span that is being read.
    text: String,
    /// Line breaks mean nothing in HTML.
    is_html: bool,
    in_code_tag: bool,
    href: Option<&'a str>,
}

impl<'a> Parser<'a> {
    /// Takes the word or markup that starts `rest` with `c`, and gives what follows it.
    fn markup(&mut self, c: char, rest: &'a str) -> Option<&'a str> {
        match c {
            'A'..='Z' | 'a'..='z' | '0'..='9' => Some(self.word(rest)),
            '<' => self.tag(&rest[1..]),
            '&' => self.entity(rest),
            _ if self.in_code_tag || self.href.is_some() => None,
            '`' => Some(self.code(rest)),
            '[' => self.link(&rest[1..]),
            '*' => self.emphasis(rest),
            '\n' if !self.is_html => Some(self.line_break(rest)),
            '\\' => self.escaped_line_break(rest),
            _ => None,
        }
    }

    fn word(&mut self, rest: &'a str) -> &'a str {
        let length = rest.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'_').count();
        let (word, rest) = rest.split_at(length);
        let may_be_macro = word.as_bytes()[0].is_ascii_uppercase() && !self.in_code_tag;
        let expansion = may_be_macro.then(|| wording::expand(word)).flatten();
        self.text.push_str(expansion.unwrap_or(word));
        if rest.starts_with("``") {
            self.push_char(' ');
        }
        match rest.strip_prefix('-') {
            Some(noun) if word == "AWS" && wording::follows_stray_hyphen(noun) => {
                self.push_char(' ');
                noun
            }
            _ => rest,
        }
    }

    fn tag(&mut self, rest: &'a str) -> Option<&'a str> {
        let (tag, rest) = up_to(rest, '>', '<')?;
        match tag.trim_end_matches([' ', '/']) {
            "p" | "/p" | "br" | "ul" | "/ul" | "ol" | "/ol" | "note" | "/note" | "important"
            | "/important" => self.end_block(),
            "li" | "/li" => {
                self.end_block();
                self.block.is_item = tag == "li";
            }
            "i" | "/i" | "b" | "/b" | "em" | "/em" | "strong" | "/strong" => {}
            "code" | "/code" => {
                self.end_span();
                self.in_code_tag = tag == "code";
            }
            "/a" => {
                self.end_span();
                self.href = None;
            }
            _ => {
                let (url, _) = tag.strip_prefix("a href=\"")?.split_once('"')?;
                self.end_span();
                self.href = Some(own_address(url));
            }
        }
        Some(rest)
    }

    fn entity(&mut self, rest: &'a str) -> Option<&'a str> {
        const ENTITIES: [(&str, char); 5] =
            [("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("&quot;", '"'), ("&nbsp;", ' ')];
        let (entity, c) = ENTITIES.into_iter().find(|(entity, _)| rest.starts_with(entity))?;
        self.push_char(c);
        Some(&rest[entity.len()..])
    }

    fn code(&mut self, rest: &'a str) -> &'a str {
        let (fence, rest) = rest.split_at(if rest.starts_with("``") { 2 } else { 1 });
        match rest.split_once(fence) {
            Some((code, rest)) => {
                self.push_span(code, Span::Code);
                rest
            }
            None => {
                self.text.push_str(fence);
                rest
            }
        }
    }

    fn link(&mut self, rest: &'a str) -> Option<&'a str> {
        let (text, rest) = up_to(rest, ']', '[')?;
        let (url, rest) = up_to(rest.strip_prefix('(')?, ')', '[')?;
        // Anything else, such as `[a-z](-[a-z])*`, is more likely a pattern than a link.
        if !url.contains([':', '#']) || url.starts_with('?') {
            return None;
        }
        let text = unmarked(text);
        self.push_link(&text, own_address(url.trim()));
        Some(rest)
    }

    fn emphasis(&mut self, rest: &'a str) -> Option<&'a str> {
        let (fence, rest) = rest.split_at(if rest.starts_with("**") { 2 } else { 1 });
        let (text, rest) = rest.split_at(rest.find('*')?);
        let rest = rest.strip_prefix(fence)?;
        let stands_alone = (self.text.is_empty() || self.text.ends_with([' ', '(']))
            && text.starts_with(char::is_alphanumeric)
            && !text.contains(['\n', '`', '['])
            && !rest.starts_with(char::is_alphanumeric);
        stands_alone.then(|| {
            self.push_span(&unmarked(text), Span::Emphasis);
            if text.ends_with(' ') {
                self.push_char(' ');
            }
            rest
        })
    }

    /// A line that goes on in lower case was only wrapped.
    fn line_break(&mut self, rest: &'a str) -> &'a str {
        let next = rest.trim_start();
        if next.starts_with(char::is_lowercase) && !self.text.trim_end().ends_with(['.', ':']) {
            self.push_char(' ');
            return next;
        }
        self.end_block();
        self.list_marker(next)
    }

    fn list_marker(&mut self, line: &'a str) -> &'a str {
        let item = ["+ ", "* ", "- "].iter().find_map(|marker| line.strip_prefix(marker));
        self.block.is_item = item.is_some();
        item.unwrap_or(line)
    }

    /// Some schemas escape their line breaks twice.
    fn escaped_line_break(&mut self, rest: &'a str) -> Option<&'a str> {
        let rest = rest.strip_prefix("\\n").filter(|rest| rest.starts_with(char::is_alphabetic))?;
        self.text.ends_with(|c: char| c.is_lowercase() || c == '.' || c == ',').then(|| {
            self.push_char(' ');
            rest
        })
    }

    fn push_char(&mut self, c: char) {
        if !is_blank(c) {
            self.text.push(c);
        } else if !self.text.ends_with(' ') {
            self.text.push(' ');
        }
    }

    fn push_span(&mut self, text: &str, span: impl FnOnce(String) -> Span) {
        let words: Vec<_> = text.split(is_blank).filter(|word| !word.is_empty()).collect();
        if !words.is_empty() {
            self.end_span();
            self.attach(span(words.join(" ")));
        }
    }

    fn push_link(&mut self, text: &str, url: &str) {
        if is_web_address(url) {
            self.end_span();
            self.attach(Span::Link { text: text.into(), url: url.into() });
        } else {
            self.text.push_str(text);
        }
    }

    /// Two spans that touch would run together, in markdown and to the eye.
    fn attach(&mut self, span: Span) {
        if self.block.spans.last().is_some_and(|last| !matches!(last, Span::Text(_))) {
            self.block.spans.push(Span::Text(" ".into()));
        }
        self.block.spans.push(span);
    }

    fn end_span(&mut self) {
        let text = std::mem::take(&mut self.text);
        let trimmed = text.trim();
        match self.href {
            Some(url) if is_web_address(url) && !trimmed.is_empty() => {
                self.attach(Span::Link { text: trimmed.into(), url: url.into() });
            }
            _ if self.in_code_tag && trimmed.is_empty() => {}
            _ if self.in_code_tag => self.attach(Span::Code(trimmed.into())),
            _ => match self.block.spans.last_mut() {
                Some(Span::Text(last)) => last.push_str(&text),
                None if !trimmed.is_empty() => {
                    self.block.spans.push(Span::Text(text.trim_start().into()));
                }
                // A word has lost its space, unless it is the ending of a plural.
                Some(_) if text.bytes().take(2).filter(u8::is_ascii_alphabetic).count() == 2 => {
                    self.block.spans.push(Span::Text(format!(" {text}")));
                }
                Some(_) if !text.is_empty() => self.block.spans.push(Span::Text(text)),
                _ => {}
            },
        }
    }

    fn end_block(&mut self) {
        self.end_span();
        if let Some(Span::Text(last)) = self.block.spans.last_mut() {
            last.truncate(last.trim_end().len());
        }
        if !self.block.spans.is_empty() {
            self.blocks.push(std::mem::take(&mut self.block));
        }
    }
}

/// AWS's tools put their own host before some addresses that were whole already.
fn own_address(url: &str) -> &str {
    let rest = url.strip_prefix("https://docs.aws.amazon.com/");
    rest.filter(|rest| is_web_address(rest)).unwrap_or(url)
}

/// The text before `close` and after it, unless `open` comes first.
fn up_to(text: &str, close: char, open: char) -> Option<(&str, &str)> {
    let (inside, rest) = text.split_at(text.find([close, open])?);
    Some((inside, rest.strip_prefix(close)?))
}

/// The words of a link or an emphasis, with macros expanded.
fn unmarked(text: &str) -> String {
    let words =
        text.split(is_blank).map(|word| word.trim_matches('`')).filter(|word| !word.is_empty());
    words.map(|word| wording::expand(word).unwrap_or(word)).collect::<Vec<_>>().join(" ")
}

/// White space, control characters, and the marks that reverse the direction of text.
fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
