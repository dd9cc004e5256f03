//! Sums and products of `f64`s that lose nothing to cancellation, overflow or underflow on the way.

/// The rounded sum, and what the rounding lost.
#[inline(always)]
pub(super) fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

/// The rounded product, and what the rounding lost.
#[inline(always)]
pub(super) fn two_product(a: f64, b: f64) -> (f64, f64) {
    let product = a * b;
    (product, a.mul_add(b, -product))
}

/// x² + y² + addend, as if computed in four times the precision.
pub(super) fn squares_plus(x: f64, y: f64, addend: f64) -> f64 {
    let ((xx, xx_lost), (yy, yy_lost)) = (two_product(x, x), two_product(y, y));
    let mut terms = [xx_lost, yy_lost, xx, yy, addend];
    for _ in 0..3 {
        for i in 1..terms.len() {
            (terms[i], terms[i - 1]) = two_sum(terms[i - 1], terms[i]);
        }
    }
    terms.iter().sum()
}

/// The number (head + tail) 2^exponent, which has twice the precision of `f64` and no bound on its range.
#[derive(Clone, Copy)]
pub(super) struct Unbounded {
    head: f64,
    tail: f64,
    exponent: i32,
}

impl Unbounded {
    /// ab + cd, for finite arguments.
    pub(super) fn sum_of_products(a: f64, b: f64, c: f64, d: f64) -> Self {
        let (first, second) = (Self::product(a, b), Self::product(c, d));
        let exponent = first.exponent.max(second.exponent);
        let align = |term: Self| {
            [term.head, term.tail].map(|part| libm::scalbn(part, term.exponent - exponent))
        };
        let ([first, first_tail], [second, second_tail]) = (align(first), align(second));
        let ((sum, lost), (tails, tails_lost)) =
            (two_sum(first, second), two_sum(first_tail, second_tail));
        let (head, tail) = two_sum(sum, lost + tails);
        // A zero keeps the sign that the plain formula gives it.
        Self {
            head: if head == 0.0 { 0.0_f64.copysign(sum) } else { head },
            tail: tail + tails_lost,
            exponent,
        }
    }

    fn product(a: f64, b: f64) -> Self {
        const BELOW_ALL: i32 = -5000;
        let ((a, a_exponent), (b, b_exponent)) = (libm::frexp(a), libm::frexp(b));
        let (head, tail) = two_product(a, b);
        Self { head, tail, exponent: if head == 0.0 { BELOW_ALL } else { a_exponent + b_exponent } }
    }

    pub(super) fn rounded(self) -> f64 {
        libm::scalbn((self.head + self.tail).copysign(self.head), self.exponent)
    }

    /// The quotient by a positive number.
    pub(super) fn over(self, divisor: Self) -> f64 {
        let quotient = self.head / divisor.head;
        let rest =
            quotient.mul_add(-divisor.head, self.head) + quotient.mul_add(-divisor.tail, self.tail);
        Self {
            head: quotient,
            tail: rest / divisor.head,
            exponent: self.exponent - divisor.exponent,
        }
        .rounded()
    }
}
