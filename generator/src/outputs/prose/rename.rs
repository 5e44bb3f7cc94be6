//! Respells the names in a description as Terraform has them.

use self::Respelling::{IfCalled, InCode, Name, Words};
use super::{Prose, Span};

/// Another spelling of a word.
#[derive(Clone, Copy)]
pub enum Respelling<'a> {
    /// It can be nothing but a name.
    Name(&'a str),
    /// It is a name as code, and may be an ordinary word or a product in running text.
    InCode(&'a str),
    /// It may be a value or a product even as code, so the text must call it a property.
    IfCalled(&'a str),
    /// It is short for these words.
    Words(&'a str),
}

impl Prose {
    pub fn rename<'a>(&mut self, respell: impl Fn(&str) -> Option<Respelling<'a>>) {
        for block in &mut self.blocks {
            let mut spans = std::mem::take(&mut block.spans).into_iter().peekable();
            while let Some(span) = spans.next() {
                let is_called = matches!(spans.peek(), Some(Span::Text(it)) if calls_it_a_name(it));
                match span {
                    Span::Code(code) => match respell(&code) {
                        Some(Name(name) | InCode(name)) => push_name(&mut block.spans, name),
                        Some(IfCalled(name)) if is_called => push_name(&mut block.spans, name),
                        _ => block.spans.push(Span::Code(code)),
                    },
                    Span::Text(text) => rename_in_text(text, &respell, &mut block.spans),
                    other => block.spans.push(other),
                }
            }
        }
    }
}

fn rename_in_text<'a>(
    text: String,
    respell: impl Fn(&str) -> Option<Respelling<'a>>,
    spans: &mut Vec<Span>,
) {
    let (mut copied, mut start) = (0, 0);
    for piece in text.split(' ') {
        let word = piece.trim_end_matches([',', '.']);
        let end = start + word.len();
        // A word with one capital is English until the text marks it as code.
        let is_candidate = word.starts_with(|c: char| c.is_ascii_uppercase())
            && word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
        let before = || Span::Text(text[copied..start].into());
        match is_candidate.then(|| respell(word)).flatten() {
            Some(InCode(_)) if !calls_it_a_name(&text[end..]) => {}
            Some(Name(name) | InCode(name)) => {
                spans.push(before());
                push_name(spans, name);
                copied = end;
            }
            Some(Words(words)) => {
                spans.extend([before(), Span::Text(words.into())]);
                copied = end;
            }
            Some(IfCalled(_)) | None => {}
        }
        start += piece.len() + 1;
    }
    spans.push(Span::Text(if copied == 0 { text } else { text[copied..].into() }));
}

fn calls_it_a_name(after: &str) -> bool {
    [" propert", " parameter", " field"].iter().any(|kind| after.starts_with(kind))
}

/// The article before a name follows its new spelling.
fn push_name(spans: &mut Vec<Span>, name: &str) {
    if let Some(Span::Text(before)) = spans.last_mut()
        && before.ends_with(" a ")
        && name.starts_with(['a', 'e', 'i', 'o'])
    {
        before.insert(before.len() - 1, 'n');
    }
    spans.push(Span::Code(name.into()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_respelt_unless_they_may_be_ordinary_words() {
        let mut prose = Prose::parse(
            "Give a AccessKeyId, ``MultiAZ``, the MultiAZ property, MultiAZ, ``Code``, the ``Code`` property, or a CloudFront parameter in CF.",
        );
        prose.rename(|word| match word {
            "AccessKeyId" => Some(Respelling::Name("access_key_id")),
            "MultiAZ" => Some(Respelling::InCode("multi_az")),
            "Code" => Some(Respelling::IfCalled("code")),
            "CloudFront" => Some(Respelling::IfCalled("cloudfront")),
            "CF" => Some(Respelling::Words("CloudFront")),
            _ => None,
        });
        assert_eq!(
            prose.blocks[0].markdown(),
            "Give an `access_key_id`, `multi_az`, the `multi_az` property, MultiAZ, `Code`, the `code` property, or a CloudFront parameter in CloudFront."
        );
    }
}
