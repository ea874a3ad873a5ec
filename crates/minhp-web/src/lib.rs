//! What the playground's workers call. Requests and replies are JSON, shaped as in `page/types.d.ts`.

mod edit;
mod sketch;
mod walk;
mod wording;
mod work;

use std::collections::BTreeMap;
use std::error::Error;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Duration;

use minhp::{Layout, Options};
use minhp_draw::Scene;
use minhp_formats::Settings;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::sketch::Sketch;
use crate::work::{Listing, Reading, Work};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// How long a search may hold up an edit, or a move of the user's walk.
const QUICK_SEARCH: Duration = Duration::from_millis(30);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postBounds)]
    fn post_bounds(text: &str);
}

/// A search that is `thorough` may take the level's whole time limit.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    Load { work: Work, thorough: bool },
    Draft { work: Work },
    Edit { edit: edit::Edit },
    Walk { health: String, steps: String, thorough: bool },
    Shortest { health: String },
}

/// The last level that loaded.
struct Loaded {
    scene: Scene,
    settings: Settings,
    /// What an edit cannot keep, in words.
    losses: Vec<String>,
}

/// The files at hand, and the last level that loaded.
#[wasm_bindgen]
#[derive(Default)]
pub struct Desk {
    files: BTreeMap<String, Vec<u8>>,
    loaded: Option<Loaded>,
}

#[wasm_bindgen]
impl Desk {
    /// An empty one.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file for the next request.
    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) {
        self.files.insert(name.to_owned(), bytes);
    }

    /// The reply to a request, or `{"error": message, "listing": …}`.
    pub fn reply(&mut self, request: &str) -> String {
        let mut listing = Listing::default();
        self.try_reply(request, &mut listing).unwrap_or_else(|error| {
            json!({ "error": wording::of_error(&*error), "listing": listing }).to_string()
        })
    }
}

impl Desk {
    fn try_reply(&mut self, request: &str, listing: &mut Listing) -> Outcome<String> {
        let files = std::mem::take(&mut self.files);
        let loaded = self.loaded.as_ref().ok_or("no level is loaded");
        match serde_json::from_str(request)? {
            Request::Load { work, thorough } => self.load(&work, files, thorough, listing),
            Request::Draft { work } => {
                Ok(json!({ "rules": Reading::new(&work, files)?.draft()? }).to_string())
            }
            Request::Edit { edit } => {
                let Loaded { scene, settings, losses } = loaded?;
                let mut sketch = Sketch::of(scene.level(), settings)?;
                let losses = Vec::from_iter(losses.iter().cloned().chain(edit.apply(&mut sketch)?));
                let (text, rules) = (sketch.grid_text()?, sketch.rules_text());
                Ok(json!({ "text": text, "rules": rules, "losses": losses }).to_string())
            }
            Request::Walk { health, steps, thorough } => {
                let Loaded { scene, settings, .. } = loaded?;
                Ok(walk::report(scene, health.parse()?, &steps, &options(settings, thorough))?
                    .to_string())
            }
            Request::Shortest { health } => {
                let Loaded { scene, settings, .. } = loaded?;
                Ok(scene.shortest_view(health.parse()?, &options(settings, true))?)
            }
        }
    }

    fn load(
        &mut self,
        work: &Work,
        files: BTreeMap<String, Vec<u8>>,
        thorough: bool,
        listing: &mut Listing,
    ) -> Outcome<String> {
        let mut case = Reading::new(work, files)?.case(listing)?;
        let (settings, explainer) = (case.settings.clone(), case.explainer.clone());
        let (origins, level) = (std::mem::take(&mut case.map.origins), case.into_level()?);
        level.check_complete().map_err(|error| explainer.explain(error))?;
        let (mut options, notation) = (options(&settings, thorough), level.notation().clone());
        // As for `solve`, a health that does not suit the level is no error.
        let health = settings.health.as_ref();
        let health = health.and_then(|it| it.as_health("rules.toml", notation.resolution).ok());
        if thorough {
            options.watch(move |answer| {
                post_bounds(&notation.answer(answer));
                ControlFlow::Continue(())
            });
        }
        let mut scene = Scene::quick("This level", level, &options)?;
        scene.set_origins(origins);
        if let Some(health) = health {
            scene.judge(health);
        }
        let about = json!({
            "listing": listing,
            "isExact": scene.answer().is_exact(),
            "whyFixed": Sketch::check(scene.level()).err(),
        });
        let reply = format!(r#"{{"about":{about},"view":{}}}"#, scene.view());
        self.loaded = Some(Loaded { losses: losses(work, listing, &scene), scene, settings });
        Ok(reply)
    }
}

/// What is lost when an edit writes the level anew.
fn losses(work: &Work, listing: &Listing, scene: &Scene) -> Vec<String> {
    let mut losses = Vec::new();
    if listing.cases.len() > 1 {
        losses.push(format!("Of the {} levels, only this one is kept.", listing.cases.len()));
    }
    let has_more = ["#", "tile", "level", "exclude", "\"all\"", "beside"]
        .iter()
        .any(|word| work.rules.contains(word));
    if has_more {
        losses.push("The rules were written anew, without their legend and comments.".to_owned());
    }
    if matches!(scene.level().layout(), Layout::Maps(_)) {
        losses.push("The map is now a grid of numbers.".to_owned());
    } else if work.text.contains(|sign: char| sign == '#' || sign.is_alphabetic() && sign != 'X') {
        losses.push("The grid was written anew, without its labels and comments.".to_owned());
    }
    losses
}

fn options(settings: &Settings, thorough: bool) -> Options {
    let mut options = Options::default();
    let limit =
        if thorough { settings.time_limit.unwrap_or(options.time_limit) } else { QUICK_SEARCH };
    (options.threads, options.time_limit) = (Some(NonZeroUsize::MIN), limit);
    options
}
