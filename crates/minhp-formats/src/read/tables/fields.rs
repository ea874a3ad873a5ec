//! A line of delimited text as fields, and which delimiter a text uses.

use super::cell;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delimiter {
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

/// How many fields of a line are looked at to tell what the line is.
pub(crate) const SAMPLE: usize = 24;

/// Whether `text` starts with an error of a spreadsheet, such as `#DIV/0!`.
pub(crate) fn is_sheet_error(text: &str) -> bool {
    let errors = [
        "#N/A", "#DIV/0", "#REF!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!", "#NV",
        "#WERT!",
    ];
    let after_hashes = text.trim_start_matches('#');
    // A column too narrow for its number shows hashes.
    let is_overflow = text.starts_with("###") && after_hashes.starts_with([',', ';', '\t']);
    is_overflow || errors.iter().any(|error| text.starts_with(error))
}

/// A line without its comment. Empty if it is a comment, a code fence or a rule.
pub(crate) fn content(line: &str) -> &str {
    let start = line.trim_ascii_start();
    let is_rule = || {
        let is_drawn = start.bytes().all(|byte| b"-=+:| \t".contains(&byte));
        is_drawn
            && (start.contains("---")
                || start.contains("===")
                || start.contains('|') && start.contains('-') && !start.contains("| - "))
    };
    if start.starts_with('#') && !is_sheet_error(start)
        || ["//", "```", "~~~"].iter().any(|mark| start.starts_with(mark))
        || is_rule()
    {
        return &line[..0];
    }
    let comments = memchr::memchr2_iter(b'#', b'/', line.as_bytes());
    let mut comments = comments.filter(|&at| {
        line[..at].ends_with([' ', '\t'])
            && (line[at..].starts_with("# ") || line[at..].starts_with("//"))
    });
    comments.next().map_or(line, |at| &line[..at])
}

/// A field, and what follows it.
pub(super) struct Field<'a> {
    /// Without its padding, but with its quotes.
    pub(super) text: &'a str,
    /// Where in it the quote is that closes the one at its start.
    pub(super) closing_quote: Option<usize>,
    /// From the delimiter or the line end on.
    pub(super) rest: &'a str,
}

impl Delimiter {
    pub(super) fn is(self, byte: u8) -> bool {
        match self {
            Self::Byte(delimiter) => byte == delimiter,
            Self::Blanks => matches!(byte, b' ' | b'\t' | b'\x0c'),
        }
    }
}

/// Where the quote at the start of a text is closed. A doubled one stands for itself.
fn closing_quote(text: &str, quotes: &[char]) -> Option<usize> {
    let quote = text.chars().next().filter(|first| quotes.contains(first))?;
    let mut places = text.match_indices(quote).map(|(at, _)| at).skip(1).step_by(2);
    places.find(|&at| !text[at + 1..].starts_with(quote))
}

/// The first field of a text. Within `quotes`, a delimiter or a line end does not end it.
pub(super) fn first_field<'a>(text: &'a str, delimiter: Delimiter, quotes: &[char]) -> Field<'a> {
    let is_end = |byte: u8| delimiter.is(byte) || byte == b'\n' || byte == b'\r';
    let tabs_delimit = delimiter == Delimiter::Byte(b'\t');
    let is_padding = |c: char| match c {
        '\n' | '\r' => false,
        '\t' => !tabs_delimit,
        _ => c.is_whitespace(),
    };
    let is_padded = text.starts_with(is_padding);
    let text = text.trim_start_matches(is_padding);
    // After padding a quote may be a mere letter, so it must not swallow the next lines.
    let closing_quote =
        closing_quote(text, quotes).filter(|&at| !(is_padded && text[..at].contains(['\n', '\r'])));
    let from = closing_quote.unwrap_or(0);
    let end = text.bytes().skip(from).position(is_end).map_or(text.len(), |at| from + at);
    Field { text: text[..end].trim_end(), closing_quote, rest: &text[end..] }
}

/// The fields of a line of numbers, without their quotes and padding.
pub(crate) fn fields(content: &str, delimiter: Delimiter) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(match delimiter {
        Delimiter::Byte(b'|') => content.trim_ascii_start().strip_prefix('|').unwrap_or(content),
        _ => content,
    });
    std::iter::from_fn(move || {
        let field = first_field(rest?, delimiter, &['"', '\'']);
        rest = field.rest.get(1..);
        match field.closing_quote {
            Some(at) if at + 1 == field.text.len() => Some(field.text[1..at].trim_ascii()),
            _ if delimiter == Delimiter::Blanks && field.text.is_empty() => None,
            _ => Some(field.text),
        }
    })
}

/// How many of a line's first fields are rooms, and how many are something else.
fn tally(content: &str, delimiter: Delimiter) -> (usize, usize) {
    let sample = fields(content, delimiter).take(SAMPLE).filter(|field| !field.is_empty());
    sample.fold((0, 0), |(rooms, others), field| {
        let is_room = cell::is_number(field) || cell::wall(field).is_some();
        (rooms + usize::from(is_room), others + usize::from(!is_room))
    })
}

/// The earlier wins a tie.
const DELIMITERS: [Delimiter; 5] = [
    Delimiter::Byte(b'|'),
    Delimiter::Byte(b'\t'),
    Delimiter::Byte(b';'),
    Delimiter::Byte(b','),
    Delimiter::Blanks,
];

/// The start of a line, which is enough to judge it.
fn start_of(content: &str) -> &str {
    &content[..content.floor_char_boundary(40 * SAMPLE)]
}

/// The delimiter that splits the most lines into rooms, with the least left over.
pub(crate) fn sniff<'a>(contents: impl Iterator<Item = &'a str> + Clone) -> Delimiter {
    let score = |&delimiter: &Delimiter| {
        let is_split = |content: &&str| fields(content, delimiter).nth(1).is_some();
        let tallies = contents
            .clone()
            .map(start_of)
            .filter(is_split)
            .map(|content| tally(content, delimiter));
        tallies.fold((0_isize, 0), |(rows, left_over), (rooms, others)| {
            match rooms > 0 && rooms >= others {
                true => (rows - 1, left_over + others),
                false => (rows, left_over),
            }
        })
    };
    let best = DELIMITERS
        .into_iter()
        .map(|delimiter| (score(&delimiter), delimiter))
        .min_by_key(|best| best.0);
    let is_used = |&delimiter: &Delimiter| {
        contents
            .clone()
            .last()
            .is_some_and(|last| fields(start_of(last), delimiter).nth(1).is_some())
    };
    match best {
        Some(((..0, _), delimiter)) => delimiter,
        _ => DELIMITERS.into_iter().find(is_used).unwrap_or(Delimiter::Blanks),
    }
}

/// Whether some line of a text is plainly a row of numbers.
pub(crate) fn has_number_row(text: &str) -> bool {
    let contents = text.split(['\n', '\r']).map(|line| start_of(content(line)));
    let mut contents = contents.filter(|content| content.bytes().any(|byte| byte.is_ascii_digit()));
    contents.any(|content| {
        let is_row = |delimiter| matches!(tally(content, delimiter), (rooms @ 1.., others) if rooms >= others);
        !content.contains(['[', ']', '{', '}', '=']) && DELIMITERS.into_iter().any(is_row)
    })
}
