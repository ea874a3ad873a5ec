//! From the text of a formula to its terms.

use std::ops::Range;

use super::term::{Operator, Term};
use crate::Error;

#[derive(Debug)]
pub(super) struct Parsed {
    pub(super) text: String,
    pub(super) term: Term,
    pub(super) names: Vec<String>,
    /// Where in the text each name stands, with its number.
    pub(super) uses: Vec<(Range<usize>, usize)>,
}

pub(super) fn parse(text: String) -> Result<Parsed, Error> {
    let mut parser = Parser { text: &text, at: 0, names: Vec::new(), uses: Vec::new() };
    let term = parser.sum()?;
    if !parser.rest().is_empty() {
        return Err(
            parser.refuse("it cannot go on like this; write one of + - * / here, or end it")
        );
    }
    let Parser { names, uses, .. } = parser;
    Ok(Parsed { text, term, names, uses })
}

/// An error that points to a byte of the text.
pub(super) fn refuse(text: &str, at: usize, cause: &str) -> Error {
    let (before, after) = text.split_at(at);
    let (nth, marked) = (before.chars().count() + 1, format!("{before}▶{after}"));
    Error::Invalid(format!("at character {nth} of the formula {marked:?}, {cause}"))
}

/// By recursive descent.
struct Parser<'t> {
    text: &'t str,
    at: usize,
    names: Vec<String>,
    uses: Vec<(Range<usize>, usize)>,
}

impl<'t> Parser<'t> {
    /// Also passes over spaces.
    fn rest(&mut self) -> &'t str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn takes(&mut self, sign: char) -> bool {
        let is_next = self.rest().starts_with(sign);
        self.at += usize::from(is_next);
        is_next
    }

    fn refuse(&self, cause: &str) -> Error {
        refuse(self.text, self.at, cause)
    }

    fn sum(&mut self) -> Result<Term, Error> {
        self.chain([('+', Operator::Add), ('-', Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Term, Error> {
        self.chain([('*', Operator::Multiply), ('/', Operator::Divide)], Self::factor)
    }

    /// Parts with signs between them, which act from left to right.
    fn chain<const N: usize>(
        &mut self,
        signs: [(char, Operator); N],
        part: fn(&mut Self) -> Result<Term, Error>,
    ) -> Result<Term, Error> {
        let mut term = part(self)?;
        while let Some((_, operator)) = signs.iter().find(|sign| self.takes(sign.0)) {
            term = Term::OfTwo(*operator, Box::new([term, part(self)?]));
        }
        Ok(term)
    }

    fn factor(&mut self) -> Result<Term, Error> {
        if self.takes('-') {
            return Ok(Term::OfTwo(
                Operator::Subtract,
                Box::new([Term::Number(0.0), self.factor()?]),
            ));
        } else if self.takes('+') {
            return self.factor();
        } else if self.takes('(') {
            let term = self.sum()?;
            return self.close(term);
        }
        match self.rest().chars().next() {
            Some('0'..='9' | '.') => self.number(),
            Some(first) if first.is_alphabetic() || first == '_' => self.name(),
            Some(_) => Err(self.refuse("this cannot stand here; write a number, a name or \"(\"")),
            None => Err(self.refuse("something is missing; write a number, a name or \"(\" here")),
        }
    }

    fn close(&mut self, term: Term) -> Result<Term, Error> {
        match self.takes(')') {
            true => Ok(term),
            false => {
                Err(self.refuse("a bracket is still open; write \")\" or one of + - * / here"))
            }
        }
    }

    fn number(&mut self) -> Result<Term, Error> {
        let rest = self.rest();
        let is_part = |&(nth, sign): &(usize, char)| {
            sign.is_ascii_alphanumeric()
                || sign == '.'
                || matches!(sign, '+' | '-') && rest[..nth].ends_with(['e', 'E'])
        };
        let length = rest.char_indices().take_while(is_part).count();
        let Ok(number) = rest[..length].parse() else {
            return Err(
                self.refuse("this is no number; write one such as 12 or 0.5, and * before a name")
            );
        };
        self.at += length;
        Ok(Term::Number(number))
    }

    fn name(&mut self) -> Result<Term, Error> {
        let (rest, first) = (self.rest(), self.at);
        let name =
            rest.split(|sign: char| !sign.is_alphanumeric() && sign != '_').next().unwrap_or(rest);
        self.at += name.len();
        if self.takes('(') {
            return self.call(name, first);
        }
        let number = self.names.iter().position(|known| known == name).unwrap_or(self.names.len());
        self.names.extend((number == self.names.len()).then(|| name.to_owned()));
        self.uses.push((first..first + name.len(), number));
        Ok(Term::Name(number))
    }

    /// Two or more parts with commas between them.
    fn list(&mut self, operator: Operator) -> Result<Term, Error> {
        let first = self.sum()?;
        if !self.takes(',') {
            return Err(
                self.refuse("min and max take two numbers or more; write a comma and another")
            );
        }
        let others = self.chain([(',', operator)], Self::sum)?;
        Ok(Term::OfTwo(operator, Box::new([first, others])))
    }

    /// After the bracket that follows a function's name, which stands at `first`.
    fn call(&mut self, name: &str, first: usize) -> Result<Term, Error> {
        let term = match &*name.to_ascii_lowercase() {
            "ceil" => Term::Rounded(f64::ceil, Box::new(self.sum()?)),
            "floor" => Term::Rounded(f64::floor, Box::new(self.sum()?)),
            "min" => self.list(Operator::Min)?,
            "max" => self.list(Operator::Max)?,
            _ => {
                let cause = "there is no such function; use min, max, ceil or floor, or * before the bracket";
                return Err(refuse(self.text, first, cause));
            }
        };
        self.close(term)
    }
}
