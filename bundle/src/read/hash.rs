//! Telling whether an asset has changed, without reading it.

use std::io::BufRead;

use super::{Bundle, Content};
use crate::error::At;
use crate::format::manifest::{Release, hash};
use crate::{Result, name};

impl Bundle {
    /// A hash of an asset's bytes, whether or not it is downloaded. It is the same in every bundle
    /// that gives those bytes, under any name, so it tells what to reload after an update.
    ///
    /// ```no_run
    /// # fn reload(_: &str) {}
    /// # let old = sortie_bundle::Bundle::open("game.pack")?;
    /// # let new = old.clone();
    /// for name in new.list("ui/")? {
    ///     if !old.contains(&name)? || old.hash(&name)? != new.hash(&name)? {
    ///         reload(&name);
    ///     }
    /// }
    /// # Ok::<(), sortie_bundle::Error>(())
    /// ```
    ///
    /// It is BLAKE3 over the BLAKE3 hashes of the asset's blocks. The first call on a release reads
    /// its manifest, and later calls only look the name up. A loose bundle reads the file each time.
    ///
    /// # Errors
    ///
    /// [`Error::NotFound`](crate::Error::NotFound), or [`Error::Damaged`](crate::Error::Damaged) if
    /// the catalog is.
    pub fn hash(&self, name: &str) -> Result<[u8; 32]> {
        let Content::Packs(packs) = &self.content else {
            let (mut stream, mut hashes) = (self.stream(name)?, Vec::new());
            while let block @ [_, ..] = stream.fill_buf().at(name.as_ref())? {
                let len = block.len();
                hashes.extend(hash(block));
                stream.consume(len);
            }
            return Ok(hash(&hashes));
        };
        let blocks = packs.get(&name::normalize(name), &self.preference)?.blocks;
        let all = packs.catalog.hashes.get_or_init(|| {
            let release = Release::of(&packs.catalog)?;
            Ok(release.manifest.blocks().map(|block| block.hash).collect())
        });
        let own = blocks.first as usize..blocks.first as usize + blocks.count();
        let own = all.as_ref().ok().and_then(|all| all.get(own));
        let own = own.ok_or_else(|| packs.catalog_damaged(name))?;
        Ok(hash(own.as_flattened()))
    }
}
