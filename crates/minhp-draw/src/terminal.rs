//! A scene as text: numbers and arrows where they fit, a character a patch where not.

use std::collections::HashMap;

use minhp::{Layout, Move, Pos, Stagger, Step};
use unicode_width::UnicodeWidthStr;

use crate::figure::wrap;
use crate::marks::Marks;
use crate::palette::{Color, FAINT_INK, INK, PAPER, Palette, ROUTE, WALL};
use crate::passages::Passages;
use crate::patches::{Patch, Patches};
use crate::scene::plain_text;
use crate::{ColorBy, Scene, chart};

/// Taller pictures scroll too far to be taken in.
const MAX_ROWS: usize = 130;
const MAX_ROWS_OF_NUMBERS: usize = 50;
const NEED_SHADES: [char; 4] = ['·', '░', '▒', '▓'];

/// Arrows by direction, with the one for a link in the middle.
type Arrows = [[char; 3]; 3];
const ROUTE_ARROWS: Arrows = [['↖', '↑', '↗'], ['←', '↷', '→'], ['↙', '↓', '↘']];
const EXIT_ARROWS: Arrows = [['⇖', '⇑', '⇗'], ['⇐', '⇝', '⇒'], ['⇙', '⇓', '⇘']];
const SEVERAL_EXITS: char = '⇔';
const MOST_LINKS_LISTED: usize = 8;
const PLAIN_STYLE: &str = "\x1b[0m";

/// The text of a patch, from its number, its letters and its arrow.
type PatchText<'a> = dyn Fn(usize, &str, Option<char>) -> String + 'a;

fn arrow(arrows: Arrows, step: Move) -> char {
    let (rows, cols) = step.offset();
    arrows[(rows + 1) as usize][(cols + 1) as usize]
}

/// The nearest of a terminal's 256 colours, which more terminals have than true colour.
fn ansi(Color(channels): Color) -> u8 {
    let (least, most) = (channels.iter().min().unwrap_or(&0), channels.iter().max().unwrap_or(&0));
    if most - least < 18 {
        return 232 + (most.saturating_sub(4) / 10).min(23);
    }
    let [red, green, blue] =
        channels.map(|channel| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 });
    16 + 36 * red + 6 * green + blue
}

struct Screen<'a> {
    scene: &'a Scene,
    patches: Patches<'a>,
    palette: Palette,
    marks: Marks,
    passages: Passages,
    /// By the number of a patch: its marks and exits, and the route's last move out of it.
    letters: HashMap<usize, String>,
    arrows: HashMap<usize, char>,
    colors: bool,
}

fn letters(patches: &Patches<'_>, marks: &Marks, passages: &Passages) -> HashMap<usize, String> {
    let mut letters: HashMap<_, String> = HashMap::new();
    for &(mark, pos) in marks.all.iter().rev() {
        letters.entry(patches.number_of(pos)).or_default().push(mark.letter());
    }
    let links = passages.links.iter().map(|link| link.0).chain(passages.stubs.iter().copied());
    let links = links.map(|pos| (pos, arrow(EXIT_ARROWS, Move::Link)));
    let exits = passages.exits.iter().map(|(pos, exits)| match exits[..] {
        [only] => (*pos, arrow(EXIT_ARROWS, only)),
        _ => (*pos, SEVERAL_EXITS),
    });
    for (pos, sign) in links.chain(exits) {
        let letters = letters.entry(patches.number_of(pos)).or_default();
        if !letters.contains(sign) {
            letters.push(sign);
        }
    }
    letters
}

