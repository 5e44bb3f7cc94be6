//! Rewrites a pattern for fancy-regex, with each class cut down to the characters in play.
//!
//! That keeps ECMA-262's meaning of `\d`, `\w` and the rest, and keeps `\p{L}{1,256}` small.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::{LazyLock, RwLock};

use regress::Regex;

use super::dialect::Ecma;
use super::{Cache, cached};

/// The pattern, for text that has only ASCII and these characters.
pub fn to(Ecma { source, flags }: &Ecma, beyond_ascii: &BTreeSet<char>) -> Option<String> {
    let mut result = String::from(if flags.contains('m') { "(?m)" } else { "" });
    let mut rest = source.as_str();
    while !rest.is_empty() {
        let (kind, length) = next_piece(rest, flags.contains('u'))?;
        let (piece, after) = rest.split_at_checked(length)?;
        match kind {
            Piece::Structure => result.push_str(piece),
            Piece::Character
                if piece.chars().all(|c| c.is_ascii_alphanumeric()) && !flags.contains('i') =>
            {
                result.push_str(piece);
            }
            Piece::Character => write_class(&mut result, piece, flags, beyond_ascii)?,
            Piece::Boundary if piece == r"\b" => {
                result.push_str(&format!("(?:(?<={WORD})(?!{WORD})|(?<!{WORD})(?={WORD}))"))
            }
            Piece::Boundary => {
                result.push_str(&format!("(?:(?<={WORD})(?={WORD})|(?<!{WORD})(?!{WORD}))"))
            }
        }
        rest = after;
    }
    Some(result)
}

const WORD: &str = "[0-9A-Za-z_]";

enum Piece {
    /// A literal, an escape or a class: what matches one character.
    Character,
    /// Groups, repetition, anchors and references, which both engines spell alike.
    Structure,
    /// `\b` or `\B`, whose words are ASCII in ECMA-262.
    Boundary,
}

/// The kind and the length in bytes of what a pattern starts with.
fn next_piece(pattern: &str, is_unicode: bool) -> Option<(Piece, usize)> {
    let through = |end: char| pattern.find(end).map(|index| index + 1);
    let is_hex = |range| {
        pattern.get(range).is_some_and(|it: &str| it.bytes().all(|b| b.is_ascii_hexdigit()))
    };
    Some(match pattern.as_bytes() {
        [b'(', b'?', b':' | b'=' | b'!', ..] => (Piece::Structure, 3),
        [b'(', b'?', b'<', b'=' | b'!', ..] => (Piece::Structure, 4),
        [b'(', b'?', b'<', ..] | [b'\\', b'k', b'<', ..] => (Piece::Structure, through('>')?),
        // A group with flags of its own would change what its classes hold.
        [b'(', b'?', ..] => return None,
        [b'(' | b')' | b'|' | b'*' | b'+' | b'?' | b'^' | b'$', ..] => (Piece::Structure, 1),
        [b'{', ..] => {
            repetition(pattern).map_or((Piece::Character, 1), |it| (Piece::Structure, it))
        }
        [b'[', ..] => (Piece::Character, class_length(pattern)?),
        [b'\\', b'b' | b'B', ..] => (Piece::Boundary, 2),
        [b'\\', b'1'..=b'9', ..] => (Piece::Structure, 2),
        [b'\\', b'p' | b'P' | b'u', b'{', ..] if is_unicode => (Piece::Character, through('}')?),
        // A surrogate pair is one character.
        [
            b'\\',
            b'u',
            b'd' | b'D',
            b'8' | b'9' | b'a' | b'b' | b'A' | b'B',
            _,
            _,
            b'\\',
            b'u',
            ..,
        ] if is_hex(8..12) => (Piece::Character, 12),
        [b'\\', b'u', ..] if is_hex(2..6) => (Piece::Character, 6),
        [b'\\', b'x', ..] if is_hex(2..4) => (Piece::Character, 4),
        [b'\\', b'c', letter, ..] if letter.is_ascii_alphabetic() => (Piece::Character, 3),
        [b'\\', ..] => (Piece::Character, 1 + pattern[1..].chars().next()?.len_utf8()),
        _ => (Piece::Character, pattern.chars().next()?.len_utf8()),
    })
}

/// The length of `{2}`, `{2,}` or `{2,5}`. Any other brace is itself.
fn repetition(pattern: &str) -> Option<usize> {
    let inside = pattern.strip_prefix('{')?.split_once('}')?.0;
    let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    (!least.is_empty() && is_digits(least) && is_digits(most)).then_some(inside.len() + 2)
}

fn class_length(pattern: &str) -> Option<usize> {
    let mut is_escaped = false;
    let end = pattern.bytes().position(|byte| {
        let ends = byte == b']' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    Some(end? + 1)
}

fn write_class(
    result: &mut String,
    piece: &str,
    flags: &str,
    beyond_ascii: &BTreeSet<char>,
) -> Option<()> {
    let ascii = ascii_members(piece, flags)?;
    let mut members: Vec<u32> = (0..128).filter(|code| ascii >> code & 1 == 1).collect();
    if !beyond_ascii.is_empty() {
        let class = Regex::with_flags(piece, flags).ok()?;
        let held = beyond_ascii.iter().filter(|c| class.find(c.encode_utf8(&mut [0; 4])).is_some());
        members.extend(held.map(|&c| u32::from(c)));
    }
    if members.is_empty() {
        result.push_str(r"[^\x{0}-\x{10ffff}]");
        return Some(());
    }
    result.push('[');
    for run in members.chunk_by(|code, next| code + 1 == *next) {
        write!(result, r"\x{{{:x}}}-\x{{{:x}}}", run[0], run[run.len() - 1]).ok()?;
    }
    result.push(']');
    Some(())
}

/// The ASCII characters at which a piece matches, one bit for each.
pub fn ascii_members(piece: &str, flags: &str) -> Option<u128> {
    static CLASSES: Cache<Option<u128>> = LazyLock::new(RwLock::default);
    cached(&CLASSES, &format!("{flags}/{piece}"), || {
        let ascii: String = ('\0'..='\x7f').collect();
        let class = Regex::with_flags(piece, flags).ok()?;
        let bits = class.find_iter(&ascii).filter_map(|it| 1u128.checked_shl(it.start() as u32));
        Some(bits.fold(0, |set, bit| set | bit))
    })
}
