//! What moved content may cost a player, and what finding it may cost the studio.

use std::env;
use std::process::Command;

use harness::Scale;
use harness::bundle::shapes::{self, SHAPES};
use harness::bundle::{Host, Studio, update};

pub fn check(scale: &Scale) {
    for (shape, new_bytes) in SHAPES {
        let limit = new_bytes * 11 / 10 + 200_000;
        scale.bound(
            &format!("bundle/shape/{shape}"),
            "bytes downloaded",
            limit,
            || {
                let studio = shapes::publish(shape);
                let host = Host::serve(&studio.path("site"));
                let updater =
                    studio.updater(Some(studio.builtin()), &studio.path("store"), &host.url);
                host.count(|| drop(update(&updater)))
            },
        );
    }
    let (Some((old, new)), Some(released)) =
        (scale.assets(), env::var_os("SORTIE_RELEASED_BUNDLE"))
    else {
        return eprintln!("bundle/publish-time needs --assets and SORTIE_RELEASED_BUNDLE");
    };
    let ours = harness::program("sortie-bundle");
    let programs = [&*released, ours.get_program()];
    scale.against(
        "bundle/publish-time",
        "version 0.1",
        2,
        programs,
        |program, meter| {
            let studio = Studio::default();
            let [mut first, mut second] = [(&old, "1"), (&new, "2")].map(|(source, release)| {
                let mut command = Command::new(program);
                command.arg("publish").arg(source).arg(studio.path("site"));
                command
                    .arg("--key")
                    .arg(studio.path("secret"))
                    .args(["--release", release]);
                command
            });
            assert!(first.output().unwrap().status.success());
            meter.run(&mut second);
        },
    );
}
