//! Laying a plot out on a canvas.

use whowins_rules::Int;

use super::{Axis, Cell, LONGEST_FOLD, Plot, inputs_at};
use crate::locale::say;
use crate::notation::{shortened, tuple};
use crate::picture::{Anchor, Area, Bitmap, Canvas, Colour, Key, Type};
use whowins_rules::Outcome;

/// Past this many cells they are pixels of one image, and no longer shapes of their own.
const MOST_SHAPES: usize = 5000;
/// The room for one line of ticks or a name.
const LINE: f64 = 18.0;

fn tick(value: &Int) -> String {
    shortened(&value.to_string(), 22)
}

/// The least of 1, 2, 5, 10, … for which ticks that many cells apart have `room` each.
fn tick_step(pitch: f64, room: f64) -> usize {
    let steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    steps.into_iter().find(|step| *step as f64 * pitch >= room).unwrap_or(usize::MAX)
}

/// The round values of an axis, as offsets and texts.
fn ticks(axis: &Axis, step: usize) -> impl Iterator<Item = (f64, String)> {
    let first = Some((step - axis.phase(step)) % step).filter(|first| *first < axis.count).unwrap_or(0);
    (first..axis.count).step_by(step).map(|offset| (offset as f64 + 0.5, tick(&axis.at(offset))))
}

fn widest(axis: &Axis) -> f64 {
    Type::NOTE.width(&tick(&axis.at(axis.count - 1)))
}

/// Draws the two axes of `area`, with the second growing upwards.
fn frame(canvas: &mut impl Canvas, area: Area, across: &Axis, up: &Axis) {
    let pitch = area.width / across.count as f64;
    let rise = area.height / up.count as f64;
    let bottom = area.y + area.height;
    for (offset, text) in ticks(across, tick_step(pitch, widest(across) + if pitch < 14.0 { 30.0 } else { 3.0 })) {
        canvas.rectangle(Area::new((area.x + offset * pitch).floor(), bottom, 1.0, 4.0), Colour::FAINT);
        canvas.text((area.x + offset * pitch, bottom + 13.0), &text, Type::label(Colour::FAINT, Anchor::Middle));
    }
    for (offset, text) in ticks(up, tick_step(rise, if rise < 14.0 { 40.0 } else { 14.0 })) {
        canvas.rectangle(Area::new(area.x - 4.0, (bottom - offset * rise).floor(), 4.0, 1.0), Colour::FAINT);
        canvas.text((area.x - 7.0, bottom - offset * rise), &text, Type::label(Colour::FAINT, Anchor::End));
    }
    canvas.text(
        (area.centre().0, bottom + 12.0 + LINE),
        &shortened(&across.name, 20),
        Type::label(Colour::INK, Anchor::Middle),
    );
    canvas.text(
        (area.x - 7.0 - widest(up), area.y - 11.0),
        &shortened(&up.name, 20),
        Type::label(Colour::INK, Anchor::Start),
    );
}

impl Plot {
    pub(super) fn draw<C: Canvas>(&self) -> C {
        match &self.axes[..] {
            [axis] => match self.top.filter(|_| self.fold.is_none()) {
                Some(top) => self.scatter(axis, top),
                None => self.strip(axis),
            },
            axes => self.grids(&axes[0], &axes[1], &axes[2..]),
        }
    }

    /// One cell as a shape that names its inputs.
    fn shape(&self, canvas: &mut impl Canvas, area: Area, index: usize, fill: Colour) {
        let inputs = inputs_at(&self.axes, index);
        let names = tuple(self.axes.iter().map(|axis| &axis.name));
        let value = match self.cells[index] {
            Cell::Illegal => return,
            Cell::Outcome(outcome) => self.locale.legend(outcome).to_owned(),
            Cell::Paced(pace) => pace.meaning(self.locale),
            Cell::Grundy(value) => say!(self.locale, "Grundy value {value}", "SG 值为 {value}"),
        };
        let typed = inputs.iter().map(Int::to_string).collect::<Vec<_>>().join(" ");
        canvas.cell(area, fill, &typed, &format!("{names} = {}: {value}", tuple(&inputs)));
    }

