//! `reduce`, `map` and the ops on windows, with any body, in the order of the reference engine.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::reduction::{ReductionOp, Window};
use ir::{OpId, RegionId};
use kernels::reduce::RUN;
use kernels::view::row_major;
use scalar::{Binary, Direction, Scalar};

use super::elements::Element;
use super::emitter::Emitter;
use super::indices::index;
use super::memory::{Emitted, Held, is_small};
use crate::Layout;
use crate::fast::body::scalar_of;
use crate::fast::registers::Function;
use crate::reference::arrays::other_axes;
use crate::reference::reduction::cumulative_axis;

const MOST_UNROLLED_TERMS: usize = 8;

/// Gives the terms of a fold at a position.
type Terms<'t, 'a> = &'t mut dyn FnMut(&mut Emitter<'a>, Element) -> Emitted;

impl<'a> Emitter<'a> {
    pub(super) fn reduction(
        &mut self,
        id: OpId,
        op: &ReductionOp,
        operands: &[Held],
        results: &[Layout],
    ) -> Emitted {
        let (regions, shape) = (&self.module[id].regions, &results.first()?.shape[..]);
        let held = match op {
            ReductionOp::Reduce(op) => self.reduce(regions[0], &op.dimensions, operands, shape)?,
            ReductionOp::ReduceWindow(op) => {
                self.reduce_window(regions[0], &op.window, operands, shape)?
            }
            ReductionOp::SelectAndScatter(window) => {
                vec![self.select_and_scatter([regions[0], regions[1]], window, operands)?]
            }
            ReductionOp::Sort(op) => self.sort(regions[0], op.dimension, operands)?,
            ReductionOp::Map => {
                let inputs = self.indexable(operands)?;
                self.tabulate(results, &mut |this, at| {
                    let elements = this.each_at(&inputs, at)?;
                    this.inline(regions[0], &elements)
                })?
            }
            ReductionOp::TopK(_) | ReductionOp::Scan(_) => {
                return self.escape(id, operands, results);
            }
        };
        held.iter().zip(results).map(|(held, result)| self.converted(held, result.scalar)).collect()
    }

    /// Each value in the element type of its parameter of a region that takes scalars.
    pub(super) fn as_parameters(&mut self, region: RegionId, values: &[Held]) -> Emitted {
        let parameters = self.module.entry_block(region)?.arguments.iter();
        let convert = |(held, &parameter)| self.converted(held, scalar_of(self.module, parameter)?);
        values.iter().zip(parameters).map(convert).collect()
    }

    /// As that, for a region whose accumulators and elements must have the same types.
    fn as_accumulators(&mut self, region: RegionId, values: &[Held]) -> Emitted {
        let values = self.as_parameters(region, values)?;
        let (first, second) = values.split_at(values.len() / 2);
        first.iter().zip(second).all(|(a, b)| a.window.scalar == b.window.scalar).then_some(values)
    }

    fn reduce(
        &mut self,
        region: RegionId,
        dimensions: &[usize],
        operands: &[Held],
        shape: &[usize],
    ) -> Emitted {
        let operands = self.as_accumulators(region, operands)?;
        let (inputs, inits) = operands.split_at(operands.len() / 2);
        let kept = other_axes(inputs[0].window.shape.len(), dimensions);
        let axes = [dimensions, &kept].concat();
        let inputs: Vec<Held> =
            inputs.iter().map(|it| it.through(it.window.select(&axes))).collect();
        let inputs = self.indexable(&inputs)?;
        let folded = &inputs[0].window.shape[..dimensions.len()];
        let length = folded.iter().product();
        let results = with_shape(inits, shape);
        if results.iter().all(is_small) && self.is_elementwise(region) {
            // The body then combines whole slices, and so all results side by side.
            let rest: Vec<usize> = (dimensions.len()..axes.len()).collect();
            let inits: Vec<Held> = inits.iter().map(|init| init.spread(shape)).collect();
            return self.fold(region, Some(&inits), index(0), length, &mut |this, position| {
                let start = this.unravel(position, folded);
                inputs.iter().map(|it| this.moved(it, &start, it.window.select(&rest))).collect()
            });
        }
        self.tabulate(&results, &mut |this, at| {
            this.unrolling(this.unrolls || length <= MOST_UNROLLED_TERMS, |this| {
                this.fold(region, Some(inits), index(0), length, &mut |this, position| {
                    let term = this.unravel(position, folded);
                    this.each_at(&inputs, &[&term, at].concat())
                })
            })
        })
    }

