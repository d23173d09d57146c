//! The table of bounds, and the one bound that is measured here.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use xshell::{Shell, cmd};

/// A count of `what`, which must be at most its `limit`.
#[derive(Serialize, Deserialize)]
pub(super) struct Bound {
    pub name: String,
    what: String,
    pub figure: u128,
    pub limit: u128,
}

/// How long a user waits for the first build of a crate.
pub(super) fn first_build(name: &str) -> anyhow::Result<Bound> {
    let sh = Shell::new()?;
    let source = format!("path = '{}'", crate::root().join(name).display());
    let _project = crate::new_project::create(&sh, name, &source)?;
    cmd!(sh, "cargo fetch --quiet").quiet().run()?;
    let start = Instant::now();
    let build = cmd!(sh, "cargo build -q -j2 --target-dir=target");
    build.arg("-p").arg(format!("sortie-{name}")).run()?;
    Ok(Bound {
        name: format!("{name}/build"),
        what: "ms for a clean debug build".into(),
        figure: start.elapsed().as_millis(),
        limit: 20_000,
    })
}

pub(super) fn table(bounds: &[Bound]) -> String {
    let cells = bounds.iter().map(|it| {
        let [figure, limit] = [it.figure, it.limit].map(|count| count.to_string());
        vec![it.name.clone(), figure, it.what.clone(), limit]
    });
    super::markdown("Bound|Measured|Counts|Limit", cells)
}
