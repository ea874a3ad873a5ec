//! Tells levels from what lies beside them in a game's folder.

use std::io::{BufReader, Read};
use std::path::Path;

/// What lies beside levels in a folder. Any other file counts as a level, so
/// that none is passed over for its name.
const NOT_LEVELS: [&str; 25] = [
    "toml",
    "tsx",
    "tsj",
    "tx",
    "tj",
    "prj",
    "tfw",
    "ase",
    "psd",
    "tiled-project",
    "tiled-session",
    "md",
    "html",
    "svg",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "bmp",
    "webp",
    "aseprite",
    "meta",
    "import",
    "out",
    "bak",
];

/// Whether a path has one of some extensions, in any letter case. This is for the command and the
/// playground, and may change.
#[doc(hidden)]
pub fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}

/// Whether a file is known to be no level. `open` is called only for JSON, which may be one of Tiled's
/// tilesets or templates. This is for the command and the playground, and may change.
#[doc(hidden)]
pub fn is_no_level<R: Read>(path: &Path, open: impl FnOnce() -> Option<R>) -> bool {
    #[derive(serde::Deserialize)]
    struct Typed {
        r#type: String,
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if extension != "json" {
        return NOT_LEVELS.contains(&&*extension);
    }
    let typed =
        open().and_then(|file| serde_json::from_reader::<_, Typed>(BufReader::new(file)).ok());
    typed.is_some_and(|typed| ["tileset", "template"].contains(&&*typed.r#type))
}
