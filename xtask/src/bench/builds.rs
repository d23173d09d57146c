//! How long a user waits for the first build of each crate.

use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use crate::new_project;

const LIMIT_MILLISECONDS: u128 = 20_000;

pub(super) fn measure(name: &str) -> Result<Value> {
    let sh = Shell::new()?;
    let source = format!("path = '{}'", crate::root().join(name).display());
    let _project = new_project::create(&sh, name, &source)?;
    cmd!(sh, "cargo fetch --quiet").quiet().run()?;
    let start = Instant::now();
    cmd!(
        sh,
        "cargo build -q -j2 --target-dir=target -p sortie-{name}"
    )
    .run()?;
    let figure = start.elapsed().as_millis();
    Ok(json!({
        "bound": format!("{name}/build"), "what": "ms for a clean debug build",
        "figure": figure, "limit": LIMIT_MILLISECONDS, "holds": figure <= LIMIT_MILLISECONDS,
    }))
}
