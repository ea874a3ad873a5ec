//! Bytes that can be read at any position, with a name for messages.
//!
//! Large files are read with positioned reads, not mapped: a mapped file that
//! shrinks kills the process.

pub(crate) mod prepare;
pub(crate) mod text;
pub(crate) mod threads;
pub(crate) mod xml;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::error::{Error, Excerpt, Fault, SAVE_AS_UTF8, fault};
use crate::remedy::{advice, option};

/// Files up to this size are read at once; streams beyond it go to a temporary file.
/// A browser has none of those.
const IN_MEMORY: usize = if cfg!(target_family = "wasm") { 1 << 29 } else { 1 << 20 };

/// The bytes of a file, a stream or a string.
#[derive(Debug, Clone)]
pub struct Source {
    name: String,
    path: Option<PathBuf>,
    bytes: Arc<Bytes>,
    /// How many bytes at the start are not content.
    skipped: u64,
    /// A file that is read bit by bit, and its stamp when it was opened.
    original: Option<(Arc<Bytes>, Stamp)>,
}

/// What changes when a file is written to.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(file: &File) -> Stamp {
    let metadata = file.metadata().ok().filter(std::fs::Metadata::is_file)?;
    Some((metadata.len(), metadata.modified().ok()?))
}

#[derive(Debug)]
enum Bytes {
    Memory(Vec<u8>),
    File(File, u64),
}

