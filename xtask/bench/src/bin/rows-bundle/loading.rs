//! The row on loading a scene's assets.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use assets_manager::source::{FileSystem, Source, Zip};
use assets_manager::{AssetCache, BoxedError, FileAsset};
use harness::{Row, Work, content, with_setup};
use sortie_bundle::scene::Scene;
use sortie_bundle::{Bundle, Bytes, Loader};
use zip::CompressionMethod::{Stored, Zstd};

use crate::archives::write_zip;
use crate::release::Release;

const ASSETS: usize = 1000;

/// Decoding is one pass into a buffer of its own, as for vertices. A heavier decoder would take
/// the same time for everyone, and hide the loaders.
#[derive(PartialEq)]
struct Model(Vec<u32>);

impl FileAsset for Model {
    const EXTENSION: &str = "bin";

    fn from_bytes(bytes: Cow<[u8]>) -> Result<Self, BoxedError> {
        let words = bytes.as_chunks().0.iter();
        Ok(Self(words.map(|&word| u32::from_le_bytes(word)).collect()))
    }
}

pub fn load(row: &Row, release: &Release) {
    // An even sample of the release, under names that `assets_manager` can use as ids.
    let source = harness::scratch();
    let (files, mut models) = (Vec::from_iter(release.files.values()), Vec::new());
    for index in 0..ASSETS {
        let bytes = files[index * files.len() / ASSETS];
        content::write(source.path(), &format!("models/{index}.bin"), bytes);
        models.push(Model::from_bytes(bytes.into()).unwrap());
    }
    let level = Release::read(source.path().into());
    let pack = level.pack();
    let [stored, zstd] = [Stored, Zstd].map(|method| write_zip(&level, method));
    let scene = &Scene::from_xml(content::scene_xml(ASSETS, ASSETS).as_bytes()).unwrap();

    let decode = |_: &str, bytes: Bytes| Model::from_bytes(Cow::Borrowed(&bytes));
    let open = || Loader::new(Bundle::open(&pack).unwrap(), decode);
    let ours = |loader: &mut Loader<Model>| {
        let names = scene.resources().map(|name| format!("models/{name}.bin"));
        loader.load(names).wait().unwrap()
    };
    let loaded = ours(&mut open());
    assert!(loaded.iter().map(|(_, model)| &**model).eq(&models));
    drop(loaded);

    let folder = peer(scene, &models, || FileSystem::new(&level.folder).unwrap());
    let zip = |file| peer(scene, &models, move || Zip::open(file).unwrap());
    // SAFETY: nothing writes to the file while it is mapped.
    let mapped = peer(scene, &models, || unsafe { Zip::mmap(&stored) }.unwrap());
    row.case(level.describe(), with_setup(open, ours))
        .peer("assets_manager, folder", folder)
        .peer("assets_manager, stored zip", zip(&stored))
        .peer("assets_manager, zstd zip", zip(&zstd))
        .peer("assets_manager, mapped stored zip", mapped)
        .run();
}

/// As for Sortie, opening the source and freeing the assets are not timed.
fn peer<S>(scene: &Scene, models: &[Model], source: impl Fn() -> S) -> impl Work
where
    S: Source + Send + Sync + 'static,
{
    let open = move || AssetCache::without_hot_reloading(source());
    let threads = thread::available_parallelism().unwrap().get();
    let load = move |cache: &mut AssetCache| {
        let ids = Vec::from_iter(scene.resources().map(|name| format!("models.{name}")));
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
        let found = cache.get::<Model>(&format!("models.{index}")).unwrap();
        assert!(*found.read() == *model);
    }
    with_setup(open, load)
}
