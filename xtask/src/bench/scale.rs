//! The tables of how each feature grows, and of the fixed bounds.

use serde_json::Value;

use super::table::{figure, markdown};

/// A field of a check, as the harness wrote it.
fn text(check: &Value, key: &str) -> String {
    check[key]
        .as_str()
        .map_or(check[key].to_string(), String::from)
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
    failed
        .filter_map(|check| check["feature"].as_str().or(check["bound"].as_str()))
        .collect()
}
