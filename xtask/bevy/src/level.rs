//! A level as a Bevy asset.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AsyncReadExt, LoadContext};
use bevy::prelude::*;

/// An asset type of the game's own: a map, as rows of text.
#[derive(Asset, TypePath)]
pub struct Level(pub String);

#[derive(Default, TypePath)]
pub struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = Level;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, file: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<Level> {
        let mut text = String::new();
        file.read_to_string(&mut text).await?;
        Ok(Level(text))
    }

    fn extensions(&self) -> &[&str] {
        &["level"]
    }
}
