//! Advice that holds only in CloudFormation. It gives way to Terraform's equivalent, or goes.

use super::{Block, Prose, Span};

/// A description without any of these needs no closer look.
const TRIGGERS: &str = "CloudFormation|CFN|stack|Stack|template|Ref|Fn::|GetAtt|Depends|nterruption\
    |eletion policy|DeletionPolicy|pdate requires|replace|intrinsic|dynamic ref|apitalization\
    |AUTHPARAMS|sign HTTP requests";

/// Phrases that have a plain equivalent, the longest first.
const EQUIVALENTS: &[(&str, &str)] = &[
    ("delete a stack containing this resource", "destroy this resource"),
    ("where you create the AWS CloudFormation stack", "as the provider, unless you name another"),
    ("when creating the stack", "when creating the resource"),
    ("the account creating the stack", "the account that creates it"),
    ("from a CloudFormation stack", "from your configuration"),
    ("property from your template", "property from your configuration"),
    ("value in your template", "value in your configuration"),
    ("If your template contains", "If your configuration contains"),
    ("supported by AWS CloudFormation", "supported by Cloud Control"),
    ("you use AWS CloudFormation to update", "you update"),
    ("ignored by CloudFormation", "ignored"),
    ("manage the CloudFormation stack", "manage the resource"),
    ("same CloudFormation update", "same update"),
    ("a unique physical ID", "a unique ID"),
    ("the physical IDs", "the IDs"),
    ("same stack template", "same configuration"),
    ("your stack template", "your configuration"),
    ("your CloudFormation template", "your configuration"),
    ("your AWS CloudFormation template", "your configuration"),
    ("created by the stack template", "in your configuration"),
    ("created in the template", "in your configuration"),
];

/// The same, in a paragraph about dependencies, where a template can only be CloudFormation's.
const DEPENDENCY_EQUIVALENTS: [(&str, &str); 3] = [
    ("same template", "same configuration"),
    ("your template", "your configuration"),
    ("AWS CloudFormation typically", "Terraform typically"),
];

/// What CloudFormation is said to do is done by the type's handlers, which Cloud Control runs too.
const HANDLER_VERBS: &str = "calls|converts|creates|deletes|does not|doesn't|generates|grants|ignores\
    |initially creates|places|promotes|replaces the|sends|uses";

/// What keeps or guards data in CloudFormation, and does nothing here.
const RETENTION: &str = "DeletionPolicy|UpdateReplacePolicy|set a deletion policy\
    |any deletion policy|stack policy|CloudFormation saves a snapshot";

/// A paragraph with one of these strayed in from an API reference, and is about signing requests.
const SIGNING: &str = "AUTHPARAMS|sign HTTP requests";

/// A sentence with one of these goes.
const FOREIGN: &str = "Fn::|GetAtt|!Ref|`Ref`|Ref function|Ref intrinsic|intrinsic function\
    |dynamic reference|{{resolve|UpdatePolicy attribute|CreationPolicy|NoEcho|AWS::NoValue\
    |pdate requires|`No interruption`|no or some interruption|require some interruption\
    |cannot perform updates that require|can't perform updates that require|must replace the resource, specify\
    |n CloudFormation, th|different capitalization|converts YAML|converts a YAML|formatted in YAML\
    |report drift|CREATE_COMPLETE|aws:cloudformation:|CloudFormation adds the following tags\
    |stack is deleted|stack deletion|pdate the stack|updating the stack|update your stack|updating stacks\
    | stack update|update stack|updated stack| stack template| stack operation| stack creation|stack fails\
    |back the stack|in your stack|to your stack|by a stack|stack's|Stack-level|a CloudFormation stack in\
    |stacks should be|CloudFormation stacks from|CloudFormation template, |CloudFormation templates\
    |template configuration|updated template|in the template,|in the template.|from the template\
    |of the CloudFormation template|reuse the same template|between your template\
    |CAPABILITY_NAMED_IAM|CAPABILITY_IAM|UPDATE_IN_PROGRESS|on rollback|`update-stack`|The rollback will|performs a rollback\
    |CloudFormation custom resource|cfn-response|in the CloudFormation template.|code in your template\
    |tags in CloudFormation|use a CloudFormation template|key in your template|aligned the CloudFormation\
    |in CloudFormation, because|using the same template|CloudFormation resources are available\
    |CloudFormation first creates|CloudFormation replaces your";

