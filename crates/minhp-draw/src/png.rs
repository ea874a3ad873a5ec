//! A drawing as PNG.

use ab_glyph::{Font, OutlineCurve};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, StrokeDash,
    Transform,
};

use crate::drawing::{Align, Drawing, Point, Shape, Text, font, text_width};
use crate::palette::Color;

/// Pixels a unit, so that text stays sharp on a slide.
const DENSITY: f32 = 2.0;

/// A PNG file of rows of `cols` red, green and blue bytes.
pub(crate) fn encode(bytes: &[u8], cols: usize) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, cols as u32, (bytes.len() / 3 / cols) as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::Up);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(bytes))
        .expect("the bytes fill the image");
    file
}

pub(crate) fn render(drawing: &Drawing) -> Vec<u8> {
    let (width, height) = ((drawing.size.0 * DENSITY) as u32, (drawing.size.1 * DENSITY) as u32);
    let mut pixmap = Pixmap::new(width, height).expect("a figure has a size that fits a screen");
    for shape in &drawing.shapes {
        draw(&mut pixmap, shape, Transform::from_scale(DENSITY, DENSITY));
    }
    let bytes: Vec<u8> = pixmap
        .data()
        .as_chunks::<4>()
        .0
        .iter()
        .flat_map(|pixel| [pixel[0], pixel[1], pixel[2]])
        .collect();
    encode(&bytes, width as usize)
}

fn paint(Color([red, green, blue]): Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

fn through(points: &[Point]) -> Option<Path> {
    let (mut path, (first, rest)) = (PathBuilder::new(), points.split_first()?);
    path.move_to(first.0, first.1);
    rest.iter().for_each(|&(x, y)| path.line_to(x, y));
    path.finish()
}

/// Returns `None` where there is nothing to draw.
fn draw(pixmap: &mut Pixmap, shape: &Shape, transform: Transform) -> Option<()> {
    match shape {
        Shape::Polygon { points, fill } => {
            pixmap.fill_path(&through(points)?, &paint(*fill), FillRule::Winding, transform, None)
        }
        Shape::Line { points, color, width, is_dashed } => {
            let dash = if *is_dashed { StrokeDash::new(vec![4.0, 4.0], 0.0) } else { None };
            let stroke = Stroke {
                width: *width,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                dash,
                ..Stroke::default()
            };
            // Filling a path takes time in the square of its crossings.
            for first in (0..points.len().saturating_sub(1)).step_by(256) {
                pixmap.stroke_path(
                    &through(&points[first..points.len().min(first + 257)])?,
                    &paint(*color),
                    &stroke,
                    transform,
                    None,
                );
            }
        }
        Shape::Text(text) => pixmap.fill_path(
            &outline(text)?,
            &paint(text.color),
            FillRule::Winding,
            transform,
            None,
        ),
        Shape::Pixels { at, size, cols, colors } => {
            let area =
                Rect::from_xywh(at.0, at.1, size.0, size.1)?.transform(transform)?.round()?;
            let (width, height, stride) =
                (area.width() as usize, area.height() as usize, pixmap.width() as usize);
            let lines =
                pixmap.data_mut().as_chunks_mut::<4>().0.chunks_mut(stride).skip(area.y() as usize);
            for (y, line) in lines.take(height).enumerate() {
                let row = &colors[y * (colors.len() / cols) / height * cols..];
                for (x, pixel) in line.iter_mut().skip(area.x() as usize).take(width).enumerate() {
                    pixel[..3].copy_from_slice(&row[x * cols / width].0);
                }
            }
        }
        Shape::Group { offset, shapes } => {
            for shape in shapes {
                draw(pixmap, shape, transform.pre_translate(offset.0, offset.1));
            }
        }
    }
    Some(())
}

fn outline(text: &Text) -> Option<Path> {
    let (font, mut path) = (font(), PathBuilder::new());
    let scale = text.size / font.units_per_em()?;
    let mut left = text.at.0
        - text_width(&text.words, text.size)
            * match text.align {
                Align::Left => 0.0,
                Align::Centre => 0.5,
                Align::Right => 1.0,
            };
    for glyph in text.words.chars().map(|c| font.glyph_id(c)) {
        let place = |point: ab_glyph::Point| (left + point.x * scale, text.at.1 - point.y * scale);
        let mut pen = None;
        for curve in font.outline(glyph).map(|outline| outline.curves).unwrap_or_default() {
            let [from, one, two, to] = match curve {
                OutlineCurve::Line(from, to) => [from, from, to, to].map(place),
                OutlineCurve::Cubic(from, one, two, to) => [from, one, two, to].map(place),
                OutlineCurve::Quad(from, control, to) => {
                    let [from, control, to] = [from, control, to].map(place);
                    let towards = |end: Point| {
                        ((end.0 + 2.0 * control.0) / 3.0, (end.1 + 2.0 * control.1) / 3.0)
                    };
                    [from, towards(from), towards(to), to]
                }
            };
            if pen.replace(to) != Some(from) {
                path.move_to(from.0, from.1);
            }
            path.cubic_to(one.0, one.1, two.0, two.1, to.0, to.1);
        }
        left += font.h_advance_unscaled(glyph) * scale;
    }
    path.finish()
}