impl<'a> Screen<'a> {
    fn new(scene: &'a Scene, patches: Patches<'a>, colors: bool) -> Self {
        let mut arrows = HashMap::new();
        for (pos, step) in scene.steps() {
            let step = match step {
                Some(Step::Move(step)) => step,
                Some(_) => Move::Link,
                None => break,
            };
            arrows.insert(patches.number_of(pos), arrow(ROUTE_ARROWS, step));
        }
        let (marks, passages) =
            (Marks::find(scene, &patches), Passages::find(&scene.level, &patches));
        let letters = letters(&patches, &marks, &passages);
        let palette = Palette::new(scene.color_by, &patches, true);
        Self { scene, marks, passages, patches, palette, letters, arrows, colors }
    }

    fn rows(&self, text: &PatchText<'_>, fills_route: bool) -> Vec<String> {
        let (width, mut lines) = (text(0, "", None).width(), Vec::new());
        for row in 0..self.patches.rows {
            lines.extend(self.names(row, width));
            let line = |shows: &dyn Fn(usize) -> bool| self.line(row, shows, text, fills_route);
            match self.stagger() {
                // Where columns are shifted, a row takes two lines.
                Some(stagger) if !stagger.is_by_row() => {
                    lines.push(line(&|col| !stagger.shifts(col as i64)));
                    lines.push(line(&|col| stagger.shifts(col as i64)));
                }
                Some(stagger) if stagger.shifts(row as i64) => {
                    lines.push(" ".repeat(width / 2) + &line(&|_| true));
                }
                _ => lines.push(line(&|_| true)),
            }
        }
        let end = |line: String| if self.colors { line } else { line.trim_end().to_owned() };
        lines.into_iter().map(end).collect()
    }

    /// The patches of a row in the columns that it `shows`.
    fn line(
        &self,
        row: usize,
        shows: &dyn Fn(usize) -> bool,
        text: &PatchText<'_>,
        fills_route: bool,
    ) -> String {
        let (mut line, mut last_style) = (String::new(), PLAIN_STYLE.to_owned());
        for col in 0..self.patches.cols {
            let nth = row * self.patches.cols + col;
            let letters = self.letters.get(&nth).map_or("", |letters| letters);
            let (style, text) = if shows(col) && self.patches.all[nth] != Patch::Outside {
                (self.style(nth, fills_route), text(nth, letters, self.arrows.get(&nth).copied()))
            } else {
                (PLAIN_STYLE.to_owned(), " ".repeat(text(0, "", None).width()))
            };
            if self.colors && style != last_style {
                line += &style;
                last_style = style;
            }
            line += &text;
        }
        if self.colors { line + PLAIN_STYLE } else { line }
    }

    fn style(&self, nth: usize, fills_route: bool) -> String {
        let (has_arrow, has_letters) =
            (self.arrows.contains_key(&nth), self.letters.contains_key(&nth));
        let (front, back) = match self.palette.color_of(&self.patches, nth) {
            _ if fills_route && has_arrow => (PAPER, ROUTE),
            WALL if has_letters => (PAPER, WALL),
            WALL => (FAINT_INK, WALL),
            back => (INK, back),
        };
        let weight = if has_arrow || has_letters { 1 } else { 22 };
        format!("\x1b[{weight};38;5;{};48;5;{}m", ansi(front), ansi(back))
    }

    fn stagger(&self) -> Option<Stagger> {
        if self.patches.is_reduced() { None } else { self.scene.level.rules().tiling.stagger() }
    }

    /// The names of the maps that begin in a row, if any do. A patch is `width` wide.
    fn names(&self, row: usize, width: usize) -> Option<String> {
        let (span, mut line) = (self.patches.span, String::new());
        let mut blocks = Vec::from_iter(&self.scene.arrangement.blocks);
        blocks.retain(|block| !block.name.is_empty() && block.at.0 / span.0 == row);
        blocks.sort_by_key(|block| block.at.1);
        for block in blocks {
            line += &" ".repeat((block.at.1 / span.1 * width).saturating_sub(line.width()));
            let room = (block.size.1 / span.1 * width).saturating_sub(1);
            line += &plain_text(&format!("{:.room$}", block.name));
        }
        (!line.is_empty()).then_some(line)
    }

