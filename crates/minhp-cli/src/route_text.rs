//! A route as text: room by room if it is short, and else as an itinerary.

use std::io::{self, Write};

use minhp::{Event, Measure, Route, Stay, Trip, Visit};
use minhp_draw::{counted_by, rough};
use minhp_formats::{Journey, Solution, printable};

use crate::case::{Case, fight_words, key_words};

/// A route with more moves, or with a longer text, is told as an itinerary.
const SHORT: (u64, usize) = (40, 160);
/// How many healths a long route of the classic game shows from each end.
const HEALTHS_AT_AN_END: usize = 100;
/// The moves of an itinerary take up to so many lines, of about so many characters.
const MOVE_LINES: usize = 8;
const WIDTH: usize = 88;

const STOPPED: &str = "proven bounds; the search ran out of time or memory";

pub(crate) fn print(out: &mut dyn Write, case: &Case, solution: &Solution) -> io::Result<()> {
    let Solution { answer, journey, notation, trip, .. } = solution;
    if let Some(reason) = answer.reason() {
        return writeln!(out, "impossible: {}", printable(&case.notation.reason(reason)));
    }
    let doubt = match trip {
        _ if answer.is_exact() => String::new(),
        Some(_) => " (proven bounds)".to_owned(),
        None => format!(" ({STOPPED})"),
    };
    writeln!(out, "need      {}{doubt}", notation.with_unit(notation.answer(answer)))?;
    if let Some(trip) = trip {
        print_total(out, case, trip)?;
    }
    let (Some((health, route)), Some(journey)) = (solution.route(), journey) else { return Ok(()) };
    let is_classic = trip.is_none() && journey.is_classic;
    let is_short =
        is_classic || route.len() <= SHORT.0 && notation.route(route).to_string().len() <= SHORT.1;
    if trip.is_some() || !is_short {
        writeln!(out, "route     {}", summary(case, journey))?;
    }
    if trip.is_some() {
        print_edges(out, case, journey)?;
    }
    if is_short {
        print_room_by_room(out, case, (health, route), journey)?;
        print_maps(out, case, journey)
    } else {
        print_moves(out, &notation.route(route).to_string())?;
        print_tightest(out, case, journey)?;
        print_maps(out, case, journey)?;
        print_itinerary(out, case, health, journey)
    }
}

fn print_total(out: &mut dyn Write, case: &Case, trip: &Trip) -> io::Result<()> {
    let Some(health) = trip.health().map(|health| case.notation.quantity(health)) else {
        return Ok(());
    };
    let Some(at_least) = trip.total_at_least() else {
        return writeln!(out, "too little: no route survives on {health}");
    };
    let what = format!(
        "{}; starting {} {health}",
        printable(&counted_by(trip)),
        case.notation.health_word()
    );
    match trip.total() {
        Some(total) if trip.is_exact() && *trip.measure() == Measure::Length => {
            writeln!(out, "total     {} ({what})", rough(total))
        }
        Some(total) if trip.is_exact() => writeln!(out, "total     {total} ({what})"),
        Some(total) => writeln!(out, "total     {at_least}..{total} ({what}; {STOPPED})"),
        None => writeln!(out, "total     {at_least}..? ({what}; {STOPPED})"),
    }
}

