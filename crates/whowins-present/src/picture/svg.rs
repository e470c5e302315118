//! Writing SVG. Every text passes through [`escaped`].

use base64::Engine;

use super::{Anchor, Area, Bitmap, CORNER, Canvas, Colour, Pen, Type};
use crate::notation::printable;

const FONTS: &str = "system-ui, 'Segoe UI', 'Noto Sans', 'Noto Sans CJK SC', 'Microsoft YaHei', sans-serif";
const FIXED_FONTS: &str = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

pub(crate) struct Svg(String);

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A coordinate, to a tenth.
fn short(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn placed(area: Area) -> String {
    let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(short);
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

fn pair((x, y): (f64, f64)) -> String {
    format!("{},{}", short(x), short(y))
}

impl Svg {
    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

impl Pen for Svg {
    fn node(&mut self, area: Area, fill: Colour, dashed: bool) {
        let (stroke, dashes) = if dashed { (Colour::INK, r#" stroke-dasharray="4 3""#) } else { (Colour::RULE, "") };
        self.0 += &format!("<rect {} rx=\"{CORNER}\" fill=\"{fill}\" stroke=\"{stroke}\"{dashes}/>\n", placed(area));
    }

    fn curve(&mut self, points: &[(f64, f64)], colour: Colour, width: f64) {
        let text: Vec<String> = points.iter().copied().map(pair).collect();
        let path = format!("M{}C{}", text[0], text[1..].join(" "));
        self.0 += &format!("<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n");
    }

    fn triangle(&mut self, corners: [(f64, f64); 3], colour: Colour) {
        let [a, b, c] = corners.map(pair);
        self.0 += &format!("<path d=\"M{a}L{b} {c}Z\" fill=\"{colour}\"/>\n");
    }

    fn rows(&mut self, (x, y): (f64, f64), pitch: f64, rows: &[String], style: Type) {
        self.0 += &format!("<g font-family=\"{FIXED_FONTS}\">\n");
        for (row, index) in rows.iter().zip(0..) {
            // A viewer would drop or merge plain spaces.
            self.text((x, y + pitch * f64::from(index)), &row.replace(' ', "\u{a0}"), style);
        }
        self.0 += "</g>\n";
    }
}

impl Canvas for Svg {
    fn blank(width: f64, height: f64, title: &str) -> Svg {
        let width = width.ceil();
        let height = height.ceil();
        let title = escaped(title);
        let mut svg = Svg(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} \
             {height}\" font-family=\"{FONTS}\" role=\"img\" aria-label=\"{title}\">\n"
        ));
        svg.rectangle(Area::new(0.0, 0.0, width, height), Colour::PAPER);
        svg
    }

    fn rectangle(&mut self, area: Area, fill: Colour) {
        self.0 += &format!("<rect {} fill=\"{fill}\"/>\n", placed(area));
    }

    fn text(&mut self, (x, y): (f64, f64), text: &str, style: Type) {
        let Type { size, colour, anchor } = style;
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        let weight = if size >= Type::TITLE.size { r#" font-weight="600""# } else { "" };
        let x = short(x);
        let y = short(y + 0.35 * size);
        let text = escaped(text);
        self.0 += &format!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{colour}\"{anchor}{weight}>{text}</text>\n"
        );
    }

    fn image(&mut self, area: Area, pixels: &Bitmap) {
        // Some viewers blur an image that they must stretch.
        let mut stretched = Bitmap::blank(area.width, area.height, "");
        stretched.image(Area { x: 0.0, y: 0.0, ..area }, pixels);
        let data = base64::engine::general_purpose::STANDARD.encode(stretched.to_png());
        // SVG 2 reads `href`, and viewers of SVG 1.1 only `xlink:href`.
        let link = format!("data:image/png;base64,{data}");
        self.0 += &format!(
            "<image {} preserveAspectRatio=\"none\" image-rendering=\"pixelated\" \
             href=\"{link}\" xlink:href=\"{link}\"/>\n",
            placed(area)
        );
    }

    fn cell(&mut self, area: Area, fill: Colour, inputs: &str, tip: &str) {
        let area = placed(area);
        let inputs = escaped(inputs);
        let tip = escaped(tip);
        self.0 += &format!("<rect {area} fill=\"{fill}\" data-inputs=\"{inputs}\"><title>{tip}</title></rect>\n");
    }
}
