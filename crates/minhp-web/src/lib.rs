//! What the playground's workers call. Requests and replies are JSON, shaped as in `page/types.d.ts`.

mod sketch;
mod walk;

use std::error::Error;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Duration;

use minhp::Options;
use minhp_draw::Scene;
use minhp_formats::{Case, Loaded, Reader, Source, Want};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::sketch::Sketch;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A browser's tab has far less memory than the command.
const MAX_CELLS: usize = 4_000_000;
/// How long a search may hold up an edit, or a move of the user's walk.
const QUICK_SEARCH: Duration = Duration::from_millis(30);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postBounds)]
    fn post_bounds(text: &str);
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    /// `name` is that of a file which was added, or else names `text`.
    Load {
        name: String,
        text: String,
        rules: String,
        case: usize,
        thorough: bool,
    },
    Edit {
        edit: sketch::Edit,
    },
    Walk {
        health: String,
        steps: String,
    },
}

/// The files at hand, and the last level that loaded.
#[wasm_bindgen]
#[derive(Default)]
pub struct Desk {
    files: Vec<Source>,
    scene: Option<Scene>,
}

#[wasm_bindgen]
impl Desk {
    /// An empty one.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file for the next level that is loaded.
    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) {
        self.files.push(Source::from_bytes(name, bytes));
    }

    /// The reply to a request, or `{"error": message}`.
    pub fn reply(&mut self, request: &str) -> String {
        self.try_reply(request)
            .unwrap_or_else(|error| json!({ "error": error.to_string() }).to_string())
    }
}

impl Desk {
    fn try_reply(&mut self, request: &str) -> Outcome<String> {
        let scene = self.scene.as_ref().ok_or("no level is loaded");
        match serde_json::from_str(request)? {
            Request::Load { name, text, rules, case, thorough } => {
                self.load(&name, text, rules, case, thorough)
            }
            Request::Edit { edit } => {
                let mut sketch = Sketch::of(scene?.level())?;
                sketch.apply(edit)?;
                Ok(json!({ "text": sketch.grid_text()?, "rules": sketch.rules_text() }).to_string())
            }
            Request::Walk { health, steps } => {
                Ok(walk::report(scene?, health.parse()?, &steps)?.to_string())
            }
        }
    }

    fn read(&mut self, name: &str, text: String, rules: String) -> Outcome<Loaded<Case>> {
        let mut reader = Reader::default();
        (reader.max_cells, reader.keeps_origins) = (MAX_CELLS, true);
        reader.threads = Some(NonZeroUsize::MIN);
        let named = self.files.iter().find(|file| file.name() == name).cloned();
        let source = named.unwrap_or_else(|| Source::from_bytes(name, text));
        for file in self.files.drain(..).chain([source.clone()]) {
            reader.provide(file);
        }
        reader.add_rules(&Source::from_bytes("rules.toml", rules))?;
        Ok(reader.cases(&[source], Want::Level)?)
    }

    fn load(
        &mut self,
        name: &str,
        text: String,
        rules: String,
        case: usize,
        thorough: bool,
    ) -> Outcome<String> {
        let mut loaded = self.read(name, text, rules)?;
        let mut cases = Vec::new();
        for (case, number) in loaded.cases.iter().zip(1..) {
            cases.push(case.name.clone().unwrap_or(format!("Case {number}")));
        }
        let mut case = loaded.cases.drain(..).nth(case).ok_or("the file has no such level")?;
        let mut options = quick_options();
        if thorough {
            options.time_limit = case.settings.time_limit.unwrap_or(Options::default().time_limit);
            let notation = case.notation().cloned().unwrap_or_default();
            options.watch(move |answer| {
                post_bounds(&notation.answer(answer));
                ControlFlow::Continue(())
            });
        }
        let notes = [loaded.warnings, case.warnings.clone(), loaded.notes].concat();
        let (explainer, origins) = (case.explainer.clone(), std::mem::take(&mut case.map.origins));
        let level = case.into_level()?;
        level.check_complete().map_err(|error| explainer.explain(error))?;
        let scene = self.scene.insert(Scene::quick("This level", level, &options)?);
        scene.set_origins(origins);
        let about = json!({
            "notes": notes, "cases": cases, "isExact": scene.answer().is_exact(),
            "whyFixed": Sketch::check(scene.level()).err(),
        });
        Ok(format!(r#"{{"about":{about},"view":{}}}"#, scene.view()))
    }
}

fn quick_options() -> Options {
    let mut options = Options::default();
    (options.threads, options.time_limit) = (Some(NonZeroUsize::MIN), QUICK_SEARCH);
    options
}
