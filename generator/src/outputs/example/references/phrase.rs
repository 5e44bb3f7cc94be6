//! Noun phrases in names, descriptions and patterns.

use serde::Deserialize;

use super::Mention;
use crate::support::names;

/// The words that end a noun phrase such as "the IAM role that ...".
const AFTER_NOUN: &str = "as assigned associated assumed attached by containing for from in is of \
    on that the this to used when where which whose with you";

/// The words after which `ID` or `name` is still to say of what.
const BEFORE_FORM: &str = "a an and full of or resource specifies the unique";

/// Qualifiers that mean a second resource of the owner's own type.
const ANOTHER: &str = "destination parent peer primary source target";

/// Further qualifiers that leave a noun meaning what it does alone.
const NEUTRAL: &str = "associated default existing new outbound owning transport";

/// Nouns that stand for things of many types, whatever type a service has of that name.
const VAGUE: &str = "account destination entity identity key member object owner principal \
    resource source target type value version";

/// Nouns for text that holds references, and is none.
const TEXT: &str = "description expression pattern prefix template uri url";

/// Words at the end of a parent's name that say nothing of what it configures.
const FILLER: &str = "association config configuration details list parameters settings";

/// How a phrase refers to its noun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Arn,
    Id,
    Name,
    /// An id, a name or an ARN.
    Identifier,
    /// It does not say.
    Bare,
}

pub struct Phrase {
    /// In lower case, without the word that gives the form.
    pub words: Vec<String>,
    pub form: Form,
}

impl Phrase {
    /// A property that is only called `Arn` is the ARN of what its parent is called.
    pub fn of_property(property: &str, parent: &str) -> Self {
        let mut words = words_of(property);
        if words.len() > 1 {
            words.pop_if(|word| word == "list");
        }
        let form = words.last().and_then(|word| form_of(word));
        words.truncate(words.len() - usize::from(form.is_some()));
        if words.is_empty() && form == Some(Form::Arn) {
            words = words_of(parent);
            let is_filler =
                |word: &str| is_in(FILLER, word.trim_end_matches('s')) || is_in(FILLER, word);
            while words.pop_if(|word| is_filler(word)).is_some() {}
        }
        Self { words, form: form.unwrap_or(Form::Bare) }
    }

    /// Each alternative in an opening such as "The ARN of the IAM user or role that".
    pub fn of_description(description: &str) -> Vec<Self> {
        const LATEST_START: usize = 9;
        let opening = &description[..description.floor_char_boundary(200)];
        let opening = opening.split(['.', '\n']).next().unwrap_or_default();
        let is_break = |c: char| !c.is_ascii_alphanumeric() && c != ',';
        let mut words = opening.split(is_break).filter(|word| !word.is_empty());
        let (mut form, mut before) = (None, Vec::new());
        loop {
            match words.next() {
                Some("of" | "for") if form.is_some() => break,
                None | Some("not") => return Vec::new(),
                Some(_) if before.len() == LATEST_START => return Vec::new(),
                Some("the") if before.last() == Some(&"of") => return Vec::new(),
                Some(word) => {
                    // In "subnet IDs for a VPC", the noun has come already.
                    let is_open =
                        before.last().is_none_or(|it| is_in(BEFORE_FORM, &it.to_ascii_lowercase()));
                    form = form_of(word).filter(|it| is_open || *it == Form::Arn || form.is_some());
                    before.push(word);
                }
            }
        }
        let is_arn = before.iter().any(|word| matches!(*word, "ARN" | "ARNs"))
            || before.ends_with(&["Resource", "Name"]);
        let form = if is_arn { Form::Arn } else { form.unwrap_or(Form::Bare) };
        let words = words.map(str::to_ascii_lowercase);
        let words = words.skip_while(|word| ["a", "an", "the"].contains(&word.as_str()));
        let words = words.take_while(|word| !is_in(AFTER_NOUN, word)).collect::<Vec<_>>().join(" ");
        let alternatives = words.split(',').flat_map(|text| text.split(" or "));
        let phrase = |text: &str| text.split_whitespace().map(String::from).collect();
        alternatives.map(|text| Self { words: phrase(text), form }).collect()
    }

    /// The form that a description names in so many words, as in "S3 bucket ARNs", or in "the name
    /// (friendly name, not ARN) of the role".
    pub fn form_stated_in(description: &str) -> Option<Form> {
        const LONGEST: usize = 4;
        if description.contains("name, not ARN") {
            return Some(Form::Name);
        }
        let words: Vec<_> =
            description.trim_end_matches(['.', ' ']).splitn(LONGEST + 1, ' ').collect();
        form_of(words.last()?).filter(|form| *form != Form::Identifier)
    }