impl Source {
    /// Bytes in memory. Messages call them `name`.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(name, Bytes::Memory(bytes.into()))
    }

    fn new(name: &str, bytes: Bytes) -> Self {
        Self {
            name: name.to_owned(),
            path: None,
            bytes: Arc::new(bytes),
            skipped: 0,
            original: None,
        }
    }

    pub(crate) fn open(path: &Path, spool: Spool) -> Result<Self, Error> {
        let name = path.to_string_lossy();
        let failed = |error| Error::io(&name, "read it", &error);
        let file = File::open(path).map_err(failed)?;
        let source = match stamp(&file) {
            then @ Some((len, _)) if len > IN_MEMORY as u64 => {
                let source = Self::new(&name, Bytes::File(file, len));
                Self { original: Some((source.bytes.clone(), then)), ..source }
            }
            then => match spool.drain(&name, &file, "read it")? {
                source if stamp(&file) != then => return Err(source.changed()),
                source => source,
            },
        };
        Ok(Self { path: Some(path.to_owned()), ..source })
    }

    /// What messages call this source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its file's name without the ending.
    pub(crate) fn stem(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Where files that this one refers to are looked for.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Other bytes under this source's name and path.
    pub(crate) fn replaced_by(&self, other: Self) -> Self {
        Self {
            name: self.name.clone(),
            path: self.path.clone(),
            original: self.original.clone(),
            ..other
        }
    }

    pub(crate) fn renamed(&self, name: String) -> Self {
        Self { name, ..self.clone() }
    }

    pub(crate) fn skip(self, bytes: usize) -> Self {
        Self { skipped: self.skipped + bytes as u64, ..self }
    }

    pub(crate) fn len(&self) -> u64 {
        match &*self.bytes {
            Bytes::Memory(bytes) => bytes.len() as u64 - self.skipped,
            Bytes::File(_, len) => len - self.skipped,
        }
    }

    /// Fills `buffer` from `offset` on, which must lie within the source.
    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), Error> {
        let offset = offset + self.skipped;
        match &*self.bytes {
            Bytes::Memory(bytes) => {
                buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
                Ok(())
            }
            Bytes::File(file, _) => read_exact_at(file, buffer, offset).map_err(|error| {
                if error.kind() == io::ErrorKind::UnexpectedEof {
                    self.changed()
                } else {
                    Error::io(&self.name, "read it", &error)
                }
            }),
        }
    }

    /// The part of `range` that lies within the source.
    pub(crate) fn slice(&self, range: Range<u64>) -> Result<Cow<'_, [u8]>, Error> {
        let (start, end) = (range.start.min(self.len()), range.end.min(self.len()));
        if let Bytes::Memory(bytes) = &*self.bytes {
            return Ok(bytes[self.skipped as usize..][start as usize..end as usize].into());
        }
        let mut buffer = Vec::new();
        resize(&mut buffer, (end - start) as usize).map_err(|fault| self.error(fault))?;
        self.read_at(start, &mut buffer)?;
        Ok(buffer.into())
    }

    pub(crate) fn all(&self) -> Result<Cow<'_, [u8]>, Error> {
        self.slice(0..u64::MAX)
    }

    /// All of a source that should be UTF-8 by now.
    pub(crate) fn text(&self) -> Result<String, Error> {
        let mut bytes = Vec::new();
        resize(&mut bytes, self.len() as usize).map_err(|fault| self.error(fault))?;
        self.read_at(0, &mut bytes)?;
        String::from_utf8(bytes).map_err(|error| {
            let at = error.utf8_error().valid_up_to() as u64;
            self.error_at(
                at..at + 1,
                fault("this is no text in the encoding that the file begins in", SAVE_AS_UTF8),
            )
        })
    }

    /// Passes on what was read, unless the file was written to meanwhile.
    pub(crate) fn if_unchanged<T>(&self, read: Result<T, Error>) -> Result<T, Error> {
        match self.original.as_ref().map(|(bytes, then)| (&**bytes, then)) {
            Some((Bytes::File(file, _), then)) if stamp(file) != *then => Err(self.changed()),
            _ => read,
        }
    }

    pub(crate) fn reader(&self) -> Stream<'_> {
        BufReader::new(SourceReader { source: self, offset: 0 })
    }

    pub(crate) fn error(&self, fault: impl Into<Fault>) -> Error {
        Error::new(&self.name, None, fault.into())
    }

    pub(crate) fn changed(&self) -> Error {
        self.error(fault("the file changed while it was read", "try again when it is complete"))
    }

    /// An error that shows the line around `span` and points at it.
    pub(crate) fn error_at(&self, span: Range<u64>, fault: Fault) -> Error {
        Error::new(&self.name, self.excerpt(span).ok(), fault)
    }

    fn excerpt(&self, span: Range<u64>) -> Result<Excerpt, Error> {
        const AROUND: usize = 32;
        let (mut line, mut column, mut previous) = (1, 1, 0);
        for start in (0..span.start).step_by(IN_MEMORY) {
            for &byte in &*self.slice(start..span.start.min(start + IN_MEMORY as u64))? {
                line += u64::from(byte == b'\r' || byte == b'\n' && previous != b'\r');
                column = if matches!(byte, b'\n' | b'\r') {
                    1
                } else {
                    column + u64::from(byte & 0xc0 != 0x80)
                };
                previous = byte;
            }
        }
        let reach = 4 * AROUND as u64 + 4;
        let read = |range| {
            self.slice(range)
                .map(|bytes| String::from_utf8_lossy(&bytes).chars().collect::<Vec<_>>())
        };
        let on_the_line = |chars: &mut dyn Iterator<Item = char>| {
            let mut kept: Vec<char> =
                chars.take_while(|c| !"\r\n".contains(*c)).take(AROUND + 1).collect();
            kept.iter_mut().skip(AROUND).for_each(|last| *last = '…');
            kept
        };
        let before =
            on_the_line(&mut read(span.start.saturating_sub(reach)..span.start)?.into_iter().rev());
        let marked =
            on_the_line(&mut read(span.start..span.end.min(span.start + reach))?.into_iter());
        let is_whole = span.end - span.start <= marked.iter().map(|c| c.len_utf8() as u64).sum();
        let after = read(span.end..span.end + if is_whole { reach } else { 0 })?;
        Ok(Excerpt {
            line,
            column,
            before: before.into_iter().rev().collect(),
            marked: marked.into_iter().collect(),
            after: on_the_line(&mut after.into_iter()).into_iter().collect(),
        })
    }
}

