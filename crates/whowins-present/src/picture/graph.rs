//! Boxes and arrows, as SVG, PNG or DOT.

use super::layers::{self, Layers, Link};
use super::{Anchor, Area, Bitmap, Colour, Heading, Pen, Svg, Type};
use crate::notation::printable;

const LABEL: Type = Type { size: 14.0, colour: Colour::INK, anchor: Anchor::Middle };
const HEIGHT: f64 = 42.0;
/// What each further line of a grid adds to that.
const LINE: f64 = 15.0;
/// How far an edge from a node to itself reaches out.
const LOOP: f64 = 24.0;
const MOST_PIXELS: f64 = (1 << 26) as f64;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub label: String,
    /// Lines in a font of fixed width. Where there are any, they stand in place of the label.
    pub grid: Vec<String>,
    /// A smaller last line.
    pub note: String,
    pub fill: Colour,
    pub dashed: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub stressed: bool,
}

/// A directed graph of at least one node, in which edges with the same ends have different labels.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub heading: Heading,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

/// A string in DOT. Graphviz reads HTML entities in plain labels too.
fn quoted(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn arrow(pen: &mut impl Pen, points: &[(f64, f64)], stressed: bool) {
    let (colour, width, head) = if stressed { (Colour::STRESS, 2.0, 10.0) } else { (Colour::EDGE, 1.1, 8.0) };
    pen.curve(points, colour, width);
    // The head lies along the curve's last stretch.
    let [a, b, c, tip] = points[points.len() - 4..] else { return };
    let behind =
        (0.02 * a.0 + 0.13 * b.0 + 0.42 * c.0 + 0.43 * tip.0, 0.02 * a.1 + 0.13 * b.1 + 0.42 * c.1 + 0.43 * tip.1);
    let angle = (behind.1 - tip.1).atan2(behind.0 - tip.0);
    let corner = |turn: f64| (tip.0 + head * (angle + turn).cos(), tip.1 + head * (angle + turn).sin());
    pen.triangle([tip, corner(0.4), corner(-0.4)], colour);
}

impl Node {
    fn lines(&self) -> &[String] {
        if self.grid.is_empty() { std::slice::from_ref(&self.label) } else { &self.grid }
    }

    fn text_width(&self) -> f64 {
        self.lines().iter().map(|line| LABEL.width(line)).fold(0.0, f64::max)
    }

    fn width(&self) -> f64 {
        self.text_width().max(Type::NOTE.width(&self.note)).max(28.0) + 14.0
    }

    fn height(&self) -> f64 {
        HEIGHT + LINE * (self.lines().len() - 1) as f64
    }

    fn draw(&self, pen: &mut impl Pen, (x, y): (f64, f64)) {
        let colour = self.fill.ink();
        let top = y - self.height() / 2.0;
        pen.node(Area::new(x - self.width() / 2.0, top, self.width(), self.height()), self.fill, self.dashed);
        if self.grid.is_empty() {
            pen.text((x, y - 8.0), &self.label, Type { colour, ..LABEL });
        } else {
            let style = Type { colour, anchor: Anchor::Start, ..LABEL };
            pen.rows((x - self.text_width() / 2.0, top + 13.0), LINE, &self.grid, style);
        }
        pen.text((x, top + self.height() - 11.0), &self.note, Type { size: 11.0, colour, ..LABEL });
    }
}

impl Graph {
    pub fn to_svg(&self) -> String {
        self.drawn(f64::INFINITY).map(Svg::finish).unwrap_or_default()
    }

    pub fn to_png(&self) -> Option<Vec<u8>> {
        self.drawn::<Bitmap>(MOST_PIXELS).map(|pixels| pixels.to_png())
    }

    /// `None` where the graph would cover more than `most_area`.
    fn drawn<P: Pen>(&self, most_area: f64) -> Option<P> {
        let (loops, edges): (Vec<&Edge>, Vec<&Edge>) = self.edges.iter().partition(|edge| edge.from == edge.to);
        let mut widths: Vec<f64> = self.nodes.iter().map(Node::width).collect();
        loops.iter().for_each(|edge| widths[edge.from] += 2.0 * (LOOP + Type::NOTE.width(&edge.label)));
        let link = |edge: &&Edge| Link { from: edge.from, to: edge.to, label: Type::NOTE.width(&edge.label) };
        let links: Vec<Link> = edges.iter().map(link).collect();
        let Layers { row, x, paths } = layers::place(&widths, &links);

        let widest_label = links.iter().map(|link| link.label).fold(0.0, f64::max);
        let reach = |at: usize| widths.get(at).map_or(widest_label / 2.0 + 4.0, |width| width / 2.0);
        let left = (0..x.len()).map(|at| x[at] - reach(at)).fold(f64::MAX, f64::min);
        let right = (0..x.len()).map(|at| x[at] + reach(at)).fold(f64::MIN, f64::max);
        let pitch = if widest_label > 0.0 {
            (30.0 + (right - left) / 24.0).clamp(54.0, 90.0)
        } else {
            (50.0 + (right - left) / 8.0).clamp(78.0, 150.0)
        };
        let tallest = self.nodes.iter().map(Node::height).fold(HEIGHT, f64::max);
        // With labels, boxes stand in every other row.
        let pitch = pitch + (tallest - HEIGHT) / if widest_label > 0.0 { 2.0 } else { 1.0 };
        let height = tallest + pitch * row.iter().copied().max().unwrap_or(0) as f64;
        if (right - left) * height > most_area {
            return None;
        }
        let (mut pen, origin) = self.heading.canvas::<P>(right - left, height);
        let centre = |at: usize| (x[at] - left + origin.0, origin.1 + tallest / 2.0 + pitch * row[at] as f64);

        // The edges on one side of a box fan out in the order of where they go.
        let port = |edge: usize, node: usize, next: usize| {
            let ends = paths.iter().enumerate().flat_map(|(edge, path)| {
                [(path[0], path[1], edge), (path[path.len() - 1], path[path.len() - 2], edge)]
            });
            let side: Vec<_> = ends.filter(|end| end.0 == node && row[end.1] == row[next]).collect();
            let before = side.iter().filter(|end| (x[end.1], end.2) < (x[next], edge)).count();
            ((before as f64 + 0.5) / side.len() as f64 - 0.5) * (self.nodes[node].width() - 8.0)
        };
        let mut order: Vec<usize> = (0..edges.len()).collect();
        order.sort_by_key(|&edge| edges[edge].stressed);
        for edge in order {
            let path = &paths[edge];
            let mut points = Vec::new();
            for (step, pair) in path.windows(2).enumerate() {
                let end = |at: usize, other: usize, side: f64| match centre(at) {
                    (x, y) if at < self.nodes.len() => {
                        (x + port(edge, at, other), y + side * self.nodes[at].height() / 2.0)
                    }
                    (x, y) => (x, y + if widest_label > 0.0 { 0.0 } else { side * (tallest / 2.0 - HEIGHT / 4.0) }),
                };
                let from = end(pair[0], pair[1], 1.0);
                let to = end(pair[1], pair[0], -1.0);
                let middle = (from.1 + to.1) / 2.0;
                points.extend(points.last().copied().into_iter().chain((step > 0).then_some(from)));
                points.extend([from, (from.0, middle), (to.0, middle), to]);
            }
            if path[0] != edges[edge].from {
                points.reverse();
            }
            arrow(&mut pen, &points, edges[edge].stressed);
        }
        // The labels come last, so that no arrow runs through one.
        for (edge, path) in edges.iter().zip(&paths).filter(|(edge, _)| !edge.label.is_empty()) {
            let (x, y) = centre(path[1]);
            let width = Type::NOTE.width(&edge.label);
            pen.rectangle(Area::new(x - width / 2.0, y - LINE / 2.0, width, LINE), Colour::PAPER);
            pen.text((x, y), &edge.label, Type::label(Colour::INK, Anchor::Middle));
        }
        for edge in loops {
            let (x, y) = centre(edge.from);
            let x = x + self.nodes[edge.from].width() / 2.0;
            arrow(&mut pen, &[(x, y - 8.0), (x + LOOP, y - 20.0), (x + LOOP, y + 20.0), (x, y + 8.0)], edge.stressed);
            pen.text((x + LOOP - 2.0, y), &edge.label, Type::label(Colour::INK, Anchor::Start));
        }
        self.nodes.iter().enumerate().for_each(|(at, node)| node.draw(&mut pen, centre(at)));
        Some(pen)
    }

    pub fn to_dot(&self) -> String {
        let lines = |texts: &[&String]| {
            texts.iter().filter(|text| !text.is_empty()).map(|text| quoted(text)).collect::<Vec<_>>().join("\\n")
        };
        let heading = lines(&Vec::from_iter([&self.heading.title].into_iter().chain(&self.heading.notes)));
        let mut dot = format!(
            "digraph play {{\n  label=\"{heading}\"; labelloc=t; fontname=\"sans-serif\";\n  node [shape=box, \
             style=\"rounded,filled\", fontname=\"sans-serif\"];\n  edge [color=\"{}\"];\n",
            Colour::EDGE
        );
        for (index, node) in self.nodes.iter().enumerate() {
            let label = lines(&Vec::from_iter(node.lines().iter().chain([&node.note])));
            let font = if node.grid.is_empty() { "" } else { ", fontname=\"monospace\"" };
            let fill = node.fill;
            let ink = fill.ink();
            let style = if node.dashed { ", style=\"rounded,filled,dashed\"" } else { "" };
            dot +=
                &format!("  n{index} [label=\"{label}\", fillcolor=\"{fill}\", fontcolor=\"{ink}\"{font}{style}];\n");
        }
        for edge in &self.edges {
            let label = (!edge.label.is_empty()).then(|| format!("label=\"{}\"", quoted(&edge.label)));
            let stress = edge.stressed.then(|| format!("color=\"{}\", penwidth=2.2", Colour::STRESS));
            let style = label.into_iter().chain(stress).collect::<Vec<_>>().join(", ");
            let style = if style.is_empty() { style } else { format!(" [{style}]") };
            dot += &format!("  n{} -> n{}{style};\n", edge.from, edge.to);
        }
        dot + "}\n"
    }
}
