//! Batch normalization, by the reference engine's formulas in `f64`.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::linalg::{BatchNorm, BatchNormKind, DotAxes, DotGeneral, LinalgOp};
use scalar::Binary::{Add, Divide, Multiply, Subtract};
use scalar::{Binary, Scalar, Unary};
use smallvec::smallvec;

use super::Steps;
use crate::Layout;
use crate::fast::builder::Operands;
use crate::fast::operand::Operand;

impl Steps<'_, '_> {
    pub(super) fn batch_norm(
        &mut self,
        op: &BatchNorm,
        operands: &[Operand],
        results: usize,
    ) -> Operands {
        let wide: Vec<Operand> = operands.iter().map(|it| self.convert(it, Scalar::F64)).collect();
        let (x, scale) = (&wide[0], &wide[1]);
        let count = self.number((x.window().count() / scale.window().count()) as f64, scale);
        let epsilon = self.number(op.epsilon, scale);
        let mut features = Features { steps: self, axis: op.feature_index, count, epsilon };
        let all = match op.kind {
            BatchNormKind::Inference => {
                features.normalize(x, [scale, &wide[2], &wide[3], &wide[4]])
            }
            BatchNormKind::Training => features.train(x, scale, &wide[2]),
            BatchNormKind::Grad => features.gradients(x, &wide[4], [scale, &wide[2], &wide[3]]),
        };
        all[..results]
            .iter()
            .map(|result| self.convert(result, operands[0].window().scalar))
            .collect()
    }
}

/// Works on whole tensors, and on vectors with a number for each feature.
struct Features<'s, 'b, 'm> {
    steps: &'s mut Steps<'b, 'm>,
    axis: usize,
    /// How many elements each feature has.
    count: Operand,
    epsilon: Operand,
}

impl Features<'_, '_, '_> {
    fn normalize(
        &mut self,
        x: &Operand,
        [scale, offset, mean, variance]: [&Operand; 4],
    ) -> [Operand; 3] {
        let [_, deviation] = self.spread(variance);
        let y = self
            .apply(x, &[(Subtract, mean), (Divide, &deviation), (Multiply, scale), (Add, offset)]);
        [y, mean.clone(), variance.clone()]
    }

    fn train(&mut self, x: &Operand, scale: &Operand, offset: &Operand) -> [Operand; 3] {
        let mean = self.mean(x);
        let centred = self.apply(x, &[(Subtract, &mean)]);
        let squares = self.apply(&centred, &[(Multiply, &centred)]);
        let variance = self.mean(&squares);
        self.normalize(x, [scale, offset, &mean, &variance])
    }

    fn gradients(
        &mut self,
        x: &Operand,
        grad: &Operand,
        [scale, mean, variance]: [&Operand; 3],
    ) -> [Operand; 3] {
        let ([variance, deviation], count) = (self.spread(variance), self.count.clone());
        let moments = self.apply(x, &[(Subtract, mean), (Multiply, grad)]);
        let (total, moment) = (self.sum(grad), self.sum(&moments));
        let factor = self.apply(scale, &[(Divide, &deviation), (Divide, &count)]);
        let slope = self.apply(x, &[(Subtract, mean), (Multiply, &moment), (Divide, &variance)]);
        let y = self.apply(
            grad,
            &[(Multiply, &count), (Subtract, &total), (Subtract, &slope), (Multiply, &factor)],
        );
        [y, self.apply(&moment, &[(Divide, &deviation)]), total]
    }

    /// The variance with `epsilon` added, and the root of that.
    fn spread(&mut self, variance: &Operand) -> [Operand; 2] {
        let variance = self.steps.binary(Add, variance, &self.epsilon);
        let deviation =
            self.steps.map(ElementwiseOp::Unary(Unary::Sqrt), &[&variance], Scalar::F64);
        [variance, deviation]
    }

    /// Applies one op after another to `first`. A vector is repeated for each element of its feature.
    fn apply(&mut self, first: &Operand, ops: &[(Binary, &Operand)]) -> Operand {
        let shape = &first.window().shape;
        ops.iter().fold(first.clone(), |value, &(op, other)| match other.window() {
            window if window.shape == *shape => self.steps.binary(op, &value, other),
            window => {
                self.steps.binary(op, &value, &other.through(window.broadcast(&[self.axis], shape)))
            }
        })
    }

    fn mean(&mut self, operand: &Operand) -> Operand {
        let sum = self.sum(operand);
        self.steps.binary(Divide, &sum, &self.count)
    }

    /// As a product with ones, which unlike `reduce` adds strictly from left to right.
    fn sum(&mut self, operand: &Operand) -> Operand {
        let shape = &operand.window().shape;
        let others: Vec<usize> = (0..shape.len()).filter(|&axis| axis != self.axis).collect();
        let ones = self.steps.number(1.0, &operand.through(operand.window().select(&others)));
        let lhs = DotAxes::new(others.len(), Vec::new(), (0..others.len()).collect());
        let dot =
            DotGeneral { lhs, rhs: DotAxes::new(shape.len(), Vec::new(), others), algorithm: None };
        let result = Layout { scalar: Scalar::F64, shape: smallvec![shape[self.axis]] };
        let op = Op::Linalg(LinalgOp::DotGeneral(dot.into()));
        self.steps
            .product(&op, &[ones, operand.clone()], &result)
            .expect("a product of floats has a kernel")
    }
}
