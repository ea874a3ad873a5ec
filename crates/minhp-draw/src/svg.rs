//! A drawing as SVG.

use std::fmt::{self, Display, Formatter};

use base64::Engine;

use crate::drawing::{Align, Drawing, Point, Shape, Text};
use crate::palette::Color;

/// Text that stays text in XML and HTML.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(crate) fn render(drawing: &Drawing, label: &str) -> String {
    let ((width, height), label) = (drawing.size, escape(label));
    let shapes: String = drawing.shapes.iter().map(Shape::to_string).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"DejaVu Sans, Verdana, sans-serif\" role=\"img\" aria-label=\"{label}\">\n{shapes}</svg>\n"
    )
}

impl Display for Color {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

fn short(number: f32) -> f32 {
    (number * 10.0).round() / 10.0
}

fn list(points: &[Point]) -> String {
    points.iter().map(|&(x, y)| format!("{},{}", short(x), short(y))).collect::<Vec<_>>().join(" ")
}

impl Display for Shape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Polygon { points, fill } => {
                // Smoothing would draw seams between walls.
                let is_box =
                    points.len() == 4 && points[0].1 == points[1].1 && points[0].0 == points[3].0;
                let edges = if is_box { " shape-rendering=\"crispEdges\"" } else { "" };
                writeln!(f, "<polygon points=\"{}\" fill=\"{fill}\"{edges}/>", list(points))
            }
            Self::Line { points, color, width, is_dashed } => writeln!(
                f,
                "<polyline points=\"{}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"{}\" \
                 stroke-linejoin=\"round\" stroke-linecap=\"round\"{}/>",
                list(points),
                short(*width),
                if *is_dashed { " stroke-dasharray=\"4 4\"" } else { "" }
            ),
            Self::Text(Text { words, at, size, color, align }) => {
                let anchor = match align {
                    Align::Left => "start",
                    Align::Centre => "middle",
                    Align::Right => "end",
                };
                let [x, y, size] = [at.0, at.1, *size].map(short);
                write!(
                    f,
                    "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{color}\" text-anchor=\"{anchor}\""
                )?;
                writeln!(f, ">{}</text>", escape(words))
            }
            Self::Pixels { at: (x, y), size: (width, height), cols, colors } => {
                let bytes: Vec<u8> = colors.iter().flat_map(|color| color.0).collect();
                let png =
                    base64::prelude::BASE64_STANDARD.encode(crate::png::encode(&bytes, *cols));
                writeln!(
                    f,
                    "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" \
                     image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" href=\"data:image/png;base64,{png}\"/>"
                )
            }
            Self::Group { offset: (x, y), shapes } => {
                writeln!(f, "<g transform=\"translate({x} {y})\">")?;
                shapes.iter().try_for_each(|shape| shape.fmt(f))?;
                writeln!(f, "</g>")
            }
        }
    }
}
