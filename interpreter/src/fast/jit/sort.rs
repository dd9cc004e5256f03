//! `sort` with any comparator. It merges just as the reference engine does, so that one which is no order agrees too.

use ir::RegionId;
use scalar::{Binary, Direction, Scalar};

use super::elements::Element;
use super::emitter::Emitter;
use super::indices::index;
use super::memory::{Emitted, Held};
use crate::Layout;

/// Whether the element at one position of a line comes before that at another.
type Before<'t, 'a> = &'t mut dyn FnMut(&mut Emitter<'a>, [Element; 2]) -> Option<Element>;

fn held(position: Element) -> Held {
    Held::single(Scalar::I64, position)
}

impl<'a> Emitter<'a> {
    pub(super) fn sort(&mut self, comparator: RegionId, axis: usize, operands: &[Held]) -> Emitted {
        self.unrolls = false;
        let inputs = self.indexable(operands)?;
        let results = inputs.iter().map(|input| self.allocate(&input.window.layout()));
        let results: Vec<Held> = results.collect::<Option<_>>()?;
        let mut lines = inputs[0].window.shape.clone();
        let length = std::mem::replace(&mut lines[axis], 1);
        // Each pass merges the positions in one half into the other.
        let order = self.allocate(&Layout::new(Scalar::I64, &[2 * length]).ok()?)?;
        self.for_each(&lines, &mut |this, line| {
            let at = |position| [&line[..axis], &[position], &line[axis + 1..]].concat();
            let half = this.sort_line(&order, length, &mut |this, [a, b]| {
                let (a, b) = (this.each_at(&inputs, &at(a))?, this.each_at(&inputs, &at(b))?);
                let pairs: Vec<Held> = a.into_iter().zip(b).flat_map(<[Held; 2]>::from).collect();
                this.holds(comparator, &pairs)
            })?;
            this.for_each(&[length], &mut |this, to| {
                let from = this.listed(&order, half, to[0])?;
                let values = this.each_at(&inputs, &at(from))?;
                this.set(&results, &at(to[0]), &values)
            })
        })?;
        Some(results)
    }

    fn listed(&mut self, order: &Held, half: Element, place: Element) -> Option<Element> {
        let place = self.calculate(Binary::Add, half, place);
        let position = self.at(order, &[place])?;
        self.element(&position)
    }

    /// Returns where the half of `order` starts that lists the positions in the end.
    fn sort_line(
        &mut self,
        order: &Held,
        length: usize,
        before: Before<'_, 'a>,
    ) -> Option<Element> {
        let (orders, end) = (std::slice::from_ref(order), index(length));
        self.for_each(&[length], &mut |this, at| this.set(orders, at, &[held(at[0])]))?;
        let passes = index(length.next_power_of_two().ilog2() as usize);
        let last = self.count(
            [index(0), passes],
            &[index(0), index(1)].map(held),
            &mut |this, _, state| {
                let (half, width) = (this.element(&state[0])?, this.element(&state[1])?);
                let other = this.calculate(Binary::Subtract, end, half);
                let doubled = this.calculate(Binary::Add, width, width);
                let before_last = this.calculate(Binary::Divide, index(length - 1), doubled);
                let pairs = this.calculate(Binary::Add, before_last, index(1));
                this.count([index(0), pairs], &[], &mut |this, pair, _| {
                    let start = this.calculate(Binary::Multiply, pair, doubled);
                    let [middle, stop] = [width, doubled].map(|size| {
                        let bound = this.calculate(Binary::Add, start, size);
                        this.calculate(Binary::Minimum, bound, end)
                    });
                    this.merge(order, [half, other], [start, middle, stop], before)
                        .map(|()| Vec::new())
                })?;
                Some([other, doubled].map(held).into())
            },
        )?;
        self.element(&last[0])
    }

    /// Merges the places from `start` to `middle` with those from there to `stop`.
    fn merge(
        &mut self,
        order: &Held,
        [from, to]: [Element; 2],
        [start, middle, stop]: [Element; 3],
        before: Before<'_, 'a>,
    ) -> Option<()> {
        let heads =
            self.count([start, stop], &[start, middle].map(held), &mut |this, place, heads| {
                let (left, right) = (this.element(&heads[0])?, this.element(&heads[1])?);
                let are_spent = [(left, middle), (right, stop)]
                    .map(|(head, end)| this.compare(Direction::Eq, head, end));
                let step = this.choose(&are_spent, &mut |this, arm| {
                    let step = match arm {
                        0 | 1 => index(1 - arm),
                        _ => {
                            let pair =
                                [this.listed(order, from, right)?, this.listed(order, from, left)?];
                            let is_before = before(this, pair)?;
                            this.either(is_before, index(1), index(0))
                        }
                    };
                    Some(vec![held(step)])
                })?;
                let step = this.element(&step[0])?;
                let takes_right = this.compare(Direction::Ne, step, index(0));
                let head = this.either(takes_right, right, left);
                let (position, place) =
                    (this.listed(order, from, head)?, this.calculate(Binary::Add, to, place));
                this.set(std::slice::from_ref(order), &[place], &[held(position)])?;
                let other_step = this.calculate(Binary::Subtract, index(1), step);
                let heads = [(left, other_step), (right, step)];
                Some(heads.map(|(head, step)| held(this.calculate(Binary::Add, head, step))).into())
            });
        heads.map(drop)
    }
}
