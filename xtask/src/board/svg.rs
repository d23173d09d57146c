//! A picture as SVG: its geometry. The markup is in `templates/picture.svg`.

use askama::Template;
use sortie_srpg_map::{Cell, Grid, Layout, Pixel, Projection, Team, Wall};

use super::picture::{Picture, look, printable};

const MARGIN: f32 = 20.0;
/// Generous guesses at a letter's width, for fonts differ between viewers.
const CAPTION_LETTER: f32 = 8.0;
const TITLE_LETTER: f32 = 12.0;

#[derive(Template)]
#[template(path = "picture.svg")]
struct Svg<'a> {
    picture: &'a Picture,
    screen: Projection,
    /// The page's width and height, and where on it the screen's (0, 0) lies.
    size: Pixel,
    origin: Pixel,
}

impl Picture {
    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        let cell_size = match self.map.grid() {
            Grid::Hex(Layout::OddRows | Layout::EvenRows) => (42.0, 48.0),
            Grid::Hex(_) => (48.0, 42.0),
            Grid::Staggered(_) => (56.0, 56.0),
            _ => (40.0, 40.0),
        };
        let screen = Projection::new(self.map.grid(), cell_size);
        let corners = || self.cells().flat_map(|it| screen.corners(it.0));
        let extent = |axis: fn(Pixel) -> f32| {
            let [first, last] = [f32::min, f32::max].map(|pick| corners().map(axis).reduce(pick));
            first.zip(last).map_or((0.0, 0.0), |(a, b)| (a, b - a))
        };
        let ((left, map_width), (top, map_height)) = (extent(|it| it.0), extent(|it| it.1));
        let title_width = self.title.chars().count() as f32 * TITLE_LETTER;
        let caption_width = self.caption.chars().count() as f32 * CAPTION_LETTER;
        let width = map_width.max(title_width).max(caption_width);
        let height = map_height + if self.caption.is_empty() { 0.0 } else { MARGIN };
        let svg = Svg {
            picture: self,
            screen,
            size: (width + 2.0 * MARGIN, height + 3.5 * MARGIN),
            origin: (
                MARGIN + (width - map_width) / 2.0 - left,
                2.5 * MARGIN - top,
            ),
        };
        printable(&svg.to_string())
    }
}

impl Svg<'_> {
    fn shows(&self, (x, y): &Cell) -> bool {
        self.picture.view.0.contains(x) && self.picture.view.1.contains(y)
    }

    /// The transform to the middle of a cell.
    fn at(&self, &cell: &Cell) -> String {
        format!("translate{:?}", self.screen.centre(cell))
    }

    /// The middles of those `cells` that are in view.
    fn centres(&self, cells: &[Cell]) -> Vec<Pixel> {
        let shown = cells.iter().filter(|cell| self.shows(cell));
        shown.map(|&cell| self.screen.centre(cell)).collect()
    }

    /// The side that two cells share.
    fn side(&self, &a: &Cell, &b: &Cell) -> Vec<Pixel> {
        let is_shared = |corner: &Pixel| self.screen.corners(b).any(|it| it == *corner);
        self.screen.corners(a).filter(is_shared).collect()
    }

    /// A line from one cell to another, with a point halfway.
    fn across(&self, &from: &Cell, &to: &Cell) -> [Pixel; 3] {
        let [a, b] = [from, to].map(|cell| self.screen.centre(cell));
        [a, (a.0.midpoint(b.0), a.1.midpoint(b.1)), b]
    }

    /// Each cell with a lower neighbour, that neighbour, and how much lower it is.
    fn cliffs(&self) -> impl Iterator<Item = (Cell, Cell, u8)> {
        let map = &self.picture.map;
        let cliff = |a, b| Some((a, b, map.height(a)?.checked_sub(map.height(b)?)?));
        let cliffs = move |(a, _)| map.grid().neighbours(a).filter_map(move |b| cliff(a, b));
        self.picture.cells().flat_map(cliffs).filter(|it| it.2 > 0)
    }

    /// A token's team, and the way from the middle of its top left cell to its own middle.
    fn token(&self, &cell: &Cell) -> (Option<Team>, (u32, u32)) {
        let (map, half) = (&self.picture.map, |cells: u8| 20 * u32::from(cells - 1));
        let object = map.object_at(cell);
        let (width, height) = object.and_then(|it| map.size(it.id)).unwrap_or((1, 1));
        (object.and_then(|it| it.team), (half(width), half(height)))
    }
}
