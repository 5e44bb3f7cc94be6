//! Descriptions, freed of AWS's markup.
//!
//! Schemas mix HTML, a markdown dialect with double backticks, and macros that AWS's own tooling
//! left unexpanded. [`Prose::parse`] reads all of that into a few kinds of span. Whatever it does
//! not recognise is text, and stays text when printed.

mod markdown;
mod parse;
mod wording;

pub use markdown::{code, escape, link, longest_backtick_run};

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

    /// Respells each name for which `rename` has another spelling, as code.
    pub fn rename<'a>(&mut self, rename: impl Fn(&str) -> Option<&'a str>) {
        for block in &mut self.blocks {
            for span in std::mem::take(&mut block.spans) {
                match span {
                    Span::Code(code) => {
                        block.spans.push(Span::Code(rename(&code).map_or(code, String::from)))
                    }
                    Span::Text(text) => rename_in_text(&text, &rename, &mut block.spans),
                    other => block.spans.push(other),
                }
            }
        }
    }
}

/// A bare word of one or two parts, such as `CloudFront`, is a name only where the text calls it one.
fn rename_in_text<'a>(text: &str, rename: impl Fn(&str) -> Option<&'a str>, spans: &mut Vec<Span>) {
    let (mut copied, mut start) = (0, 0);
    for piece in text.split(' ') {
        let word = piece.trim_end_matches([',', '.']);
        let end = start + word.len();
        let is_name = |name: &&str| {
            let is_called = |kind| text[end..].starts_with(kind);
            name.matches('_').count() > 1 || [" property", " parameter"].into_iter().any(is_called)
        };
        if word.starts_with(|c: char| c.is_ascii_uppercase())
            && let Some(name) = rename(word).filter(is_name)
        {
            spans.extend([Span::Text(text[copied..start].into()), Span::Code(name.into())]);
            copied = end;
        }
        start += piece.len() + 1;
    }
    spans.push(Span::Text(text[copied..].into()));
}

impl Block {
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
    fn names_are_respelt_unless_they_may_be_ordinary_words() {
        let mut prose =
            Prose::parse("KmsKeyId, ``CloudFront``, the CloudFront property and CloudFront.");
        prose.rename(|word| match word {
            "KmsKeyId" => Some("kms_key_id"),
            "CloudFront" => Some("cloud_front"),
            _ => None,
        });
        let expected = "`kms_key_id`, `cloud_front`, the `cloud_front` property and CloudFront.";
        assert_eq!(prose.blocks[0].markdown(), expected);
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
