//! A picture as SVG. The colours and the emblems are in `style.svg`.

use sortie_srpg_map::{Cell, Grid, Layout, Pixel, Projection, Wall};

use super::picture::{Picture, look, printable};

const MARGIN: f32 = 20.0;
const MIN_WIDTH: f32 = 440.0;
const LINE_HEIGHT: f32 = 20.0;
/// Generous guesses at a letter's width, for fonts differ between viewers.
const CAPTION_LETTER: f32 = 8.0;
const TITLE_LETTER: f32 = 12.0;
const STYLE: &str = include_str!("style.svg");

impl Picture {
    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        let corners = || self.cells().flat_map(|it| self.screen().corners(it.0));
        let extent = |axis: fn(Pixel) -> f32| {
            let [first, last] = [f32::min, f32::max].map(|pick| corners().map(axis).reduce(pick));
            first.zip(last).map_or((0.0, 0.0), |(a, b)| (a, b - a))
        };
        let ((left, map_width), (top, map_height)) = (extent(|it| it.0), extent(|it| it.1));
        let title_width = self.title.chars().count() as f32 * TITLE_LETTER;
        let inner = map_width.max(MIN_WIDTH).max(title_width);
        let (mut caption, mut bottom) = (String::new(), 2.5 * MARGIN + map_height);
        for line in textwrap::wrap(&self.caption, (inner / CAPTION_LETTER) as usize) {
            bottom += LINE_HEIGHT;
            let (y, line) = (bottom + 4.0, escape(&line));
            caption += &format!(r#"<text class="caption" x="{MARGIN}" y="{y}">{line}</text>"#);
        }
        let (width, height) = (inner + 2.0 * MARGIN, bottom + MARGIN);
        let (x, y) = ((width - map_width) / 2.0 - left, 2.5 * MARGIN - top);
        let title = escape(&self.title);
        let board = self.ground() + &self.walls_and_links() + &self.pieces();
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}">
<title>{title}</title>
{STYLE}<rect class="page" width="{width}" height="{height}" rx="10"/>
<text class="title" x="{MARGIN}" y="35">{title}</text>
<g class="board" transform="translate({x} {y})">
{board}</g>
{caption}
</svg>
"#
        )
    }

    fn screen(&self) -> Projection {
        let size = match self.map.grid() {
            Grid::Hex(Layout::OddRows | Layout::EvenRows) => (42.0, 48.0),
            Grid::Hex(_) => (48.0, 42.0),
            Grid::Staggered(_) => (56.0, 56.0),
            _ => (40.0, 40.0),
        };
        Projection::new(self.map.grid(), size)
    }

    fn shows(&self, (x, y): Cell) -> bool {
        self.view.0.contains(&x) && self.view.1.contains(&y)
    }

    /// `inner` around the middle of a cell, if that is in view.
    fn on(&self, cell: Cell, inner: &str) -> String {
        let (x, y) = self.screen().centre(cell);
        match self.shows(cell) {
            true => format!("<g transform=\"translate({x} {y})\">{inner}</g>\n"),
            false => String::new(),
        }
    }

    /// The cells with what lies over them, then the cliffs between them.
    fn ground(&self) -> String {
        let (map, screen) = (&self.map, self.screen());
        let (x, y) = screen.centre((0, 0));
        let outline = path(screen.corners((0, 0)).map(|it| (it.0 - x, it.1 - y)));
        let mut cells = format!("<defs><path id=\"cell\" d=\"{outline}z\"/></defs>\n");
        let mut cliffs = String::new();
        for (cell, terrain) in self.cells() {
            let (name, _) = look(terrain);
            let mut inner = format!(r##"<use href="#cell" class="{name}"/><use href="#{name}"/>"##);
            for (class, ..) in self.overlays(cell).rev() {
                inner += &format!(r##"<use href="#cell" class="{class}"/>"##);
            }
            if let Some(height @ 1..) = map.height(cell) {
                inner += &format!(r#"<text class="height" x="11" y="-7">{height}</text>"#);
                for next in map.grid().neighbours(cell) {
                    let drop = height.saturating_sub(map.height(next).unwrap_or(height));
                    if drop > 0 {
                        let (side, width) = (self.side(cell, next), drop.min(3) * 2);
                        let style = format!(r#"class="cliff" stroke-width="{width}""#);
                        cliffs += &format!("<path {style} d=\"{side}\"/>\n");
                    }
                }
            }
            cells += &self.on(cell, &inner);
        }
        cells + &cliffs
    }

    fn walls_and_links(&self) -> String {
        let (mut out, screen) = (String::new(), self.screen());
        let shows = |a, b| self.shows(a) && self.shows(b);
        for (a, b, wall) in self.map.walls().filter(|it| shows(it.0, it.1)) {
            out += &format!("<path class=\"{wall:?}\" d=\"{}\"/>\n", self.side(a, b));
            let [a, b] = match wall {
                Wall::LedgeDown => [a, b].map(|cell| screen.centre(cell)),
                Wall::LedgeUp => [b, a].map(|cell| screen.centre(cell)),
                _ => continue,
            };
            let line = path([a, (a.0.midpoint(b.0), a.1.midpoint(b.1)), b]);
            out += &format!("<path class=\"drop\" d=\"{line}\"/>\n");
        }
        for (a, b, _) in self.map.links().filter(|it| shows(it.0, it.1)) {
            let line = path([a.min(b), a.max(b)].map(|cell| screen.centre(cell)));
            out += &format!("<path class=\"link\" d=\"{line}\"/>\n");
        }
        out
    }

    /// The side that two cells share.
    fn side(&self, a: Cell, b: Cell) -> String {
        let is_shared = |corner: &Pixel| self.screen().corners(b).any(|it| it == *corner);
        path(self.screen().corners(a).filter(is_shared))
    }

    /// The arrow, the labels and the tokens.
    fn pieces(&self) -> String {
        let mut out = String::new();
        let steps = self.path.iter().filter(|&&cell| self.shows(cell));
        let line = path(steps.clone().map(|&cell| self.screen().centre(cell)));
        if steps.count() > 1 {
            out += &format!(r#"<path class="shadow" d="{line}"/>"#);
            out += &format!("<path class=\"arrow\" d=\"{line}\"/>\n");
        }
        for (cell, text) in &self.labels {
            let label = format!(r#"<circle r="9.5"/><text y="4.5">{}</text>"#, escape(text));
            out += &self.on(*cell, &format!(r#"<g class="label">{label}</g>"#));
        }
        for (&cell, &letter) in &self.tokens {
            out += &self.on(cell, &self.token(cell, letter));
        }
        out
    }

    fn token(&self, cell: Cell, letter: char) -> String {
        let object = self.map.object_at(cell);
        let size = object.and_then(|it| self.map.size(it.id)).unwrap_or((1, 1));
        // From the middle of its top left cell to its own middle.
        let [x, y] = [size.0, size.1].map(|cells| 20 * i32::from(cells - 1));
        let (width, height, letter) = (28 + 2 * x, 28 + 2 * y, escape(&letter.to_string()));
        let (team, rounding) = object
            .and_then(|it| it.team)
            .map_or((4, 4), |team| (team.0 % 4, 14));
        let bar = self.health.get(&cell).map_or(String::new(), |&health| {
            let class = match health {
                0.5.. => "fit",
                0.25.. => "hurt",
                _ => "dying",
            };
            let length = 26.0 * health.clamp(0.0, 1.0);
            format!(
                r#"<rect class="page" x="-14" y="12" width="28" height="6" rx="2"/><rect class="{class}" x="-13" y="13" width="{length:.1}" height="4" rx="1.5"/>"#
            )
        });
        format!(
            r#"<rect class="token team{team}" x="-14" y="-14" width="{width}" height="{height}" rx="{rounding}"/><text class="letter" x="{x}" y="{y}" dy="5">{letter}</text>{bar}"#
        )
    }
}

/// The data of a `<path>` through some points.
fn path(points: impl IntoIterator<Item = Pixel>) -> String {
    let points = points.into_iter().map(|(x, y)| format!("{x} {y}"));
    format!("M{}", Vec::from_iter(points).join("L"))
}

fn escape(text: &str) -> String {
    html_escape::encode_text(&printable(text)).into()
}