    /// Fills `area` with columns and rows of cells, the top row first.
    fn block(
        &self,
        canvas: &mut impl Canvas,
        area: Area,
        size: [usize; 2],
        index: impl Fn(usize, usize) -> Option<usize>,
    ) {
        let [columns, rows] = size;
        let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        let cells = places.filter_map(|(column, row)| Some((column, row, index(column, row)?)));
        if self.cells.len() > MOST_SHAPES {
            let mut pixels = Bitmap::new(columns, rows);
            cells.for_each(|(column, row, index)| pixels.set(column, row, self.colour(self.cells[index])));
            return canvas.image(area, &pixels);
        }
        let width = area.width / columns as f64;
        let height = area.height / rows as f64;
        let gap = [7.0, 24.0].iter().filter(|least| width.min(height) >= **least).count() as f64;
        for (column, row, index) in cells {
            let place =
                Area::new(area.x + column as f64 * width, area.y + row as f64 * height, width - gap, height - gap);
            let fill = self.colour(self.cells[index]);
            self.shape(canvas, place, index, fill);
            let text = match (self.cells[index], &self.axes[..]) {
                (Cell::Grundy(value), _) if Type::NOTE.width(&self.top.unwrap_or(0).to_string()) < place.width => {
                    value.to_string()
                }
                (Cell::Paced(pace), _) if Type::NOTE.width(&pace.short(self.locale)) < place.width => {
                    pace.short(self.locale)
                }
                (Cell::Paced(pace), _) if Type::NOTE.width(&pace.moves.to_string()) < place.width => {
                    pace.moves.to_string()
                }
                (Cell::Outcome(_), [axis]) if widest(axis) < place.width => tick(&axis.at(index)),
                _ => continue,
            };
            if place.height >= 14.0 {
                canvas.text(place.centre(), &text, Type::label(fill.ink(), Anchor::Middle));
            }
        }
    }

    fn strip<C: Canvas>(&self, axis: &Axis) -> C {
        let columns = self.folding((2 * axis.count.isqrt()).max(20), LONGEST_FOLD.max(axis.count.isqrt()));
        let phase = axis.phase(columns);
        let rows = (phase + axis.count).div_ceil(columns);
        let width = (1000 / columns).clamp(1, 36) as f64;
        let height = width.min(30.0).min((1600 / rows).max(1) as f64);
        let left = widest(axis).max(Type::NOTE.width(&shortened(&axis.name, 20))) + 8.0;
        let name = shortened(&axis.name, 20);
        let mut heading = self.heading.clone();
        heading.notes.extend(self.repetition());
        let (mut canvas, (x, y)) =
            heading.canvas::<C>(left + width * columns as f64, 2.0 * LINE + height * rows as f64);
        let area = Area::new(x + left, y + 2.0 * LINE, width * columns as f64, height * rows as f64);
        let index =
            |column, row: usize| usize::checked_sub(row * columns + column, phase).filter(|index| *index < axis.count);
        self.block(&mut canvas, area, [columns, rows], index);

        canvas.text(
            (area.centre().0, y + 6.0),
            &format!("{name} % {columns}"),
            Type::label(Colour::INK, Anchor::Middle),
        );
        canvas.text(
            (area.x - 8.0, area.y - 10.0 - (14.0 - height).max(0.0)),
            &name,
            Type::label(Colour::INK, Anchor::End),
        );
        for column in (0..columns).step_by(tick_step(width, Type::NOTE.width(&columns.to_string()) + 8.0)) {
            let at = (area.x + (column as f64 + 0.5) * width - 1.0, area.y - 10.0);
            canvas.text(at, &column.to_string(), Type::label(Colour::FAINT, Anchor::Middle));
        }
        for row in (0..rows).step_by(tick_step(height, 20.0)) {
            let first = &axis.at(row * columns) - &Int::from(phase);
            canvas.text(
                (area.x - 8.0, area.y + (row as f64 + 0.5) * height - 1.0),
                &tick(&first),
                Type::label(Colour::FAINT, Anchor::End),
            );
        }
        canvas
    }

