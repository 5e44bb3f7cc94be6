//! Descriptions, freed of AWS's markup.
//!
//! Schemas mix HTML, a markdown dialect with double backticks, and macros that AWS's own tooling
//! left unexpanded. [`Prose::parse`] reads all of that into a few kinds of span. Whatever it does
//! not recognise is text, and stays text when printed.

mod advice;
mod markdown;
mod parse;
mod rename;
mod wording;

pub use markdown::{code, escape, fence, link};
pub use rename::Respelling;

/// A description as paragraphs and list items. Placeholders give none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prose {
    pub blocks: Vec<Block>,
}

/// A paragraph or a list item. It holds no line break or other control character.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub is_item: bool,
    spans: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq)]
enum Span {
    Text(String),
    Code(String),
    Emphasis(String),
    Link { text: String, url: String },
}

/// A description as plain text, with a line for each paragraph and list item.
pub fn plain(description: &str) -> String {
    let lines = Prose::parse(description)
        .blocks
        .into_iter()
        .map(|block| if block.is_item { format!("- {}", block.plain()) } else { block.plain() });
    lines.collect::<Vec<_>>().join("\n")
}

impl Prose {
    pub fn parse(description: &str) -> Self {
        Self { blocks: parse::blocks(wording::without_placeholder(description)) }
    }

    /// The first paragraph, unless it introduces a list, and the rest.
    pub fn split_lead(&self) -> (Option<&Block>, &[Block]) {
        let is_whole = |lead: &Block, more: &[Block]| {
            more.first().is_none_or(|next| !next.is_item || lead.plain().ends_with('.'))
        };
        match self.blocks.as_slice() {
            [lead, more @ ..] if !lead.is_item && is_whole(lead, more) => (Some(lead), more),
            all => (None, all),
        }
    }

    /// Counts the steps of each procedure, which AWS's markup numbers all as the first.
    pub fn number_steps(&mut self) {
        let mut count = 0;
        for block in &mut self.blocks {
            if block.step() == Some("1")
                && let Some(Span::Text(text)) = block.spans.first_mut()
            {
                count += 1;
                text.replace_range(..1, &count.to_string());
            } else if matches!(block.spans.last(), Some(Span::Text(text)) if text.ends_with(':')) {
                count = 0;
            }
        }
    }
}

impl Block {
    /// The number that it opens with, if it is a step of a procedure.
    fn step(&self) -> Option<&str> {
        let Span::Text(text) = self.spans.first()? else { return None };
        let (number, rest) = text.split_at_checked(1)?;
        (number.as_bytes()[0].is_ascii_digit() && rest.starts_with(". ")).then_some(number)
    }

    pub fn plain(&self) -> String {
        let mut plain = String::new();
        for span in &self.spans {
            match span {
                Span::Text(text) | Span::Emphasis(text) => plain.push_str(text),
                Span::Code(code) => plain.extend(["`", code, "`"]),
                Span::Link { text, url } if text.is_empty() => plain.push_str(url),
                Span::Link { text, url } => plain.extend([text, " (", url, ")"]),
            }
        }
        plain
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn markdown(description: &str) -> String {
        let blocks = Prose::parse(description).blocks;
        blocks.iter().map(Block::markdown).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn markup_becomes_plain_prose() {
        for (description, expected) in [
            ("Set``Mode`` to `on`.", "Set `Mode` to `on`."),
            ("The ``Marker````Status`` and ```` too", "The `Marker` `Status` and too"),
            (
                "CFNlong calls the LFlong``Revoke`` API",
                "AWS CloudFormation calls the AWS Lake Formation `Revoke` API",
            ),
            ("Set ``On``and two ``Tag``s", "Set `On` and two `Tag`s"),
            ("An XYZlong key in your AWS-account", "An XYZ key in your AWS account"),
            ("Copy CC on a lifelong ``CFNlong``", "Copy CC on a lifelong `CFNlong`"),
            ("Modes:\n  +   ``a`` \n  +  b\n  \n Done.", "Modes:\n- `a`\n- b\nDone."),
            ("A line that was\n    wrapped.\nAnother.", "A line that was wrapped.\nAnother."),
            ("Uses the\\nrate, and '\\n' ends a row", "Uses the rate, and '\\n' ends a row"),
            (
                "<p>One\n  Two &lt; <code>x</code></p> <ul> <li> <p>Item</p> </li> </ul>",
                "One Two < `x`\n- Item",
            ),
            (
                "<p>A <code>\n <a href=\"https://a.example\">Rule</a>\n </code>.</p>",
                "A Rule (https://a.example).",
            ),
            (
                "See [this](https://a.example/x) in the *Guide*.",
                "See this (https://a.example/x) in the Guide.",
            ),
            ("arn:<region>:* and a * b * c", "arn:<region>:* and a * b * c"),
            ("Right\u{202e}to\0left", "Right to left"),
        ] {
            assert_eq!(plain(description), expected, "{description:?}");
        }
    }

    #[test]
    fn placeholders_go_and_what_follows_them_stays() {
        for (description, expected) in [
            ("Resource Type definition for AWS::A::B", ""),
            ("Definition of the AWS::A::B Resource Type.", ""),
            ("<p>Placeholder.</p>", "Placeholder."),
            (
                "An example resource schema demonstrating some basic constructs and validation rules.",
                "",
            ),
            ("Resource schema for AWS::A::B. A thing.", "A thing."),
            ("Schema for AWS::A::B which links things", "Schema for AWS::A::B which links things"),
            ("Definition of the key", "Definition of the key"),
        ] {
            assert_eq!(plain(description), expected, "{description:?}");
        }
    }

    #[test]
    fn steps_are_counted() {
        let mut prose = Prose::parse("Do:\n1. A.\nWait.\n1. B.\nOr:\n1. C.");
        prose.number_steps();
        assert_eq!(Vec::from_iter(prose.blocks.iter().filter_map(Block::step)), ["1", "2", "1"]);
    }

    #[test]
    fn text_cannot_become_markdown() {
        for (description, expected) in [
            ("# Title", "\\# Title"),
            ("---", "\\---"),
            ("1. First", "1\\. First"),
            ("!> Warning", "\\!&gt; Warning"),
            (
                "a | b <script>x</script> &copy;",
                "a \\| b &lt;script&gt;x&lt;/script&gt; &amp;copy;",
            ),
            ("[x](javascript:alert) [y](#gone) [z]: q", "x y \\[z\\]: q"),
            ("![x](https://a.example/i.png)", "\\![x](https://a.example/i.png)"),
            ("[](https://a.example)", "[https://a.example](https://a.example)"),
            ("snake_case _lean_ ~~x~~ ```", "snake_case \\_lean\\_ \\~\\~x\\~\\~ \\`\\`\\`"),
            ("``a`b`` and *c*", "`` a`b `` and *c*"),
        ] {
            assert_eq!(markdown(description), expected, "{description:?}");
        }
    }
}
