//! Pixels, and PNG.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::{Anchor, Area, CORNER, Canvas, Colour, Pen, Type};
use crate::notation::printable;

/// The font for all letters beyond Latin-1 has this one size.
const UNIFONT_HEIGHT: usize = 16;
/// How long the straight pieces of a curve are, about, and the dashes of a border.
const PIECE: f64 = 4.0;

type Point = (f64, f64);

fn advance(letter: char, size: RasterHeight) -> usize {
    let other = unifont::get_glyph(letter).filter(|_| get_raster(letter, FontWeight::Regular, size).is_none());
    other.map_or(get_raster_width(FontWeight::Regular, size), |glyph| glyph.get_width() - 1)
}

fn distance_to_segment(point: Point, from: Point, to: Point) -> f64 {
    let along = (to.0 - from.0, to.1 - from.1);
    let offset = (point.0 - from.0, point.1 - from.1);
    let length_squared = (along.0 * along.0 + along.1 * along.1).max(f64::EPSILON);
    let share = ((offset.0 * along.0 + offset.1 * along.1) / length_squared).clamp(0.0, 1.0);
    (offset.0 - share * along.0).hypot(offset.1 - share * along.1)
}

fn on_curve(points: &[Point], t: f64) -> Point {
    let weights = [(1.0 - t).powi(3), 3.0 * t * (1.0 - t).powi(2), 3.0 * t * t * (1.0 - t), t.powi(3)];
    points.iter().zip(weights).fold((0.0, 0.0), |(x, y), (point, weight)| (x + weight * point.0, y + weight * point.1))
}

pub(crate) struct Bitmap {
    width: usize,
    height: usize,
    /// Row by row, from the top.
    pixels: Vec<[u8; 3]>,
}

impl Bitmap {
    pub fn new(width: usize, height: usize) -> Bitmap {
        let width = width.max(1);
        let height = height.max(1);
        Bitmap { width, height, pixels: vec![Colour::PAPER.0; width * height] }
    }

    /// Whether one of the built-in fonts has every letter of `text`.
    pub fn can_write(text: &str) -> bool {
        text.chars().all(|letter| unifont::get_glyph(letter).is_some())
    }

    /// Colours one pixel, if it is inside.
    pub fn set(&mut self, x: usize, y: usize, colour: Colour) {
        if x < self.width && y < self.height {
            self.pixels[y * self.width + x] = colour.0;
        }
    }

    fn get(&self, x: usize, y: usize) -> Colour {
        Colour(self.pixels[y.min(self.height - 1) * self.width + x.min(self.width - 1)])
    }

    /// Covers that share of one pixel.
    fn blend(&mut self, x: usize, y: usize, colour: Colour, cover: f64) {
        if cover > 0.0 {
            self.set(x, y, self.get(x, y).towards(colour, cover.min(1.0)));
        }
    }

    /// Paints a shape around `points`. `outside` says how far a point is from it, and is negative within it.
    fn shape(&mut self, points: &[Point], reach: f64, colour: Colour, outside: impl Fn(Point) -> f64) {
        let span = |of: fn(&Point) -> f64| {
            let low = points.iter().map(of).fold(f64::MAX, f64::min);
            let high = points.iter().map(of).fold(f64::MIN, f64::max);
            (low - reach) as usize..=(high + reach) as usize
        };
        for y in span(|point| point.1) {
            for x in span(|point| point.0) {
                self.blend(x, y, colour, 0.5 - outside((x as f64 + 0.5, y as f64 + 0.5)));
            }
        }
    }

    /// Writes one letter with its left side at `left`, halfway up at `middle`.
    fn letter(&mut self, letter: char, left: usize, middle: usize, size: RasterHeight, colour: Colour) {
        if let Some(glyph) = get_raster(letter, FontWeight::Regular, size) {
            for (row, y) in glyph.rows().zip(middle.saturating_sub(size.val() / 2)..) {
                row.iter().zip(left..).for_each(|(&cover, x)| self.blend(x, y, colour, f64::from(cover) / 255.0));
            }
        } else if let Some(glyph) = unifont::get_glyph(letter) {
            let dots = (0..UNIFONT_HEIGHT).flat_map(|y| (0..glyph.get_width()).map(move |x| (x, y)));
            let top = middle.saturating_sub(UNIFONT_HEIGHT / 2);
            dots.filter(|&(x, y)| glyph.get_pixel(x, y)).for_each(|(x, y)| self.set(left + x, top + y, colour));
        } else {
            self.letter('?', left, middle, size, colour);
        }
    }