fn counted(count: u64, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

fn summary(case: &Case, journey: &Journey) -> String {
    let mut parts = vec![counted(journey.last.step, "move")];
    let unit = case.notation.length_unit.as_ref().map_or(String::new(), |unit| format!(" {unit}"));
    for (name, amount) in [("length", journey.length), ("ascent", journey.ascent)] {
        parts.extend(amount.map(|amount| format!("{name} {}{unit}", rough(amount))));
    }
    match journey.stops().count() {
        0 => {}
        stops => parts.push(counted(stops as u64, "stop")),
    }
    parts.join(", ")
}

/// The text of a route does not tell parallel edges apart.
fn print_edges(out: &mut dyn Write, case: &Case, journey: &Journey) -> io::Result<()> {
    let mut heading = "edges";
    for visit in journey.path.iter().flatten() {
        let (Some(edge), step) = (visit.edge, visit.step) else { continue };
        let (heading, place) = (std::mem::take(&mut heading), case.place(visit.pos));
        writeln!(out, "{heading:10}move {step}, to {place}: edge {edge} of the file, from 0")?;
    }
    Ok(())
}

fn print_tightest(out: &mut dyn Write, case: &Case, journey: &Journey) -> io::Result<()> {
    let Visit { pos, health, .. } = journey.lowest;
    writeln!(out, "tightest  {}, with {}", case.place(pos), case.notation.quantity(health))
}

fn print_room_by_room(
    out: &mut dyn Write,
    case: &Case,
    (health, route): (i64, &Route),
    journey: &Journey,
) -> io::Result<()> {
    if route.is_empty() {
        writeln!(out, "moves     none: the start is a goal")?;
    } else {
        writeln!(out, "moves     {}", case.notation.route(route))?;
    }
    print_healths(out, case, health, journey)?;
    print_tightest(out, case, journey)?;
    for (nth, event) in journey.keys.iter().enumerate() {
        let (heading, place) = (if nth == 0 { "keys" } else { "" }, case.place(event.pos));
        writeln!(out, "{heading:10}move {}, {place}: {}", event.step, key_words(event))?;
    }
    for (nth, fight) in journey.fights.iter().enumerate() {
        let (heading, place) = (if nth == 0 { "fights" } else { "" }, case.place(fight.pos));
        writeln!(out, "{heading:10}move {}, {place}: {}", fight.step, fight_words(case, fight))?;
    }
    Ok(())
}

fn print_healths(
    out: &mut dyn Write,
    case: &Case,
    health: i64,
    journey: &Journey,
) -> io::Result<()> {
    let path = journey.path.as_deref().unwrap_or_default();
    let (head, tail) = match path.len() {
        0 => (path, std::slice::from_ref(&journey.last)),
        len if len > 2 * HEALTHS_AT_AN_END => {
            (&path[..HEALTHS_AT_AN_END], &path[len - HEALTHS_AT_AN_END..])
        }
        _ => (path, &[][..]),
    };
    write!(out, "{:10}{}", case.notation.health_word(), case.notation.amount(health))?;
    for (nth, visit) in head.iter().chain(tail).enumerate() {
        let gap = if nth == head.len() { " → …" } else { "" };
        write!(out, "{gap} → {}", case.notation.amount(visit.on_arrival().health))?;
        if visit.before_refill.is_some() {
            write!(out, " refilled to {}", case.notation.amount(visit.health))?;
        }
    }
    writeln!(out, "{}", case.notation.with_unit(""))
}

/// Breaks the text of a route between its moves, but not within a name in quotes.
fn print_moves(out: &mut dyn Write, moves: &str) -> io::Result<()> {
    let (mut lines, mut is_quoted, mut is_escaped) = (vec![String::new()], false, false);
    for letter in moves.chars() {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        let (count, last) = (lines.len(), lines.len() - 1);
        if letter != ' ' || is_quoted || lines[last].len() < WIDTH {
            lines[last].push(letter);
        } else if count < MOVE_LINES {
            lines.push(String::new());
        } else {
            lines.push("… (--json has all the moves)".to_owned());
            break;
        }
    }
    writeln!(out, "moves     {}", lines.join("\n          "))
}

/// How hard each part of a joined game is.
fn print_maps(out: &mut dyn Write, case: &Case, journey: &Journey) -> io::Result<()> {
    if journey.stays.is_empty() {
        return Ok(());
    }
    let mut rows = vec![["map", "entering", "lowest", "leaving", ""].map(str::to_owned)];
    for Stay { map, visits, healths } in &journey.stays {
        let [entering, lowest, leaving] = healths.map(|health| case.notation.quantity(health));
        let again = if *visits > 1 { format!("over {visits} visits") } else { String::new() };
        rows.push([
            printable(&case.notation.atlas.maps()[*map].name),
            entering,
            lowest,
            leaving,
            again,
        ]);
    }
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let (names, healths) = (width(0).min(40), width(1).max(width(2)).max(width(3)));
    writeln!(out)?;
    for [name, entering, lowest, leaving, again] in &rows {
        let line = format!(
            "{name:names$}  {entering:>healths$}  {lowest:>healths$}  {leaving:>healths$}  {again}"
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// `None` for what the table of maps tells.
fn event_words(case: &Case, visit: &Visit, event: &Event) -> Option<String> {
    Some(match event {
        Event::Map => return None,
        Event::Fight(fight) => format!("a fight {}", fight_words(case, fight)),
        Event::Key(key) => key_words(key),
        Event::Waypoint(nth) => format!("waypoint {nth}"),
        Event::Stop => format!("refills to {}", case.notation.quantity(visit.health)),
    })
}

/// Each line has the health on arrival in its room.
fn print_itinerary(
    out: &mut dyn Write,
    case: &Case,
    health: i64,
    journey: &Journey,
) -> io::Result<()> {
    let row = |visit: &Visit, words: String| {
        let health = case.notation.quantity(visit.on_arrival().health);
        [visit.step.to_string(), health, case.place(visit.pos), words]
    };
    let mut rows = vec![["move", case.notation.health_word(), "place", ""].map(str::to_owned)];
    let start = case.place(journey.start);
    rows.push([String::new(), case.notation.quantity(health), start, "sets out".into()]);
    for (visit, event) in &journey.itinerary {
        rows.extend(event_words(case, visit, event).map(|words| row(visit, words)));
    }
    rows.push(row(&journey.last, "arrives".to_owned()));
    let [moves, healths, places] = [0, 1, 2]
        .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    writeln!(out)?;
    for [step, health, place, words] in rows {
        let places = places.min(40);
        let line = format!("{step:>moves$}  {health:>healths$}  {place:places$}  {words}");
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
