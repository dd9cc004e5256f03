//! The instructions of elementwise ops, for scalars and vectors alike. `kernels::math` defines what they give.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, I32};
use cranelift_codegen::ir::{InstBuilder, Type, Value};
use dialect::ops::elementwise::ElementwiseOp as Op;
use scalar::{Binary, Comparison, Direction, Number, Predicate, Scalar, Unary};

use super::elements::{Element, machine_type};
use super::emitter::Emitter;
use super::operation::Operation;

pub(super) fn integer_condition(direction: Direction, is_signed: bool) -> IntCC {
    let signed = match direction {
        Direction::Eq => IntCC::Equal,
        Direction::Ne => IntCC::NotEqual,
        Direction::Lt => IntCC::SignedLessThan,
        Direction::Le => IntCC::SignedLessThanOrEqual,
        Direction::Gt => IntCC::SignedGreaterThan,
        Direction::Ge => IntCC::SignedGreaterThanOrEqual,
    };
    if is_signed { signed } else { signed.unsigned() }
}

fn float_condition(direction: Direction) -> FloatCC {
    match direction {
        Direction::Eq => FloatCC::Equal,
        Direction::Ne => FloatCC::NotEqual,
        Direction::Lt => FloatCC::LessThan,
        Direction::Le => FloatCC::LessThanOrEqual,
        Direction::Gt => FloatCC::GreaterThan,
        Direction::Ge => FloatCC::GreaterThanOrEqual,
    }
}

