//! Source code as tokens, and where in it an array of rooms begins.

use std::ops::Range;

use crate::read::tables::cell;
use crate::read::tables::fields::is_sheet_error;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Open(u8),
    Close(u8),
    /// `,` `;` `:` or `=`.
    Mark(u8),
    Word,
    End,
}

#[derive(Debug, Clone)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) span: Range<usize>,
}

/// A place in a text. Copying it looks ahead.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
}

/// How many brackets may be open at once, with those of calls.
pub(super) const MAX_BRACKETS: usize = 8;

/// What builds a list in round brackets.
const LIST_CALLS: [&str; 14] = [
    "array",
    "asarray",
    "matrix",
    "tensor",
    "list",
    "of",
    "aslist",
    "listof",
    "mutablelistof",
    "arrayof",
    "intarrayof",
    "longarrayof",
    "vector",
    "seq",
];

pub(super) fn unquote(word: &str) -> &str {
    let inner = |quote| word.strip_prefix(quote)?.strip_suffix(quote);
    inner('"').or_else(|| inner('\'')).unwrap_or(word)
}

fn is_type_name(word: &str) -> bool {
    let name = word.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_lowercase();
    ["int", "integer", "long", "short", "float", "double", "number", "isize"].contains(&&*name)
        || name.len() < word.len() && ["i", "u", "f"].contains(&&*name)
}

