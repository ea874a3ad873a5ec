//! Pictures of [`minhp`] levels: one [`Scene`] in four media.
//!
//! ```
//! use minhp::{Grid, Level, Options, Rules};
//! use minhp_draw::Scene;
//!
//! let level = Level::new(Grid::new(vec![-2, -3, 3, -5, -10, 1], 3)?, Rules::default())?;
//! let scene = Scene::new("example", level, &Options::default(), None)?;
//! assert!(scene.svg().contains("needs 6"));
//! # Ok::<(), minhp::Error>(())
//! ```

mod arrangement;
mod chart;
mod drawing;
mod figure;
mod findings;
mod geometry;
mod html;
mod itinerary;
mod legend;
mod map;
mod marks;
mod network;
mod palette;
mod passages;
mod patches;
mod png;
mod relief;
mod roads;
mod scale_bar;
mod scene;
mod svg;
mod terminal;
mod view;
mod view_routes;
mod words;

#[doc(hidden)]
pub use html::Page;
#[doc(hidden)]
pub use itinerary::counted_by;
#[doc(hidden)]
pub use scale_bar::rough;
pub use scene::{ColorBy, Scene};

use std::path::Path;

impl Scene {
    /// Text for a terminal, at most `width` columns wide, with or without ANSI colours.
    pub fn terminal(&self, width: usize, colors: bool) -> String {
        terminal::render(self, width, colors)
    }

    /// An SVG document. Large grids are reduced to screen size.
    pub fn svg(&self) -> String {
        svg::render(&figure::compose(self), &self.headline())
    }

    /// The same picture as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        png::render(&figure::compose(self))
    }

    /// A page that works offline. Grids of up to 250,000 rooms can be explored.
    pub fn html(&self) -> String {
        html::render(self)
    }

    /// What the viewer shows, as JSON. This is for the playground, and may change.
    #[doc(hidden)]
    pub fn view(&self) -> String {
        view::render(self)
    }
}

/// A kind of picture file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Medium {
    /// See [`Scene::svg`].
    Svg,
    /// See [`Scene::png`].
    Png,
    /// See [`Scene::html`].
    Html,
}

impl Medium {
    /// The medium that a path's extension names.
    ///
    /// # Errors
    /// A message that lists the extensions.
    pub fn of_path(path: &Path) -> Result<Self, &'static str> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase() {
            "svg" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            "html" | "htm" => Ok(Self::Html),
            _ => Err("a picture is written as .svg, .png or .html; end the name so"),
        }
    }

    /// The bytes of a scene in this medium.
    pub fn render(self, scene: &Scene) -> Vec<u8> {
        match self {
            Self::Svg => scene.svg().into(),
            Self::Png => scene.png(),
            Self::Html => scene.html().into(),
        }
    }
}
