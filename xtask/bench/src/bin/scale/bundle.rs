//! The main features of `sortie-bundle` at two sizes, and the bounds on an update's cost.

use std::{env, ffi::OsStr, io, process::Command};

use harness::content::{generate, scene_xml};
use harness::{Host, Studio, shapes, update};
use sortie_bundle::{Bundle, Loader, scene::Scene};

use crate::{check::*, meter::Meter};

pub fn check() {
    growth("bundle/publish", "assets", 2000, |assets, meter| {
        let mut studio = game(assets);
        meter.time(|| ["old", "new"].map(|name| studio.publish(&studio.path(name))));
    });
    growth("bundle/update", "assets", 2000, |assets, meter| {
        let mut studio = game(assets);
        let _ = ["old", "new"].map(|name| studio.publish(&studio.path(name)));
        let url = Host::serve(&studio.path("site")).unwrap().url();
        meter.time(|| update(&studio.updater(Some(studio.builtin()), &studio.path("store"), &url)));
    });
    growth("bundle/load-packed", "assets", 2000, |assets, meter| {
        let mut studio = game(assets);
        studio.publish(&studio.path("old"));
        meter.time(|| load_all(studio.builtin()));
    });
    growth("bundle/load-loose", "assets", 2000, |assets, meter| {
        let studio = game(assets);
        meter.time(|| load_all(Bundle::loose(studio.path("old")).unwrap()));
    });
    growth("bundle/scene", "nodes", 5000, |nodes, meter| {
        let xml = scene_xml(nodes, nodes / 10);
        let walk = || Scene::from_xml(xml.as_bytes())?.instantiate(|_| Some(()));
        assert!(meter.time(|| walk().unwrap().steps().count()) > nodes);
    });
    for (shape, new_bytes) in shapes::SHAPES {
        let name = format!("bundle/shape/{shape}");
        let size = || shapes::publish(shape).download_size(drop);
        let limit = new_bytes * 11 / 10 + 200_000;
        bound(&name, "bytes downloaded", limit, size);
    }
    publish_time();
}

fn publish_time() {
    let released = env::var_os("SORTIE_RELEASED_BUNDLE");
    let Some(([old, new], released)) = harness::assets().zip(released) else {
        return eprintln!("bundle/publish-time needs --assets and SORTIE_RELEASED_BUNDLE");
    };
    let publish = |program: &OsStr, meter: &mut Meter| {
        let studio = Studio::default();
        for (source, release, meter) in [(&old, "1", &mut Meter::default()), (&new, "2", meter)] {
            let mut command = Command::new(program);
            command.arg("publish").arg(source).arg(studio.path("site"));
            command.arg("--key").arg(studio.path("secret"));
            meter.run(command.args(["--release", release]));
        }
    };
    let ours = harness::sortie_bundle();
    let programs = [&*released, ours.get_program()];
    against("bundle/publish-time", "version 0.1", 2, programs, publish);
}

fn game(assets: usize) -> Studio {
    let studio = Studio::default();
    generate(&studio.path(""), assets);
    studio
}

fn load_all(bundle: Bundle) {
    let names = bundle.list("").unwrap();
    let loader = Loader::new(bundle, |_, bytes| io::Result::Ok(bytes.to_vec()));
    let loaded = loader.load(&names).wait().unwrap();
    assert_eq!(loaded.iter().count(), names.len());
}