    /// The last kind of resource that a pattern for one ARN spells out, as in `instance/.+`.
    pub fn of_arn_pattern(pattern: &str) -> Option<Self> {
        let tail = pattern.split_once("arn:")?.1;
        let is_kind = |kind: &&str| {
            kind.len() > 2 && kind.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
        };
        let kinds = tail.split([':', '/']).skip(4).map(|field| field.trim_end_matches('\\'));
        let kind = kinds.filter(is_kind).last().filter(|_| !tail.contains("arn"))?;
        Some(Self { words: words_of(kind), form: Form::Arn })
    }

    /// Each noun that ends the phrase, the longest first, with the words before it.
    pub fn nouns(&self) -> impl Iterator<Item = (&[String], String)> {
        (0..self.words.len()).flat_map(|start| {
            let (qualifiers, noun) = (&self.words[..start], self.words[start..].concat());
            let singular = noun.strip_suffix('s').map(|noun| (qualifiers, noun.to_owned()));
            [(qualifiers, noun)].into_iter().chain(singular)
        })
    }

    /// Its last word, in the singular.
    pub fn last(&self) -> &str {
        self.words.last().map_or("", |word| word.strip_suffix('s').unwrap_or(word))
    }

    pub fn is_vague(&self) -> bool {
        let mut qualifiers = self.words.iter().rev().skip(1);
        is_in(VAGUE, self.last()) && qualifiers.all(|word| is_neutral(word) || word == "aws")
    }

    pub fn is_text(&self) -> bool {
        is_in(TEXT, self.last())
    }

    /// As in `SourceClusterId`.
    pub fn is_of_another(&self) -> bool {
        self.words.iter().any(|word| is_neutral(word))
    }

    /// Whether it is what the user calls the owner itself, as `PolicyName` is in a role's policy.
    pub fn is_own_name(&self, mention: Mention) -> bool {
        let ending = self.words.concat();
        let owner = mention.owner.type_name.trim_end_matches("V2").as_bytes();
        let ends_in = |ending: &str| {
            owner[owner.len().saturating_sub(ending.len())..]
                .eq_ignore_ascii_case(ending.as_bytes())
        };
        self.form != Form::Arn
            && (mention.parent.is_empty() || ending.is_empty())
            && (ends_in(&ending) || ends_in(&mention.attribute.property))
    }
}

fn words_of(name: &str) -> Vec<String> {
    let name = names::snake(&name.replace("ARNs", "Arns").replace("IDs", "Ids"));
    name.split_terminator('_').map(String::from).collect()
}

fn form_of(word: &str) -> Option<Form> {
    use Form::{Arn, Id, Identifier, Name};
    let word = word.strip_suffix('s').unwrap_or(word);
    let forms = [("arn", Arn), ("id", Id), ("name", Name), ("identifier", Identifier)];
    forms.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|(_, form)| form)
}

/// Whether a list with spaces between its words has this one.
pub fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

pub fn means_another(word: &str) -> bool {
    is_in(ANOTHER, word)
}

pub fn is_neutral(word: &str) -> bool {
    means_another(word) || is_in(NEUTRAL, word)
}

/// Whether the words before a noun end in a service's name, or in that and one more word.
pub fn names_service(words: &[String], service: &str) -> bool {
    let ends_in_service = |words: &[String]| {
        let mut rest = Some(service);
        words.iter().rev().any(|word| {
            rest = rest.and_then(|rest| rest.strip_suffix(word.as_str()));
            rest == Some("")
        })
    };
    ends_in_service(words) || words.split_last().is_some_and(|(_, words)| ends_in_service(words))
}

/// The service that a regular expression for an ARN spells out.
pub fn arn_service(pattern: &str) -> Option<String> {
    let (_, tail) = pattern.split_once("arn:").filter(|(_, tail)| !tail.contains("arn:"))?;
    let fields = tail.split(':').skip(1).take(2);
    let mut fields = fields.map(|field| field.trim_matches(['(', ')']).replace(['-', '\\'], ""));
    fields.find(|field| !field.is_empty() && field.chars().all(|c| c.is_ascii_alphanumeric()))
}

/// Whether a pattern leaves no room for the colons of an ARN.
pub fn refuses_arn(pattern: &str) -> bool {
    !["arn", ":", ".*", ".+", ".{", "\\S", "[^", "\\u", "\\p", " -~"]
        .iter()
        .any(|it| pattern.contains(it))
}

/// Whether a pattern has one alternative for an ARN, and another that is none.
pub fn admits_id(pattern: &str) -> bool {
    let alternatives = || pattern.split("$|");
    alternatives().any(|it| it.contains("arn:")) && alternatives().any(|it| !it.contains("arn:"))
}

/// The text with which every match of a pattern starts.
pub fn literal_start(pattern: &str) -> &str {
    let text = pattern.trim_start_matches('^');
    let length =
        text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-').count();
    let is_certain = !text[length..].starts_with(['?', '*', '{']) && !pattern.contains('|');
    if is_certain { &text[..length] } else { "" }
}
