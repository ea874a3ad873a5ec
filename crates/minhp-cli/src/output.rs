//! Standard output.

use std::io::{self, BufWriter, Stdout, Write};

/// For output that is all a command does. A closed pipe is an error, which ends it.
pub(crate) fn stdout() -> BufWriter<Stdout> {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

/// For results that decide the exit status. Once the pipe is closed they go nowhere,
/// so the work goes on and a failure still counts.
pub(crate) fn results() -> BufWriter<Results> {
    BufWriter::with_capacity(1 << 16, Results { is_closed: false })
}

pub(crate) struct Results {
    is_closed: bool,
}

impl Results {
    fn unless_closed<T>(
        &mut self,
        otherwise: T,
        write: impl FnOnce(Stdout) -> io::Result<T>,
    ) -> io::Result<T> {
        match (!self.is_closed).then(|| write(io::stdout())) {
            Some(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => self.is_closed = true,
            Some(written) => return written,
            None => {}
        }
        Ok(otherwise)
    }
}

impl Write for Results {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(bytes.len(), |mut out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed((), |mut out| out.flush())
    }
}
