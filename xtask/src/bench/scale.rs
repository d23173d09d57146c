//! The tables of how each feature grows, and of the fixed bounds.

use std::time::Instant;

use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::table::{figure, markdown};

const BUILD_MILLISECONDS: u128 = 20_000;

/// The bound on how long a user waits for the first build of a crate.
pub(super) fn first_build(name: &str) -> anyhow::Result<Value> {
    let sh = Shell::new()?;
    let source = format!("path = '{}'", crate::root().join(name).display());
    let _project = crate::new_project::create(&sh, name, &source)?;
    cmd!(sh, "cargo fetch --quiet").quiet().run()?;
    let start = Instant::now();
    let build = cmd!(sh, "cargo build -q -j2 --target-dir=target");
    build.arg("-p").arg(format!("sortie-{name}")).run()?;
    let figure = start.elapsed().as_millis();
    Ok(json!({
        "bound": format!("{name}/build"), "what": "ms for a clean debug build",
        "figure": figure, "limit": BUILD_MILLISECONDS, "holds": figure <= BUILD_MILLISECONDS,
    }))
}

/// A field of a check, as the harness wrote it.
fn text(check: &Value, key: &str) -> String {
    let field = &check[key];
    field.as_str().map_or(field.to_string(), String::from)
}

pub(super) fn tables(checks: &[Value]) -> String {
    let having = |key| checks.iter().filter(move |check| check[key].is_string());
    let features = having("feature").map(|check| {
        let pair = |key: &str| [0, 1].map(|size| check[key][size].as_f64().unwrap_or(f64::NAN));
        let (time, heap) = (pair("nanoseconds"), pair("heap"));
        vec![
            format!("`{}`", text(check, "feature")),
            format!("{} {}", check["size"], text(check, "what")),
            figure(time[0], "ns"),
            format!("{:.1}", time[1] / time[0]),
            figure(heap[0], "bytes"),
            figure(heap[1], "bytes"),
        ]
    });
    let bounds = having("bound")
        .map(|check| Vec::from(["bound", "what", "figure", "limit"].map(|key| text(check, key))));
    let heading = "Feature|Usual size|Time|Growth|Peak heap|At ten times";
    markdown(heading, features) + &markdown("Bound|Counts|Measured|Limit", bounds)
}

/// The names of the checks that are over their limit.
pub(super) fn failed(checks: &[Value]) -> Vec<&str> {
    let failed = checks.iter().filter(|check| check["holds"] != true);
    let names = failed.map(|check| check["feature"].as_str().or(check["bound"].as_str()));
    names.flatten().collect()
}
