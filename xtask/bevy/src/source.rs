//! Bevy's `AssetServer` over a bundle. This is the file to copy into a game.

use std::path::Path;

use bevy::asset::io::{
    AssetReader, AssetReaderError, AssetSourceBuilder, PathStream, Reader, VecReader,
};
use bevy::tasks::futures_lite::stream;
use sortie_bundle::{Error, Updater};

/// A source that reads what is installed, and so follows each update as it finishes.
pub fn installed(updater: Updater) -> AssetSourceBuilder {
    AssetSourceBuilder::new(move || Box::new(Installed(updater.clone())))
}

struct Installed(Updater);

impl Installed {
    fn bytes(&self, name: String) -> Result<VecReader, AssetReaderError> {
        let bytes = self.0.installed().read(&name).map_err(convert)?;
        Ok(VecReader::new(bytes.into()))
    }

    fn under(&self, folder: &Path) -> Result<Vec<String>, AssetReaderError> {
        let (assets, prefix) = (self.0.installed(), name(folder) + "/");
        assets.list(prefix.trim_start_matches('/')).map_err(convert)
    }
}

impl AssetReader for Installed {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.bytes(name(path))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.bytes(name(path) + ".meta")
    }

    /// Bevy walks folders to the bottom, so it may be given all their files at once.
    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        let mut files = self.under(path)?;
        files.retain(|name| !name.ends_with(".meta"));
        Ok(Box::new(stream::iter(files.into_iter().map(Into::into))))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        Ok(!self.under(path)?.is_empty())
    }
}

fn name(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn convert(error: Error) -> AssetReaderError {
    match error {
        Error::NotFound { name } => AssetReaderError::NotFound(name.into()),
        error => std::io::Error::from(error).into(),
    }
}
