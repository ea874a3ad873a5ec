//! A scene as text: numbers and arrows where they fit, a character a patch where not.

use std::collections::HashMap;

use minhp::{Move, Pos, Stagger, Step};
use unicode_width::UnicodeWidthStr;

use crate::figure::wrap;
use crate::marks::Marks;
use crate::palette::{Color, INK, PAPER, Palette, ROUTE, WALL};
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
    patches: Patches,
    palette: Palette,
    marks: Marks,
    passages: Passages,
    /// The last move out of each patch of the route.
    arrows: HashMap<(usize, usize), char>,
    colors: bool,
}

impl<'a> Screen<'a> {
    fn new(scene: &'a Scene, patches: Patches, colors: bool) -> Self {
        let way =
            |step| arrow(ROUTE_ARROWS, if let Step::Move(step) = step { step } else { Move::Link });
        let arrows =
            scene.steps().filter_map(|(pos, step)| Some((patches.of(pos), way(step?)))).collect();
        let (marks, passages) = (Marks::find(scene, &patches), Passages::find(scene, &patches));
        let palette = Palette::new(scene.color_by, &patches, true);
        Self { scene, marks, passages, patches, palette, arrows, colors }
    }

    /// The rows, given the text of each patch from its letters and its arrow.
    fn rows(
        &self,
        text: impl Fn(usize, &str, Option<char>) -> String,
        fills_route: bool,
    ) -> Vec<String> {
        let mut letters: HashMap<_, String> = HashMap::new();
        self.marks.all.iter().rev().for_each(|&(mark, pos)| {
            letters.entry(self.patches.of(pos)).or_default().push(mark.letter())
        });
        let exits = self.passages.exits.iter().map(|(pos, exits)| match exits[..] {
            [only] => (*pos, arrow(EXIT_ARROWS, only)),
            _ => (*pos, SEVERAL_EXITS),
        });
        for (pos, sign) in self
            .passages
            .links
            .iter()
            .map(|link| (link.0, arrow(EXIT_ARROWS, Move::Link)))
            .chain(exits)
        {
            let letters = letters.entry(self.patches.of(pos)).or_default();
            letters.extend((!letters.contains(sign)).then_some(sign));
        }
        let (stagger, width) = (self.stagger(), text(0, "", None).width());
        let is_by_row = stagger.is_none_or(Stagger::is_by_row);
        let shifts = |line: usize| stagger.is_some_and(|stagger| stagger.shifts(line as i64));
        // Where columns are shifted, a row takes two lines.
        let line = |(row, is_lower): (usize, bool)| {
            let mut line = " ".repeat(if is_by_row && shifts(row) { width / 2 } else { 0 });
            let mut last_style = String::new();
            for col in 0..self.patches.cols {
                if self.patches.all[row * self.patches.cols + col] == Patch::Outside
                    || !is_by_row && shifts(col) != is_lower
                {
                    line += if std::mem::take(&mut last_style).is_empty() { "" } else { "\x1b[0m" };
                    line += &" ".repeat(width);
                    continue;
                }
                let (nth, arrow, letters) = (
                    row * self.patches.cols + col,
                    self.arrows.get(&(row, col)),
                    letters.get(&(row, col)),
                );
                let (front, back) = match self.palette.color_of(&self.patches, nth) {
                    _ if fills_route && arrow.is_some() => (PAPER, ROUTE),
                    WALL if letters.is_none() => (crate::palette::FAINT_INK, WALL),
                    WALL => (PAPER, WALL),
                    back => (INK, back),
                };
                let weight = if arrow.is_some() || letters.is_some() { 1 } else { 22 };
                let style = format!("\x1b[{weight};38;5;{};48;5;{}m", ansi(front), ansi(back));
                if self.colors && style != last_style {
                    line += &style;
                    last_style = style;
                }
                line += &text(nth, letters.map_or("", |letters| letters), arrow.copied());
            }
            if self.colors { line + "\x1b[0m" } else { line.trim_end().to_owned() }
        };
        let lines = |row| {
            self.names(row, width).into_iter().chain(
                [false, true]
                    .into_iter()
                    .take(if is_by_row { 1 } else { 2 })
                    .map(move |is_lower| (row, is_lower))
                    .map(&line),
            )
        };
        (0..self.patches.rows).flat_map(lines).collect()
    }

