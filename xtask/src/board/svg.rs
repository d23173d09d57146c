//! A picture as an SVG page. The markup is in `templates/picture.svg`.

use askama::Template;
use sortie_srpg_map::{Grid, Layout, Pixel, Projection};

use super::picture::{Picture, printable};
use super::shapes::Shapes;

// All lengths are in pixels.
const MARGIN: f32 = 20.0;
const TITLE_HEIGHT: f32 = 30.0;
const CAPTION_HEIGHT: f32 = 20.0;
// Generous guesses at the width of a letter, since fonts differ between viewers.
const TITLE_LETTER_WIDTH: f32 = 12.0;
const CAPTION_LETTER_WIDTH: f32 = 8.0;

/// Its `Display` is the SVG document.
#[derive(Template)]
#[template(path = "picture.svg")]
struct Page<'a> {
    title: &'a str,
    caption: &'a str,
    width: f32,
    height: f32,
    /// Where on the page the projection's (0, 0) lies.
    origin: Pixel,
    shapes: Shapes<'a>,
}

/// The stretch of one axis that the map covers.
struct Extent {
    start: f32,
    length: f32,
}

impl Picture {
    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        let grid = self.map.grid();
        let projection = Projection::new(grid, cell_size(grid));

        let mut corners = Vec::new();
        for (cell, _) in self.cells() {
            corners.extend(projection.corners(cell));
        }
        let across = Extent::of(corners.iter().map(|&(x, _)| x));
        let down = Extent::of(corners.iter().map(|&(_, y)| y));

        let title_width = self.title.chars().count() as f32 * TITLE_LETTER_WIDTH;
        let caption_width = self.caption.chars().count() as f32 * CAPTION_LETTER_WIDTH;
        let content_width = across.length.max(title_width).max(caption_width);
        let mut content_height = TITLE_HEIGHT + down.length;
        if !self.caption.is_empty() {
            content_height += CAPTION_HEIGHT;
        }

        // The map is centred, under the title.
        let map_left = MARGIN + (content_width - across.length) / 2.0;
        let map_top = MARGIN + TITLE_HEIGHT;
        let page = Page {
            title: &self.title,
            caption: &self.caption,
            width: content_width + 2.0 * MARGIN,
            height: content_height + 2.0 * MARGIN,
            origin: (map_left - across.start, map_top - down.start),
            shapes: Shapes::new(self, projection),
        };
        printable(&page.to_string())
    }
}

/// The width and height of a cell.
fn cell_size(grid: Grid) -> Pixel {
    match grid {
        Grid::Hex(Layout::OddRows | Layout::EvenRows) => (42.0, 48.0),
        Grid::Hex(_) => (48.0, 42.0),
        Grid::Staggered(_) => (56.0, 56.0),
        _ => (40.0, 40.0),
    }
}

impl Extent {
    /// From the least to the greatest of `values`. It is empty if there are none.
    fn of(values: impl Iterator<Item = f32> + Clone) -> Self {
        let least = values.clone().reduce(f32::min).unwrap_or(0.0);
        let greatest = values.reduce(f32::max).unwrap_or(0.0);
        Self {
            start: least,
            length: greatest - least,
        }
    }
}
