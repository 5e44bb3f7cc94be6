//! Builds strings that a pattern matches: the nearest one to a plausible hint, or one at random.

use super::pattern::{CharSet, Node, Pattern};

/// No string that we build is longer.
pub const MAX_LENGTH: usize = 2048;

/// How many nodes one attempt may visit, since nested repetitions multiply.
const MAX_STEPS: usize = 2000;

// What each departure from the hint costs. Only their proportions matter.
const DROP_CHARACTER: usize = 2;
const INSERT_LITERAL: usize = 1;
const INSERT_RUN: usize = 5;
const LEAVE_SEGMENT_EMPTY: usize = 9;
const KEEP_UNMATCHED_TAIL: usize = 3;
const JOIN_WORDS: usize = 30;
const SPLIT_WORD: usize = 40;

/// The match that keeps the most of the hint's words, in their order.
///
/// This is an edit distance between the hint and the pattern, so an ARN keeps its region and
/// account while it takes its service and resource path from the pattern.
pub fn nearest(pattern: &Pattern, hint: &str) -> Option<String> {
    let mut fitter = Fitter { hint, steps: 0 };
    let mut drafts = vec![None; hint.len() + 1];
    drafts[0] = Some(Draft::default());
    let mut drafts = fitter.through(&pattern.root, drafts);
    fitter.drop_words(&mut drafts);
    if !pattern.root.anchors_end() {
        for position in 0..hint.len() {
            if let Some(draft) = drafts[position].clone() {
                let cost = KEEP_UNMATCHED_TAIL + fitter.joining(&draft, position);
                draft.offer(&mut drafts[hint.len()], &hint[position..], cost);
            }
        }
    }
    drafts.pop().flatten().map(|draft| draft.text)
}

/// For each position in the hint, the cheapest text that accounts for the hint up to there.
type Drafts = Vec<Option<Draft>>;

#[derive(Clone, Default)]
struct Draft {
    text: String,
    cost: usize,
}

impl Draft {
    /// Puts this draft, extended, into the slot if it is cheaper than what is there.
    fn offer(&self, slot: &mut Option<Self>, more: &str, cost: usize) -> bool {
        let cost = self.cost + cost;
        let better = slot.as_ref().is_none_or(|other| cost < other.cost)
            && self.text.len() + more.len() <= MAX_LENGTH;
        if better {
            *slot = Some(Self { text: [&self.text, more].concat(), cost });
        }
        better
    }

    /// The text stops where a name should follow, as it does after `instance/`.
    fn awaits_segment(&self) -> bool {
        self.text.is_empty()
            || self.text.ends_with(['/', '-'])
            || (self.text.ends_with(':') && self.text.matches(':').count() > 4)
    }
}

struct Fitter<'a> {
    /// ASCII, so that every position is a character boundary.
    hint: &'a str,
    steps: usize,
}

impl Fitter<'_> {
    fn through(&mut self, node: &Node, mut drafts: Drafts) -> Drafts {
        let mut best = vec![None; drafts.len()];
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return best;
        }
        match node {
            Node::Start | Node::End => best = drafts,
            Node::Run { set, min, max } => {
                self.drop_words(&mut drafts);
                self.run(*set, *min, *max, &drafts, &mut best);
            }
            Node::Sequence(nodes) => {
                best = nodes.iter().fold(drafts, |drafts, node| self.through(node, drafts))
            }
            Node::Choice(nodes) => {
                for node in nodes {
                    keep_cheaper(&mut best, &self.through(node, drafts.clone()));
                }
            }
            Node::Repeat { node, min, max } => {
                for count in 0..=(*max).min(MAX_LENGTH) {
                    let is_no_better = count >= *min && !keep_cheaper(&mut best, &drafts);
                    if is_no_better || count == *max || self.steps > MAX_STEPS {
                        break;
                    }
                    drafts = self.through(node, drafts);
                }
            }
        }
        best
    }

    fn run(&self, set: CharSet, min: usize, max: usize, drafts: &Drafts, best: &mut Drafts) {
        let filler = filler(set, min, max);
        for (start, draft) in drafts.iter().enumerate() {
            let Some(draft) = draft else { continue };
            let rest = &self.hint[start..];
            let joining = self.joining(draft, start);
            for length in min.max(1)..=set.prefix(rest.as_bytes(), max) {
                draft.offer(&mut best[start + length], &rest[..length], joining);
            }
            if min == 0 {
                let hollow = max > 1 && !set.is_literal() && draft.awaits_segment();
                draft.offer(&mut best[start], "", if hollow { LEAVE_SEGMENT_EMPTY } else { 0 });
            }
            if let Some(filler) = &filler {
                let cost = if set.is_literal() { INSERT_LITERAL } else { INSERT_RUN };
                draft.offer(&mut best[start], filler, cost + self.splitting(start));
            }
        }
    }

    fn drop_words(&self, drafts: &mut Drafts) {
        for start in 0..self.hint.len() {
            let (before, after) = drafts.split_at_mut(start + 1);
            let Some(draft) = &before[start] else { continue };
            // Without its first word, an ARN is no longer one.
            let weight = if start == 0 && self.hint.starts_with("arn:") { 3 } else { 1 };
            let length = (1..after.len())
                .find(|length| self.splitting(start + length) == 0)
                .unwrap_or(after.len());
            let cost = length * DROP_CHARACTER * weight + self.splitting(start);
            draft.offer(&mut after[length - 1], "", cost);
        }
    }

    /// The cost of running the word that starts here into the draft's last one.
    fn joining(&self, draft: &Draft, position: usize) -> usize {
        let is_word = |character: char| character.is_ascii_alphanumeric();
        let joins = draft.text.ends_with(is_word) && self.hint[position..].starts_with(is_word);
        if joins && self.splitting(position) == 0 { JOIN_WORDS } else { 0 }
    }

    fn splitting(&self, position: usize) -> usize {
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
        let around = self.hint.as_bytes().get(position.saturating_sub(1)..=position);
        if matches!(around, Some([a, b]) if in_word(a) && in_word(b)) { SPLIT_WORD } else { 0 }
    }
}

