//! A world of a million cells, made from noise as a game's generator would make it.

use fastrand::Rng;
use sortie_srpg_map::{Cell, Grid, Map, Terrain};

const SIDE: i32 = 1000;
const TERRAIN_KINDS: f32 = 8.0;
const HEIGHT_LEVELS: f32 = 32.0;

/// The width of each layer's hills, in cells. A layer with wider hills has more weight.
const LAYER_WIDTHS: [usize; 4] = [64, 32, 16, 8];

/// A map with terrain in patches, and smooth heights.
pub fn world() -> Map {
    let mut rng = Rng::with_seed(4);
    let climate = Noise::new(&mut rng);
    let elevation = Noise::new(&mut rng);

    let terrain_at = |cell| {
        let kind = climate.at(cell) * TERRAIN_KINDS;
        Some(Terrain(kind as u8))
    };
    let mut map = Map::from_fn(Grid::Square, 0..SIDE, 0..SIDE, terrain_at).unwrap();
    for y in 0..SIDE {
        for x in 0..SIDE {
            let height = elevation.at((x, y)) * HEIGHT_LEVELS;
            map.set_height((x, y), height as u8).unwrap();
        }
    }
    map
}

/// Fractal value noise: a weighted mean of layers, from coarse to fine.
struct Noise {
    layers: [Layer; LAYER_WIDTHS.len()],
}

impl Noise {
    fn new(rng: &mut Rng) -> Self {
        Self {
            layers: LAYER_WIDTHS.map(|width| Layer::new(width, rng)),
        }
    }

    /// A number from 0 to 1, which is close to that of the cell's neighbours.
    fn at(&self, cell: Cell) -> f32 {
        let mut sum = 0.0;
        let mut total_weight = 0.0;
        for layer in &self.layers {
            let weight = layer.width as f32;
            sum += weight * layer.at(cell);
            total_weight += weight;
        }
        sum / total_weight
    }
}

/// Random numbers at the corners of large squares, with slopes between them.
struct Layer {
    /// The width of a square, in cells.
    width: usize,
    /// By row, and then by column.
    corners: Vec<Vec<f32>>,
}

impl Layer {
    fn new(width: usize, rng: &mut Rng) -> Self {
        let corners_per_side = SIDE as usize / width + 2;
        let mut corners = vec![vec![0.0; corners_per_side]; corners_per_side];
        for row in &mut corners {
            row.fill_with(|| rng.f32());
        }
        Self { width, corners }
    }

    fn at(&self, (x, y): Cell) -> f32 {
        let column = x as usize / self.width;
        let row = y as usize / self.width;
        let across = (x as f32 / self.width as f32).fract();
        let down = (y as f32 / self.width as f32).fract();

        let above = &self.corners[row];
        let below = &self.corners[row + 1];
        let top = interpolate(above[column], above[column + 1], across);
        let bottom = interpolate(below[column], below[column + 1], across);
        interpolate(top, bottom, down)
    }
}

fn interpolate(from: f32, to: f32, fraction: f32) -> f32 {
    from + (to - from) * fraction
}