/// A sentence that opens so, after one that went, has lost its subject.
const SEQUELS: &str = "For more information|For an example|For example|For information|This |These \
    |If you don't,|If set to|Otherwise|Instead|However|To prevent this|To avoid this|To preserve|Then\
    |Alternatively|Conversely|Replacement |In this case|See ";

impl Prose {
    /// Parses a description for a reader who uses Terraform.
    pub fn for_terraform(description: &str) -> Self {
        let mut prose = Self::parse(description);
        if mentions(description, TRIGGERS) {
            prose.blocks = Editor::default().edit(prose.blocks);
        }
        prose
    }
}

#[derive(Default)]
struct Editor {
    /// The sentence before went.
    after_cut: bool,
    /// It introduced a list, so the items go too.
    in_cut_list: bool,
    has_explained_deletion: bool,
}

impl Editor {
    fn edit(mut self, blocks: Vec<Block>) -> Vec<Block> {
        let mut kept: Vec<Block> = Vec::new();
        for block in blocks {
            self.in_cut_list &= block.is_item || block.step().is_some();
            if self.in_cut_list || mentions(&block.plain(), SIGNING) {
                continue;
            }
            let is_item = block.is_item;
            let spans = self.paragraph(block);
            if !spans.is_empty() {
                kept.push(Block { is_item, spans });
            }
        }
        // A heading, or the opening of a list, with nothing left below it.
        let is_heading = |block: &Block| matches!(block.spans.as_slice(), [Span::Emphasis(_)]);
        while self.after_cut
            && kept.pop_if(|it| is_heading(it) || it.plain().ends_with(':')).is_some()
        {}
        kept
    }

    fn paragraph(&mut self, mut block: Block) -> Vec<Span> {
        let is_about_dependencies = words(&block.spans).contains("DependsOn");
        let more = DEPENDENCY_EQUIVALENTS.iter().filter(|_| is_about_dependencies);
        for (phrase, equivalent) in EQUIVALENTS.iter().chain(more) {
            for span in &mut block.spans {
                if let Span::Text(text) = span
                    && text.contains(phrase)
                {
                    *text = text.replace(phrase, equivalent);
                }
            }
        }
        let (mut spans, mut is_retention) = (Vec::new(), false);
        for sentence in sentences(block.spans) {
            let text = words(&sentence);
            let is_sequel = SEQUELS.split('|').any(|opening| text.starts_with(opening));
            let is_pointer = text.starts_with("For ") && text.contains("DependsOn");
            // The rest of such a paragraph tells of the choices that the policy gives.
            is_retention |= mentions(&text, RETENTION);
            self.after_cut = is_retention
                || is_pointer
                || (self.after_cut && is_sequel)
                || mentions(&text, FOREIGN);
            self.in_cut_list |= self.after_cut && text.trim_end().ends_with(':');
            if !self.after_cut {
                spans.extend(sentence.into_iter().map(with_aws_as_agent).flat_map(with_depends_on));
            } else if is_retention && text.trim_end().ends_with('.') && !self.has_explained_deletion
            {
                self.has_explained_deletion = true;
                spans.extend(deletion());
            }
        }
        if let Some(Span::Text(last)) = spans.last_mut() {
            last.truncate(last.trim_end().len());
        }
        spans
    }
}

fn deletion() -> [Span; 5] {
    [
        Span::Text("Terraform deletes this resource when it destroys or replaces it. To refuse such plans, set ".into()),
        Span::Code("prevent_destroy".into()),
        Span::Text(" in its ".into()),
        Span::Code("lifecycle".into()),
        Span::Text(" block. ".into()),
    ]
}

