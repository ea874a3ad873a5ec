//! One grid of one file, and what messages say about it.

use std::io::{self, Write};

use minhp::{Answer, KeyEvent, KeyUse};
use minhp_formats::printable;

use crate::outcome::{Failure, say};

/// One grid of one file.
pub(crate) struct Case<'a> {
    pub(crate) file: &'a str,
    /// From 1.
    pub(crate) number: usize,
    pub(crate) has_siblings: bool,
}

impl Case<'_> {
    pub(crate) fn label(&self) -> String {
        let file = printable(if self.file == "-" { "standard input" } else { self.file });
        if self.has_siblings { format!("{file} (case {})", self.number) } else { file }
    }

    pub(crate) fn refuse(&self, message: impl std::fmt::Display) -> Failure {
        Failure::in_file(&self.label(), message)
    }

    /// An output file holds one grid.
    pub(crate) fn check_is_alone(&self) -> Result<(), Failure> {
        let several = || {
            Failure::in_file(
                self.file,
                "it holds several grids and the output holds one; pick it with --case N",
            )
        };
        (!self.has_siblings).then_some(()).ok_or_else(several)
    }

    /// A line above the results of one of several grids.
    pub(crate) fn heading(&self, out: &mut dyn Write) -> io::Result<()> {
        match (self.has_siblings, self.number) {
            (false, _) => Ok(()),
            (true, 1) => writeln!(out, "case 1"),
            (true, number) => writeln!(out, "\ncase {number}"),
        }
    }

    /// Says what must not go unsaid about an answer.
    pub(crate) fn remark_on(&self, answer: &Answer) {
        if answer.leans_on_loop() {
            let advice =
                "if those rooms are potions, give --once gains (or `once = true` in the legend)";
            say("note", format!("{}: the answer leans on a healing loop; {advice}", self.label()));
        }
    }
}

/// What happens to keys in a room, such as `takes "red" (2 in hand)`.
pub(crate) fn key_words(KeyEvent { key, kind, count, held, .. }: &KeyEvent) -> String {
    printable(&match kind {
        KeyUse::Taken => format!("takes {key:?} ({held} in hand)"),
        KeyUse::Spent => format!("spends {count} {key:?} on a door ({held} left)"),
        _ => format!("opens a door with {key:?}"),
    })
}
