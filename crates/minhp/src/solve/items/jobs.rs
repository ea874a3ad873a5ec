//! Which spare each method asks about next. More health is never worse, so each answer moves one
//! of the bounds. A job works until its turn is over, and goes on from there in the next.

use super::beam::{Beam, Breadth};
use super::blame::Claim;
use super::board::Board;
use super::bounds::Bounds;
use super::effort::{Effort, Halt};
use super::joining::Joining;
use super::proof::{Proof, Provers};
use super::prover::{Prover, Question};
use crate::level::rules::NEVER;

/// What a job works on and with.
pub(super) struct Turn<'t, 's, 'a> {
    pub(super) board: &'s Board<'a>,
    pub(super) goals: &'s [i64],
    pub(super) bounds: &'t mut Bounds,
    pub(super) effort: Effort,
}

/// Lowers the need with ever wider beams.
pub(super) struct Routes<'s, 'a> {
    /// `None` after the widest.
    breadth: Option<Breadth>,
    beam: Option<Beam<'s, 'a>>,
    /// The most that was too little for this beam, and whether anything was enough.
    too_little: i64,
    has_arrived: bool,
    /// For the spare in question, the best tour when it was first asked, and where to join it.
    joining: Option<(i64, Joining)>,
}

impl<'s, 'a> Routes<'s, 'a> {
    pub(super) fn new() -> Self {
        Self {
            breadth: Some(Breadth::NARROWEST),
            beam: None,
            too_little: -1,
            has_arrived: false,
            joining: None,
        }
    }

    pub(super) fn work(&mut self, turn: &mut Turn<'_, 's, 'a>) {
        while let Some(breadth) = self.breadth.filter(|_| !turn.bounds.open().is_empty()) {
            match self.attempt(breadth, turn) {
                Ok(()) => {}
                Err(Halt::Paused) => return,
                Err(Halt::GaveUp) => (self.breadth, self.beam) = (None, None),
            }
        }
    }

    fn attempt(&mut self, breadth: Breadth, turn: &mut Turn<'_, 's, 'a>) -> Result<(), Halt> {
        let Some(spare) = self.next_spare(turn.bounds) else {
            *self = Self { breadth: breadth.wider(), ..Self::new() };
            return Ok(());
        };
        let beam = match &mut self.beam {
            Some(beam) => beam,
            None => self.beam.insert(Beam::of(turn.board, breadth)?),
        };
        let joining = match &mut self.joining {
            Some((asked, joining)) if *asked == spare => joining,
            other => {
                &mut other.insert((spare, Joining::new(turn.board, turn.bounds.best_tour())?)).1
            }
        };
        let question = Question { spare, wanted: &joining.wanted, reached: &[] };
        if let Some(tour) = beam.find(question, &mut turn.effort)? {
            let tour = joining.join(tour);
            turn.effort.spend(16 * tour.len());
            self.has_arrived |= turn.bounds.offer_tour(turn.board, &tour) <= spare;
        } else {
            turn.bounds.reached = beam.bests.iter().map(|best| best.progress).collect();
            self.too_little = spare;
        }
        Ok(())
    }

    /// Most beams beat nothing, so that is tried first. Then the lower bound is often the need.
    fn next_spare(&self, bounds: &Bounds) -> Option<i64> {
        let (open, most) = (bounds.open(), bounds.open().end - 1);
        let question = bounds.questions().find(|&spare| spare > self.too_little);
        let spare = match self.has_arrived {
            false => most,
            true if self.too_little < open.start => open.start,
            true => (self.too_little + 1).midpoint(most),
        };
        question.or((self.too_little < most).then_some(spare))
    }
}

/// From which side a proof narrows the bounds.
pub(super) enum Side {
    /// The spare just below the best route's would settle everything.
    Above,
    /// Proofs get harder as the spare rises. So the lower bound is raised by what is quick to prove.
    Below(Climb),
}

pub(super) struct Climb {
    /// The spare in question, and the work that it may still take.
    question: Option<(i64, isize)>,
    /// The least spare that took too long.
    too_hard: i64,
    patience: isize,
}

impl Climb {
    pub(super) fn new() -> Self {
        Self { question: None, too_hard: NEVER, patience: 1 << 16 }
    }

    fn next_spare(&mut self, bounds: &Bounds) -> i64 {
        let open = bounds.open();
        match self.question {
            Some((spare, 1..)) if open.contains(&spare) => return spare,
            Some((spare, _)) if open.contains(&spare) => self.too_hard = spare,
            _ => {}
        }
        if self.too_hard <= open.start {
            (self.too_hard, self.patience) = (NEVER, self.patience.saturating_mul(4));
        }
        let halfway = open.start.midpoint(open.end.min(self.too_hard) - 1);
        let spare = halfway.min(open.start.saturating_mul(4).saturating_add(63));
        self.question.insert((spare, self.patience)).0
    }
}

/// Narrows the bounds by one method, and by the next if that gives up.
pub(super) struct Narrowing<'s> {
    side: Side,
    provers: Provers<'s>,
}

impl<'s> Narrowing<'s> {
    pub(super) fn new(side: Side, proofs: Vec<Proof>) -> Self {
        Self { side, provers: Provers::new(proofs) }
    }

    pub(super) fn proof(&self) -> Option<Proof> {
        self.provers.proof
    }

    pub(super) fn work(&mut self, turn: &mut Turn<'_, 's, '_>) {
        while !turn.bounds.open().is_empty()
            && turn.effort.0 > 0
            && let Some(prover) = self.provers.current(turn.board)
        {
            if let Err(Halt::GaveUp) = self.side.ask(prover, turn) {
                self.provers.give_up();
            }
        }
    }
}

impl Side {
    fn ask(&mut self, prover: &mut dyn Prover, turn: &mut Turn<'_, '_, '_>) -> Result<(), Halt> {
        let Self::Below(climb) = self else {
            let spare = turn.bounds.questions().next().unwrap_or(turn.bounds.open().end - 1);
            return if advance(prover, spare, turn)? { Ok(()) } else { Err(Halt::GaveUp) };
        };
        let (spare, before) = (climb.next_spare(turn.bounds), turn.effort.0);
        let outcome = advance(prover, spare, turn);
        let Some((_, patience)) = &mut climb.question else { return Ok(()) };
        *patience -= before - turn.effort.0;
        match outcome? {
            false if spare == turn.bounds.at_least => return Err(Halt::GaveUp),
            false => *patience = 0,
            true => {}
        }
        Ok(())
    }
}

/// Has a prover settle a spare, or learn from one more tour. Returns false if it can do neither.
fn advance(prover: &mut dyn Prover, spare: i64, turn: &mut Turn<'_, '_, '_>) -> Result<bool, Halt> {
    let question = Question { spare, wanted: turn.goals, reached: &turn.bounds.reached };
    let Some(tour) = prover.find(question, &mut turn.effort)? else {
        turn.bounds.raise(spare + 1);
        turn.effort.spend(1);
        return Ok(true);
    };
    turn.effort.spend(64 * tour.len());
    let is_real = turn.bounds.offer_tour(turn.board, &tour) <= spare;
    let claim = Claim { first_spare: spare, last_spare: 0, reached: &turn.bounds.reached };
    Ok(is_real || prover.learn(&tour, claim))
}
