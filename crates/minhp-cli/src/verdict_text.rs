//! What `check` says of a level, after its verdict.

use minhp::{Pos, Stuck};
use minhp_formats::{Coverage, Landmark, Solution, printable};

use crate::case::Case;
use crate::verdict::{Checked, Verdict};

/// The most lines of each list.
const LISTED: usize = 30;
const OUT_OF_TIME: &str = "ran out of time (--time-limit) or memory";

/// The first line sums it up.
pub(crate) fn details(case: &Case, checked: &Checked) -> String {
    let summary = [
        checked.coverage.as_ref().map(coverage_summary),
        checked.solution.as_ref().map(|solution| need(checked, solution)),
    ];
    let mut lines = vec![Vec::from_iter(summary.into_iter().flatten()).join("; ")];
    if let Some(trap) = checked.trap().filter(|trap| !trap.route.is_empty()) {
        lines.push(format!("stuck after {}: {trap}", case.notation.route(&trap.route)));
    }
    lines.extend(blocker(case, checked));
    if let Some(coverage) = &checked.coverage {
        lines.extend(cut(landmarks(case, "unreachable", &coverage.unreachable)));
        lines.extend(cut(landmarks(case, "undecided", &coverage.undecided)));
    }
    let dead_link =
        |&pos: &Pos| format!("leads nowhere: the portal at {}", case.place_in_file(pos));
    lines.extend(cut(checked.dead_links.iter().map(dead_link).collect()));
    Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n")
}

pub(crate) fn unreachable_lines(case: &Case, all: &[Landmark]) -> String {
    Vec::from_iter(cut(landmarks(case, "unreachable", all)).iter().map(|line| printable(line)))
        .join("\n")
}

fn cut(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > LISTED + 1 {
        let more = lines.len() - LISTED;
        lines.truncate(LISTED);
        lines.push(format!("… and {more} more, which --json lists"));
    }
    lines
}

fn coverage_summary(Coverage { count, unreachable, undecided, .. }: &Coverage) -> String {
    let all = format!("{count} keys, potions, portals, goals and maps");
    match (unreachable.len(), undecided.len()) {
        (0, 0) => "everything can be reached".to_owned(),
        (0, open) => format!("the search for {open} of {all} {OUT_OF_TIME}"),
        (lost, _) => format!("{lost} of {all} cannot be reached"),
    }
}

fn need(checked: &Checked, Solution { answer, journey, notation, .. }: &Solution) -> String {
    if let Some(reason) = answer.reason() {
        return reason.to_string();
    }
    let shown =
        |amount: Option<i64>| amount.map_or("?".to_owned(), |it| notation.amount(it).to_string());
    let margin = match checked.margins() {
        [None, None] => String::new(),
        [least, most] if least == most => format!(", margin {}", shown(least)),
        [least, most] => format!(", margin {}..{}", shown(least), shown(most)),
    };
    let more = match (checked.by_need(), journey) {
        (Verdict::TooHard, Some(journey)) => {
            format!(", tightest at {}", notation.place(journey.lowest.pos))
        }
        (Verdict::TooEasy, _) => {
            let lack =
                checked.limits.at_least.zip(checked.taken().1).map(|(least, taken)| least - taken);
            format!("; it must take at least {} more", shown(lack))
        }
        (Verdict::Undecided, _) => format!("; the search {OUT_OF_TIME}"),
        (Verdict::Ok, _) if checked.stuck == Some(Stuck::Undecided) => {
            format!("; the search for a walk that gets stuck {OUT_OF_TIME}")
        }
        _ => String::new(),
    };
    format!("need {}{margin}{more}", notation.answer(answer))
}

fn blocker(case: &Case, checked: &Checked) -> Option<String> {
    let Some(blocker) = &checked.blocker else {
        let is_cut_off = checked.by_need() == Verdict::Impossible && case.last_file.is_some();
        let goal = case.place_in_file(checked.goal.filter(|_| is_cut_off)?);
        return Some(format!("no link leads towards the goal at {goal}, even through walls"));
    };
    let need = checked.solution.as_ref().and_then(|solution| solution.answer.need());
    let mend = match need.filter(|_| checked.verdict() == Verdict::TooHard) {
        Some(need) => format!(
            "; a starting {} of {} would do",
            case.notation.health_word(),
            case.notation.quantity(need)
        ),
        None => String::new(),
    };
    Some(format!("blocker at {}: {blocker}{mend}", case.place_in_file(blocker.pos)))
}

/// A line for each, but what lies on a map that is listed is only counted.
fn landmarks(case: &Case, heading: &str, all: &[Landmark]) -> Vec<String> {
    let (atlas, mut lines) = (&case.notation.atlas, Vec::new());
    let map_of = |landmark: &Landmark| atlas.map_of(landmark.pos);
    for on_one_map in all.chunk_by(|one, other| map_of(one) == map_of(other)) {
        if let (Some(nth), "map") = (map_of(&on_one_map[0]), on_one_map[0].what) {
            let (name, file) = (&atlas.maps()[nth].name, case.file_of(on_one_map[0].pos));
            let more = match on_one_map.len() - 1 {
                0 => String::new(),
                more => format!(", and {more} more on it"),
            };
            lines.push(format!("{heading}: the map {name} ({file}){more}"));
            continue;
        }
        for Landmark { what, name, pos, .. } in on_one_map {
            let name = name.as_ref().map_or(String::new(), |name| format!(" {name:?}"));
            lines.push(format!("{heading}: the {what}{name} at {}", case.place_in_file(*pos)));
        }
    }
    lines
}
