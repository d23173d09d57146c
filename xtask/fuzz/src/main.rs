//! Every fuzz target. `run` names one in the variable `FUZZ_TARGET`.

#![no_main]

mod bundle;
mod pool;
mod prefs;
mod prefs_files;
mod prefs_types;
mod procedure;
mod srpg_map;

use std::env;
use std::sync::LazyLock;

static TARGET: LazyLock<String> = LazyLock::new(|| env::var("FUZZ_TARGET").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| run_target(&TARGET, bytes));

fn run_target(name: &str, bytes: &[u8]) {
    match name {
        "prefs-file" => prefs::file(bytes),
        "prefs-value" => prefs::value(bytes),
        "prefs-json" => prefs::import(|prefs| prefs.import_json(bytes)),
        "prefs-unity" => prefs::import(|prefs| prefs.import_unity(bytes)),
        "slots" => pool::slots(bytes),
        "machine" => procedure::machine(bytes),
        "pack" => bundle::pack(bytes),
        "scene" => bundle::scene(bytes),
        "head" => sortie_bundle::fuzz::head(bytes),
        "manifest" => sortie_bundle::fuzz::manifest(bytes),
        "rules" => sortie_bundle::fuzz::rules(&String::from_utf8_lossy(bytes)),
        "store" => {
            let folder = tempfile::tempdir().unwrap();
            sortie_bundle::fuzz::store(bytes, folder.path());
        }
        "saved-map" => srpg_map::saved(bytes),
        "tiled" => srpg_map::tiled(bytes),
        other => panic!("there is no target named {other:?}"),
    }
}