    fn stagger(&self) -> Option<Stagger> {
        self.scene.level.rules().tiling.stagger().filter(|_| !self.patches.is_reduced())
    }

    /// The names of the maps that begin in a row, if any do. A patch is `width` wide.
    fn names(&self, row: usize, width: usize) -> Option<String> {
        let (span, mut line) = (self.patches.span, String::new());
        let mut blocks = Vec::from_iter(
            self.patches
                .layout
                .blocks
                .iter()
                .filter(|block| !block.name.is_empty() && block.at.0 / span.0 == row),
        );
        blocks.sort_by_key(|block| block.at.1);
        for block in blocks {
            line += &" ".repeat((block.at.1 / span.1 * width).saturating_sub(line.width()));
            let room = (block.size.1 / span.1 * width).saturating_sub(1);
            line += &plain_text(&format!("{:.room$}", block.name));
        }
        Some(line).filter(|line| !line.is_empty())
    }

    /// `None` if the numbers are wider than `width`.
    fn numbers(&self, width: usize) -> Option<Vec<String>> {
        let scene = self.scene;
        let label = |(pos, patch): (Pos, &Patch)| match (scene.value(pos), scene.need(pos)) {
            (None, _) => "###".to_owned(),
            (Some(value), Some(need)) if scene.color_by == ColorBy::Need => {
                format!("{} ({})", scene.amount(value), scene.amount(need))
            }
            (Some(value), _) if *patch == Patch::Beyond => format!("{} /", scene.amount(value)),
            (Some(value), _) => scene.amount(value),
        };
        let mut labels = vec![String::new(); self.patches.all.len()];
        for pos in scene.rooms() {
            let (row, col) = self.patches.of(pos);
            let block =
                self.patches.layout.blocks.iter().rfind(|block| block.first_row <= pos.row)?;
            if pos.col < block.size.1 && pos.row < block.first_row + block.size.0 {
                labels[row * self.patches.cols + col] =
                    label((pos, &self.patches.all[row * self.patches.cols + col]));
            }
        }
        let longest = labels.iter().map(String::len).max()?;
        let text = |nth: usize, letters: &str, arrow: Option<char>| {
            format!("{letters:2.2} {:>longest$} {} ", labels[nth], arrow.unwrap_or(' '))
        };
        ((longest + 6) * (self.patches.cols + usize::from(self.stagger().is_some())) <= width)
            .then(|| self.rows(text, false))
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
            let chars = letters
                .chars()
                .chain(arrow)
                .chain((letters.is_empty() && arrow.is_none()).then_some(shade));
            chars.chain([filler]).take(1 + usize::from(is_double)).collect()
        };
        self.rows(text, true)
    }

    fn legend(&self, has_numbers: bool) -> String {
        let [low, high] =
            [self.patches.range.0, self.patches.range.1].map(|end| self.scene.rough_amount(end));
        let is_range = self.scene.found.range.is_some();
        let mut parts = vec![match (has_numbers, self.scene.color_by) {
            (true, _) if is_range => "Rooms show: value (most health there)".to_owned(),
            (true, ColorBy::Need) => "Rooms show: value (need from there)".to_owned(),
            (true, _) => "Rooms show their value".to_owned(),
            (false, ColorBy::Need) => {
                format!(
                    "{}: {} from {low} to {high}",
                    if is_range { "Most health" } else { "Need" },
                    String::from_iter(NEED_SHADES)
                )
            }
            (false, _) => {
                format!("Values from {low} to {high}: = hurts most, - hurts, · nothing, * heals")
            }
        }];
        parts.extend(
            self.marks.kinds().into_iter().map(|(mark, name)| format!("{} {name}", mark.letter())),
        );
        let links = self.scene.level.links().map(|link| {
            format!("{} to {}", self.scene.short_place(link.from), self.scene.short_place(link.to))
        });
        let more = (self.scene.level.links().len() > MOST_LINKS_LISTED).then(|| "…".to_owned());
        let links: Vec<String> = links.take(MOST_LINKS_LISTED).chain(more).collect();
        parts.extend(
            links
                .first()
                .map(|_| format!("{} link ({})", arrow(EXIT_ARROWS, Move::Link), links.join(", "))),
        );
        parts.extend(
            self.passages
                .exits
                .first()
                .map(|_| format!("⇒ a room's only exit; {SEVERAL_EXITS} some exits only")),
        );
        let fences = self.passages.fences.len();
        parts.extend(
            (fences > 0)
                .then(|| format!("fences block {fences} moves, and are drawn in picture files")),
        );
        parts.extend(self.arrows.values().next().map(|_| "→ route".to_owned()));
        parts.extend(self.patches.all.contains(&Patch::Wall).then(|| "# wall".to_owned()));
        parts.extend(self.patches.beyond_label(self.scene).map(|label| format!("/ {label}")));
        format!("{}. {}", parts.join("; "), self.patches.reduction_note().unwrap_or_default())
            .trim_end()
            .to_owned()
    }
}

