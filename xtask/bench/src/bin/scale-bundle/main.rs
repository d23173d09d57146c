//! The main features of `sortie-bundle` at two sizes, and the bounds on an update's cost.

mod bounds;
mod moves;

use std::io;

use fastrand::Rng;
use harness::Scale;
use harness::bundle::content::{media, scene_xml, text, write};
use harness::bundle::{Host, Studio, update};
use sortie_bundle::{Bundle, Loader, scene::Scene};

#[global_allocator]
static HEAP: harness::Heap = harness::Heap::new(harness::PeakAlloc);

fn main() {
    let scale = Scale::new(&HEAP);
    scale.feature("bundle/publish", "assets", 2000, |assets, meter| {
        let mut studio = game(assets);
        meter.time(|| ["old", "new"].map(|name| studio.publish(&studio.path(name))));
    });
    scale.feature("bundle/update", "assets", 2000, |assets, meter| {
        let mut studio = game(assets);
        let _ = ["old", "new"].map(|name| studio.publish(&studio.path(name)));
        let url = Host::serve(&studio.path("site")).unwrap().url();
        meter.time(|| update(&studio.updater(Some(studio.builtin()), &studio.path("store"), &url)));
    });
    scale.feature("bundle/load-packed", "assets", 2000, |assets, meter| {
        let mut studio = game(assets);
        studio.publish(&studio.path("old"));
        meter.time(|| assert_eq!(load_all(studio.builtin()), assets));
    });
    scale.feature("bundle/load-loose", "assets", 2000, |assets, meter| {
        let studio = game(assets);
        meter.time(|| assert_eq!(load_all(Bundle::loose(studio.path("old")).unwrap()), assets));
    });
    scale.feature("bundle/scene", "nodes", 5000, |nodes, meter| {
        let xml = scene_xml(nodes, nodes / 10);
        let walk = || Scene::from_xml(xml.as_bytes())?.instantiate(|_| Some(()));
        assert!(meter.time(|| walk().unwrap().steps().count()) > nodes);
    });
    bounds::check(&scale);
    moves::check(&scale);
}

/// Small assets in the folders `old` and `new`. One in ten differs between them.
fn game(assets: usize) -> Studio {
    let (studio, rng) = (Studio::default(), &mut Rng::with_seed(2));
    for index in 0..assets {
        let (name, size) = (format!("{}/{index}", index / 100), rng.usize(200..4000));
        let mut bytes = [text, media, media][index % 3](rng, size);
        write(&studio.path("old"), &name, &bytes);
        bytes[size / 2] ^= u8::from(index % 10 == 0);
        write(&studio.path("new"), &name, &bytes);
    }
    studio
}

fn load_all(bundle: Bundle) -> usize {
    let names = bundle.list("").unwrap();
    let loader = Loader::new(bundle, |_, bytes| io::Result::Ok(bytes.to_vec()));
    loader.load(names).wait().unwrap().iter().count()
}
