//! Health along the route, against the floor and the cap.

use minhp::Walk;

use crate::Scene;
use crate::drawing::{Align, Drawing, Point, Shape, text_width};
use crate::marks::Mark;
use crate::palette::{FAINT_INK, INK, ROUTE, RULE};
use crate::scale_bar::{length_text, rough};

const TEXT: f32 = 12.0;

/// Health after each room, and before each refill, in order. Where there are more than
/// `most`, each stretch gives its lowest and its highest.
pub(crate) fn samples(walk: &Walk, most: usize) -> Vec<(u64, i64)> {
    let mut visits = vec![walk.lowest()];
    for &visit in walk.outline().iter().chain([&walk.last()]) {
        visits.extend([visit.on_arrival(), visit]);
    }
    visits.sort_by_key(|visit| (visit.step, visit.health, visit.before_refill));
    visits.dedup();
    let extremes = visits.chunks(visits.len().div_ceil(most.max(1))).flat_map(|stretch| {
        let mut ends = [
            stretch.iter().min_by_key(|visit| visit.health),
            stretch.iter().max_by_key(|visit| visit.health),
        ];
        ends.sort_by_key(|end| end.map(|visit| (visit.step, visit.health)));
        ends.into_iter().flatten().map(|visit| (visit.step, visit.health))
    });
    let mut samples: Vec<_> = extremes.collect();
    samples.dedup();
    samples
}

/// How far along a walk each of its moves is: by distance where moves have one.
struct Progress<'a> {
    scene: &'a Scene,
    walk: &'a Walk,
    distances: Option<Vec<f64>>,
}

impl<'a> Progress<'a> {
    fn new(scene: &'a Scene, walk: &'a Walk) -> Self {
        let distances = walk.path().and_then(|path| scene.level.distances_along(path));
        Self { scene, walk, distances: distances.filter(|all| all[all.len() - 1] > 0.0) }
    }

    fn share(&self, step: u64) -> f32 {
        match &self.distances {
            Some(all) => (all[step as usize] / all[all.len() - 1]) as f32,
            None => (step as f64 / self.walk.last().step.max(1) as f64) as f32,
        }
    }

    fn end(&self) -> String {
        match (
            self.distances.as_ref().and(self.walk.length()),
            self.scene.level.notation().length_unit.as_deref(),
        ) {
            (Some(length), None) => format!("length {}", rough(length)),
            (Some(length), unit) => length_text(length, unit),
            _ => format!("move {}", self.walk.last().step),
        }
    }

    /// The ground under the walk as a pale shape in a box, if the rooms have heights that differ.
    fn draw_heights(
        &self,
        drawing: &mut Drawing,
        (left, top): Point,
        (right, bottom): Point,
    ) -> Option<()> {
        let (level, path) = (&self.scene.level, self.walk.path()?);
        let visits = path.iter().step_by(path.len().div_ceil(400)).chain(path.last());
        let heights: Vec<(u64, f64)> =
            visits.map(|it| Some((it.step, level.height(it.pos)?))).collect::<Option<_>>()?;
        let (low, high) = heights
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it.1), high.max(it.1)));
        let place = |&(step, height): &(u64, f64)| {
            let up = ((height - low) / (high - low)) as f32;
            (left + self.share(step) * (right - left), bottom - up * (bottom - top))
        };
        (high > low).then(|| {
            let outline = heights.iter().map(place).chain([(right, bottom), (left, bottom)]);
            drawing.polygon(outline.collect(), RULE);
            let words = format!("in grey, heights {low:.0} to {high:.0}");
            drawing.text(words, (right, 27.0), 11.0, FAINT_INK, Align::Right);
        })
    }
}

pub(crate) fn draw(scene: &Scene, (width, height): Point) -> Option<Drawing> {
    let (walk, rules) = (scene.found.eventful_walk()?, scene.level.rules());
    let samples = samples(walk, 400);
    let highest = samples.iter().map(|sample| sample.1).max()?;
    // A cap far above the route would flatten it.
    let cap = rules.cap.filter(|cap| (cap - rules.floor) / 8 <= highest - rules.floor);
    let top = cap.unwrap_or(highest).max(rules.floor + 1);
    let lines = [
        (rules.floor, format!("floor {}", scene.amount(rules.floor))),
        (
            top,
            if cap == Some(top) { format!("cap {}", scene.amount(top)) } else { scene.amount(top) },
        ),
    ];
    let left = 14.0 + lines.iter().map(|line| text_width(&line.1, TEXT)).fold(0.0, f32::max);
    let (right, ceiling, ground) = (width - 12.0, 32.0, height - 30.0);
    let progress = Progress::new(scene, walk);
    let place = |(step, health): (u64, i64)| {
        let up = (health - rules.floor) as f64 / (top - rules.floor) as f64;
        (left + progress.share(step) * (right - left), ground - up as f32 * (ground - ceiling))
    };

    let mut drawing = Drawing::new((width, height));
    progress.draw_heights(&mut drawing, (left, ceiling.midpoint(ground)), (right, ground));
    let far_cap = match (rules.cap, cap) {
        (Some(far), None) => format!(" (cap {})", scene.amount(far)),
        _ => String::new(),
    };
    drawing.text(format!("{}{far_cap}", scene.chart_title()), (0.0, 13.0), 13.0, INK, Align::Left);
    for (health, label) in lines {
        let (y, is_dashed) = (place((0, health)).1, health == rules.floor || cap.is_some());
        let color = if is_dashed { FAINT_INK } else { RULE };
        drawing.shapes.push(Shape::Line {
            points: vec![(left, y), (right, y)],
            color,
            width: 1.0,
            is_dashed,
        });
        drawing.text(label, (left - 12.0, y + 4.0), TEXT, FAINT_INK, Align::Right);
    }
    drawing.text("start", (left, height - 5.0), TEXT, FAINT_INK, Align::Centre);
    drawing.text(progress.end(), (width, height - 5.0), TEXT, FAINT_INK, Align::Right);
    drawing.line(samples.iter().copied().map(place).collect(), ROUTE, 2.2);
    if samples.len() <= 16 && highest < 1000 && walk.path().is_some() {
        for &sample in samples.iter().filter(|sample| sample.0 != walk.lowest().step) {
            let (x, y) = place(sample);
            drawing.text(scene.number(sample.1), (x, y - 6.0), 11.0, INK, Align::Centre);
        }
    }
    Mark::Tightest.draw(&mut drawing, place((walk.lowest().step, walk.lowest().health)), 6.5);
    Some(drawing)
}
