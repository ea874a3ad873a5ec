//! Where levels come from: files, folders, standard input or `--grid`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use minhp_formats::{Error, Join, Reader, Source, ends_in, is_no_level};

use crate::outcome::{Failure, say};

/// How the maps of editors end.
pub(crate) const EDITORS: [&str; 5] = ["tmx", "tmj", "ldtk", "ldtkl", "world"];
/// How both levels and other files end.
pub(crate) const PLAIN: [&str; 8] = ["", "txt", "json", "csv", "xml", "map", "graphml", "gz"];

pub(crate) enum Input {
    File(PathBuf),
    Stdin,
    Grid(String),
}

impl Input {
    pub(crate) fn list(files: &[PathBuf], grid: Option<&str>) -> Result<Vec<Self>, Failure> {
        let input = |path: &PathBuf| {
            if path == Path::new("-") { Self::Stdin } else { Self::File(path.clone()) }
        };
        match (files, grid) {
            ([], Some(grid)) => Ok(vec![Self::Grid(grid.to_owned())]),
            (_, Some(_)) => Err(Failure::usage("give either a file or --grid, not both")),
            ([], None) if io::stdin().is_terminal() => Err(Failure::usage(
                "no level was given; name a file, give --grid '[[-2,-3,3],[-5,-10,1]]', or give - to paste one and end with Ctrl-D",
            )),
            ([], None) => Ok(vec![Self::Stdin]),
            _ => Ok(files.iter().map(input).collect()),
        }
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Self::File(path) => path.to_string_lossy().into_owned(),
            Self::Stdin => "-".to_owned(),
            Self::Grid(_) => "--grid".to_owned(),
        }
    }

    pub(crate) fn open(&self, reader: &Reader) -> Result<Source, Error> {
        match self {
            Self::File(path) => reader.open(path),
            Self::Stdin => reader.open_stream("standard input", io::stdin().lock()),
            Self::Grid(text) => Ok(Source::from_bytes("--grid", text.as_bytes())),
        }
    }
}

fn is_level(path: &Path, join: Option<Join>) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    // A broken link counts, so that it is reported. A pipe or a device does not.
    let is_special = path.exists() && !path.is_file();
    !is_special
        && match &*extension {
            // Its maps are met by themselves.
            "world" => join == Some(Join::World),
            // Its project reads it.
            "ldtkl" => {
                !path.parent().is_some_and(|folder| folder.with_added_extension("ldtk").exists())
            }
            _ => !is_no_level(path, || std::fs::File::open(path).ok()),
        }
}

fn add_levels(folder: &Path, join: Option<Join>, levels: &mut Vec<PathBuf>) {
    let Ok(mut entries) = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>)
    else {
        // Reading it as a level reports why.
        return levels.push(folder.to_owned());
    };
    entries.sort_by_key(std::fs::DirEntry::file_name);
    if join.is_some() {
        // Floor 10 comes after floor 9.
        entries.sort_by(|one, other| {
            natord::compare(
                &one.file_name().to_string_lossy(),
                &other.file_name().to_string_lossy(),
            )
        });
    }
    for entry in
        entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
    {
        let path = entry.path();
        // Links to folders are not followed: they can lead in a circle.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            add_levels(&path, join, levels);
        } else if is_level(&path, join) {
            levels.push(path);
        }
    }
}

/// The paths, with each folder replaced by the levels in and below it, less those that the
/// rules exclude. A `report` of an earlier run is no level.
pub(crate) fn expand_folders(
    paths: &[PathBuf],
    reader: &Reader,
    report: Option<&Path>,
) -> Result<Vec<PathBuf>, Failure> {
    let is_the_report = |path: &Path| {
        let is_xml = path.extension().is_some_and(|ending| ending == "xml");
        is_xml && report.is_some_and(|report| check_output(report, [path]).is_err())
    };
    let mut levels = Vec::new();
    for path in paths {
        if !path.is_dir() && reader.excludes(&path.to_string_lossy()) {
            say(
                "note",
                minhp_formats::printable(&format!("{}: the rules exclude it", path.display())),
            );
        } else if !path.is_dir() {
            levels.push(path.clone());
        } else {
            let mut found = Vec::new();
            add_levels(path, reader.settings.join, &mut found);
            if found.is_empty() {
                return Err(Failure::in_file(
                    &path.to_string_lossy(),
                    "this folder holds no levels; check the path",
                ));
            }
            levels.extend(
                found.into_iter().filter(|path| {
                    !reader.excludes(&path.to_string_lossy()) && !is_the_report(path)
                }),
            );
        }
    }
    if levels.is_empty() && !paths.is_empty() {
        return Err(Failure::usage("every level is excluded; narrow `exclude` in the rules file"));
    }
    Ok(levels)
}

/// Refuses to write over one of `inputs`, under whatever name.
pub(crate) fn check_output<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Failure> {
    #[cfg(unix)]
    let identity = |path: &Path| {
        use std::os::unix::fs::MetadataExt;
        let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
        path.metadata().ok().filter(std::fs::Metadata::is_file).map(|file| (file.dev(), file.ino()))
    };
    #[cfg(not(unix))]
    let identity = |path: &Path| path.canonicalize().ok();
    if identity(output).is_some()
        && inputs.into_iter().any(|input| identity(input) == identity(output))
    {
        return Err(Failure::in_file(
            &output.to_string_lossy(),
            "the output would overwrite its input; give it another name",
        ));
    }
    Ok(())
}

/// A line of help for a file of a folder that cannot be read, unless it is plainly a map.
pub(crate) fn way_to_exclude(path: &Path, reader: &Reader) -> Option<String> {
    let is_a_map = || reader.open(path).is_ok_and(|source| reader.is_map(&source));
    let pattern = if ends_in(path, &EDITORS) || ends_in(path, &PLAIN) && is_a_map() {
        return None;
    } else if ends_in(path, &PLAIN) {
        path.file_name()?.to_string_lossy().into_owned()
    } else {
        format!("*.{}", path.extension()?.to_string_lossy())
    };
    Some(format!(
        "\n  help: if it is no level, put `exclude = [{pattern:?}]` at the top of the rules file"
    ))
}
