//! Finds the files that a file refers to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, fault, quoted};
use crate::read::job::Reading;
use crate::source::Source;
use crate::source::prepare::{to_utf8, unzip};

fn folder_of(source: &Source) -> &Path {
    source.path().and_then(Path::parent).unwrap_or(Path::new(""))
}

impl Reading {
    /// The names of the files in a folder, sorted. Provided files all lie in one.
    pub(crate) fn list(&self, folder: &Path) -> Vec<String> {
        if !self.provided.is_empty() {
            return self.provided.keys().cloned().collect();
        }
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.path().is_file());
        let mut names: Vec<_> =
            files.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    pub(crate) fn has_file(&self, path: &Path) -> bool {
        if self.provided.is_empty() {
            return path.is_file();
        }
        path.file_name().is_some_and(|name| self.provided.contains_key(&*name.to_string_lossy()))
    }

    /// Takes note that it was asked for.
    fn provided_file(&self, path: &Path) -> Option<&Source> {
        let source = self.provided.get(path.file_name()?.to_str()?)?;
        if let Ok(mut asked) = self.asked_for.lock() {
            asked.insert(path.to_owned());
        }
        Some(source)
    }

    /// A file that an option names.
    pub(crate) fn open_named(&self, path: &Path) -> Result<Source, Error> {
        let name = path.to_string_lossy();
        let source = match self.attached.get(&*name) {
            Some(source) => Some(source),
            None if self.provided.is_empty() => {
                return self.spooling(|spool| Source::open(path, spool));
            }
            None => self.provided_file(path),
        };
        source
            .cloned()
            .ok_or_else(|| Error::new(&name, None, fault("it is not found", "give that file too")))
    }

    /// A source as UTF-8, and unpacked.
    pub(crate) fn as_text(&self, source: &Source) -> Result<Source, Error> {
        self.spooling(|spool| to_utf8(&unzip(source, spool)?, spool))
    }

    /// A text file as UTF-8; `None` if there is no such file.
    pub(crate) fn open_text(&self, path: &Path) -> Result<Option<Source>, Error> {
        self.spooling(|spool| {
            let source = match self.provided.is_empty() {
                true => path.is_file().then(|| Source::open(path, spool)).transpose()?,
                false => self.provided_file(path).cloned(),
            };
            source.map(|source| to_utf8(&source, spool)).transpose()
        })
    }
}

/// A file, and the chain of files that led to it.
#[derive(Clone)]
pub(crate) struct Origin<'a> {
    pub(crate) reading: &'a Reading,
    pub(crate) source: Source,
    chain: Vec<PathBuf>,
}

/// The same for every path to a file.
pub(crate) fn identity(source: &Source) -> PathBuf {
    source.path().and_then(|path| path.canonicalize().ok()).unwrap_or_else(|| source.name().into())
}

impl<'a> Origin<'a> {
    pub(crate) fn new(reading: &'a Reading, source: Source) -> Self {
        Self { reading, chain: vec![identity(&source)], source }
    }

    pub(crate) fn folder(&self) -> &Path {
        folder_of(&self.source)
    }

    /// What `read` makes of this file. The many maps of a call that refer to it share that.
    pub(crate) fn once<T: Send + Sync + 'static>(
        &self,
        read: impl FnOnce() -> Result<Arc<T>, Error>,
    ) -> Result<Arc<T>, Error> {
        let (file, shared) = (identity(&self.source), &self.reading.shared);
        let known =
            shared.lock().ok().and_then(|shared| shared.get(&file)?.clone().downcast().ok());
        if let Some(known) = known {
            return Ok(known);
        }
        let new = read()?;
        if let Ok(mut shared) = shared.lock() {
            shared.insert(file, new.clone());
        }
        Ok(new)
    }

    /// Opens the tileset, template, level or map that this file refers to.
    pub(crate) fn follow(&self, what: &str, reference: &str) -> Result<Self, Error> {
        const MAX_CHAIN: usize = 16;
        let path = self.folder().join(reference.replace('\\', "/"));
        let refuse = |cause: &str, help| {
            self.source.error(fault(format!("its {what} {} {cause}", quoted(reference)), help))
        };
        let Some(source) = self.reading.open_text(&path)? else {
            let cause = format!("is not found at {:.200}", path.to_string_lossy());
            return Err(refuse(&cause, "put it there, or mend the reference"));
        };
        let real = identity(&source);
        if self.chain.contains(&real) || self.chain.len() > MAX_CHAIN {
            let cause = "leads back to a file that refers to it, in a circle";
            return Err(refuse(cause, "remove one of the references"));
        }
        Ok(Self { reading: self.reading, source, chain: [&self.chain[..], &[real]].concat() })
    }
}
