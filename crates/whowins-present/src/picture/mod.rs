//! What all pictures share: colours, a surface to draw on, a heading and a legend.

mod bitmap;
pub(crate) mod graph;
mod layers;
mod svg;

use std::fmt;

pub(crate) use bitmap::Bitmap;
pub(crate) use svg::Svg;
use unicode_width::UnicodeWidthStr;
use whowins_rules::Instance;

use crate::Locale;
use crate::notation::{self, shortened};
use whowins_rules::Outcome;

/// The empty border of a picture.
pub(crate) const MARGIN: f64 = 20.0;
/// The radius of the corners of a box.
const CORNER: f64 = 7.0;
const LEGEND_ROW: f64 = 22.0;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour(pub [u8; 3]);

impl Colour {
    pub const PAPER: Colour = Colour([0xff, 0xff, 0xff]);
    pub const INK: Colour = Colour([0x1f, 0x29, 0x33]);
    pub const FAINT: Colour = Colour([0x5f, 0x6b, 0x76]);
    pub const RULE: Colour = Colour([0xb4, 0xbc, 0xc4]);
    pub const EDGE: Colour = Colour([0x8e, 0x99, 0xa3]);
    pub const STRESS: Colour = Colour([0xd5, 0x5e, 0x00]);

    /// Okabe and Ito's blue and orange on a pale ground. They differ in lightness too, so no hue need be seen.
    pub fn of(outcome: Outcome) -> Colour {
        Colour([[0xec, 0xe9, 0xe1], [0x00, 0x5f, 0x9e], [0xe6, 0x9f, 0x00]][outcome as usize])
    }

    /// The colour `share` of the way to `other`.
    pub fn towards(self, other: Colour, share: f64) -> Colour {
        Colour(
            [0, 1, 2].map(|at| (f64::from(self.0[at]) * (1.0 - share) + f64::from(other.0[at]) * share).round() as u8),
        )
    }

    /// The colour for text on this one.
    pub fn ink(self) -> Colour {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue < 1200 { Colour::PAPER } else { Colour::INK }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// A rectangle, from its top left corner.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Area {
        Area { x, y, width, height }
    }

    pub fn centre(&self) -> (f64, f64) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }
}

/// Which part of a text stands at its place.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

/// How a text is set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Type {
    pub size: f64,
    pub colour: Colour,
    pub anchor: Anchor,
}

impl Type {
    pub const TITLE: Type = Type { size: 18.0, colour: Colour::INK, anchor: Anchor::Start };
    pub const NOTE: Type = Type { size: 12.0, colour: Colour::FAINT, anchor: Anchor::Start };

    pub fn label(colour: Colour, anchor: Anchor) -> Type {
        Type { colour, anchor, ..Type::NOTE }
    }

    /// About how wide `text` is, and seldom less.
    pub fn width(&self, text: &str) -> f64 {
        (text.width() as f64 * self.size * 0.62).ceil()
    }
}

/// A surface that becomes SVG or PNG.
pub(crate) trait Canvas {
    fn blank(width: f64, height: f64, title: &str) -> Self;
    fn rectangle(&mut self, area: Area, fill: Colour);
    /// `at` is halfway up the text.
    fn text(&mut self, at: (f64, f64), text: &str, style: Type);
    /// Stretches `pixels` over `area`.
    fn image(&mut self, area: Area, pixels: &Bitmap);
    /// A rectangle that stands for these inputs, with a text for the pointer where the format has such.
    fn cell(&mut self, area: Area, fill: Colour, inputs: &str, tip: &str) {
        let _ = (inputs, tip);
        self.rectangle(area, fill);
    }
}

/// What the graph of play needs besides.
pub(crate) trait Pen: Canvas {
    /// A rounded box.
    fn node(&mut self, area: Area, fill: Colour, dashed: bool);
    /// Cubic Bézier curves: a start, then two control points and an end for each.
    fn curve(&mut self, points: &[(f64, f64)], colour: Colour, width: f64);
    fn triangle(&mut self, corners: [(f64, f64); 3], colour: Colour);
    /// Lines in a font of fixed width, `pitch` apart. The first is at `at`.
    fn rows(&mut self, at: (f64, f64), pitch: f64, rows: &[String], style: Type);
}

/// One entry of a legend.
#[derive(Clone, Debug)]
pub(crate) enum Key {
    Swatch(Colour, String),
    Line(Colour, String),
}

/// The title, notes and legend above a picture.
#[derive(Clone, Debug)]
pub(crate) struct Heading {
    pub title: String,
    pub notes: Vec<String>,
    pub legend: Vec<Key>,
}

impl Heading {
    /// The game's name and params.
    pub fn of(instance: &Instance, locale: Locale) -> Heading {
        let params = Some(shortened(&notation::params(instance).join(", "), 90)).filter(|text| !text.is_empty());
        Heading {
            title: shortened(&notation::title(instance.game(), locale), 60),
            notes: params.into_iter().collect(),
            legend: Vec::new(),
        }
    }

    /// Each key with its offset and its row, in rows of at most `width`.
    fn keys(&self, width: f64) -> impl Iterator<Item = (&Key, f64, f64)> {
        self.legend.iter().scan((0.0, 0.0), move |(x, row), key| {
            let (Key::Swatch(_, text) | Key::Line(_, text)) = key;
            let wide = 26.0 + Type::NOTE.width(text);
            if *x > 0.0 && *x + wide > width {
                *x = 0.0;
                *row += 1.0;
            }
            *x += wide + 10.0;
            Some((key, *x - wide - 10.0, *row))
        })
    }

    /// A canvas with this heading and room for a body of that size, and where the body starts.
    pub fn canvas<C: Canvas>(&self, width: f64, height: f64) -> (C, (f64, f64)) {
        let texts = self.notes.iter().map(|note| Type::NOTE.width(note)).chain([Type::TITLE.width(&self.title)]);
        let inner = texts.fold(width.max(420.0), f64::max);
        let legend_top = MARGIN + 28.0 + 18.0 * self.notes.len() as f64;
        let top = legend_top + self.keys(inner).last().map_or(0.0, |key| key.2 + 1.0) * LEGEND_ROW + 10.0;
        let mut canvas = C::blank(inner + 2.0 * MARGIN, top + height + MARGIN, &self.title);
        canvas.text((MARGIN, MARGIN + 9.0), &self.title, Type::TITLE);
        for (note, row) in self.notes.iter().zip(0..) {
            canvas.text((MARGIN, MARGIN + 34.0 + 18.0 * f64::from(row)), note, Type::NOTE);
        }
        for (key, x, row) in self.keys(inner) {
            let x = MARGIN + x;
            let y = legend_top + (row + 0.5) * LEGEND_ROW;
            let (Key::Swatch(colour, text) | Key::Line(colour, text)) = key;
            let half = if matches!(key, Key::Swatch(..)) { 7.0 } else { 1.0 };
            canvas.rectangle(Area::new(x, y - half, 18.0, 2.0 * half), *colour);
            canvas.text((x + 24.0, y), text, Type::label(Colour::INK, Anchor::Start));
        }
        (canvas, (MARGIN + ((inner - width) / 2.0).floor(), top))
    }
}
