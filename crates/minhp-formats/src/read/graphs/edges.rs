//! Delimited text with a row for each edge, or for each node.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::graph::{Graph, amount_among, find};
use crate::error::{Error, Fault, counted, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::cell::parse_float;
use crate::rules::settings::Settings;
use crate::source::Source;
use crate::source::text::{self, span_in};

const ENDS: [[&str; 2]; 3] = [["source", "target"], ["from", "to"], ["u", "v"]];
const DELIMITERS: [u8; 5] = *b",;\t| ";

/// A header, and what lies under it.
struct Sheet<'a> {
    columns: Vec<String>,
    delimiter: u8,
    body: &'a str,
}

fn records(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

/// Between blanks, an empty field is only more blank.
fn fields(record: &StringRecord, delimiter: u8) -> Vec<&str> {
    let fields = record.iter().filter(|field| delimiter != b' ' || !field.is_empty());
    fields
        .map(|field| {
            field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
        })
        .collect()
}

fn ends(columns: &[String]) -> Option<[usize; 2]> {
    // A long run of letters names the columns of a grid.
    let is_lettered =
        ["t", "u", "v", "w", "s"].iter().all(|letter| find(columns, &[letter]).is_some());
    ENDS.iter()
        .filter(|_| !is_lettered)
        .find_map(|[from, to]| Some([find(columns, &[from])?, find(columns, &[to])?]))
}

impl<'a> Sheet<'a> {
    /// Under the first line near the top that `is_header`, as it and the next line are split.
    fn find(text: &'a str, is_header: impl Fn(&[String], &[String]) -> bool) -> Option<Self> {
        let lines = || text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric));
        let split = |line: &str, delimiter| {
            let record = records(line.trim_start_matches(['#', ' ']), delimiter)
                .into_records()
                .next()?
                .ok()?;
            Some(Vec::from_iter(fields(&record, delimiter).into_iter().map(str::to_owned)))
        };
        let mut pairs = lines().zip(lines().skip(1).chain([""])).take(40);
        pairs.find_map(|(line, next)| {
            DELIMITERS.into_iter().find_map(|delimiter| {
                let (columns, below) =
                    (split(line, delimiter)?, split(next, delimiter).unwrap_or_default());
                // A title such as "roads from here to there" is no header.
                let is_prose = delimiter == b' ' && columns.len() != below.len();
                let body = &text[span_in(text, line).end..];
                (!is_prose && is_header(&columns, &below)).then_some(Self {
                    columns,
                    delimiter,
                    body,
                })
            })
        })
    }

    /// Shows `visit` the fields and the line of each row.
    fn each_row(
        &self,
        source: &Source,
        text: &str,
        mut visit: impl FnMut(&[&str], u32) -> Result<(), Fault>,
    ) -> Result<(), Error> {
        let (mut reader, mut record, first) = (
            records(self.body, self.delimiter),
            StringRecord::new(),
            span_in(text, self.body).start,
        );
        let (mut line, mut counted_to) = (1, 0);
        while reader
            .read_record(&mut record)
            .map_err(|error| source.error(fault(error.to_string(), "")))?
        {
            let rest = &text[first + record.position().map_or(0, |at| at.byte() as usize)..];
            let start = text.len() - rest.trim_start_matches(['\n', '\r']).len();
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_to..start]).count() as u32;
            counted_to = start;
            let fields = fields(&record, self.delimiter);
            let is_a_comment = fields.len() < self.columns.len()
                && fields.first().is_some_and(|first| first.starts_with('#'));
            let is_a_rule = self.delimiter == b'|'
                && fields.iter().all(|field| field.trim_matches([':', '-']).is_empty());
            if is_a_comment
                || is_a_rule
                || fields.iter().all(|field| field.is_empty() || field.starts_with('\u{1a}'))
            {
                continue;
            }
            let visited = match fields.iter().rposition(|field| !field.is_empty()) {
                Some(last) if last >= self.columns.len() => Err(fault(
                    format!(
                        "this row has {} where the header has {}",
                        counted(last + 1, "field"),
                        self.columns.len()
                    ),
                    "put a name in quotes if it holds the separator",
                )),
                _ => visit(&fields, line),
            };
            let end =
                || text[start..].find(['\n', '\r']).map_or(text.len(), |length| start + length);
            visited.map_err(|fault| source.error_at(start as u64..end() as u64, fault))?;
        }
        Ok(())
    }
}

