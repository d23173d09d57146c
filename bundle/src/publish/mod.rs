//! The studio's side: a source folder becomes a built-in file, or a release on a site.

mod builtin;
mod changes;
mod history;
mod key;
pub(crate) mod pipeline;
pub(crate) mod prune;
pub(crate) mod release;
mod shelf;
mod stocker;

use std::path::Path;

pub use key::SecretKey;
pub use prune::{Pruned, prune};
pub use release::{DELTA_RELEASES, PublishOptions, Published, publish};

use crate::Job;
use crate::format::catalog::Origin;
use crate::format::manifest::{Block, Manifest, Release};
use builtin::BuiltinFile;
use pipeline::{Input, Piece};

/// What [`pack`] made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packed {
    /// The number of source files.
    pub assets: usize,
    /// Their size, in bytes.
    pub source_size: u64,
    /// The size of the built-in file, in bytes.
    pub file_size: u64,
}

/// Packs the folder `source` into the built-in `file` of a game that never updates.
///
/// The same source always gives the same bytes. `file` is replaced only once the new one is whole
/// and synced. Progress counts the source's bytes.
#[doc(alias = "BuildAssetBundles")]
pub fn pack(source: impl AsRef<Path>, file: impl AsRef<Path>) -> Job<Packed> {
    let (source, file) = (source.as_ref().to_owned(), file.as_ref().to_owned());
    Job::spawn("sortie-pack", move |reporter| {
        let input = Input::scan(&source, [&*file])?;
        let mut builtin = BuiltinFile::create(&file)?;
        let block = |piece: &Piece| Block {
            hash: piece.hash,
            whole: None,
        };
        let blocks = |pieces: &[Piece]| Ok(pieces.iter().map(block).collect());
        let assets = input.run(Some(&mut builtin), reporter, blocks, Ok)?;
        let release = Release::encode(Manifest {
            assets,
            ..Manifest::default()
        })?;
        let origin = Origin {
            installed: input.builtin_groups(),
            ..Origin::default()
        };
        let file_size = builtin.seal(&release, origin)?;
        builtin.put_in_place()?;
        Ok(Packed {
            assets: release.manifest.assets.len(),
            source_size: input.size(),
            file_size,
        })
    })
}
