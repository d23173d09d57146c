//! What `index.html` calls. Each function says what it saw, and the runner judges it.

use std::io::ErrorKind;

use sortie_bundle::scene::Scene;
use sortie_bundle::{Bundle, Bytes, Loader};
use sortie_prefs::{Error, Prefs};
use wasm_bindgen::prelude::*;

/// More than any browser's `localStorage` holds.
const TOO_MANY_BYTES: usize = 12 * 1024 * 1024;

fn open() -> Result<Prefs, Error> {
    Prefs::open_app("Sortie", "Browser test")
}

/// Counts this visit.
#[wasm_bindgen]
pub fn visit() -> Result<String, JsError> {
    let mut prefs = open()?;
    let visit = prefs.get_or("visits", 0) + 1;
    let name = prefs.get_or("name", "a stranger").to_owned();
    prefs.set("visits", visit);
    prefs.set("name", "田鼠");
    prefs.close()?;
    Ok(format!("visit {visit} by {name}"))
}

/// Saves more than `localStorage` holds.
#[wasm_bindgen]
pub fn overfill() -> Result<String, JsError> {
    let mut prefs = open()?;
    prefs.set("name", "x".repeat(TOO_MANY_BYTES));
    Ok(match prefs.close() {
        Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::StorageFull => "full".into(),
        other => format!("{other:?}"),
    })
}

/// Loads the level of the demo's built-in pack, with no thread to do it on.
#[wasm_bindgen]
pub fn load(pack: Vec<u8>) -> Result<String, JsError> {
    let assets = Bundle::from_bytes(pack)?;
    let scene = Scene::from_xml(&assets.read("scenes/level.xml")?)?;
    let decode = |_: &str, bytes: Bytes| String::from_utf8(bytes.into());
    let loader = Loader::new(assets, decode);
    let names = scene.resources().map(|name| format!("models/{name}.json"));
    let mut job = loader.load(names);

    // With no threads, the job does its work while it is polled.
    let models = loop {
        if let Some(result) = job.try_take() {
            break result?;
        }
    };
    let tent = models["models/Tent.json"].trim();
    Ok(format!("{} has a tent: {tent}", scene.level()))
}