/// Tells whether any draft improved on the best so far.
fn keep_cheaper(best: &mut Drafts, drafts: &Drafts) -> bool {
    let mut improved = false;
    for (slot, draft) in best.iter_mut().zip(drafts) {
        improved |= draft.as_ref().is_some_and(|draft| draft.offer(slot, "", 0));
    }
    improved
}

/// What stands in a run that the hint has nothing for.
fn filler(set: CharSet, min: usize, max: usize) -> Option<String> {
    let allowed = |text: &&str| set.prefix(text.as_bytes(), usize::MAX) == text.len();
    let word = ["example", "EXAMPLE"].into_iter().find(allowed);
    if let Some(word) = word.filter(|word| (min..=max).contains(&word.len())) {
        return Some(word.to_owned());
    }
    let alphabets = ["a1b2c3d4e5f6", "A1B2C3D4E5F6", "1234567890", "abcdef", "ABCDEF"];
    let alphabet = alphabets.into_iter().find(allowed).map_or_else(|| set.readable(), Vec::from);
    let is_id = alphabet.starts_with(b"a1") || alphabet.starts_with(b"A1");
    let length = if is_id { 8 } else { 1 }.clamp(min, max);
    (!alphabet.is_empty() && length <= MAX_LENGTH)
        .then(|| alphabet.into_iter().cycle().take(length).map(char::from).collect())
}

/// A match whose repetitions run up to `spread` past their minimum. The seed decides everything.
pub fn random(pattern: &Pattern, seed: u64, spread: usize) -> Option<String> {
    let mut walk =
        Walk { random: fastrand::Rng::with_seed(seed), spread, text: String::new(), steps: 0 };
    walk.visit(&pattern.root);
    (!walk.is_spent()).then_some(walk.text)
}

struct Walk {
    random: fastrand::Rng,
    spread: usize,
    text: String,
    steps: usize,
}

impl Walk {
    fn visit(&mut self, node: &Node) {
        self.steps += 1;
        match node {
            _ if self.is_spent() => {}
            Node::Start | Node::End => {}
            Node::Run { set, min, max } => {
                let members = set.readable();
                for _ in 0..self.count(*min, *max) {
                    let index = self.below(members.len());
                    self.text.extend(members.get(index).copied().map(char::from));
                }
            }
            Node::Sequence(nodes) => nodes.iter().for_each(|node| self.visit(node)),
            Node::Choice(nodes) => {
                let index = self.below(nodes.len());
                self.visit(&nodes[index]);
            }
            Node::Repeat { node, min, max } => {
                for _ in 0..self.count(*min, *max) {
                    if !self.is_spent() {
                        self.visit(node);
                    }
                }
            }
        }
    }

    fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS || self.text.len() >= MAX_LENGTH
    }

    fn count(&mut self, min: usize, max: usize) -> usize {
        min.saturating_add(self.below(self.spread + 1)).min(max).min(MAX_LENGTH)
    }

    /// Drawn as a `u64`, so that the docs do not depend on the width of `usize`.
    fn below(&mut self, limit: usize) -> usize {
        self.random.u64(..limit.max(1) as u64) as usize
    }
}