fn looks_like_a_room(word: &str) -> bool {
    let word = unquote(word);
    word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        || cell::wall(word).is_some()
        || word.starts_with("np.")
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            let rest = self.text[self.at..].trim_ascii_start();
            let comment = match rest.as_bytes() {
                [b'/', b'*', ..] => rest.find("*/").map_or(rest.len(), |end| end + 2),
                [b'/', b'/', ..] | [b'#', ..] if !is_sheet_error(rest) => {
                    rest.find(['\n', '\r']).unwrap_or(rest.len())
                }
                [b'\\', b'\n' | b'\r', ..] => 1,
                _ => 0,
            };
            self.at = self.text.len() - rest.len() + comment;
            if comment == 0 {
                return;
            }
        }
    }

    pub(super) fn next(&mut self) -> Token<'a> {
        self.skip_blanks_and_comments();
        let rest = &self.text.as_bytes()[self.at..];
        let (kind, len) = match rest.first() {
            None => (Kind::End, 0),
            Some(&byte @ (b'[' | b'{' | b'(')) => (Kind::Open(byte), 1),
            Some(b']') => (Kind::Close(b'['), 1),
            Some(b'}') => (Kind::Close(b'{'), 1),
            Some(b')') => (Kind::Close(b'('), 1),
            Some(&byte @ (b',' | b';' | b':' | b'=')) => (Kind::Mark(byte), 1),
            Some(_) => {
                let ends_word = |at: usize| match rest[at..] {
                    [b'/', b'/' | b'*', ..] => true,
                    _ => rest[at].is_ascii_whitespace() || b"[]{}(),;:=".contains(&rest[at]),
                };
                (Kind::Word, (1..rest.len()).find(|&at| ends_word(at)).unwrap_or(rest.len()))
            }
        };
        let span = self.at..self.at + len;
        self.at += len;
        Token { kind, text: &self.text[span.clone()], span }
    }

    pub(super) fn peek(mut self) -> Token<'a> {
        self.next()
    }

    /// Passes over `[]`, `[3]` or `[3,4]`, as in a type or a subscript.
    fn skip_size(&mut self) -> bool {
        let mut ahead = *self;
        if ahead.next().kind != Kind::Open(b'[') {
            return false;
        }
        for _ in 0..4 {
            match ahead.next().kind {
                Kind::Word | Kind::Mark(b',') => {}
                Kind::Close(b'[') => {
                    *self = ahead;
                    return true;
                }
                _ => break,
            }
        }
        false
    }

    /// Whether what follows opens a list.
    pub(super) fn is_at_list(mut self) -> bool {
        self.open_list().is_some()
    }

    /// Passes over what opens a list, such as `[`, `vec![`, `new int[]{`, `[]int{`
    /// or `List.of(`, and returns the bracket.
    pub(super) fn open_list(&mut self) -> Option<Token<'a>> {
        let mut ahead = *self;
        let mut name = "";
        for _ in 0..MAX_BRACKETS {
            // Sizes belong to a type if a name touches them, or a type follows.
            let mut sized = ahead;
            let touches_name =
                name.ends_with(char::is_alphanumeric) && ahead.text[ahead.at..].starts_with('[');
            let mut sizes = 0;
            while sizes < 3 && sized.skip_size() {
                sizes += 1;
            }
            if sizes > 0 {
                let next = sized.peek();
                if touches_name || next.span.start == sized.at && is_type_name(next.text) {
                    ahead = sized;
                }
            }
            let token = ahead.next();
            match token.kind {
                Kind::Word if !looks_like_a_room(token.text) || token.text.starts_with("np.a") => {
                    name = token.text
                }
                Kind::Mark(b':')
                    if ahead.text[ahead.at..].starts_with(':')
                        || ahead.text[..token.span.start].ends_with(':') => {}
                Kind::Open(bracket) => {
                    let call = name.rsplit('.').next().unwrap_or("").to_ascii_lowercase();
                    let is_list =
                        bracket != b'(' || name.is_empty() || LIST_CALLS.contains(&&*call);
                    if !is_list {
                        return None;
                    }
                    *self = ahead;
                    return Some(token);
                }
                _ => return None,
            }
        }
        None
    }

    /// If an array of rooms starts at the bracket ahead, how deep its first room lies.
    fn array_depth(mut self) -> Option<usize> {
        let first = self.next();
        let (mut depth, mut last) = (1, first.kind);
        while depth <= MAX_BRACKETS
            && let Some(bracket) = self.open_list()
        {
            (depth, last) = (depth + 1, bracket.kind);
        }
        let (leaf, second, third) = (self.next(), self.next(), self.next());
        let is_in_a_row = second.kind == Kind::Mark(b',') && looks_like_a_room(third.text);
        let is_name = is_type_name(leaf.text) && !is_in_a_row
            || matches!(second.kind, Kind::Mark(b':' | b'=') | Kind::Open(b'(' | b'['));
        let is_array = match leaf.kind {
            _ if depth > MAX_BRACKETS => true,
            Kind::Word if looks_like_a_room(leaf.text) => second.kind != Kind::Mark(b':'),
            // A mistyped first room must be reported, not passed over with its row.
            Kind::Word => {
                !is_name
                    && last != Kind::Open(b'(')
                    && (depth > 1 && second.kind != Kind::Word || looks_like_a_room(third.text))
                    && second.kind != Kind::Mark(b';')
            }
            Kind::Close(_) => depth > 1 && last == first.kind || second.kind == Kind::End,
            Kind::Mark(b',') => depth > 1,
            Kind::End => true,
            _ => false,
        };
        (is_array && (depth > 1 || first.kind != Kind::Open(b'('))).then_some(depth)
    }

    /// Moves to the next array's bracket and returns its depth. `brackets` counts
    /// the other square and curly ones that are open; a stray one is an `Err`.
    pub(super) fn find_array(&mut self, brackets: &mut usize) -> Result<Option<usize>, Token<'a>> {
        loop {
            let before = *self;
            let token = self.next();
            match token.kind {
                Kind::End => return Ok(None),
                Kind::Word if token.text.ends_with(|c: char| c.is_alphanumeric() || c == '_') => {
                    while self.text[self.at..].starts_with('[') && self.skip_size() {}
                    // The brackets of a call hold its arguments, not a row.
                    if self.text[self.at..].starts_with('(') && !before.is_at_list() {
                        self.next();
                    }
                }
                Kind::Open(bracket) => {
                    let mut typed = before;
                    let opener =
                        typed.open_list().map_or(token.span.start, |opener| opener.span.start);
                    let at_opener = Self { at: opener, ..before };
                    if opener > token.span.start {
                        *self = at_opener;
                    } else if let Some(depth) = at_opener.array_depth() {
                        *self = at_opener;
                        return Ok(Some(depth));
                    } else {
                        *brackets += usize::from(bracket != b'(');
                    }
                }
                Kind::Close(b'[' | b'{') => *brackets = brackets.checked_sub(1).ok_or(token)?,
                _ => {}
            }
        }
    }
}

/// Where the first of the deepest arrays in a text starts, and how deep it is.
pub(crate) fn first_array(text: &str) -> Option<(usize, usize)> {
    memchr::memchr3(b'[', b'{', b'(', text.as_bytes())?;
    let (mut tokens, mut flat) = (Tokens::new(text), None);
    while let Ok(Some(depth)) = tokens.find_array(&mut (usize::MAX / 2)) {
        if depth > 1 {
            return Some((tokens.at, depth));
        }
        flat = flat.or(Some((tokens.at, depth)));
        tokens.next();
    }
    flat
}
