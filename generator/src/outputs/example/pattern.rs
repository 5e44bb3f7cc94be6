//! The structure of a schema's pattern, from which strings can be built.
//!
//! The structure covers ASCII and leaves out lookarounds and back references, so the provider's
//! own check has the last word on whether a string matches.

use std::sync::{Arc, LazyLock, RwLock};

use ccforge_constraints::pattern::{Cache, allows, ascii_class, cached};

/// Far above any real pattern, and far below what would exhaust the stack.
const MAX_NESTING: usize = 24;

/// How many positions a match may examine before it counts as failed.
const MAX_WORK: usize = 1 << 20;

pub struct Pattern {
    pub root: Node,
    pub source: String,
}

pub enum Node {
    Start,
    End,
    /// From `min` to `max` characters of a set.
    Run {
        set: CharSet,
        min: usize,
        max: usize,
    },
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat {
        node: Box<Node>,
        min: usize,
        max: usize,
    },
}

/// A set of ASCII characters.
#[derive(Clone, Copy)]
pub struct CharSet(u128);

impl Pattern {
    /// Schemas repeat their patterns, so each is read once.
    pub fn get(source: &str) -> Arc<Self> {
        static PATTERNS: Cache<Arc<Pattern>> = LazyLock::new(RwLock::default);
        cached(&PATTERNS, source, || {
            let root = Parser { rest: source }.choice(0);
            Arc::new(Self { root, source: source.to_owned() })
        })
    }

    pub fn matches(&self, text: &str) -> bool {
        // The structure goes first because it refuses in polynomial time, where backtracking over
        // AWS's nested repetitions takes exponential time.
        let anywhere = vec![true; text.len() + 1];
        self.root.ends(text.as_bytes(), &anywhere, &mut 0).contains(&true)
            && allows(&self.source, text)
    }
}

impl Node {
    /// A match can start where the text does. Services often demand that, anchor or not.
    pub fn opens(&self, text: &str) -> bool {
        let starts: Vec<_> = (0..=text.len()).map(|position| position == 0).collect();
        self.ends(text.as_bytes(), &starts, &mut 0).contains(&true)
    }

    /// The positions at which a match can end, given those at which it can start.
    fn ends(&self, text: &[u8], starts: &[bool], work: &mut usize) -> Vec<bool> {
        let mut ends = vec![false; starts.len()];
        *work += starts.len();
        match self {
            _ if *work > MAX_WORK => {}
            Self::Start => ends[0] = starts[0],
            Self::End => ends[text.len()] = starts[text.len()],
            Self::Run { set, min, max } => {
                for start in (0..starts.len()).filter(|&start| starts[start]) {
                    let longest = set.prefix(&text[start..], *max);
                    *work += longest;
                    if longest >= *min {
                        ends[start + min..=start + longest].fill(true);
                    }
                }
            }
            Self::Sequence(nodes) => {
                ends.copy_from_slice(starts);
                for node in nodes {
                    if ends.contains(&true) {
                        ends = node.ends(text, &ends, work);
                    }
                }
            }
            Self::Choice(nodes) => {
                for node in nodes {
                    let more = node.ends(text, starts, work);
                    ends.iter_mut().zip(more).for_each(|(end, new)| *end |= new);
                }
            }
            Self::Repeat { node, min, max } => {
                let mut reached = starts.to_vec();
                let min = (*min).min(starts.len());
                for count in 0..=*max {
                    if count >= min {
                        for (end, new) in ends.iter_mut().zip(&mut reached) {
                            (*end, *new) = (*end | *new, *new & !*end);
                        }
                    }
                    if count == *max || !reached.contains(&true) {
                        break;
                    }
                    reached = node.ends(text, &reached, work);
                }
            }
        }
        ends
    }

    pub fn anchors_end(&self) -> bool {
        match self {
            Self::End => true,
            Self::Sequence(nodes) | Self::Choice(nodes) => nodes.iter().any(Self::anchors_end),
            Self::Repeat { node, .. } => node.anchors_end(),
            Self::Start | Self::Run { .. } => false,
        }
    }
}

impl CharSet {
    fn of(character: char) -> Self {
        Self(1u128.checked_shl(character.into()).unwrap_or(0))
    }

    /// What a class such as `[a-z]` or an escape such as `\p{L}` matches.
    fn of_class(class: &str) -> Self {
        static CLASSES: Cache<CharSet> = LazyLock::new(RwLock::default);
        cached(&CLASSES, class, || {
            ascii_class(class).map_or_else(|| Self::of_class("[a-zA-Z0-9]"), Self)
        })
    }

    pub fn contains(self, byte: u8) -> bool {
        byte < 128 && self.0 >> byte & 1 == 1
    }

    pub fn is_literal(self) -> bool {
        self.0.count_ones() == 1
    }

