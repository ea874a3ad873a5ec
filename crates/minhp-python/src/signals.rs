//! Long work runs without the GIL, and Ctrl-C ends it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use minhp::Options;
use minhp_formats::Reader;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;

/// Taking the GIL more often than this would slow other threads.
const SIGNALS_EVERY: Duration = Duration::from_millis(20);

/// Runs work without the GIL, and lets Ctrl-C end it.
pub(crate) fn interruptible<T: Send>(
    py: Python<'_>,
    mut options: Options,
    work: impl FnOnce(&Options) -> T + Send,
) -> PyResult<T> {
    let interrupt = Arc::new(OnceLock::<PyErr>::new());
    let (raised, last_look) = (Arc::clone(&interrupt), Mutex::new(Instant::now()));
    options.interrupt_if(move || {
        if let Ok(mut last_look) = last_look.lock()
            && last_look.elapsed() >= SIGNALS_EVERY
        {
            *last_look = Instant::now();
            if let Err(error) = Python::attach(|py| py.check_signals()) {
                raised.get_or_init(|| error);
            }
        }
        raised.get().is_some()
    });
    let result = py.detach(|| work(&options));
    match interrupt.get() {
        Some(error) => Err(error.clone_ref(py)),
        None => Ok(result),
    }
}

/// Reads on another thread, since the libraries that parse a file cannot be stopped. After Ctrl-C
/// this returns at once, and that thread ends when it next can.
pub(crate) fn interruptible_reading<T: Send + 'static>(
    py: Python<'_>,
    mut reader: Reader,
    read: impl FnOnce(Reader) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let is_called_off = Arc::new(AtomicBool::new(false));
    let seen = Arc::clone(&is_called_off);
    reader.interrupt_if(move || seen.load(Ordering::Relaxed));
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(move || drop(sender.send(read(reader))));
    thread.map_err(|error| PyMemoryError::new_err(format!("cannot start reading: {error}")))?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNALS_EVERY) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the reader panicked"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(error) = Python::attach(|py| py.check_signals()) {
                is_called_off.store(true, Ordering::Relaxed);
                return Err(error);
            }
        }
    })
}