    fn label(&self, pos: Pos) -> String {
        let scene = self.scene;
        let Some(value) = scene.value(pos) else { return "###".to_owned() };
        match scene.colored_amount(pos) {
            Some(need) if scene.color_by == ColorBy::Need => {
                format!("{} ({})", scene.number(value), scene.number(need))
            }
            Some(_) => scene.number(value),
            None => format!("{} /", scene.number(value)),
        }
    }

    /// `None` if the numbers are too many, or wider than `width`.
    fn numbers(&self, width: usize) -> Option<Vec<String>> {
        if self.patches.rows > MAX_ROWS_OF_NUMBERS || self.patches.is_reduced() {
            return None;
        }
        let mut labels = vec![String::new(); self.patches.all.len()];
        for pos in self.scene.arrangement.blocks.iter().flat_map(|block| block.rooms()) {
            labels[self.patches.number_of(pos)] = self.label(pos);
        }
        let longest = labels.iter().map(String::len).max()?;
        if (longest + 6) * (self.patches.cols + usize::from(self.stagger().is_some())) > width {
            return None;
        }
        let text = |nth: usize, letters: &str, arrow: Option<char>| {
            format!("{letters:2.2} {:>longest$} {} ", labels[nth], arrow.unwrap_or(' '))
        };
        Some(self.rows(&text, false))
    }

    fn shade(&self, patch: Patch) -> char {
        match patch {
            Patch::Wall => '#',
            Patch::Outside => ' ',
            Patch::Beyond => '/',
            Patch::Amount(amount) => match self.palette.strength(amount) {
                strength if self.scene.color_by == ColorBy::Need => {
                    NEED_SHADES[((strength * 4.0) as usize).min(3)]
                }
                ..-0.7 => '=',
                ..0.0 => '-',
                0.0 => '·',
                _ => '*',
            },
        }
    }

    fn characters(&self, is_double: bool) -> Vec<String> {
        let text = |nth: usize, letters: &str, arrow: Option<char>| {
            let shade = self.shade(self.patches.all[nth]);
            let filler = if is_double && shade != '·' && arrow.is_none() { shade } else { ' ' };
            let mut signs = Vec::from_iter(letters.chars().chain(arrow));
            if signs.is_empty() {
                signs.push(shade);
            }
            signs.push(filler);
            signs[..if is_double { 2 } else { 1 }].iter().collect()
        };
        self.rows(&text, true)
    }

    /// What the rooms show.
    fn key_to_rooms(&self, has_numbers: bool) -> String {
        let (low, high) = self.patches.range;
        let (low, high) = (self.scene.rough_amount(low), self.scene.rough_amount(high));
        let (is_range, shades) = (self.scene.found.range.is_some(), String::from_iter(NEED_SHADES));
        let health = self.scene.health_word();
        match (has_numbers, self.scene.color_by) {
            (true, _) if is_range => format!("Rooms show: value (most {health} there)"),
            (true, ColorBy::Need) => "Rooms show: value (need from there)".to_owned(),
            (true, _) => "Rooms show their value".to_owned(),
            (false, _) if is_range => format!("Most {health}: {shades} from {low} to {high}"),
            (false, ColorBy::Need) => format!("Need: {shades} from {low} to {high}"),
            (false, _) => {
                format!("Values from {low} to {high}: = hurts most, - hurts, · nothing, * heals")
            }
        }
    }

    fn key_to_links(&self) -> String {
        let (scene, mut links) = (self.scene, Vec::new());
        for link in scene.level.links().take(MOST_LINKS_LISTED) {
            links.push(format!(
                "{} to {}",
                scene.short_place(link.from),
                scene.short_place(link.to)
            ));
        }
        if scene.level.links().len() > MOST_LINKS_LISTED {
            links.push("…".to_owned());
        }
        format!("{} link ({})", arrow(EXIT_ARROWS, Move::Link), links.join(", "))
    }

