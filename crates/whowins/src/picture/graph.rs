//! Boxes and arrows. layout-rs places them; the drawing is ours, so that it looks and escapes like the rest.

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::{Point, Position};
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

use super::{Anchor, Area, Canvas, Colour, Heading, Svg, Type};
use crate::notation::printable;

const LABEL: Type = Type { size: 14.0, colour: Colour::INK, anchor: Anchor::Middle };
/// Untangling takes layout-rs about the fourth power of the bends in time, so it is left out past this many.
const MOST_BENDS: usize = 300;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub label: String,
    /// A smaller second line.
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

/// A directed graph of at least one node, with at most one edge from one node to another.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub heading: Heading,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

struct Curve {
    points: Vec<(f64, f64)>,
    /// Whether the head is at the first point.
    backwards: bool,
    stressed: bool,
}

/// Keeps the places that layout-rs would draw at.
#[derive(Default)]
struct Placed {
    boxes: Vec<Area>,
    curves: Vec<Curve>,
    labels: Vec<((f64, f64), String)>,
}

impl RenderBackend for Placed {
    fn draw_rect(&mut self, at: Point, size: Point, _: &StyleAttr, _: Option<String>, _: Option<ClipHandle>) {
        self.boxes.push(Area::new(at.x, at.y, size.x, size.y));
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, at: Point, text: &str, _: &StyleAttr) {
        self.labels.extend((!text.is_empty()).then(|| ((at.x, at.y), text.to_owned())));
    }

    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        heads: (bool, bool),
        _: &StyleAttr,
        mark: Option<String>,
        _: &str,
    ) {
        let points = path.iter().flat_map(|(a, b)| [(a.x, a.y), (b.x, b.y)]).collect();
        self.curves.push(Curve { points, backwards: heads.0, stressed: mark.is_some() });
    }

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}

/// A string in DOT. Graphviz reads HTML entities in plain labels too.
fn quoted(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

impl Graph {
    /// About how many rows all the edges cross together, when each node stands above those it leads to.
    fn bends(&self) -> usize {
        fn height(graph: &Graph, node: usize, heights: &mut [Option<usize>]) -> usize {
            if heights[node].is_none() {
                heights[node] = Some(0);
                let leaving = graph.edges.iter().filter(|edge| edge.from == node && edge.to != node);
                let below =
                    leaving.map(|edge| height(graph, edge.to, heights) + 1 + usize::from(!edge.label.is_empty()));
                heights[node] = below.max().or(Some(0));
            }
            heights[node].unwrap_or(0)
        }
        let mut heights = vec![None; self.nodes.len()];
        let span = |edge: &Edge| height(self, edge.from, &mut heights).abs_diff(height(self, edge.to, &mut heights));
        self.edges.iter().map(span).sum()
    }

    fn place(&self) -> Placed {
        let mut graph = VisualGraph::new(Orientation::TopToBottom);
        let add = |node: &Node| {
            let width = LABEL.width(&node.label).max(Type::NOTE.width(&node.note)).max(28.0) + 14.0;
            let size = Point::new(width, if node.note.is_empty() { 30.0 } else { 42.0 });
            let mut element =
                Element::create(ShapeKind::new_box(""), StyleAttr::simple(), Orientation::LeftToRight, size);
            element.pos = Position::new(Point::zero(), size, Point::zero(), Point::new(18.0, 38.0));
            graph.add_node(element)
        };
        let handles: Vec<_> = self.nodes.iter().map(add).collect();
        for edge in &self.edges {
            let mut arrow = Arrow::simple(&edge.label);
            arrow.look.font_size = 9;
            arrow.properties = edge.stressed.then(String::new);
            graph.add_edge(arrow, handles[edge.from], handles[edge.to]);
        }
        let mut placed = Placed::default();
        graph.do_it(false, self.bends() > MOST_BENDS, false, &mut placed);
        placed
    }

    pub fn to_svg(&self) -> String {
        let mut placed = self.place();
        let corners =
            placed.boxes.iter().flat_map(|area| [(area.x, area.y), (area.x + area.width, area.y + area.height)]);
        let ends = placed
            .labels
            .iter()
            .flat_map(|((x, y), text)| [-0.5, 0.5].map(|side| (x + side * Type::NOTE.width(text), *y)));
        let points = corners.chain(ends).chain(placed.curves.iter().flat_map(|curve| curve.points.iter().copied()));
        let [left, top, right, bottom] = points
            .fold([f64::MAX, f64::MAX, f64::MIN, f64::MIN], |[a, b, c, d], (x, y)| {
                [a.min(x), b.min(y), c.max(x), d.max(y)]
            });
        let (mut svg, origin) = self.heading.canvas::<Svg>(right - left, bottom - top);
        let moved = |(x, y): (f64, f64)| (x - left + origin.0, y - top + origin.1);

        placed.curves.sort_by_key(|curve| curve.stressed);
        for curve in &placed.curves {
            let points: Vec<_> = curve.points.iter().copied().map(moved).collect();
            let (colour, width, head) =
                if curve.stressed { (Colour::STRESS, 2.2, 11.0) } else { (Colour::RULE, 1.2, 9.0) };
            let (tip, behind) = if curve.backwards { (0, 1) } else { (points.len() - 1, points.len() - 2) };
            svg.curve(&points, colour, width);
            svg.head(points[tip], points[behind], colour, head);
        }
        for (node, area) in self.nodes.iter().zip(&placed.boxes) {
            let (x, y) = moved((area.x, area.y));
            let (area, colour) = (Area { x, y, ..*area }, node.fill.ink());
            let (x, y) = area.centre();
            svg.node(area, node.fill, node.dashed);
            svg.text((x, if node.note.is_empty() { y } else { y - 8.0 }), &node.label, Type { colour, ..LABEL });
            if !node.note.is_empty() {
                svg.text((x, y + 10.0), &node.note, Type { size: 11.0, colour, ..LABEL });
            }
        }
        for (at, text) in &placed.labels {
            svg.text(moved(*at), text, Type::label(Colour::INK, Anchor::Middle));
        }
        svg.finish()
    }

    pub fn to_dot(&self) -> String {
        let lines = |texts: &[&String]| {
            texts.iter().filter(|text| !text.is_empty()).map(|text| quoted(text)).collect::<Vec<_>>().join("\\n")
        };
        let heading = lines(&Vec::from_iter([&self.heading.title].into_iter().chain(&self.heading.notes)));
        let mut dot = format!(
            "digraph play {{\n  label=\"{heading}\"; labelloc=t; fontname=\"sans-serif\";\n  \
             node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n  edge [color=\"{}\"];\n",
            Colour::RULE
        );
        for (index, node) in self.nodes.iter().enumerate() {
            let (label, fill, ink) = (lines(&[&node.label, &node.note]), node.fill, node.fill.ink());
            let style = if node.dashed { ", style=\"rounded,filled,dashed\"" } else { "" };
            dot += &format!("  n{index} [label=\"{label}\", fillcolor=\"{fill}\", fontcolor=\"{ink}\"{style}];\n");
        }
        for edge in &self.edges {
            let style =
                if edge.stressed { format!(" [color=\"{}\", penwidth=2.2]", Colour::STRESS) } else { String::new() };
            dot += &format!("  n{} -> n{}{style};\n", edge.from, edge.to);
        }
        dot + "}\n"
    }
}
