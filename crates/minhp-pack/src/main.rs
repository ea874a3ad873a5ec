//! `minhp-pack MODULE.wasm PAGE.html` writes the playground around the module of `minhp-web`.

use std::error::Error;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use minhp_draw::Page;
use wasm_bindgen_cli_support::Bindgen;

macro_rules! source {
    ($name:literal) => {
        include_str!(concat!("../../minhp-web/page/", $name))
    };
}

/// Each after those that it imports.
const MODULES: [&str; 12] = [
    source!("bytes.js"),
    source!("engine.js"),
    source!("examples.js"),
    source!("work.js"),
    source!("saving.js"),
    source!("steps.js"),
    source!("rules_form.js"),
    source!("files_panel.js"),
    source!("edit_panel.js"),
    source!("hope.js"),
    source!("own_walk.js"),
    source!("playground.js"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, page] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: minhp-pack MODULE.wasm PAGE.html".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen
        .input_path(module)
        .no_modules(true)?
        .remove_name_section(true)
        .omit_default_module_path(true);
    let mut output = bindgen.generate_output()?;
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(&output.wasm_mut().emit_wasm())?;
    let json = serde_json::json!({
        "module": BASE64_STANDARD.encode(packed.finish()?),
        "worker": ([output.js(), source!("worker.js")].join("\n")),
    });
    let html = Page {
        title: "minhp playground",
        style: source!("playground.css"),
        markup: source!("playground.html"),
        json: &json.to_string(),
        modules: &MODULES,
    };
    Ok(std::fs::write(page, html.render())?)
}
