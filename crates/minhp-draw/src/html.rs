//! A page around the viewer, whose source is in `viewer`.

use crate::Scene;
use crate::svg::escape;

/// Each after those that it imports.
const MODULES: [&str; 12] = [
    include_str!("../viewer/dom.js"),
    include_str!("../viewer/amounts.js"),
    include_str!("../viewer/geometry.js"),
    include_str!("../viewer/colors.js"),
    include_str!("../viewer/painting.js"),
    include_str!("../viewer/contents.js"),
    include_str!("../viewer/board.js"),
    include_str!("../viewer/walks.js"),
    include_str!("../viewer/sentences.js"),
    include_str!("../viewer/chart.js"),
    include_str!("../viewer/legend.js"),
    include_str!("../viewer/viewer.js"),
];

/// Modules as one script, without their imports. Their names are all different.
fn bundle<'a>(modules: impl IntoIterator<Item = &'a str>) -> String {
    let (mut script, mut is_in_import) = (String::new(), false);
    for line in modules.into_iter().flat_map(str::lines) {
        if is_in_import || line.starts_with("import ") {
            is_in_import = !line.ends_with(';');
        } else {
            script += line.strip_prefix("export ").unwrap_or(line);
            script.push('\n');
        }
    }
    script
}

/// What a page has besides the viewer. This is for the playground, and may change.
#[doc(hidden)]
#[derive(Default)]
pub struct Page<'a> {
    pub title: &'a str,
    pub style: &'a str,
    /// Markup that goes above the viewer, and into it.
    pub markup: &'a str,
    pub json: &'a str,
    pub modules: &'a [&'a str],
}

impl Page<'_> {
    pub fn render(&self) -> String {
        let part = |name: &str| match name {
            "title" => escape(self.title),
            "style" => [include_str!("../viewer/viewer.css"), self.style].concat(),
            "markup" => self.markup.to_owned(),
            // No `<` may end the script element early.
            "data" => self.json.replace('<', "\\u003c"),
            "script" => bundle(MODULES.into_iter().chain(self.modules.iter().copied())),
            _ => unreachable!("the page has no part {name}"),
        };
        // One pass, so that a user's text is never taken for a placeholder.
        let pieces = include_str!("../viewer/page.html").split("%%").enumerate();
        pieces
            .map(|(nth, piece)| if nth % 2 == 1 { part(piece) } else { piece.to_owned() })
            .collect()
    }
}

pub(crate) fn render(scene: &Scene) -> String {
    let modules = &[include_str!("../viewer/show.js")];
    Page { title: &scene.headline(), json: &scene.view(), modules, ..Page::default() }.render()
}