    /// Whether all its ops take scalars, and could as well take tensors of any one shape.
    fn is_elementwise(&self, region: RegionId) -> bool {
        let module = self.module;
        let scalars =
            |id: OpId| module[id].operand_values().map(|it| scalar_of(module, it)).collect();
        let function = |id: OpId| {
            let (Op::Elementwise(op), &[result]) = (module.op(id), &module[id].results[..]) else {
                return None;
            };
            let (takes, gives): (Option<Vec<Scalar>>, _) =
                (scalars(id), scalar_of(module, result)?);
            let is_constant = matches!(op, ElementwiseOp::Constant(_));
            Some(is_constant || Function::of(op, &takes?, gives).is_some())
        };
        let ops = module.entry_block(region).and_then(|block| block.ops.split_last());
        ops.is_some_and(|(_, ops)| ops.iter().all(|&id| function(id) == Some(true)))
    }

    /// Folds `count` terms from `start` on in at most `RUN` parts, which are terms, runs, runs of runs, and so on.
    fn fold(
        &mut self,
        region: RegionId,
        inits: Option<&[Held]>,
        start: Element,
        count: usize,
        terms: Terms<'_, 'a>,
    ) -> Emitted {
        let part = RUN.pow((count - 1).checked_ilog(RUN).unwrap_or(0));
        let mut fold_part = |this: &mut Self, inits, number, count| {
            let start = this.add_scaled(start, number, part as i64);
            if part == 1 {
                terms(this, start)
            } else {
                this.fold(region, inits, start, count, terms)
            }
        };
        let (first, sums) = match inits {
            Some(inits) if part == 1 => (0, inits.to_vec()),
            _ => (1, fold_part(self, inits, index(0), part)?),
        };
        let mut add_part = |this: &mut Self, number, count, sums: &[Held]| {
            let next = fold_part(this, None, number, count)?;
            let sums = this.inline(region, &[sums, &next].concat())?;
            Some(sums.iter().map(|sum| sum.spread(&next[0].window.shape)).collect())
        };
        let whole = index(count / part);
        let sums = self.count([index(first), whole], &sums, &mut |this, number, sums| {
            add_part(this, number, part, sums)
        })?;
        match count % part {
            0 => Some(sums),
            rest => add_part(self, whole, rest, &sums),
        }
    }

    fn reduce_window(
        &mut self,
        region: RegionId,
        window: &Window,
        operands: &[Held],
        places: &[usize],
    ) -> Emitted {
        let operands = self.as_accumulators(region, operands)?;
        let (inputs, inits) = operands.split_at(operands.len() / 2);
        let (inputs, length) = (self.indexable(inputs)?, length_of(window)?);
        let shape = &inputs[0].window.shape[..];
        // Such windows share their runs, which the reference engine does in linear time.
        if length > RUN && places == shape && cumulative_axis(window, places).is_some() {
            return None;
        }
        self.tabulate(&with_shape(inits, places), &mut |this, place| {
            this.fold(region, Some(inits), index(0), length, &mut |this, position| {
                let (is_inside, source) = this.covered(window, place, position, shape);
                this.choose(&[is_inside], &mut |this, arm| match arm {
                    0 => this.each_at(&inputs, &source),
                    _ => Some(inits.to_vec()),
                })
            })
        })
    }