    /// How many of the first `max` bytes are members, up to the first that is not.
    pub fn prefix(self, text: &[u8], max: usize) -> usize {
        text.iter().take(max).take_while(|&&byte| self.contains(byte)).count()
    }

    /// The members that read best: letters and digits, else punctuation, else white space.
    pub fn readable(self) -> Vec<u8> {
        if self.is_literal() {
            return vec![self.0.trailing_zeros() as u8];
        }
        let kinds: [fn(&u8) -> bool; 4] = [
            u8::is_ascii_alphanumeric,
            |byte| b"-_./:".contains(byte),
            u8::is_ascii_graphic,
            u8::is_ascii_whitespace,
        ];
        let members =
            |kind| (0..128).filter(|&byte| self.contains(byte)).filter(kind).collect::<Vec<_>>();
        kinds.into_iter().map(members).find(|members| !members.is_empty()).unwrap_or_default()
    }
}

/// Reads any text as a pattern: what is not valid syntax stands for itself.
struct Parser<'a> {
    rest: &'a str,
}

const NOTHING: Node = Node::Sequence(Vec::new());

impl Parser<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn choice(&mut self, depth: usize) -> Node {
        let mut branches = Vec::new();
        loop {
            let mut nodes = Vec::new();
            while !self.rest.starts_with(['|', ')'])
                && let Some(atom) = self.atom(depth)
            {
                nodes.push(self.quantified(atom));
            }
            branches.push(Node::Sequence(nodes));
            if !self.eat("|") {
                break;
            }
        }
        if branches.len() == 1 { branches.remove(0) } else { Node::Choice(branches) }
    }

    fn atom(&mut self, depth: usize) -> Option<Node> {
        let start = self.rest;
        let class = |rest: &str| CharSet::of_class(&start[..start.len() - rest.len()]);
        let set = match self.next()? {
            '^' => return Some(Node::Start),
            '$' => return Some(Node::End),
            '(' if depth < MAX_NESTING => return Some(self.group(depth)),
            '[' => {
                while let Some(character) = self.next().filter(|&character| character != ']') {
                    if character == '\\' {
                        self.next();
                    }
                }
                class(self.rest)
            }
            '\\' => match self.escape() {
                Some(node) => return Some(node),
                None => class(self.rest),
            },
            '.' => class(self.rest),
            literal => CharSet::of(literal),
        };
        Some(Node::Run { set, min: 1, max: 1 })
    }

    /// Reads past an escape, and gives its node unless it names a class of characters.
    fn escape(&mut self) -> Option<Node> {
        match self.next()? {
            'A' => return Some(Node::Start),
            'Z' | 'z' => return Some(Node::End),
            'b' | 'B' | '1'..='9' => return Some(NOTHING),
            'p' | 'P' | 'u' | 'x' if self.rest.starts_with('{') => {
                self.rest = self.rest.split_once('}').unwrap_or_default().1;
            }
            'u' => self.rest = self.rest.get(4..)?,
            'x' => self.rest = self.rest.get(2..)?,
            literal if !literal.is_ascii_alphanumeric() => {
                return Some(Node::Run { set: CharSet::of(literal), min: 1, max: 1 });
            }
            _ => {}
        }
        None
    }

    fn group(&mut self, depth: usize) -> Node {
        let looks_around = ["?=", "?!", "?<=", "?<!"].iter().any(|opening| self.eat(opening));
        if !looks_around && self.eat("?") {
            // A name, or flags such as `(?i)` and `(?s:`.
            let is_name = |next: char| next.is_alphanumeric() || "<_-".contains(next);
            self.rest = self.rest.trim_start_matches(is_name);
            let _ = self.eat(":") || self.eat(">");
        }
        let inner = self.choice(depth + 1);
        self.eat(")");
        if looks_around { NOTHING } else { inner }
    }

    fn quantified(&mut self, node: Node) -> Node {
        let Some((min, max)) = self.quantifier() else { return node };
        // Whether a repetition is lazy or possessive does not change what can be built from it.
        let _ = self.eat("?") || self.eat("+");
        match node {
            Node::Run { set, min: 1, max: 1 } => Node::Run { set, min, max },
            node => Node::Repeat { node: Box::new(node), min, max },
        }
    }

    fn quantifier(&mut self) -> Option<(usize, usize)> {
        for (symbol, bounds) in [("*", (0, usize::MAX)), ("+", (1, usize::MAX)), ("?", (0, 1))] {
            if self.eat(symbol) {
                return Some(bounds);
            }
        }
        let (bounds, rest) = self.rest.strip_prefix('{')?.split_once('}')?;
        let (min, max) = bounds.split_once(',').unwrap_or((bounds, bounds));
        let min: usize = min.parse().ok()?;
        let max = if max.is_empty() { usize::MAX } else { max.parse().ok()? };
        self.rest = rest;
        Some((min, max.max(min)))
    }
}
