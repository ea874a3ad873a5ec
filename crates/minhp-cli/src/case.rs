//! One grid of one file, and what messages say about it.

use std::io::{self, Write};

use minhp::{Answer, Fight, KeyEvent, KeyUse, Notation, Pos};
use minhp_formats::{Amount, Explainer, MapNotes, Position, json_amount, printable};

use crate::inputs::Input;
use crate::outcome::{Failure, say};

/// One grid or map of one file, or several that are joined.
#[derive(Clone, Default)]
pub(crate) struct Case {
    /// As it was given; the first of those that are joined.
    pub(crate) file: String,
    /// The last of those.
    pub(crate) last_file: Option<String>,
    /// The file that it lies in.
    pub(crate) path: String,
    /// From 1.
    pub(crate) ordinal: usize,
    pub(crate) name: Option<String>,
    pub(crate) has_siblings: bool,
    explainer: Explainer,
    pub(crate) notation: Notation,
    pub(crate) position: Option<Position>,
    /// The warnings and notes that were said of it, each with its kind.
    pub(crate) messages: Vec<(&'static str, String)>,
    /// These two serve pictures. The health is that of the rules file.
    pub(crate) map: MapNotes,
    pub(crate) given_health: Option<Amount>,
}

impl Case {
    pub(crate) fn of_inputs(inputs: &[Input]) -> Self {
        let (file, last_file) = (inputs[0].name(), inputs[1..].last().map(Input::name));
        Self { path: file.clone(), file, last_file, ordinal: 1, ..Self::default() }
    }

    pub(crate) fn of_read(
        &self,
        read: &minhp_formats::Case,
        ordinal: usize,
        has_siblings: bool,
    ) -> Self {
        Self {
            path: read.file.clone(),
            ordinal,
            name: read.name.clone(),
            has_siblings,
            explainer: read.explainer.clone(),
            notation: read.notation().cloned().unwrap_or_default(),
            position: read.position.clone(),
            ..self.clone()
        }
    }

    pub(crate) fn label(&self) -> String {
        self.label_with(|file| if file == "-" { "standard input" } else { file })
    }

    /// `shorten` gives what to call a file.
    pub(crate) fn label_with(&self, shorten: impl Fn(&str) -> &str) -> String {
        let file = shorten(&self.file);
        printable(&match (&self.last_file, &self.name) {
            (Some(last), _) => format!("{file} to {}", shorten(last)),
            (_, Some(name)) => format!("{file} ({name})"),
            _ if self.has_siblings => format!("{file} (case {})", self.ordinal),
            _ => file.to_owned(),
        })
    }

    pub(crate) fn place(&self, pos: Pos) -> String {
        printable(&self.notation.place(pos).to_string())
    }

    pub(crate) fn file_of(&self, pos: Pos) -> &str {
        if self.notation.atlas.maps().is_empty() { &self.path } else { self.explainer.file_of(pos) }
    }

    /// A room, and among joined maps its file too.
    pub(crate) fn place_in_file(&self, pos: Pos) -> String {
        match self.notation.atlas.maps() {
            [] => self.place(pos),
            _ => format!("{} ({})", self.place(pos), printable(self.file_of(pos))),
        }
    }

    pub(crate) fn number(&self, units: i64) -> serde_json::Value {
        json_amount(&self.notation, units)
    }

    pub(crate) fn health(&self, given: &Amount) -> Result<i64, Failure> {
        Ok(given.as_health(&self.label(), self.notation.resolution)?)
    }

    /// The error of a question about it.
    pub(crate) fn refuse(&self, error: minhp::Error) -> Failure {
        Failure::OfOneCase(self.explainer.explain(error).to_string())
    }

    pub(crate) fn is_not_alone(&self) -> Failure {
        let cause = "it holds several grids and the output holds one; pick it with --case N";
        Failure::in_file(&self.file, cause)
    }

    /// A line above the results of one of several grids.
    pub(crate) fn heading(&self, out: &mut dyn Write) -> io::Result<()> {
        let name =
            self.name.as_ref().map_or(String::new(), |name| format!(": {}", printable(name)));
        match (self.has_siblings, self.ordinal) {
            (false, _) => Ok(()),
            (true, 1) => writeln!(out, "case 1{name}"),
            (true, ordinal) => writeln!(out, "\ncase {ordinal}{name}"),
        }
    }

    /// Says what must not go unsaid about an answer.
    pub(crate) fn remark_on(&self, answer: &Answer) {
        if answer.leans_on_loop() {
            let advice = if self.notation.atlas.is_graph() {
                "check the costs of its edges, or give potions `once = true` in the legend"
            } else {
                "if those rooms are potions, give --once gains (or `once = true` in the legend)"
            };
            say("note", format!("{}: the answer leans on a healing loop; {advice}", self.label()));
        }
    }
}

/// Such as `costs 36`.
pub(crate) fn fight_words(case: &Case, fight: &Fight) -> String {
    let verb = if fight.damage < 0 { "heals" } else { "costs" };
    format!("{verb} {}", case.notation.amount(fight.damage.abs()))
}

/// What happens to keys in a room, such as `takes "red" (2 in hand)`.
pub(crate) fn key_words(KeyEvent { key, kind, count, held, .. }: &KeyEvent) -> String {
    printable(&match kind {
        KeyUse::Taken if *count == 1 => format!("takes {key:?} ({held} in hand)"),
        KeyUse::Taken => format!("takes {count} {key:?} ({held} in hand)"),
        KeyUse::Spent => format!("spends {count} {key:?} on a door ({held} left)"),
        _ => format!("opens a door with {key:?}"),
    })
}