    fn scatter<C: Canvas>(&self, axis: &Axis, top: u32) -> C {
        let name = self.locale.pick("Grundy value", "SG 值").to_owned();
        let values = Axis { name, low: Int::ZERO, count: top as usize + 1 };
        let width = 840.0;
        let height = (values.count as f64 * 40.0).clamp(80.0, 400.0);
        let left = widest(&values) + 8.0;
        let mut heading = self.heading.clone();
        let zero = Colour::of(Outcome::Lose);
        heading.legend.truncate(1);
        heading.legend.push(Key::Swatch(Colour::STRESS, self.locale.legend(Outcome::Win).to_owned()));
        let (mut canvas, (x, y)) = heading.canvas::<C>(left + width + widest(axis) / 2.0, height + 3.0 * LINE + 4.0);
        let area = Area::new(x + left, y + LINE + 4.0, width, height);
        let dots = self.cells.iter().enumerate().filter_map(|(index, cell)| {
            let Cell::Grundy(value) = *cell else { return None };
            let across = (index as f64 + 0.5) / axis.count as f64;
            let up = (f64::from(value) + 0.5) / values.count as f64;
            Some((index, across * width, (1.0 - up) * height, if value == 0 { zero } else { Colour::STRESS }))
        });
        if axis.count > MOST_SHAPES {
            let mut pixels = Bitmap::new(width as usize, height as usize);
            // The zeros are few and matter most, so they go on top, and larger.
            dots.clone().for_each(|(_, x, y, colour)| pixels.set(x as usize, y as usize, colour));
            for (_, x, y, _) in dots.filter(|dot| dot.3 == zero) {
                (0..9).for_each(|at| pixels.set(x as usize + at % 3, (y as usize).saturating_sub(at / 3), zero));
            }
            canvas.image(area, &pixels);
        } else {
            let side = (width / axis.count as f64).clamp(3.0, 8.0).round();
            for (index, x, y, colour) in dots {
                self.shape(
                    &mut canvas,
                    Area::new(area.x + x - side / 2.0, area.y + y - side / 2.0, side, side),
                    index,
                    colour,
                );
            }
        }
        canvas.rectangle(Area::new(area.x - 1.0, area.y, 1.0, height), Colour::RULE);
        canvas.rectangle(Area::new(area.x - 1.0, area.y + height, width + 1.0, 1.0), Colour::RULE);
        frame(&mut canvas, area, axis, &values);
        canvas
    }

    fn grids<C: Canvas>(&self, across: &Axis, up: &Axis, rest: &[Axis]) -> C {
        let panels: usize = rest.iter().map(|axis| axis.count).product();
        let abreast = match rest {
            [_, .., last] if (2..=8).contains(&last.count) => last.count,
            _ => (panels - 1).isqrt() + 1,
        };
        let pitch = (if panels > 1 { 780 } else { 660 } / abreast / across.count.max(up.count)).clamp(1, 32) as f64;
        let caption = |panel| {
            let values = rest.iter().zip(inputs_at(rest, panel));
            let named = values.map(|(axis, value)| format!("{} = {}", shortened(&axis.name, 12), tick(&value)));
            named.collect::<Vec<_>>().join(", ")
        };
        let width = pitch * across.count as f64;
        let height = pitch * up.count as f64;
        let left = widest(up) + 8.0;
        let above = if panels > 1 { 2.0 * LINE } else { LINE } + 4.0;
        let outer =
            (left + width.max(Type::NOTE.width(&caption(panels - 1))) + 16.0, above + height + 2.0 * LINE + 6.0);
        let (mut canvas, (x, y)) =
            self.heading.canvas::<C>(outer.0 * abreast as f64, outer.1 * panels.div_ceil(abreast) as f64);
        for panel in 0..panels {
            let x = x + outer.0 * (panel % abreast) as f64;
            let y = y + outer.1 * (panel / abreast) as f64;
            let area = Area::new(x + left, y + above, width, height);
            let index = |column: usize, row: usize| Some((column * up.count + up.count - 1 - row) * panels + panel);
            self.block(&mut canvas, area, [across.count, up.count], index);
            frame(&mut canvas, area, across, up);
            if panels > 1 {
                canvas.text(
                    (area.centre().0, area.y - 22.0),
                    &caption(panel),
                    Type::label(Colour::INK, Anchor::Middle),
                );
            }
        }
        canvas
    }
}