impl Emitter<'_> {
    /// The op on one element of each operand, or on one `vector` of them.
    pub(super) fn compute(
        &mut self,
        operation: &Operation,
        vector: Option<Type>,
        operands: &[&[Element]],
    ) -> Value {
        let Operation { op, takes, gives, scalar } = *operation;
        let pack = |(&elements, &scalar): (&&[Element], &Scalar)| match vector {
            Some(ty) if scalar.is_boolean() => self.mask(ty.as_int(), elements),
            _ => self.pack(vector.unwrap_or(machine_type(scalar)), elements),
        };
        let x: Vec<Value> = operands.iter().zip(takes).map(pack).collect();
        let binary = |this: &mut Self, op, a, b| match scalar.is_float() {
            true => this.float_binary(op, a, b),
            false => this.integer_binary(op, scalar, a, b),
        };
        match *op {
            Op::Unary(Unary::Square) => binary(self, Binary::Multiply, x[0], x[0]),
            Op::Unary(op) if scalar.is_float() => self.float_unary(op, scalar, x[0]),
            Op::Unary(op) => self.integer_unary(op, scalar, x[0]),
            Op::Binary(op) if operation.is_shift() => match operation.amount(operands[1][0]) {
                Some(amount) => {
                    let amount = self.constant(I32, amount);
                    self.shifted(op, x[0], amount)
                }
                None => self.shifted_by_any(op, x[0], x[1]),
            },
            Op::Binary(op @ (Binary::Divide | Binary::Remainder)) if !scalar.is_float() => {
                self.divided(op, scalar, x[0], x[1], operands[1][0])
            }
            Op::Binary(op) => binary(self, op, x[0], x[1]),
            Op::Clamp => {
                let raised = binary(self, Binary::Maximum, x[1], x[0]);
                binary(self, Binary::Minimum, raised, x[2])
            }
            Op::Fma => self.builder.ins().fma(x[0], x[1], x[2]),
            Op::Select => self.select(x[0], x[1], x[2]),
            Op::Test(predicate) => self.test(predicate, scalar, x[0]),
            Op::Compare(comparison) => self.comparison(comparison, scalar, x[0], x[1]),
            _ => self.convert(scalar, gives, x[0]),
        }
    }

    /// A number with the machine type of `like`.
    fn float(&mut self, like: Value, scalar: Scalar, number: f64) -> Value {
        let mut bytes = [0; 8];
        scalar.write(Number::Float(number), &mut bytes[..scalar.size()]);
        self.constant(self.type_of(like), u64::from_le_bytes(bytes))
    }

    fn float_unary(&mut self, op: Unary, scalar: Scalar, x: Value) -> Value {
        match op {
            Unary::Abs => self.builder.ins().fabs(x),
            Unary::Negate => self.builder.ins().fneg(x),
            Unary::Sqrt => self.builder.ins().sqrt(x),
            Unary::Ceil => self.builder.ins().ceil(x),
            Unary::Floor => self.builder.ins().floor(x),
            Unary::RoundNearestEven => self.builder.ins().nearest(x),
            _ => {
                let [minus_one, zero, one] = [-1.0, 0.0, 1.0].map(|it| self.float(x, scalar, it));
                let is_positive = self.builder.ins().fcmp(FloatCC::GreaterThan, x, zero);
                let is_negative = self.builder.ins().fcmp(FloatCC::LessThan, x, zero);
                let unless_positive = self.select(is_negative, minus_one, x);
                self.select(is_positive, one, unless_positive)
            }
        }
    }

    fn float_binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let ins = self.builder.ins();
        match op {
            Binary::Add => ins.fadd(a, b),
            Binary::Subtract => ins.fsub(a, b),
            Binary::Multiply => ins.fmul(a, b),
            Binary::Divide => ins.fdiv(a, b),
            Binary::Maximum => ins.fmax(a, b),
            _ => ins.fmin(a, b),
        }
    }

    fn integer_unary(&mut self, op: Unary, scalar: Scalar, x: Value) -> Value {
        let ty = self.type_of(x);
        match op {
            Unary::Abs if scalar.is_signed() => self.builder.ins().iabs(x),
            Unary::Abs => x,
            Unary::Negate => self.builder.ins().ineg(x),
            Unary::Not if scalar.is_boolean() && !ty.is_vector() => {
                self.builder.ins().bxor_imm_u(x, 1)
            }
            Unary::Not => self.builder.ins().bnot(x),
            Unary::Popcnt => self.builder.ins().popcnt(x),
            Unary::CountLeadingZeros => self.builder.ins().clz(x),
            _ => {
                let least = if scalar.is_signed() { u64::MAX } else { 0 };
                let [least, one] = [least, 1].map(|bits| self.constant(ty, bits));
                let raised = self.integer_binary(Binary::Maximum, scalar, x, least);
                self.integer_binary(Binary::Minimum, scalar, raised, one)
            }
        }
    }

    /// Any but a shift or a division.
    pub(super) fn integer_binary(
        &mut self,
        op: Binary,
        scalar: Scalar,
        a: Value,
        b: Value,
    ) -> Value {
        let ins = self.builder.ins();
        match op {
            Binary::Add | Binary::Maximum if scalar.is_boolean() => ins.bor(a, b),
            Binary::Multiply | Binary::Minimum if scalar.is_boolean() => ins.band(a, b),
            Binary::Add => ins.iadd(a, b),
            Binary::Subtract => ins.isub(a, b),
            Binary::Multiply => ins.imul(a, b),
            Binary::Maximum if scalar.is_signed() => ins.smax(a, b),
            Binary::Maximum => ins.umax(a, b),
            Binary::Minimum if scalar.is_signed() => ins.smin(a, b),
            Binary::Minimum => ins.umin(a, b),
            Binary::And => ins.band(a, b),
            Binary::Or => ins.bor(a, b),
            _ => ins.bxor(a, b),
        }
    }

    fn shifted(&mut self, op: Binary, x: Value, amount: Value) -> Value {
        match op {
            Binary::ShiftLeft => self.builder.ins().ishl(x, amount),
            Binary::ShiftRightLogical => self.builder.ins().ushr(x, amount),
            _ => self.builder.ins().sshr(x, amount),
        }
    }

    fn shifted_by_any(&mut self, op: Binary, x: Value, amount: Value) -> Value {
        let ty = self.type_of(x);
        let [zero, most] = [0, ty.bits() - 1].map(|number| self.constant(ty, number.into()));
        let bounded = self.builder.ins().umin(amount, most);
        let shifted = self.shifted(op, x, bounded);
        if op == Binary::ShiftRightArithmetic {
            return shifted;
        }
        let is_all_out = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, amount, most);
        self.select(is_all_out, zero, shifted)
    }

    /// The instructions trap on a divisor of 0, and may on one of -1, so neither reaches them.
    fn divided(
        &mut self,
        op: Binary,
        scalar: Scalar,
        a: Value,
        b: Value,
        divisor: Element,
    ) -> Value {
        let (ty, is_quotient) = (self.type_of(a), op == Binary::Divide);
        let divide = |this: &mut Self, b| match (is_quotient, scalar.is_signed()) {
            (true, true) => this.builder.ins().sdiv(a, b),
            (true, false) => this.builder.ins().udiv(a, b),
            (false, true) => this.builder.ins().srem(a, b),
            (false, false) => this.builder.ins().urem(a, b),
        };
        if divisor.known().is_some_and(|bits| bits != 0 && bits.count_ones() < ty.bits()) {
            return divide(self, b);
        }
        let [zero, one, ones] = [0, 1, u64::MAX].map(|bits| self.constant(ty, bits));
        let is_zero = self.builder.ins().icmp(IntCC::Equal, b, zero);
        let safe = self.select(is_zero, one, b);
        let result = if scalar.is_signed() {
            let is_minus_one = self.builder.ins().icmp(IntCC::Equal, b, ones);
            let safe = self.select(is_minus_one, one, safe);
            let result = divide(self, safe);
            let negated = self.builder.ins().ineg(result);
            self.select(is_minus_one, negated, result)
        } else {
            divide(self, safe)
        };
        self.select(is_zero, if is_quotient { ones } else { a }, result)
    }

    fn test(&mut self, predicate: Predicate, scalar: Scalar, x: Value) -> Value {
        let infinity = self.float(x, scalar, f64::INFINITY);
        let (condition, x) = match predicate {
            Predicate::IsFinite => (FloatCC::LessThan, self.builder.ins().fabs(x)),
            Predicate::IsInf => (FloatCC::Equal, self.builder.ins().fabs(x)),
            Predicate::IsPosInf => (FloatCC::Equal, x),
            Predicate::IsNegInf => (FloatCC::Equal, self.builder.ins().fneg(x)),
        };
        self.builder.ins().fcmp(condition, x, infinity)
    }

    fn comparison(&mut self, comparison: Comparison, scalar: Scalar, a: Value, b: Value) -> Value {
        let Comparison { direction, total_order } = comparison;
        if !scalar.is_float() {
            return self.builder.ins().icmp(integer_condition(direction, scalar.is_signed()), a, b);
        }
        if !total_order {
            return self.builder.ins().fcmp(float_condition(direction), a, b);
        }
        // With the other bits of a negative float flipped, floats are in the order of signed integers.
        let [a, b] = [a, b].map(|x| {
            let bits = self.bitcast(self.type_of(x).as_int(), x);
            let [last, one] = [scalar.bits() - 1, 1].map(|it| self.constant(I32, it.into()));
            let signs = self.builder.ins().sshr(bits, last);
            let flips = self.builder.ins().ushr(signs, one);
            self.builder.ins().bxor(bits, flips)
        });
        self.builder.ins().icmp(integer_condition(direction, true), a, b)
    }

    fn convert(&mut self, from: Scalar, to: Scalar, x: Value) -> Value {
        let ty = machine_type(to);
        match (from.is_float(), to.is_float()) {
            _ if to.is_boolean() => {
                let zero = self.constant(self.type_of(x), 0);
                let differs = Comparison { direction: Direction::Ne, total_order: false };
                self.comparison(differs, from, x, zero)
            }
            (false, false) => self.resized(x, from.is_signed(), ty),
            (false, true) if from.size() < 4 || from.is_signed() => {
                let x = if from.size() < 4 { self.resized(x, from.is_signed(), I32) } else { x };
                self.builder.ins().fcvt_from_sint(ty, x)
            }
            (false, true) => self.builder.ins().fcvt_from_uint(ty, x),
            (true, false) if to.is_signed() => self.builder.ins().fcvt_to_sint_sat(ty, x),
            (true, false) => self.builder.ins().fcvt_to_uint_sat(ty, x),
            (true, true) if from == to => x,
            (true, true) if ty == F32 => self.builder.ins().fdemote(ty, x),
            (true, true) => self.builder.ins().fpromote(ty, x),
        }
    }

    /// An integer, extended or cut to another width.
    pub(super) fn resized(&mut self, x: Value, is_signed: bool, ty: Type) -> Value {
        match ty.bits().cmp(&self.type_of(x).bits()) {
            std::cmp::Ordering::Equal => x,
            std::cmp::Ordering::Less => self.builder.ins().ireduce(ty, x),
            _ if is_signed => self.builder.ins().sextend(ty, x),
            _ => self.builder.ins().uextend(ty, x),
        }
    }
}
