//! Pixels, and PNG.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::{Anchor, Area, Canvas, Colour, Type};
use crate::notation::printable;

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

    /// Whether the built-in font has every letter of `text`.
    pub fn can_write(text: &str) -> bool {
        text.chars().all(|letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16).is_some())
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
        let advance = get_raster_width(FontWeight::Regular, size);
        let before = match style.anchor {
            Anchor::Start => 0,
            Anchor::Middle => text.chars().count() * advance / 2,
            Anchor::End => text.chars().count() * advance,
        };
        let left = (x as usize).saturating_sub(before);
        let top = (y as usize).saturating_sub(size.val() / 2);
        let glyph = |letter| get_raster(letter, FontWeight::Regular, size);
        for (index, glyph) in text.chars().filter_map(|letter| glyph(letter).or_else(|| glyph('?'))).enumerate() {
            for (row, y) in glyph.rows().zip(top..) {
                for (&cover, x) in row.iter().zip(left + index * advance..) {
                    self.set(x, y, self.get(x, y).towards(style.colour, f64::from(cover) / 255.0));
                }
            }
        }
    }

    fn image(&mut self, area: Area, pixels: &Bitmap) {
        let width = (area.width as usize).max(1);
        let height = (area.height as usize).max(1);
        self.fill(area, |x, y| pixels.get(x * pixels.width / width, y * pixels.height / height));
    }
}
