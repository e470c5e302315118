//! The graph of play from one position.

use rustc_hash::FxHashMap;
use whowins_rules::{Bonus, Datum, Instance, Sum};

use crate::Locale;
use crate::locale::say;
use crate::notation::{self, shortened};
use crate::picture::graph::{Edge, Graph, Node};
use crate::picture::{Colour, Heading, Key};
use crate::play::{Referee, Stage};
use whowins_budget::Budget;
use whowins_engine::Error;
use whowins_engine::{Fallible, Worth};
use whowins_rules::Outcome;
use whowins_table::{Value, Wanted};

/// The most positions that can be asked for.
const MOST_NODES: usize = 200;
/// How many of the start's moves are drawn where not all fit.
const SAMPLE_MOVES: usize = 9;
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
}

impl Default for TreeOptions {
    fn default() -> TreeOptions {
        TreeOptions { strategy: false, nodes: 30, locale: Locale::default() }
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

/// A breadth-first walk, so that what is cut is what lies farthest from the start.
struct Walk<'a> {
    referee: &'a mut Referee,
    options: &'a TreeOptions,
    places: Vec<(Place, Value)>,
    index: FxHashMap<Place, usize>,
    edges: Vec<Edge>,
}

impl Walk<'_> {
    fn add(&mut self, place: Place) -> Fallible<usize> {
        let value = self.referee.session.value(&place.0, Wanted::SCORE)?;
        self.index.insert(place.clone(), self.places.len());
        self.places.push((place, value));
        Ok(self.places.len() - 1)
    }

    /// Draws the moves from one position, and says whether some are left out.
    fn expand(&mut self, from: usize) -> Fallible<bool> {
        let ((sum, ours), value) = self.places[from].clone();
        let most_edges = 5 * self.options.nodes / 2;
        let (mut steps, mut cut) = if ours { (Vec::new(), false) } else { self.referee.steps(&sum, most_edges)? };
        // A good move comes first, so that it is the last to be cut.
        if (ours || from == 0) && !self.referee.is_lost(&sum)? {
            steps.splice(0..0, self.referee.good_step(&sum)?);
            cut |= steps.is_empty() && self.referee.result(&sum)?.is_none();
        }
        let mut next: Vec<(Place, Bonus)> = Vec::new();
        for step in steps {
            let is_ours_next = self.options.strategy && ours == step.bonus.again;
            let arrow = ((self.referee.tidy(&step.after(&sum))?, is_ours_next), step.bonus);
            next.extend((!next.contains(&arrow)).then_some(arrow));
        }
        let fits = |walk: &Walk, arrows: &[(Place, Bonus)]| {
            let fresh = arrows.iter().filter(|(place, _)| !walk.index.contains_key(place)).count();
            walk.places.len() + fresh <= walk.options.nodes && walk.edges.len() + arrows.len() <= most_edges
        };
        // Only the start shows some of its moves; any other position shows all or none.
        cut |= !fits(self, &next);
        if cut {
            next.truncate(if from == 0 { SAMPLE_MOVES.min(self.options.nodes - 1) } else { 0 });
        }
        for (place, bonus) in next {
            let to = self.index.get(&place).copied().map_or_else(|| self.add(place), Ok)?;
            let worth = Worth::of(&bonus, self.places[to].1);
            let stressed = match value.score {
                Some(_) if self.options.strategy => ours,
                Some(_) => worth.keeps(value.outcome, value.score),
                None => ours || worth.outcome == Outcome::Win,
            };
            self.edges.push(Edge { from, to, label: self.label(&bonus), stressed });
        }
        Ok(cut)
    }

    /// `+4`, `again`, or both.
    fn label(&self, Bonus { gain, again }: &Bonus) -> String {
        let sign = if gain.is_negative() { "" } else { "+" };
        let gain = (!gain.is_zero()).then(|| format!("{sign}{}", gain.brief()));
        let again = again.then(|| self.options.locale.pick("again", "再走").to_owned());
        gain.into_iter().chain(again).collect::<Vec<_>>().join(" ")
    }

    /// The box of a position. In a strategy, `leader` is the player whose strategy it is.
    fn node(&self, at: usize, leader: usize, dashed: bool) -> Node {
        let game = self.referee.instance.game();
        let locale = self.options.locale;
        let ((sum, ours), value) = &self.places[at];
        let named = self.options.strategy.then(|| game.players[if *ours { leader } else { 1 - leader }].as_str());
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
    let mut walk = Walk { referee, options, places: Vec::new(), index: FxHashMap::default(), edges: Vec::new() };
    walk.add(root)?;
    let leader = if first_leads { *starter } else { 1 - starter };
    let mut nodes = Vec::new();
    while nodes.len() < walk.places.len() {
        // Where even the start is cut, more rows would only be a random sample.
        let dashed = match nodes.first() {
            Some(Node { dashed: true, .. }) => walk.referee.result(&walk.places[nodes.len()].0.0)?.is_none(),
            _ => walk.expand(nodes.len())?,
        };
        nodes.push(walk.node(nodes.len(), leader, dashed));
    }

    let mut heading = Heading::of(instance, locale);
    let cut = nodes.iter().any(|node| node.dashed);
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
    }
    let shown = |outcome: &Outcome| walk.places.iter().any(|place| place.1.outcome == *outcome);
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
        let message = format!("a graph of {} positions cannot be drawn", options.nodes);
        return Err(Error::input(message, format!("ask for 1 to {MOST_NODES}")));
    }
    let mut referee = Referee::new(instance, budget);
    let start = referee.start(terms)?;
    draw_from(instance, &mut referee, &start, options).map_err(|cause| referee.failure(cause))
}
