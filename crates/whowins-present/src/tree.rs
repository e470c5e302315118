//! The graph of play from one position.

use rustc_hash::FxHashMap;
use whowins_rules::{Bonus, Datum, Instance, Sum};
use whowins_words::words;

use crate::Locale;
use crate::locale::say;
use crate::notation::{self, shortened};
use crate::picture::graph::{Edge, Graph, Node};
use crate::picture::{Colour, Heading, Key};
use crate::play::{Referee, Stage, Way};
use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_engine::{Fallible, Move, Worth};
use whowins_rules::Outcome;
use whowins_table::{Value, Wanted};

/// The most positions that can be asked for.
const MOST_NODES: usize = 200;
/// How many of the start's moves are drawn where not all fit.
const SAMPLE_MOVES: usize = 9;
/// Among how many of the ways to move from a position a move's sayings are sought, and how many an arrow has at most.
const MOST_WAYS: usize = 2000;
const MOST_SAYINGS: usize = 2;
/// The most characters in a line of a box, and the most lines of a grid in one.
const LONGEST_LINE: usize = 40;
const MOST_LINES: usize = 16;

/// What the graph of play shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TreeOptions {
    /// Keeps only the winner's reply to every defence. In a draw it keeps the replies of the player who starts.
    pub strategy: bool,
    /// How many positions to draw at most, from 1 to 200; 30 by default.
    pub nodes: usize,
    /// The language of the labels.
    pub locale: Locale,
    /// How many moves deep to draw at most.
    pub depth: Option<usize>,
    /// Writes each move on its arrow as people say it: `+1`, `×2`, `take 3`.
    pub labels: bool,
    /// Draws a position again for each way to it, so that the graph is a tree.
    pub unmerged: bool,
}

impl Default for TreeOptions {
    fn default() -> TreeOptions {
        TreeOptions {
            strategy: false,
            nodes: 30,
            locale: Locale::default(),
            depth: None,
            labels: false,
            unmerged: false,
        }
    }
}

/// The positions that play can reach, with their results and the moves between them.
#[derive(Clone, Debug)]
pub struct Tree {
    graph: Graph,
    cut: bool,
}

impl Tree {
    /// The picture as SVG.
    pub fn to_svg(&self) -> String {
        self.graph.to_svg()
    }

    /// The picture as PNG; `None` where it would have more than 2²⁶ pixels.
    pub fn to_png(&self) -> Option<Vec<u8>> {
        self.graph.to_png()
    }

    /// The graph in Graphviz's language.
    pub fn to_dot(&self) -> String {
        self.graph.to_dot()
    }

    /// Whether some moves were left out for lack of room. The picture says so too.
    pub fn is_cut(&self) -> bool {
        self.cut
    }
}

/// A position, and in a strategy whether the player whose strategy it is has the move.
type Place = (Sum, bool);

/// A position that is drawn.
#[derive(Clone)]
struct Visit {
    place: Place,
    value: Value,
    /// The fewest moves that lead to it.
    depth: usize,
    /// Whose turn it is after those.
    mover: usize,
}

/// A move that may be drawn.
#[derive(PartialEq)]
struct Arrow {
    to: Place,
    bonus: Bonus,
    sayings: Vec<String>,
}

/// A breadth-first walk, so that what is cut is what lies farthest from the start.
struct Walk<'a> {
    referee: &'a mut Referee,
    options: &'a TreeOptions,
    visits: Vec<Visit>,
    index: FxHashMap<Place, usize>,
    edges: Vec<Edge>,
}