    /// Whether an element of the input lies under a row-major `position` of the window, and its index or else any.
    fn covered(
        &mut self,
        window: &Window,
        place: &[Element],
        position: Element,
        shape: &[usize],
    ) -> (Element, Vec<Element>) {
        let (mut is_inside, mut source) =
            (Element::Known(1), self.unravel(position, &window.sizes));
        for (axis, slide) in window.slides.iter().enumerate() {
            let origin = Element::Known(-slide.padding_low as u64);
            let corner = self.add_scaled(origin, place[axis], slide.stride);
            source[axis] = self.add_scaled(corner, source[axis], slide.window_dilation);
            if slide.padding_low <= 0 && slide.padding_high <= 0 && slide.base_dilation == 1 {
                continue;
            }
            let spacing = Element::Known(slide.base_dilation as u64);
            let [at, gap] = [Binary::Divide, Binary::Remainder]
                .map(|op| self.calculate(op, source[axis], spacing));
            for (direction, a, b) in [(Direction::Lt, at, shape[axis]), (Direction::Eq, gap, 0)] {
                let holds = self.compare(direction, a, index(b));
                is_inside = self.both(is_inside, holds);
            }
            source[axis] = self.clamped(at, shape[axis] - 1);
        }
        (is_inside, source)
    }

    fn select_and_scatter(
        &mut self,
        [select, scatter]: [RegionId; 2],
        window: &Window,
        operands: &[Held],
    ) -> Option<Held> {
        let (shape, length) = (&operands[0].window.shape[..], length_of(window)?);
        let (count, strides) = (operands[0].window.count(), row_major(shape));
        let operand = self.as_accumulators(select, &[operands[0].clone(), operands[0].clone()])?;
        let operand = self.reshaped(&operand[0], &[count])?;
        let operand = self.in_memory(&operand)?;
        let [source, init] = &self.as_accumulators(scatter, &operands[1..])?[..] else {
            return None;
        };
        let source = self.indexable(std::slice::from_ref(source))?;
        let result = [self.copy(&init.through(init.window.broadcast(&[], &[count])))?];
        // A choice is a row-major position in the operand, or `count` while there is none.
        let choice = |position| vec![Held::single(Scalar::I64, position)];
        self.for_each(&source[0].window.shape, &mut |this, place| {
            let positions = [index(0), index(length)];
            let chosen =
                this.count(positions, &choice(index(count)), &mut |this, position, chosen| {
                    let chosen = this.element(&chosen[0])?;
                    let (is_inside, at) = this.covered(window, place, position, shape);
                    let steps = at.iter().zip(&strides);
                    let next =
                        steps.fold(index(0), |sum, (&at, &by)| this.add_scaled(sum, at, by as i64));
                    let inside = this.either(is_inside, index(1), index(0));
                    let is_outside = this.compare(Direction::Eq, inside, index(0));
                    let is_first = this.compare(Direction::Eq, chosen, index(count));
                    this.choose(&[is_outside, is_first], &mut |this, arm| {
                        if arm < 2 {
                            return Some(choice([chosen, next][arm]));
                        }
                        let held = this.clamped(chosen, count - 1);
                        let pair = [this.at(&operand, &[held])?, this.at(&operand, &[next])?];
                        let keeps = this.holds(select, &pair)?;
                        Some(choice(this.either(keeps, chosen, next)))
                    })
                })?;
            let target = [this.element(&chosen[0])?];
            let has_choice = this.compare(Direction::Lt, target[0], index(count));
            this.when(has_choice, &mut |this| {
                let pair = [this.each_at(&result, &target)?, this.each_at(&source, place)?];
                let merged = this.inline(scatter, &pair.concat())?;
                this.set(&result, &target, &merged)
            })
        })?;
        self.reshaped(&result[0], shape)
    }
}

fn with_shape(values: &[Held], shape: &[usize]) -> Vec<Layout> {
    values.iter().map(|held| Layout { scalar: held.window.scalar, shape: shape.into() }).collect()
}

/// The number of elements under a window, if its numbers are so small that no position overflows.
fn length_of(window: &Window) -> Option<usize> {
    let numbers = window.slides.iter().flat_map(|it| {
        [it.stride, it.padding_low, it.padding_high, it.base_dilation, it.window_dilation]
    });
    numbers.map(i32::try_from).all(|number| number.is_ok()).then_some(())?;
    let length = window.sizes.iter().try_fold(1_usize, |length, &size| length.checked_mul(size))?;
    u32::try_from(length).is_ok().then_some(length)
}
