//! A progress bar for work that lasts over a second, on a terminal only.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);

#[derive(Default)]
struct State {
    what: String,
    /// `None` if it is not known how much there is to do.
    share: Option<f64>,
    /// Made once patience has run out.
    bar: Option<ProgressBar>,
    is_over: bool,
}

#[derive(Clone)]
pub(crate) struct Progress(Option<Arc<Mutex<State>>>);

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep_drawing(state: &Weak<Mutex<State>>) {
    std::thread::sleep(PATIENCE);
    while let Some(state) = state.upgrade() {
        let mut state = lock(&state);
        if state.is_over {
            return;
        }
        let template = if state.share.is_some() {
            "{msg} [{bar:30}] {percent}% {elapsed}"
        } else {
            "{msg} {spinner} {elapsed}"
        };
        let (what, position) = (state.what.clone(), (state.share.unwrap_or(0.0) * 1000.0) as u64);
        let bar = state.bar.get_or_insert_with(|| {
            ProgressBar::with_draw_target(Some(1000), ProgressDrawTarget::stderr())
                .with_elapsed(PATIENCE)
        });
        ProgressStyle::with_template(template)
            .into_iter()
            .for_each(|style| bar.set_style(style.progress_chars("=> ")));
        bar.set_position(position);
        bar.set_message(what);
        bar.tick();
        drop(state);
        std::thread::sleep(REDRAW);
    }
}

impl Progress {
    pub(crate) fn start() -> Self {
        let state = std::io::stderr()
            .is_terminal()
            .then(|| Arc::new(Mutex::new(State { what: "working".into(), ..State::default() })));
        if let Some(state) = state.as_ref().map(Arc::downgrade) {
            let _ = std::thread::Builder::new().spawn(move || keep_drawing(&state));
        }
        Self(state)
    }

    pub(crate) fn set(&self, what: impl FnOnce() -> String, share: Option<f64>) {
        if let Some(mut state) = self.0.as_deref().map(lock) {
            (state.what, state.share) = (what(), share);
        }
    }

    /// Takes the bar off the screen while `print` runs.
    pub(crate) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut state = self.0.as_deref().map(lock);
        match state.as_mut().and_then(|state| state.bar.as_ref()) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    pub(crate) fn finish(&self) {
        if let Some(mut state) = self.0.as_deref().map(lock) {
            state.is_over = true;
            state.bar.take().inspect(ProgressBar::finish_and_clear);
        }
    }
}
