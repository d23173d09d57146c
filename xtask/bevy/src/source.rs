//! Bevy's `AssetServer` over a bundle. This is the file to copy into a game.

use std::path::{Path, PathBuf};

use bevy::asset::io::{
    AssetReader, AssetReaderError, AssetSourceBuilder, PathStream, Reader, VecReader,
};
use bevy::tasks::futures_lite::stream;
use sortie_bundle::{Error, Updater};

/// A source that reads what is installed, and so follows each update as it finishes.
pub fn installed(updater: Updater) -> AssetSourceBuilder {
    AssetSourceBuilder::new(move || {
        let updater = updater.clone();
        Box::new(Installed { updater })
    })
}

struct Installed {
    updater: Updater,
}

impl Installed {
    fn read_asset(&self, name: &str) -> Result<VecReader, AssetReaderError> {
        let assets = self.updater.installed();
        let bytes = assets.read(name).map_err(to_bevy_error)?;
        Ok(VecReader::new(bytes.into()))
    }

    /// The names of all assets in `folder`, and in the folders below it.
    fn names_under(&self, folder: &Path) -> Result<Vec<String>, AssetReaderError> {
        let assets = self.updater.installed();
        let prefix = asset_name(folder) + "/";
        // The top folder's name is empty, and its prefix must be empty too.
        let prefix = prefix.trim_start_matches('/');
        assets.list(prefix).map_err(to_bevy_error)
    }
}

impl AssetReader for Installed {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.read_asset(&asset_name(path))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let name = asset_name(path) + ".meta";
        self.read_asset(&name)
    }

    /// Bevy walks folders to the bottom, so it may be given all their files at once.
    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        let mut names = self.names_under(path)?;
        names.retain(|name| !name.ends_with(".meta"));
        let paths = names.into_iter().map(PathBuf::from);
        Ok(Box::new(stream::iter(paths)))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        let names = self.names_under(path)?;
        Ok(!names.is_empty())
    }
}

/// A bundle's names have forward slashes on every platform.
fn asset_name(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn to_bevy_error(error: Error) -> AssetReaderError {
    match error {
        Error::NotFound { name } => AssetReaderError::NotFound(name.into()),
        error => std::io::Error::from(error).into(),
    }
}