fn with_aws_as_agent(span: Span) -> Span {
    let Span::Text(text) = &span else { return span };
    let Some((before, after)) = text.split_once("CloudFormation ") else { return span };
    match HANDLER_VERBS.split('|').any(|verb| after.starts_with(verb)) {
        true => Span::Text(format!("{}AWS {after}", before.strip_suffix("AWS ").unwrap_or(before))),
        false => span,
    }
}

fn with_depends_on(span: Span) -> Vec<Span> {
    let name = || Span::Code("depends_on".into());
    match span {
        Span::Code(text) | Span::Link { text, .. } if text == "DependsOn" => vec![name()],
        Span::Link { text, .. } if text.starts_with("DependsOn") => {
            vec![name(), Span::Text(" argument".into())]
        }
        Span::Text(text) if text.contains("DependsOn") => {
            let parts = text.split("DependsOn").flat_map(|part| [name(), Span::Text(part.into())]);
            parts.skip(1).collect()
        }
        other => vec![other],
    }
}

/// Each sentence keeps the space that follows it.
fn sentences(spans: Vec<Span>) -> Vec<Vec<Span>> {
    let (mut sentences, mut sentence) = (Vec::new(), Vec::new());
    for span in spans {
        let Span::Text(text) = span else {
            sentence.push(span);
            continue;
        };
        let mut start = 0;
        for (stop, _) in text.match_indices(". ") {
            let word = text[..stop].rsplit([' ', '(']).next().unwrap_or_default();
            // An initial, or the number of a step.
            if word.len() != 1 && !text[stop + 2..].starts_with(char::is_lowercase) {
                sentence.push(Span::Text(text[start..stop + 2].into()));
                sentences.push(std::mem::take(&mut sentence));
                start = stop + 2;
            }
        }
        sentence.extend((start < text.len()).then(|| Span::Text(text[start..].into())));
    }
    sentences.extend((!sentence.is_empty()).then_some(sentence));
    sentences
}

/// The text that a reader sees, with code between backticks.
fn words(spans: &[Span]) -> String {
    let mut words = String::new();
    for span in spans {
        match span {
            Span::Text(text) | Span::Emphasis(text) | Span::Link { text, .. } => {
                words.push_str(text)
            }
            Span::Code(code) => words.extend(["`", code, "`"]),
        }
    }
    words
}

fn mentions(text: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| text.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_is_translated_or_dropped() {
        let guard = "Terraform deletes this resource when it destroys or replaces it. To refuse such plans, set `prevent_destroy` in its `lifecycle` block.";
        for (description, expected) in [
            (
                "A name. If you omit it, CFNlong generates a unique physical ID.",
                "A name. If you omit it, AWS generates a unique ID.",
            ),
            (
                "Keys.\n Update requires: [No interruption](https://a.example). Replacement if you edit one.",
                "Keys.",
            ),
            (
                "An ARN. To use one of yours, call the Ref function. For example, this. It must exist.",
                "An ARN. It must exist.",
            ),
            (
                "To keep it, set a deletion policy. You can choose a snapshot. The default is this:\n1. Keep.\n1. Drop.\nFor more information, see ``DeletionPolicy``.",
                guard,
            ),
            (
                "If the VPC is in the same template, add a [DependsOn Attribute](https://a.example) here. For an example, see DependsOn.",
                "If the VPC is in the same configuration, add a `depends_on` argument here.",
            ),
            (
                "A task.\n You only need to learn how to sign HTTP requests if you make them. Tools do.",
                "A task.",
            ),
            ("Big.\n *Updating*\n Before updating the stack:\n + Stop it.\n + Copy it.", "Big."),
            (
                "The deletion policy for the data. The name of the stack. A dual-stack template.",
                "The deletion policy for the data. The name of the stack. A dual-stack template.",
            ),
        ] {
            let blocks = Prose::for_terraform(description).blocks;
            assert_eq!(Vec::from_iter(blocks.iter().map(Block::plain)).join("\n"), expected);
        }
    }
}
