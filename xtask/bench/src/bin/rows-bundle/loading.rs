//! The row on loading a scene's assets.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use assets_manager::source::{FileSystem, Source, Zip};
use assets_manager::{AssetCache, BoxedError, FileAsset};
use harness::bundle::content;
use harness::{BatchSize, Bencher, Row};
use sortie_bundle::scene::Scene;
use sortie_bundle::{Bundle, Loader};
use zip::CompressionMethod::{Stored, Zstd};

use crate::archives::write_zip;
use crate::release::Release;

const ASSETS: usize = 1000;

/// Decoding is one pass into a buffer of its own, as for vertices. A heavier decoder would take
/// the same time for everyone, and hide the loaders.
#[derive(PartialEq)]
struct Model(Vec<u32>);

impl Model {
    fn decode(bytes: &[u8]) -> Result<Self, BoxedError> {
        let words = bytes.as_chunks().0.iter();
        Ok(Self(words.map(|&word| u32::from_le_bytes(word)).collect()))
    }
}

impl FileAsset for Model {
    const EXTENSION: &str = "bin";

    fn from_bytes(bytes: Cow<[u8]>) -> Result<Self, BoxedError> {
        Self::decode(&bytes)
    }
}

pub fn load(row: &Row, release: &Release) {
    // An even sample of the release, under names that `assets_manager` can use as ids.
    let folder = harness::scratch();
    let source = folder.path().join("source");
    let files: Vec<_> = release.files.values().collect();
    let sample: Vec<_> = (0..ASSETS)
        .map(|index| files[index * files.len() / ASSETS])
        .collect();
    for (index, bytes) in sample.iter().enumerate() {
        content::write(&source, &format!("models/{index}.bin"), bytes);
    }
    let level = Release::read(source);
    let pack = level.pack(folder.path());
    let [stored, zstd] = ["stored.zip", "zstd.zip"].map(|name| folder.path().join(name));
    write_zip(&level.folder, &stored, Stored);
    write_zip(&level.folder, &zstd, Zstd);
    let scene = &Scene::from_xml(content::scene_xml(ASSETS, ASSETS).as_bytes()).unwrap();
    let models: Vec<_> = sample
        .iter()
        .map(|bytes| Model::decode(bytes).unwrap())
        .collect();

    let open = || {
        Loader::new(Bundle::open(&pack).unwrap(), |_, bytes| {
            Model::decode(&bytes)
        })
    };
    let ours = |loader: &mut Loader<Model>| {
        let names = scene.resources().map(|name| format!("models/{name}.bin"));
        loader.load(names).wait().unwrap()
    };
    assert!(
        ours(&mut open())
            .iter()
            .map(|(_, model)| &**model)
            .eq(&models)
    );

    // SAFETY: nothing writes to the file while it is mapped.
    let mapped = || unsafe { Zip::mmap(&stored) }.unwrap();
    row.case(level.describe())
        .ours(|bencher| bencher.iter_batched_ref(open, ours, BatchSize::PerIteration))
        .peer(
            "assets_manager, folder",
            peer(scene, &models, || FileSystem::new(&level.folder).unwrap()),
        )
        .peer(
            "assets_manager, stored zip",
            peer(scene, &models, || Zip::open(&stored).unwrap()),
        )
        .peer(
            "assets_manager, zstd zip",
            peer(scene, &models, || Zip::open(&zstd).unwrap()),
        )
        .peer(
            "assets_manager, mapped stored zip",
            peer(scene, &models, mapped),
        )
        .run();
}

/// As for Sortie, opening the source and freeing the assets are not timed.
fn peer<S: Source + Send + Sync + 'static>(
    scene: &Scene,
    models: &[Model],
    source: impl Fn() -> S,
) -> impl FnMut(&mut Bencher) {
    let open = move || AssetCache::without_hot_reloading(source());
    let threads = thread::available_parallelism().unwrap().get();
    let load = move |cache: &mut AssetCache| {
        let ids: Vec<_> = scene
            .resources()
            .map(|name| format!("models.{name}"))
            .collect();
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some(id) = ids.get(next.fetch_add(1, Ordering::Relaxed)) {
                cache.load_expect::<Model>(id);
            }
        };
        thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    };
    let mut cache = open();
    load(&mut cache);
    for (index, model) in models.iter().enumerate() {
        assert!(
            *cache
                .get::<Model>(&format!("models.{index}"))
                .unwrap()
                .read()
                == *model
        );
    }
    move |bencher| bencher.iter_batched_ref(&open, load, BatchSize::PerIteration)
}
