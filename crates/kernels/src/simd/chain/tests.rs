use super::Link::*;
use super::*;
use crate::math::{Binary, Element, Native, Unary};
use scalar::Scalar;

fn assert_gives(links: &[(Link, usize)], operands: &[&[f32]], expected: impl Fn(usize) -> f32) {
    let length = operands[0].len();
    let expected: Vec<u32> = (0..length).map(|at| expected(at).canonical().to_bits()).collect();
    let operands: Vec<&[u8]> = operands.iter().copied().map(bytemuck::cast_slice).collect();
    for level in Level::supported() {
        let mut out = vec![0_u32; length];
        Chain::new(level, Lanes::F32, links).run(&operands, bytemuck::cast_slice_mut(&mut out));
        assert_eq!(out, expected, "{level:?} {links:?}");
    }
}

#[test]
fn a_chain_rounds_each_op_and_gives_the_canonical_nan_on_every_level() {
    for length in [1, 7, 64, 100, 300] {
        let a: Vec<f32> = (0..length).map(|at| at as f32 * 0.37 - 9.0).collect();
        let b: Vec<f32> = a.iter().map(|a| 1.0 / (a + 20.0)).collect();
        #[rustfmt::skip]
            let links = [
                (Load, 0), (Multiply, 1), (Keep, 3), (Add, 2), (Divide, 1), (Subtract, 0), (SubtractFrom, 1),
                (DivideInto, 2), (Sqrt, 0), (Square, 0), (Add, 3),
            ];
        assert_gives(&links, &[&a, &b, &[0.3]], |at| {
            let (a, b) = (a[at], b[at]);
            let root = (0.3 / (b - ((a * b + 0.3) / b - a))).sqrt();
            root * root + a * b
        });
    }
}

#[test]
fn each_link_gives_the_bits_of_its_op_on_edge_values() {
    let edges = [0.0, 1e-42, 0.4, 1.5, 95.0, f32::INFINITY, f32::from_bits(0x7F80_0001)];
    let edges: Vec<f32> = edges.iter().flat_map(|&x| [x, -x]).collect();
    let (a, b): (Vec<f32>, Vec<f32>) =
        edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))).unzip();
    for op in [Binary::Maximum, Binary::Minimum, Binary::Subtract, Binary::Divide] {
        let link = Link::of_binary(op, Scalar::F32).unwrap();
        for links in [[(Load, 0), (link, 1)], [(Load, 1), (link.reversed().unwrap(), 0)]] {
            assert_gives(&links, &[&a, &b], |at| <f32 as Native>::binary(op, 32, a[at], b[at]));
        }
    }
    let c: Vec<f32> = a.iter().zip(&b).map(|(a, b)| -(a * b)).collect();
    for links in
        [[(Load, 0), (Factor, 1), (MultiplyAdd, 2)], [(Load, 2), (Factor, 0), (AddProduct, 1)]]
    {
        assert_gives(&links, &[&a, &b, &c], |at| a[at].mul_add(b[at], c[at]));
    }
    for op in [Unary::Sqrt, Unary::Tanh, Unary::Logistic] {
        let link = Link::of_unary(op, Scalar::F32).unwrap();
        assert_gives(&[(Load, 0), (link, 1)], &[&a], |at| <f32 as Native>::unary(op, 32, a[at]));
    }
}

#[test]
fn each_integer_link_gives_the_bits_of_its_op() {
    let edges = [0, 1, 5, 31, 32, 33, 0x7FFF_FFFF, 0x8000_0000, 0xDEAD_BEEF, u32::MAX, 256, 17];
    let (a, b): (Vec<u32>, Vec<u32>) = edges.iter().flat_map(|&a| edges.map(|b| (a, b))).unzip();
    for &op in Binary::ALL {
        let Some(link) = Link::of_binary(op, Scalar::U32) else { continue };
        let expected =
            Vec::from_iter(a.iter().zip(&b).map(|(&a, &b)| Native::binary(op, 32, a, b)));
        let reversed = link.reversed().map(|link| [(Load, 1), (link, 0)]);
        for links in [[(Load, 0), (link, 1)]].into_iter().chain(reversed) {
            for level in Level::supported() {
                let (operands, mut out) =
                    ([&a, &b].map(|it| bytemuck::cast_slice(it)), vec![0_u32; a.len()]);
                Chain::new(level, Lanes::Words, &links)
                    .run(&operands, bytemuck::cast_slice_mut(&mut out));
                assert_eq!(out, expected, "{level:?} {op:?}");
            }
        }
    }
}

#[test]
fn rounding_gives_the_value_of_the_narrow_type() {
    // Every exponent, with the mantissas around a tie of either type.
    let mantissas = [
        0, 1, 0xFFF, 0x1000, 0x1001, 0x3000, 0x8000, 0x8001, 0x1_8000, 0x40_0000, 0x7F_EFFF,
        0x7F_F000, 0x7F_FFFF,
    ];
    let values = Vec::from_iter(
        (0..512).flat_map(|top| mantissas.map(|low| f32::from_bits(top << 23 | low))),
    );
    for scalar in [Scalar::BF16, Scalar::F16] {
        assert_gives(&[(Load, 0), (Link::rounding_to(scalar).unwrap(), 1)], &[&values], |at| {
            let code = u16::from_number(scalar, scalar::Number::Float(values[at].into()));
            f32::from_number(Scalar::F32, scalar.read(&code.to_le_bytes()))
        });
    }
}