/// Health along the route as bars, each the lowest of its stretch, and what they span.
fn health(scene: &Scene, width: usize) -> Option<(String, String)> {
    let (walk, rules) = (scene.found.walk.as_ref()?, scene.level.rules());
    let healths: Vec<i64> = chart::samples(walk, 4000).into_iter().map(|sample| sample.1).collect();
    let highest = *healths.iter().max()?;
    let bar = |stretch: &[i64]| {
        let share = (stretch.iter().min().unwrap_or(&0) - rules.floor) as f64
            / (highest - rules.floor).max(1) as f64;
        ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(share * 7.0).ceil() as usize]
    };
    let cap = rules.cap.map_or(String::new(), |cap| format!(" (cap {})", scene.amount(cap)));
    let span = format!(
        "Health along the route, from the floor of {} up to {}{cap}:",
        scene.amount(rules.floor),
        scene.amount(highest)
    );
    Some((span, healths.chunks(healths.len().div_ceil(width)).map(bar).collect()))
}

pub(crate) fn render(scene: &Scene, width: usize, colors: bool) -> String {
    let (width, (rows, cols)) = (width.max(8), scene.layout().size);
    // A character is half as wide as it is tall, so a patch takes two, unless
    // one each shows every room.
    let is_double = 2 * cols <= width || cols > width || rows > MAX_ROWS;
    let screen = Screen::new(
        scene,
        Patches::new(
            scene,
            MAX_ROWS,
            if is_double {
                (width - usize::from(scene.level.rules().tiling.stagger().is_some())) / 2
            } else {
                width
            },
        ),
        colors,
    );
    let numbers =
        (rows <= MAX_ROWS_OF_NUMBERS && !scene.is_graph() && !screen.patches.is_reduced())
            .then(|| screen.numbers(width))
            .flatten();
    let prose = |text: &str| wrap(text, |line| line.width() <= width);

    let mut lines = prose(&scene.headline());
    lines.push(String::new());
    if scene.is_graph() {
        lines.extend(
            scene.route().iter().flat_map(|route| {
                prose(&format!("Route: {}", scene.level.notation().route(route)))
            }),
        );
    } else {
        let legend = screen.legend(numbers.is_some());
        lines.extend(numbers.unwrap_or_else(|| screen.characters(is_double)));
        lines.push(String::new());
        lines.extend(prose(&legend));
    }
    lines.extend(prose(&scene.remarks().join(" ")));
    if let Some((span, bars)) = health(scene, width) {
        lines.extend(prose(&span));
        lines.push(bars);
    }
    lines.join("\n") + "\n"
}