pub(crate) fn is_edge_list(head: &str) -> bool {
    !head.trim_start().starts_with(['{', '['])
        && Sheet::find(head, |columns, _| ends(columns).is_some()).is_some()
}

pub(super) fn read(job: &Job<'_>, settings: &Settings) -> Result<Graph, Error> {
    let (source, text) = (&job.source, job.source.text()?);
    let sheet = Sheet::find(&text, |columns, _| ends(columns).is_some());
    let (ends, sheet) =
        sheet.and_then(|sheet| Some((ends(&sheet.columns)?, sheet))).ok_or_else(|| {
            source.error(fault(
                "no header names the two ends of an edge",
                "begin with a line such as `source,target,cost`",
            ))
        })?;
    let amount =
        amount_among(&sheet.columns, "column", settings).map_err(|fault| source.error(fault))?;
    let (mut graph, mut numbers) = (Graph::default(), HashMap::new());
    sheet.each_row(source, &text, |fields, line| {
        let field = |column: usize| {
            let empty = || {
                fault(
                    format!("this row has nothing under {}", quoted(&sheet.columns[column])),
                    "fill it in, or delete the row",
                )
            };
            fields.get(column).copied().filter(|field| !field.is_empty()).ok_or_else(empty)
        };
        let mut number = |name: &str| {
            numbers.get(name).copied().unwrap_or_else(|| {
                graph.nodes.push(name.to_owned());
                *numbers.entry(name.to_owned()).or_insert(graph.nodes.len() as u32 - 1)
            })
        };
        let amount = parse_float(&text::fold(field(amount)?.as_bytes()), sheet.delimiter)?;
        graph.edges.push((number(field(ends[0])?), number(field(ends[1])?), amount));
        graph.lines.push(line);
        job.reading.check_size(graph.nodes.len(), 1).map(drop)
    })?;
    Ok(graph)
}

/// Adds the properties of a file that has a row for each node, with its name first.
pub(super) fn add_nodes(
    job: &mut Job<'_>,
    source: &Source,
    graph: &mut Graph,
) -> Result<(), Error> {
    let text = source.text()?;
    let is_header = |columns: &[String], below: &[String]| {
        columns.iter().filter(|name| !name.is_empty()).count() > usize::from(!columns[0].is_empty())
            && below.len() > 1
    };
    let sheet = Sheet::find(&text, is_header).ok_or_else(|| {
        source.error(fault(
            "this is no table of nodes",
            "begin with a line such as `node,elevation`, and give a row for each",
        ))
    })?;
    let mut numbers: HashMap<String, usize> = graph.nodes.iter().cloned().zip(0..).collect();
    let (known, first) =
        (graph.nodes.len(), usize::from(sheet.delimiter == b'|' && sheet.columns[0].is_empty()));
    if numbers.contains_key(&sheet.columns[first]) {
        return Err(source.error(fault(
            "the first row is a node, so the columns have no names",
            "put a header above it",
        )));
    }
    let mut is_listed = vec![false; known];
    sheet.each_row(source, &text, |fields, _| {
        let name = fields.get(first).copied().unwrap_or("");
        let node = *numbers.entry(name.to_owned()).or_insert(graph.nodes.len());
        graph.nodes.extend((node == graph.nodes.len()).then(|| name.to_owned()));
        graph.properties.resize(graph.nodes.len(), Vec::new());
        is_listed.resize(graph.nodes.len(), false);
        if std::mem::replace(&mut is_listed[node], true) {
            return Err(fault(format!("the node {} has a second row", quoted(name)), "keep one"));
        }
        let values =
            sheet.columns.iter().zip(fields).skip(first + 1).filter(|value| !value.1.is_empty());
        graph.properties[node]
            .extend(values.map(|(column, value)| (column.clone(), (*value).to_owned())));
        Ok(())
    })?;
    if let Some(stranger) = graph.nodes.get(known).filter(|_| is_listed.contains(&false)) {
        let count = counted(graph.nodes.len() - known, "node");
        job.warn(format!(
            "no edge meets {count} of {}, such as {}; check that both files spell them alike",
            source.name(),
            quoted(stranger)
        ));
    }
    Ok(())
}