    fn legend(&self, has_numbers: bool) -> String {
        let mut parts = vec![self.key_to_rooms(has_numbers)];
        for (mark, name) in self.marks.kinds() {
            parts.push(format!("{} {name}", mark.letter()));
        }
        if self.passages.links.len() + self.passages.stubs.len() > 0 {
            parts.push(self.key_to_links());
        }
        if !self.passages.exits.is_empty() {
            parts.push(format!("⇒ a room's only exit; {SEVERAL_EXITS} some exits only"));
        }
        if !self.passages.fences.is_empty() {
            let fences = self.passages.fences.len();
            parts.push(format!("fences block {fences} moves, and are drawn in picture files"));
        }
        if !self.arrows.is_empty() {
            parts.push("→ route".to_owned());
        }
        if self.patches.all.contains(&Patch::Wall) {
            parts.push("# wall".to_owned());
        }
        if let Some(label) = self.patches.beyond_label(self.scene) {
            parts.push(format!("/ {label}"));
        }
        match self.patches.reduction_note() {
            Some(note) => format!("{}. {note}", parts.join("; ")),
            None => format!("{}.", parts.join("; ")),
        }
    }
}

/// Health along the route as bars, each the lowest of its stretch, and what they span.
fn health(scene: &Scene, width: usize) -> Option<(String, String)> {
    let (walk, rules) = (scene.found.eventful_walk()?, scene.level.rules());
    let healths: Vec<i64> = chart::samples(walk, 4000).into_iter().map(|sample| sample.1).collect();
    let highest = *healths.iter().max()?;
    let bar = |stretch: &[i64]| {
        let share = (stretch.iter().min().unwrap_or(&0) - rules.floor) as f64
            / (highest - rules.floor).max(1) as f64;
        ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(share * 7.0).ceil() as usize]
    };
    let cap = rules.cap.map_or(String::new(), |cap| format!(" (cap {})", scene.amount(cap)));
    let span = format!(
        "{}, from the floor of {} up to {}{cap}:",
        scene.chart_title(),
        scene.amount(rules.floor),
        scene.amount(highest)
    );
    Some((span, healths.chunks(healths.len().div_ceil(width)).map(bar).collect()))
}

/// The rows of rooms, and their legend.
fn rooms(scene: &Scene, width: usize, colors: bool) -> (Vec<String>, String) {
    let (rows, cols) = scene.arrangement.size;
    // A character is half as wide as it is tall, so a patch takes two, unless
    // one each shows every room.
    let is_double = 2 * cols <= width || cols > width || rows > MAX_ROWS;
    let indent = usize::from(scene.level.rules().tiling.stagger().is_some());
    let max_cols = if is_double { (width - indent) / 2 } else { width };
    let screen = Screen::new(scene, Patches::new(scene, MAX_ROWS, max_cols), colors);
    match screen.numbers(width) {
        Some(numbers) => (numbers, screen.legend(true)),
        None => (screen.characters(is_double), screen.legend(false)),
    }
}

pub(crate) fn render(scene: &Scene, width: usize, colors: bool) -> String {
    let width = width.max(8);
    let prose = |text: &str| wrap(text, |line| line.width() <= width);
    let mut lines = prose(&scene.headline());
    lines.push(String::new());
    if !matches!(scene.level.layout(), Layout::Graph(_)) {
        let (rows, legend) = rooms(scene, width, colors);
        lines.extend(rows);
        lines.push(String::new());
        lines.extend(prose(&legend));
    } else if let Some(route) = scene.route() {
        lines.extend(prose(&format!("Route: {}", scene.level.notation().route(route))));
    }
    lines.extend(scene.paragraphs().iter().flat_map(|paragraph| prose(paragraph)));
    if let Some((span, bars)) = health(scene, width) {
        lines.extend(prose(&span));
        lines.push(bars);
    }
    lines.join("\n") + "\n"
}