impl Walk<'_> {
    fn add(&mut self, place: Place, depth: usize, mover: usize) -> Fallible<usize> {
        let value = self.referee.session.value(&place.0, Wanted::SCORE)?;
        if !self.options.unmerged {
            self.index.insert(place.clone(), self.visits.len());
        }
        self.visits.push(Visit { place, value, depth, mover });
        Ok(self.visits.len() - 1)
    }

    /// One arrow for each result of `steps`, or in an unmerged tree for each saying too.
    fn arrows(&mut self, (sum, ours): &Place, steps: Vec<Move>) -> Fallible<Vec<Arrow>> {
        let TreeOptions { strategy, labels, unmerged, locale, .. } = *self.options;
        let ways = self.referee.ways(sum, if labels && !steps.is_empty() { MOST_WAYS } else { 0 })?;
        let mut arrows: Vec<Arrow> = Vec::new();
        for step in steps {
            let to = (self.referee.tidy(&step.after(sum))?, strategy && *ours == step.bonus.again);
            let left = notation::sorted(&step.left);
            let is_it = |way: &&Way| {
                way.step.part == step.part && way.step.bonus == step.bonus && notation::sorted(&way.step.left) == left
            };
            self.referee.budget.spend(10 * ways.all.len() as u64)?;
            let bare = Way::bare(step.clone());
            let mut own: Vec<&Way> = ways.all.iter().filter(is_it).take(if *ours { 1 } else { MOST_SAYINGS }).collect();
            own.extend(own.is_empty().then_some(&bare));
            for way in own {
                let saying = if labels { self.referee.saying(way, sum, locale)? } else { String::new() };
                let is_same = |arrow: &&mut Arrow| {
                    arrow.to == to && arrow.bonus == step.bonus && (!unmerged || arrow.sayings.contains(&saying))
                };
                match arrows.iter_mut().find(is_same) {
                    Some(arrow) if arrow.sayings.contains(&saying) || arrow.sayings.len() == MOST_SAYINGS => {}
                    Some(arrow) => arrow.sayings.push(saying),
                    None => arrows.push(Arrow { to: to.clone(), bonus: step.bonus.clone(), sayings: vec![saying] }),
                }
            }
        }
        Ok(arrows)
    }

    /// Draws the moves from one position, and says whether some are left out.
    fn expand(&mut self, from: usize) -> Fallible<bool> {
        let Visit { place, value, depth, mover } = self.visits[from].clone();
        let (sum, ours) = (&place.0, place.1);
        let most_edges = 5 * self.options.nodes / 2;
        let (mut steps, mut cut) = if ours { (Vec::new(), false) } else { self.referee.steps(sum, most_edges)? };
        // A good move comes first, so that it is the last to be cut. A whole tree keeps the order of the rules.
        let keeps_order = self.options.unmerged && !ours && steps.len() < self.options.nodes;
        if (ours || from == 0) && !keeps_order && !self.referee.is_lost(sum)? {
            steps.splice(0..0, self.referee.good_step(sum)?);
            cut |= steps.is_empty() && self.referee.result(sum)?.is_none();
        }
        let mut arrows = self.arrows(&place, steps)?;
        let fresh = arrows.iter().filter(|arrow| !self.index.contains_key(&arrow.to)).count();
        // Only the start shows some of its moves; any other position shows all or none.
        cut |= self.visits.len() + fresh > self.options.nodes || self.edges.len() + arrows.len() > most_edges;
        if cut {
            arrows.truncate(if from == 0 { SAMPLE_MOVES.min(self.options.nodes - 1) } else { 0 });
        }
        for arrow in arrows {
            let label = self.label(&arrow);
            let next_mover = if arrow.bonus.again { mover } else { 1 - mover };
            let to =
                self.index.get(&arrow.to).copied().map_or_else(|| self.add(arrow.to, depth + 1, next_mover), Ok)?;
            let worth = Worth::of(&arrow.bonus, self.visits[to].value);
            let stressed = match value.score {
                Some(_) if self.options.strategy => ours,
                Some(_) => worth.keeps(value.outcome, value.score),
                None => ours || worth.outcome == Outcome::Win,
            };
            self.edges.push(Edge { from, to, label, stressed });
        }
        Ok(cut)
    }

    /// The sayings, the gain and `again`. A gain is `+4`, unless a saying could be mistaken for that.
    fn label(&self, Arrow { bonus: Bonus { gain, again }, sayings, .. }: &Arrow) -> String {
        let locale = self.options.locale;
        let amount = gain.brief();
        let gain = (!gain.is_zero()).then(|| match (self.options.labels, gain.is_negative()) {
            (true, _) => say!(locale, "gains {amount}", "得 {amount} 分"),
            (false, true) => amount,
            (false, false) => format!("+{amount}"),
        });
        let again = again.then(|| locale.pick("again", "再走").to_owned());
        let said = Some(sayings.join(locale.pick(" or ", " 或 "))).filter(|said| !said.is_empty());
        let parts: Vec<String> = said.into_iter().chain(gain).chain(again).collect();
        shortened(&parts.join(if self.options.labels { ", " } else { " " }), LONGEST_LINE)
    }

    /// The box of a position. In a strategy, `leader` is the player whose strategy it is.
    fn node(&self, at: usize, leader: usize, dashed: bool) -> Node {
        let game = self.referee.instance.game();
        let locale = self.options.locale;
        let Visit { place: (sum, ours), value, mover, .. } = &self.visits[at];
        let mover = if self.options.strategy {
            Some(if *ours { leader } else { 1 - leader })
        } else {
            self.options.unmerged.then_some(*mover)
        };
        let named = mover.map(|mover| game.players[mover].as_str());
        let word = match value.score {
            Some(score) => say!(locale, "score {score}", "分差 {score}"),
            None => locale.word(value.outcome).to_owned(),
        };
        let note = match named.or(notation::mover(game, sum)).map(|name| shortened(name, 16)) {
            Some(name) => say!(locale, "{name}: {word}", "{name} {word}"),
            None => word,
        };
        let fits = |lines: &Vec<String>| {
            lines.len() <= MOST_LINES && lines.iter().all(|line| line.chars().count() <= LONGEST_LINE)
        };
        let grid = notation::drawn(game, sum, notation::small_grid).filter(fits).unwrap_or_default();
        let label = shortened(&notation::sum(game, sum), LONGEST_LINE);
        Node { label, grid, note, fill: Colour::of(value.outcome), dashed }
    }
}

