//! The few shapes that SVG and PNG both draw.

use ab_glyph::{Font, FontRef};

use crate::palette::Color;

pub(crate) type Point = (f32, f32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Debug, Clone)]
pub(crate) struct Text {
    pub(crate) words: String,
    /// On the baseline.
    pub(crate) at: Point,
    pub(crate) size: f32,
    pub(crate) color: Color,
    pub(crate) align: Align,
}

#[derive(Debug, Clone)]
pub(crate) enum Shape {
    Polygon {
        points: Vec<Point>,
        fill: Color,
    },
    Line {
        points: Vec<Point>,
        color: Color,
        width: f32,
        is_dashed: bool,
    },
    Text(Text),
    /// Rows of `cols` colours, stretched over a box without smoothing.
    Pixels {
        at: Point,
        size: Point,
        cols: usize,
        colors: Vec<Color>,
    },
    /// Shapes moved by an offset.
    Group {
        offset: Point,
        shapes: Vec<Shape>,
    },
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Drawing {
    pub(crate) size: Point,
    pub(crate) shapes: Vec<Shape>,
}

/// The font of PNG files, and the measure of all text: few sans fonts are wider.
pub(crate) fn font() -> FontRef<'static> {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid")
}

pub(crate) fn text_width(words: &str, size: f32) -> f32 {
    let font = font();
    let units: f32 = words.chars().map(|c| font.h_advance_unscaled(font.glyph_id(c))).sum();
    units * size / font.units_per_em().unwrap_or(1.0)
}

impl Drawing {
    pub(crate) fn new(size: Point) -> Self {
        Self { size, shapes: Vec::new() }
    }

    pub(crate) fn rect(&mut self, (x, y): Point, (width, height): Point, fill: Color) {
        self.polygon(vec![(x, y), (x + width, y), (x + width, y + height), (x, y + height)], fill);
    }

    pub(crate) fn polygon(&mut self, points: Vec<Point>, fill: Color) {
        self.shapes.push(Shape::Polygon { points, fill });
    }

    pub(crate) fn line(&mut self, points: Vec<Point>, color: Color, width: f32) {
        self.shapes.push(Shape::Line { points, color, width, is_dashed: false });
    }

    pub(crate) fn text(
        &mut self,
        words: impl Into<String>,
        at: Point,
        size: f32,
        color: Color,
        align: Align,
    ) {
        self.shapes.push(Shape::Text(Text { words: words.into(), at, size, color, align }));
    }

    pub(crate) fn place(&mut self, offset: Point, other: Self) {
        self.shapes.push(Shape::Group { offset, shapes: other.shapes });
    }
}
