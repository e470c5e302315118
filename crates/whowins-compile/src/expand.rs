//! The program that lists the moves of one position, for a search.
//!
//! A position is a *key*: its coordinates as bit fields of one or more words. A move is the key of its target and a
//! [`Note`]. A split is one such entry for each part, and one more that closes it.

use std::cmp::Reverse;

use whowins_machine::{Binary, Program, Width};
use whowins_rules::{Data, Ending, Function, Node};

use crate::builder::{ANY, Array, Builder, Claim, Range, Variable, Word};
use crate::lower::{Lowered, Lowerer, Move, Visitor};
use crate::region::Region;
use crate::runtime::{MOVES, Routine};
use crate::workshop::Workshop;

/// The bits of a word that fields may use.
const WORD_BITS: u32 = 63;
/// Endings of up to so many terms are tested at each target, which spares the search a visit there.
const QUICK_TERMS: usize = 40;
const CURSORS: Range = Range::words(0, 1 << 48);

/// The words that the program and its caller exchange: where the moves go, how far there is room for them, the work that
/// was done, the lead where play is over, and the key.
pub(crate) const CURSOR: usize = 0;
pub(crate) const ROOM: usize = 1;
pub(crate) const WORK: usize = 2;
pub(crate) const LEAD: usize = 3;
pub(crate) const KEY: usize = 4;

/// It exits with one of these, or else with the end of its moves.
pub(crate) const OVER: i64 = -1;
pub(crate) const FAILED: i64 = -2;

/// What a move does beside leading somewhere.
#[derive(Clone, Copy, Debug)]
pub struct Note(pub i64);

impl Note {
    const AGAIN: i64 = 1;
    const ENDS_PLAY: i64 = 2;
    const PART: i64 = 4;
    const FLAG_BITS: i64 = 3;

    /// What the mover scores. Where the move [ends play](Note::ends_play), it is the mover's whole lead.
    #[inline]
    pub fn gain(self) -> i64 {
        self.0 >> Note::FLAG_BITS
    }

    /// Whether the same player moves again.
    #[inline]
    pub fn again(self) -> bool {
        self.0 & Note::AGAIN != 0
    }

    /// Whether an ending is known to hold at the target.
    #[inline]
    pub fn ends_play(self) -> bool {
        self.0 & Note::ENDS_PLAY != 0
    }

    /// In a game with splits, whether this is a part. Any other entry closes a move, and its key means nothing.
    #[inline]
    pub fn is_part(self) -> bool {
        self.0 & Note::PART != 0
    }
}

#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    bits: u32,
    side: Range,
}

/// How long the keys of a region are.
#[derive(Clone, Copy, Debug)]
pub struct KeyShape {
    /// The words of one key.
    pub words: usize,
    /// The bits that are in use in the last word.
    pub bits: u32,
    /// The bits of the widest coordinate, which are the lowest of the first word.
    pub widest_bits: u32,
}

/// Where each coordinate stands in a key.
pub(crate) struct Keys {
    fields: Vec<Field>,
    pub shape: KeyShape,
}

impl Keys {
    pub fn of(region: &Region) -> Keys {
        let field =
            |&side: &Range| Field { word: 0, shift: 0, bits: 64 - (side.high - side.low).leading_zeros(), side };
        let mut fields: Vec<Field> = region.sides.iter().map(field).collect();
        let mut widest_first: Vec<&mut Field> = fields.iter_mut().collect();
        widest_first.sort_by_key(|field| Reverse(field.bits));
        let mut shape = KeyShape { words: 1, bits: 0, widest_bits: widest_first.first().map_or(0, |field| field.bits) };
        for field in widest_first {
            if shape.bits + field.bits > WORD_BITS {
                (shape.words, shape.bits) = (shape.words + 1, 0);
            }
            (field.word, field.shift) = (shape.words - 1, shape.bits.min(WORD_BITS - 1));
            shape.bits += field.bits;
        }
        Keys { fields, shape }
    }

    /// Sets `key` to that of some coordinates of the region.
    pub fn pack(&self, coordinates: &[i64], key: &mut Vec<i64>) {
        key.clear();
        key.resize(self.shape.words, 0);
        for (field, coordinate) in self.fields.iter().zip(coordinates) {
            key[field.word] |= (coordinate - field.side.low) << field.shift;
        }
    }

    fn unpack(&self, code: &mut Builder, key: &[Word]) -> Vec<Word> {
        let coordinate = |&Field { word, shift, bits, side }: &Field| {
            let shifted =
                if shift == 0 { key[word] } else { code.binary(Binary::ShiftRight, key[word], i64::from(shift), ANY) };
            let mask = (1u64 << bits) as i64;
            let offset = code.binary(Binary::And, shifted, mask.wrapping_sub(1), Range::words(0, side.high - side.low));
            code.plus(offset, side.low)
        };
        self.fields.iter().map(coordinate).collect()
    }
}

fn are_quick(endings: &[Ending]) -> bool {
    let is_quick = |node: Node<'_>| match node {
        Node::Data(Data::Call(call)) => matches!(call.function, Function::Len | Function::Member(_)),
        _ => node.own_clauses().is_empty() && node.built_in().is_none(),
    };
    let mut terms = endings.iter().flat_map(Ending::nodes).flat_map(Node::walk);
    terms.by_ref().take(QUICK_TERMS).all(is_quick) && terms.next().is_none()
}

