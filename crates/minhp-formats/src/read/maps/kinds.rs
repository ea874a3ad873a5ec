//! Gathers what differs only in its values under one matcher.

use std::collections::{BTreeMap, BTreeSet};

use super::survey::Count;
use crate::error::printable;
use crate::rules::patterns::Name;

/// More values of one property than this are amounts or names, not kinds.
const MAX_VALUES: usize = 30;
/// More names than this are written with a wildcard, where that fits no others.
const MAX_LISTED: usize = 4;

pub(super) type Counts = BTreeMap<String, Count>;

/// The matchers of an entry, a line each, and how much they match.
pub(super) struct Kind {
    pub(super) lines: Vec<String>,
    pub(super) count: Count,
}

impl Kind {
    pub(super) fn new(lines: &[String], count: Count) -> Self {
        Self { lines: lines.to_vec(), count }
    }
}

/// A TOML string that is safe in a comment and on a terminal.
pub(super) fn literal(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if printable(c.encode_utf8(&mut [0; 4])).starts_with('\\') => {
            format!("\\u{:04X}", c as u32)
        }
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Sorted ids as a TOML list, with ranges.
pub(super) fn id_list(ids: &BTreeSet<u32>) -> String {
    let ids = Vec::from_iter(ids.iter().copied());
    let runs = ids.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("\"{first}-{last}\""),
        _ => run[0].to_string(),
    });
    format!("[{}]", runs.collect::<Vec<_>>().join(", "))
}

pub(super) fn total<'a>(counts: impl IntoIterator<Item = &'a Count>) -> Count {
    let mut all = Count::default();
    counts.into_iter().for_each(|&count| all.add(count));
    all
}

/// A name without the number at its end, as `bat` is of `bat2`.
fn without_number(name: &str) -> &str {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if stem.is_empty() { name } else { stem }
}

/// A number that is part of an image's name tells kinds apart. One that is set off counts frames.
fn without_frame(image: &str) -> &str {
    let bare = image.rsplit_once('.').map_or(image, |(stem, _)| stem);
    Some(without_number(bare)).filter(|stem| stem.ends_with(['_', '-', ' '])).unwrap_or(bare)
}

/// Up to the first space or mark, and without a number at its end.
fn first_word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').filter(|&end| end > 0);
    without_number(&text[..end.unwrap_or(text.len())])
}

/// Names by what they begin with.
fn by_stem<T>(
    all: &BTreeMap<String, T>,
    stem_of: fn(&str) -> &str,
) -> BTreeMap<&str, Vec<&String>> {
    let mut groups: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    all.keys().for_each(|name| groups.entry(stem_of(name)).or_default().push(name));
    groups
}

/// What follows `key = ` to match just these of all names.
fn names_text<T>(stem: &str, names: &[&String], all: &BTreeMap<String, T>, key: &str) -> String {
    let escape =
        |name: &str| if key == "image" { glob::Pattern::escape(name) } else { Name::escape(name) };
    let beginning = all.range(stem.to_owned()..).take_while(|(name, _)| name.starts_with(stem));
    match names {
        [name] => literal(&escape(name)),
        _ if names.len() > MAX_LISTED && beginning.count() == names.len() => {
            literal(&(escape(stem) + "*"))
        }
        _ => format!(
            "[{}]",
            Vec::from_iter(names.iter().map(|name| literal(&escape(name)))).join(", ")
        ),
    }
}

/// One matcher for names that differ only in a number. Among many, the first word tells the kind.
pub(super) fn of_names(key: &str, counts: &Counts) -> Vec<Kind> {
    let mut groups = by_stem(counts, if key == "image" { without_frame } else { without_number });
    if key == "name" && groups.len() > MAX_VALUES {
        groups = by_stem(counts, first_word);
    }
    let kind = |(stem, names): (&str, Vec<&String>)| {
        let count = total(names.iter().map(|&name| &counts[name]));
        Kind::new(&[format!("{key} = {}", names_text(stem, &names, counts, key))], count)
    };
    groups.into_iter().map(kind).collect()
}

/// Properties that differ only in a number are one. Each comes as it is written, with its values.
pub(super) fn families(properties: &BTreeMap<String, Counts>) -> Vec<(String, Counts)> {
    let mut families = Vec::new();
    for (stem, names) in by_stem(properties, without_number) {
        // Two or three, such as `x1` and `x2`, are more likely to mean different things.
        for names in names.chunks(if names.len() > MAX_LISTED { names.len() } else { 1 }) {
            let mut values = Counts::new();
            for (value, &count) in names.iter().flat_map(|&name| &properties[name]) {
                values.entry(value.clone()).or_default().add(count);
            }
            families.push((names_text(stem, names, properties, "property"), values));
        }
    }
    families
}

/// The value that is most frequent, for a comment.
fn example(values: &[&String], counts: &Counts) -> String {
    let usual = values.iter().rev().max_by_key(|&&value| counts[value].total());
    format!("# such as {}", literal(&format!("{:.70}", usual.map_or("", |value| value))))
}

/// The matchers of a property: one for each value, for each first word of many, or for all.
pub(super) fn of_values(name: &str, values: &Counts) -> Vec<Kind> {
    let (property, all) = (format!("property = {name}"), total(values.values()));
    let equals = |value: &String| [property.clone(), format!("equals = {}", literal(value))];
    let groups = by_stem(values, first_word);
    // Such as `warp cave,1,2`.
    let are_commands =
        groups.values().any(|alike| alike.iter().filter(|it| it.contains(' ')).count() > 2);
    if values.keys().all(|value| value.parse::<f64>().is_ok()) && !name.contains(['*', '[']) {
        return vec![Kind::new(
            &[property, format!("value-from = {name}  # or damage-from = {name}")],
            all,
        )];
    } else if values.len() <= MAX_VALUES && !are_commands {
        return values.iter().map(|(value, &count)| Kind::new(&equals(value), count)).collect();
    }
    if 2 * groups.len() > values.len().max(2 * MAX_VALUES) || groups.len() == values.len() {
        let line = format!("{property}  {}", example(&Vec::from_iter(values.keys()), values));
        return vec![Kind::new(&[line], all)];
    }
    let kind = |(word, alike): (&str, Vec<&String>)| {
        let count = total(alike.iter().map(|&value| &values[value]));
        if let [value] = alike[..] {
            return Kind::new(&equals(value), count);
        }
        let pattern = literal(&format!("^{}[0-9]*([^A-Za-z0-9_]|$)", regex_lite::escape(word)));
        let simple = alike.iter().all(|value| value[word.len()..].starts_with(' '));
        let pattern =
            if simple { literal(&format!("^{} ", regex_lite::escape(word))) } else { pattern };
        Kind::new(
            &[property.clone(), format!("matches = {pattern}  {}", example(&alike, values))],
            count,
        )
    };
    groups.into_iter().map(kind).collect()
}
