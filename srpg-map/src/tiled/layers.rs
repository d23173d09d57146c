//! Reads a map's tile layers, within bounds.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::error::Cause;
use super::layer_data::decode;
use super::xml::{Element, Xml};
use crate::{Cell, MAX_COORDINATE};

/// The most cells in all of a map's tile layers together, empty ones included.
pub const MAX_TILES: usize = 1 << 24;

/// Clears the three flips and the 120° turn of a hexagon, and leaves the tile's global id.
pub(super) const GID_MASK: u32 = 0x0FFF_FFFF;

/// A tile in a cell of a layer.
pub(super) struct Placed {
    pub cell: Cell,
    /// The layer's place among the tile layers, from the bottom.
    pub layer: u32,
    pub gid: u32,
}

#[derive(Default)]
pub(super) struct Layers {
    /// Whether tiles come in chunks. If not, they fill their layer.
    pub is_infinite: bool,
    /// From the bottom.
    pub names: Vec<String>,
    pub placed: Vec<Placed>,
    /// The cells of the layers and chunks so far.
    cells: u64,
}

impl Layers {
    /// Reads the rest of a `<layer>`.
    pub fn read(&mut self, xml: &mut Xml<'_>, layer: &Element<'_>) -> Result<(), Cause> {
        self.names
            .push(layer.text("name")?.unwrap_or_default().into());
        while let Some(child) = xml.child(&mut String::new())? {
            match child.name() {
                "data" if self.is_infinite => self.chunks(xml, &child)?,
                "data" => self.block(xml, (0, 0), layer, &child)?,
                _ => xml.skip(&child)?,
            }
        }
        Ok(())
    }

    fn chunks(&mut self, xml: &mut Xml<'_>, data: &Element<'_>) -> Result<(), Cause> {
        let mut text = String::new();
        while let Some(chunk) = xml.child(&mut text)? {
            let origin = (chunk.required("x")?, chunk.required("y")?);
            self.block(xml, origin, &chunk, data)?;
        }
        match text.trim() {
            "" => Ok(()),
            _ => Err("the map is infinite, but a layer has tiles outside any <chunk>".into()),
        }
    }

    /// Reads the rest of the open element as tiles, with the size of `sized` and format of `data`.
    fn block(
        &mut self,
        xml: &mut Xml<'_>,
        origin: Cell,
        sized: &Element<'_>,
        data: &Element<'_>,
    ) -> Result<(), Cause> {
        let (width, height) = (sized.required("width")?, sized.required("height")?);
        let cells = self.admit(origin, width, height)?;
        let (mut text, mut gids) = (String::new(), Vec::new());
        while let Some(tile) = xml.child(&mut text)? {
            gids.push(tile.optional("gid")?.unwrap_or(0));
            xml.skip(&tile)?;
        }
        if let Some(encoding) = data.text("encoding")? {
            let compression = data.text("compression")?.unwrap_or_default();
            gids = decode(&text, &encoding, &compression, cells)?;
        }
        if gids.len() != cells {
            let only = (gids.len() < cells).then(|| format!("only {}", gids.len()));
            let found = only.as_deref().unwrap_or("more");
            let needs = format!("a layer of {width} by {height} needs {cells} tiles");
            return Err(format!("{needs}, but its data has {found}").into());
        }
        let layer = self.names.len() as u32 - 1;
        let tiles = (0_u32..).zip(gids).map(|(nth, gid)| Placed {
            cell: (
                origin.0 + (nth % width) as i32,
                origin.1 + (nth / width) as i32,
            ),
            layer,
            gid: gid & GID_MASK,
        });
        self.placed.extend(tiles.filter(|tile| tile.gid != 0));
        Ok(())
    }

    /// Counts a block against the limits before its data is read, and gives its cells.
    fn admit(&mut self, (x, y): Cell, width: u32, height: u32) -> Result<usize, Cause> {
        let cells = u64::from(width) * u64::from(height);
        self.cells = self.cells.saturating_add(cells);
        if self.cells > MAX_TILES as u64 {
            return Err(format!("the tile layers are past the limit of {MAX_TILES} cells").into());
        }
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u32 {
            return Err(crate::Error::TooFar((x, y)).into());
        }
        Ok(cells as usize)
    }
}