/// Makes room for `more` items, or says that memory is short.
pub(crate) fn reserve<T>(buffer: &mut Vec<T>, more: usize) -> Result<(), Fault> {
    buffer.try_reserve(more).or_else(|_| buffer.try_reserve_exact(more)).map_err(|_| {
        let megabytes = more.saturating_mul(size_of::<T>()).div_ceil(1 << 20);
        let fault = fault(
            format!("there is no memory for another {megabytes} MB"),
            "free some, or use a smaller level",
        );
        Fault { io: Some(io::ErrorKind::OutOfMemory), ..fault }
    })
}

/// Checks that so many bytes can be had, for work that would abort without them.
pub(crate) fn check_memory(bytes: usize) -> Result<(), Fault> {
    reserve(std::hint::black_box(&mut Vec::<u8>::new()), bytes)
}

pub(crate) fn resize<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> Result<(), Fault> {
    reserve(buffer, len.saturating_sub(buffer.len()))?;
    buffer.resize(len, T::default());
    Ok(())
}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(not(unix))]
fn read_exact_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

/// The bytes of a source, one after the other.
pub(crate) type Stream<'a> = BufReader<SourceReader<'a>>;

pub(crate) struct SourceReader<'a> {
    source: &'a Source,
    offset: u64,
}

impl Read for SourceReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.len().saturating_sub(self.offset).min(buffer.len() as u64);
        self.source
            .read_at(self.offset.min(self.source.len()), &mut buffer[..count as usize])
            .map_err(io::Error::other)?;
        self.offset += count;
        Ok(count as usize)
    }
}

impl Seek for SourceReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.offset = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::Current(by) => self.offset.saturating_add_signed(by),
            SeekFrom::End(by) => self.source.len().saturating_add_signed(by),
        };
        Ok(self.offset)
    }
}

/// Turns a stream into a source. The temporary file has no name, so it is gone
/// however the process ends.
#[derive(Clone, Copy)]
pub(crate) struct Spool<'a> {
    pub(crate) max_bytes: u64,
    pub(crate) on_progress: &'a dyn Fn(u64) -> Result<(), Fault>,
}

impl Spool<'_> {
    pub(crate) fn drain(
        self,
        name: &str,
        mut stream: impl Read,
        doing: &str,
    ) -> Result<Source, Error> {
        let spool_failed = |error| Error::io(name, "write a temporary file", &error);
        let (mut buffer, mut spooled, mut len) = (Vec::with_capacity(1 << 13), None, 0);
        loop {
            buffer.clear();
            let read = stream.by_ref().take(IN_MEMORY as u64 + 1).read_to_end(&mut buffer);
            len += read.map_err(|error| Error::io(name, doing, &error))? as u64;
            let file = match &mut spooled {
                None if buffer.len() <= IN_MEMORY => return Ok(Source::from_bytes(name, buffer)),
                // No format starts like this, so what follows cannot matter.
                None if buffer.iter().all(|&byte| byte == 0) => {
                    return Ok(Source::from_bytes(name, buffer));
                }
                None => spooled.insert(tempfile::tempfile().map_err(spool_failed)?),
                Some(file) => file,
            };
            if len > self.max_bytes {
                let cause =
                    format!("it would take a temporary file of over {} bytes", self.max_bytes);
                return Err(Error::new(
                    name,
                    None,
                    fault(cause, advice!["give a plain file, or raise ", option("max-spool")]),
                ));
            }
            file.write_all(&buffer).map_err(spool_failed)?;
            (self.on_progress)(len).map_err(|fault| Error::new(name, None, fault))?;
            if buffer.len() <= IN_MEMORY
                && let Some(file) = spooled.take()
            {
                return Ok(Source::new(name, Bytes::File(file, len)));
            }
        }
    }
}