    fn fill(&mut self, area: Area, colour: impl Fn(usize, usize) -> Colour) {
        let [left, top, width, height] =
            [area.x, area.y, area.width, area.height].map(|length| length.round() as usize);
        for y in 0..height {
            (0..width).for_each(|x| self.set(left + x, top + y, colour(x, y)));
        }
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()));
        written.expect("the pixels fit the header, and a vector takes any bytes");
        bytes
    }
}

impl Canvas for Bitmap {
    fn blank(width: f64, height: f64, _: &str) -> Bitmap {
        Bitmap::new(width.ceil() as usize, height.ceil() as usize)
    }

    fn rectangle(&mut self, area: Area, fill: Colour) {
        self.fill(area, |_, _| fill);
    }

    fn text(&mut self, (x, y): (f64, f64), text: &str, style: Type) {
        let size = if style.size >= Type::TITLE.size { RasterHeight::Size24 } else { RasterHeight::Size16 };
        let text = printable(text);
        let width: usize = text.chars().map(|letter| advance(letter, size)).sum();
        let before = match style.anchor {
            Anchor::Start => 0,
            Anchor::Middle => width / 2,
            Anchor::End => width,
        };
        let mut left = (x as usize).saturating_sub(before);
        for letter in text.chars() {
            self.letter(letter, left, y as usize, size, style.colour);
            left += advance(letter, size);
        }
    }

    fn image(&mut self, area: Area, pixels: &Bitmap) {
        let width = (area.width as usize).max(1);
        let height = (area.height as usize).max(1);
        self.fill(area, |x, y| pixels.get(x * pixels.width / width, y * pixels.height / height));
    }
}

impl Pen for Bitmap {
    fn node(&mut self, area: Area, fill: Colour, dashed: bool) {
        let centre = area.centre();
        let outside = |(x, y): Point| {
            let across = (x - centre.0).abs() - area.width / 2.0 + CORNER;
            let down = (y - centre.1).abs() - area.height / 2.0 + CORNER;
            across.max(0.0).hypot(down.max(0.0)) - CORNER
        };
        let is_gap = |(x, y): Point| dashed && ((x + y) / PIECE) as u64 % 2 == 1;
        let corners = [(area.x, area.y), (area.x + area.width, area.y + area.height)];
        self.shape(&corners, 1.0, fill, outside);
        let border = if dashed { Colour::INK } else { Colour::RULE };
        self.shape(&corners, 1.0, border, |point| if is_gap(point) { 1.0 } else { outside(point).abs() - 0.5 });
    }

    fn curve(&mut self, points: &[Point], colour: Colour, width: f64) {
        for stretch in points.windows(4).step_by(3) {
            let length: f64 = stretch.array_windows().map(|[a, b]| (b.0 - a.0).hypot(b.1 - a.1)).sum();
            let pieces = (length / PIECE).ceil().max(1.0);
            for piece in 0..pieces as u32 {
                let [from, to] = [piece, piece + 1].map(|end| on_curve(stretch, f64::from(end) / pieces));
                self.shape(&[from, to], width, colour, |point| distance_to_segment(point, from, to) - width / 2.0);
            }
        }
    }

    fn triangle(&mut self, corners: [Point; 3], colour: Colour) {
        let sides = [0, 1, 2].map(|at| (corners[at], corners[(at + 1) % 3]));
        self.shape(&corners, 1.0, colour, |point| {
            let is_left =
                sides.map(|(from, to)| (to.0 - from.0) * (point.1 - from.1) > (to.1 - from.1) * (point.0 - from.0));
            let distance =
                sides.iter().map(|&(from, to)| distance_to_segment(point, from, to)).fold(f64::MAX, f64::min);
            if is_left == [is_left[0]; 3] { -distance } else { distance }
        });
    }

    fn rows(&mut self, (x, y): Point, pitch: f64, rows: &[String], style: Type) {
        rows.iter().zip(0..).for_each(|(row, index)| self.text((x, y + pitch * f64::from(index)), row, style));
    }
}
