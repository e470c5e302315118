//! The limits and the promises, in words.

use whowins_contest::judge::promises::{is_parted, level_of};
use whowins_rules::format::{Allowed, Measure, Slot};
use whowins_rules::{Node, Num, Type};

use super::{Author, latex};

impl Author<'_> {
    fn between(&self, subject: &str, low: &Num, high: &Num) -> String {
        let [least, most] = [low, high].map(|end| latex::amount(end, &self.names));
        if low == high {
            say!(self, "{subject} is {least}.", "{subject}等于 {least}。")
        } else {
            say!(self, "{subject} is at least {least} and at most {most}.", "{subject}不小于 {least}，不大于 {most}。")
        }
    }

    /// One sentence for each thing that `allowed` says of `whole`.
    fn contents_within(&self, whole: &str, allowed: &Allowed) -> Vec<String> {
        match allowed {
            Allowed::Numbers(low, high) => {
                vec![self.between(&say!(self, "Each number in {whole}", "{whole} 中的每个数"), low, high)]
            }
            Allowed::Characters(characters) => {
                let characters = self.written(Node::Data(characters));
                vec![say!(
                    self,
                    "Each character in {whole} is in {characters}.",
                    "{whole} 中的每个字符都属于 {characters}。"
                )]
            }
            Allowed::Columns(columns) => {
                let column = |(number, own)| {
                    self.contents_within(&say!(self, "column {number} of {whole}", "{whole} 的第 {number} 列"), own)
                };
                (1_usize..).zip(columns).flat_map(column).collect()
            }
        }
    }

    fn limit(&self, slot: Slot, measure: Measure, is_total: bool, allowed: &Allowed) -> Vec<String> {
        let name = self.name(slot);
        let is_number = self.game.slot_type(slot) == Type::Number;
        let Allowed::Numbers(low, high) = allowed else { return self.contents_within(&name, allowed) };
        let members =
            |depth| (0..depth).fold(name.clone(), |whole, _| say!(self, "each member of {whole}", "{whole} 的每一项"));
        let subject = match measure {
            Measure::Contents if is_total => {
                say!(self, "The sum of {name} over the whole input", "整个输入中 {name} 的总和")
            }
            Measure::Length(depth) if is_total => {
                let whole = members(depth);
                say!(self, "The length of {whole}, summed over the whole input,", "整个输入中 {whole} 的长度之和")
            }
            Measure::Length(depth) => {
                let whole = members(depth);
                say!(self, "The length of {whole}", "{whole} 的长度")
            }
            Measure::Contents if !is_number => return self.contents_within(&name, allowed),
            Measure::Contents if is_parted(self.game, slot) => say!(self, "Each {name}", "每个 {name} "),
            Measure::Contents => {
                let ends = [low, high].map(|end| latex::amount(end, &self.names));
                let chain = format!("{} $\\le$ {name} $\\le$ {}", ends[0], ends[1]);
                return vec![chain.replace("$ $", " ")];
            }
        };
        vec![self.between(&subject, low, high)]
    }

    pub(super) fn limits(&self) -> Vec<String> {
        let format = &self.game.format;
        let is_read = |slot| level_of(self.game, slot).is_some();
        let mut items = Vec::new();
        for limit in format.limits.iter().filter(|limit| is_read(limit.slot)) {
            let allowed = Allowed::Numbers(limit.low.clone(), limit.high.clone());
            items.push((limit.span.start, self.limit(limit.slot, Measure::Contents, false, &allowed)));
        }
        for limit in format.further_limits.iter().filter(|limit| is_read(limit.slot)) {
            items.push((limit.span.start, self.limit(limit.slot, limit.measure, limit.is_total, &limit.allowed)));
        }
        items.sort();
        let promises = || format.assumptions.iter().map(|promise| Node::Cond(&promise.condition));
        let items: Vec<String> =
            items.into_iter().flat_map(|(_, own)| own).chain(promises().map(|own| self.written(own))).collect();
        if items.is_empty() {
            return Vec::new();
        }
        let list = say!(self, "It is guaranteed that:\n", "数据保证：\n") + &latex::bullets(items);
        vec![list, self.abbreviations(promises()).join("\n")]
    }
}