struct Lister<'a> {
    region: &'a Region,
    keys: &'a Keys,
    key: Vec<Word>,
    own: Vec<Word>,
    quick_endings: &'a [Ending],
    /// Where the next entry goes, where the last whole move ends, and how far there is room.
    cursor: Variable,
    closed: Variable,
    room: Variable,
}

impl Lister<'_> {
    fn key_of(&self, code: &mut Builder, target: &[Word]) -> Vec<Word> {
        self.region.confine(code, &self.own, target);
        let fields = || self.keys.fields.iter().zip(&self.own).zip(target);
        // Where most coordinates stay, only the others are added to the position's own key.
        let is_near = 2 * fields().filter(|((_, own), target)| own != target).count() <= target.len();
        let mut key = if is_near { self.key.clone() } else { vec![0.into(); self.key.len()] };
        for ((field, &own), &target) in fields() {
            let step = code.minus(target, if is_near { own } else { field.side.low.into() });
            key[field.word] = code.plus_times(key[field.word], 1 << field.shift, step);
        }
        key
    }

    fn add(&self, code: &mut Builder, key: &[Word], note: Word) {
        let cursor = code.read(self.cursor, CURSORS);
        let end = code.plus(cursor, key.len() + 1);
        let (room, has_room) = (code.read(self.room, CURSORS), code.label());
        let fits = code.at_most(end, room);
        code.jump_if(fits, has_room);
        code.rare();
        let room = code.call(Routine::MakeRoom, &[end], CURSORS);
        code.assign(self.room, room);
        code.bind(has_room);
        for (offset, &word) in key.iter().chain([&note]).enumerate() {
            let place = code.plus(cursor, offset);
            code.store(MOVES, place, word);
        }
        code.assign(self.cursor, end);
    }
}

impl Visitor for Lister<'_> {
    fn single(&mut self, lowerer: &mut Lowerer<'_>, made: &Move) -> Lowered<()> {
        let key = self.key_of(&mut lowerer.code, &made.target);
        let note_of = |code: &mut Builder, gain: Word, flags: i64| {
            let flags = code.plus(made.again, flags);
            code.plus_times(flags, 1 << Note::FLAG_BITS, gain)
        };
        let (note, noted) = (lowerer.code.variable(), lowerer.code.label());
        lowerer.at(made.values.clone(), |lowerer| {
            lowerer.endings(self.quick_endings, noted, |lowerer, there| {
                let lead = lowerer.lead_by(made, there);
                let word = note_of(&mut lowerer.code, lead, Note::ENDS_PLAY);
                lowerer.code.assign(note, word);
            })
        })?;
        let code = &mut lowerer.code;
        let word = note_of(code, made.gain, 0);
        code.assign(note, word);
        code.bind(noted);
        let note = code.result(note);
        self.add(code, &key, note);
        Ok(())
    }

    fn begin_split(&mut self, lowerer: &mut Lowerer<'_>) {
        let closed = lowerer.code.read(self.closed, CURSORS);
        lowerer.code.assign(self.cursor, closed);
    }

    fn part(&mut self, lowerer: &mut Lowerer<'_>, target: &[Word]) {
        let key = self.key_of(&mut lowerer.code, target);
        self.add(&mut lowerer.code, &key, Note::PART.into());
    }

    fn finish_split(&mut self, lowerer: &mut Lowerer<'_>) {
        self.add(&mut lowerer.code, &self.key, 0.into());
        let cursor = lowerer.code.read(self.cursor, CURSORS);
        lowerer.code.assign(self.closed, cursor);
    }
}

/// The program, and the words that it exchanges.
pub(crate) fn program(region: &Region, keys: &Keys, shop: &mut Workshop) -> Lowered<(Program, Array)> {
    let instance = shop.instance.clone();
    let rules = instance.rules();
    let exchange = shop.store.array(Width::Bits64, KEY + keys.shape.words)?;
    let mut lowerer = Lowerer::new(shop);
    let code = &mut lowerer.code;
    let entry = code.mark();
    let [start, room] = [CURSOR, ROOM].map(|word| code.load(exchange, word, CURSORS));
    let key: Vec<Word> =
        (0..keys.shape.words).map(|word| code.load(exchange, KEY + word, Range::words(0, i64::MAX))).collect();
    let own = keys.unpack(code, &key);
    let [cursor, closed, room] = [start, start, room].map(|word| code.variable_from(word));
    let (over, done, exit) = (code.label(), code.label(), code.variable());
    let quick_endings = if are_quick(&rules.endings) { &rules.endings[..] } else { &[] };
    let mut lister = Lister { region, keys, key, own, quick_endings, cursor, closed, room };

    region.enter(&mut lowerer, &lister.own)?;
    let end = |lowerer: &mut Lowerer<'_>, lead: Word| lowerer.code.store(exchange, LEAD, lead);
    lowerer.endings(&rules.endings, over, end)?;
    lowerer.moves(&mut lister)?;
    let end_of_moves = lowerer.code.read(if rules.has_splits() { closed } else { cursor }, CURSORS);
    let listed = lowerer.code.minus(end_of_moves, start);
    lowerer.code.assign(exit, end_of_moves);
    lowerer.code.jump_if(Claim::NonZero(listed), done);
    lowerer.endings(&rules.stuck, over, end)?;

    let mut code = lowerer.code;
    code.bind(over);
    code.assign(exit, OVER);
    code.bind(done);
    let (work, exit) = (code.unpaid_work(), code.read(exit, ANY));
    code.store(exchange, WORK, work);
    code.exit(exit);
    code.bind_failure(entry);
    code.exit(FAILED);
    Ok((code.finish([shop.store.words.len(), 0]), exchange))
}