/// The graph from `start`, where the positions are legal.
pub(crate) fn draw_from(
    instance: &Instance,
    referee: &mut Referee,
    Stage { sum: start, mover: starter, .. }: &Stage,
    options: &TreeOptions,
) -> Fallible<Tree> {
    let game = instance.game();
    let locale = options.locale;
    let first_leads = referee.outcome(start)? != Outcome::Lose;
    let root = (referee.tidy(start)?, options.strategy && first_leads);
    let mut walk = Walk { referee, options, visits: Vec::new(), index: FxHashMap::default(), edges: Vec::new() };
    walk.add(root, 0, *starter)?;
    let leader = if first_leads { *starter } else { 1 - starter };
    let mut nodes: Vec<Node> = Vec::new();
    let mut cut = false;
    while let Some(visit) = walk.visits.get(nodes.len()) {
        let is_deepest = options.depth == Some(visit.depth);
        // Where even the start is cut, more rows would only be a random sample.
        let dashed = if is_deepest || nodes.first().is_some_and(|start| start.dashed) {
            walk.referee.result(&visit.place.0)?.is_none()
        } else {
            walk.expand(nodes.len())?
        };
        cut |= dashed && !is_deepest;
        nodes.push(walk.node(nodes.len(), leader, dashed));
    }

    let mut heading = Heading::of(instance, locale);
    let from = &nodes[0].label;
    let leader = shortened(&game.players[leader], 16);
    heading.notes.push(if options.strategy {
        say!(
            locale,
            "From {from}: a reply of {leader} to every defence.",
            "从 {from} 开始：{leader} 对每种走法的应对。"
        )
    } else {
        say!(locale, "Play from {from}.", "从 {from} 开始的博弈图。")
    });
    let is_scoring = instance.rules().is_scoring();
    if is_scoring {
        heading.notes.push(say!(
            locale,
            "A score is the lead that the player to move gains from there on.",
            "分差指轮到的一方从该局面起还能净得的分数。"
        ));
    }
    if cut {
        heading.notes.push(say!(
            locale,
            "Cut to stay readable: dashed boxes have further moves.",
            "图太大，已截断：虚线框还有未画出的走法。"
        ));
    } else if let Some(depth) = options.depth.filter(|_| nodes.iter().any(|node| node.dashed)) {
        heading.notes.push(say!(
            locale,
            "Drawn to depth {depth}: dashed boxes have further moves.",
            "只画到第 {depth} 步：虚线框还有未画出的走法。"
        ));
    }
    let shown = |outcome: &Outcome| walk.visits.iter().any(|visit| visit.value.outcome == *outcome);
    let meaning = |outcome| match outcome {
        _ if !is_scoring => locale.legend(outcome),
        Outcome::Win => locale.pick("score above 0", "分差为正"),
        Outcome::Lose => locale.pick("score below 0", "分差为负"),
        Outcome::Draw => locale.pick("score 0", "分差为 0"),
    };
    let swatch = |outcome| Key::Swatch(Colour::of(outcome), meaning(outcome).to_owned());
    heading.legend.extend([Outcome::Lose, Outcome::Win, Outcome::Draw].into_iter().filter(shown).map(swatch));
    let stressed = if options.strategy {
        say!(locale, "move of {leader}", "{leader} 的走法")
    } else if is_scoring {
        say!(locale, "best move", "最优走法")
    } else {
        say!(locale, "winning move", "必胜走法")
    };
    heading.legend.push(Key::Line(Colour::STRESS, stressed));
    Ok(Tree { graph: Graph { heading, nodes, edges: walk.edges }, cut })
}

/// Draws the play from a sum of games, each given by its inputs.
pub fn draw<T: Clone + Into<Datum>>(
    instance: &Instance,
    terms: &[Vec<T>],
    options: &TreeOptions,
    budget: &Budget,
) -> Result<Tree, Error> {
    if !(1..=MOST_NODES).contains(&options.nodes) {
        let message = words!("a graph of {} positions cannot be drawn", "不能画 {} 个局面的图", options.nodes);
        return Err(Error::input(message, words!("ask for 1 to {MOST_NODES}", "请指定 1 到 {MOST_NODES} 之间的数")));
    }
    let mut referee = Referee::new(instance, budget);
    let start = referee.start(terms)?;
    draw_from(instance, &mut referee, &start, options).map_err(|cause| referee.failure(cause))
}
