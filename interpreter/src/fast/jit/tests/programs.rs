//! Random programs on matrices and scalars. Each op is tried on whatever values there are, and kept if it is valid.

use dialect::build::{Builder, NewOp};
use dialect::verify::VerifiedModule;
use ir::{Attribute, OpId, RegionId, TensorType, Type, ValueId};
use kernels::noise::Noise;
use scalar::Scalar::{self, *};

use super::edgy_tensor;
use crate::{Layout, Random, noise_attributes};

const SCALARS: &[Scalar] =
    &[F32, F32, F32, F32, F64, F64, I32, I32, U32, I64, U64, I8, U16, I4, I1, BF16, C64];
/// Some matrices are small, and some are not.
const SIDES: &[usize] = &[1, 2, 3, 4, 4, 5, 9, 9];
const UNARY: &str =
    "abs negate sign chlo.square not popcnt count_leading_zeros sqrt ceil floor round_nearest_even
    round_nearest_afz tanh sine is_finite chlo.is_inf chlo.is_pos_inf chlo.is_neg_inf real imag";
const BINARY: &str =
    "add add subtract multiply divide remainder maximum minimum and or xor shift_left
    shift_right_logical shift_right_arithmetic power complex";

pub(super) struct Generator {
    builder: Builder,
    random: Random,
    /// The values that are in scope.
    values: Vec<(ValueId, Layout)>,
    scalar: Scalar,
    depth: usize,
}

fn ty(layout: &Layout) -> Type {
    Type::tensor(&layout.shape, layout.scalar)
}

fn layout(scalar: Scalar, shape: &[usize]) -> Layout {
    Layout::new(scalar, shape).unwrap()
}

fn attribute(text: &str) -> Attribute {
    dialect::text::parse_attribute(text, &mut ir::Module::default()).unwrap()
}

impl Generator {
    /// A function of some tensors that returns the results of the op which `recipe` adds.
    pub(super) fn program(
        seed: u64,
        recipe: fn(&mut Generator) -> Option<()>,
    ) -> (VerifiedModule, OpId) {
        let (builder, random) = (Builder::new(), Random::new(seed));
        let mut this = Generator { builder, random, values: Vec::new(), scalar: F32, depth: 0 };
        this.scalar = this.pick(SCALARS);
        let sides = [this.pick(SIDES), this.pick(SIDES)];
        let mut parameters =
            vec![layout(this.pick(&[I32, I64, U64, I8]), &[]), layout(this.scalar, &[])];
        parameters.extend([
            layout(this.scalar, &sides),
            layout(this.scalar, &sides),
            layout(I32, &sides),
        ]);
        parameters.push(layout(this.scalar, &[sides[1], this.pick(SIDES)]));
        this.open(&parameters);
        while recipe(&mut this).is_none() {}
        let results = Vec::from_iter(this.values[parameters.len()..].iter().map(|it| it.0));
        let function = this.builder.close_function("main", &results);
        (this.builder.finish().unwrap(), function)
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.word() as usize % limit
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    fn open(&mut self, parameters: &[Layout]) -> ir::BlockId {
        let block = self.builder.open_block();
        for parameter in parameters {
            self.values
                .push((self.builder.argument(block, &ty(parameter)).unwrap(), parameter.clone()));
        }
        block
    }

    fn add(&mut self, op: NewOp) -> Option<ValueId> {
        for result in self.builder.add(op).ok()? {
            self.values.push((result, Layout::of(self.builder.type_of(result)).unwrap()));
        }
        self.values.last().map(|it| it.0)
    }

    /// Later values are likelier.
    fn find(&mut self, fits: impl Fn(&Layout) -> bool) -> Option<(ValueId, Layout)> {
        let fitting = Vec::from_iter(self.values.iter().filter(|it| fits(&it.1)).cloned());
        let at = (!fitting.is_empty())
            .then(|| self.below(fitting.len()).max(self.below(fitting.len())))?;
        Some(fitting[at].clone())
    }

    /// A value of the type, or a new constant.
    fn like(&mut self, wanted: &Layout) -> ValueId {
        let found = self.find(|it| it == wanted).filter(|_| self.below(6) > 0);
        found.map(|it| it.0).unwrap_or_else(|| {
            let is_splat = self.below(2) == 0;
            let drawn = if is_splat { layout(wanted.scalar, &[]) } else { wanted.clone() };
            let tensor = edgy_tensor(&mut self.random, &drawn);
            let tensor = if is_splat { tensor.splat(&wanted.shape) } else { tensor };
            let ty: TensorType = tensor.ty();
            self.builder.constant(&ty, tensor.bytes()).unwrap()
        })
    }

    fn index(&mut self) -> ValueId {
        self.find(|it| it.shape.is_empty() && it.scalar.is_integer()).unwrap().0
    }

    /// A region of a few random ops.
    fn region(&mut self, parameters: &[Layout], results: &[Layout]) -> RegionId {
        let outer = self.values.len();
        self.open(parameters);
        self.depth += 1;
        let is_scalar = !parameters.is_empty();
        for _ in 0..self.below(5) {
            match self.below(8) {
                0 if self.depth < 3 => self.branch(is_scalar),
                _ if is_scalar => self.elementwise(|it| it.shape.is_empty()),
                _ => self.any(),
            };
        }
        if let ([a, b, ..], [Layout { scalar: I1, .. }]) = (&self.values[outer..], results) {
            let (a, b) = (a.0, b.0);
            let direction = self.pick(&["LT", "GE"]);
            self.add(NewOp::compare(direction, a, b));
        }
        let returned = Vec::from_iter(results.iter().map(|result| self.like(result)));
        self.depth -= 1;
        self.values.truncate(outer);
        self.builder.close_region(&returned)
    }

    fn any(&mut self) -> Option<()> {
        match self.below(16) {
            0 if self.depth < 2 => self.repeat(),
            1 if self.depth < 3 => self.branch(false),
            2 | 3 if self.depth < 2 => self.with_body(),
            4..=8 => self.structural(),
            _ => self.elementwise(|_| true),
        }
    }

    /// A few trips. Its state is some old values, and some of those that the body makes.
    pub(super) fn repeat(&mut self) -> Option<()> {
        let mut state = vec![(self.builder.integer(0).unwrap(), layout(I32, &[]))];
        state.extend((0..4).filter_map(|_| self.find(|_| true)));
        let (outer, mut layouts) =
            (self.values.len(), Vec::from_iter(state.iter().map(|it| it.1.clone())));
        let block = self.open(&layouts);
        self.depth += 1;
        (0..if self.depth == 1 { 16 } else { 4 }).for_each(|_| _ = self.any());
        let step = NewOp::new("add", [self.values[outer].0, self.builder.integer(1).unwrap()]);
        let mut returned = vec![self.builder.one(step).unwrap()];
        returned.extend(layouts[1..].iter().map(|it| self.like(it)));
        for (value, made) in self.values.split_off(outer).split_off(layouts.len()) {
            if self.below(3) == 0 {
                self.builder.argument(block, &ty(&made)).unwrap();
                returned.push(value);
                layouts.push(made);
            }
        }
        self.depth -= 1;
        let body = self.builder.close_region(&returned);
        let trips = self.pick(if self.depth == 0 { &[1, 3] } else { &[0, 2, 9] });
        let cond =
            self.builder.region(&Vec::from_iter(layouts.iter().map(ty)), |builder, state| {
                let trips = builder.integer(trips)?;
                builder.add(NewOp::compare("LT", state[0], trips))
            });
        let mut operands = Vec::from_iter(state.iter().map(|it| it.0));
        operands.extend(layouts[state.len()..].iter().map(|it| self.like(it)));
        self.add(NewOp::new("while", operands).region(cond.unwrap()).region(body)).map(drop)
    }

    fn branch(&mut self, is_scalar: bool) -> Option<()> {
        let results = Vec::from_iter(
            (0..2).filter_map(|_| Some(self.find(|it| !is_scalar || it.shape.is_empty())?.1)),
        );
        let (name, selector, arms) =
            self.pick(&[("if", I1, 2), ("case", I32, 1), ("case", I32, 3)]);
        let op = NewOp::new(name, [self.like(&layout(selector, &[]))]);
        let op = (0..arms).fold(op, |op, _| op.region(self.region(&[], &results)));
        self.add(op).map(drop)
    }

    fn elementwise(&mut self, fits: fn(&Layout) -> bool) -> Option<()> {
        let (x, like) = self.find(fits)?;
        let [y, z] = [(); 2].map(|()| self.like(&like));
        let mut name = |names: &'static str| self.pick(&Vec::from_iter(names.split_whitespace()));
        let (unary, binary, direction) = (name(UNARY), name(BINARY), name("EQ NE LT LE GT GE"));
        let op = match self.below(14) {
            0..=2 => NewOp::new(unary, [x]),
            // Nothing defines it.
            3..=6 if binary == "remainder" && like.scalar.is_complex() => return None,
            3..=6 => NewOp::new(binary, [x, y]),
            7 => NewOp::compare(direction, x, y),
            8 => NewOp::compare(direction, x, y)
                .with("compare_type", Attribute::case("stablehlo.comparison_type", "TOTALORDER")),
            9 => {
                let shape = if self.below(3) == 0 { &[][..] } else { &like.shape };
                NewOp::new("select", [self.like(&layout(I1, shape)), x, y])
            }
            10 => NewOp::new(self.pick(&["clamp", "fma"]), [x, y, z]),
            11 => NewOp::new("convert", [x]).result_of(self.pick(SCALARS)),
            12 => {
                let scalar = self.pick(SCALARS);
                NewOp::new("bitcast_convert", [x]).result(Type::tensor(&like.shape, scalar))
            }
            _ if !Noise::accepts(like.scalar) => return None,
            _ => noise_attributes(Noise { seed: 5, amplitude: 0.01, ..Noise::default() })
                .into_iter()
                .fold(NewOp::new("custom_call", [x]).result(ty(&like)), |op, it| {
                    op.with(&it.name, it.value)
                }),
        };
        self.add(op).map(drop)
    }

    fn matrix(&mut self) -> (ValueId, Scalar, [usize; 2]) {
        let (value, like) = self.find(|it| it.shape.len() == 2 && it.count() <= 200).unwrap();
        (value, like.scalar, [like.shape[0], like.shape[1]])
    }

    fn structural(&mut self) -> Option<()> {
        let (x, scalar, [rows, columns]) = self.matrix();
        let (index, element) = (self.index(), self.like(&layout(scalar, &[])));
        let (sizes, axis) = ([1 + self.below(rows), 1 + self.below(columns)], self.below(2));
        let (integers, whole) = (Attribute::integers, layout(scalar, &[rows, columns]));
        let op = match self.below(14) {
            0 => NewOp::new("transpose", [x]).with("permutation", integers(&[1, 0])),
            1 => NewOp::new("reverse", [x]).with("dimensions", integers(&[axis])),
            2 => NewOp::new("reshape", [x]).result(Type::tensor(&[columns, rows], scalar)),
            3 => NewOp::new("broadcast_in_dim", [element])
                .with("broadcast_dimensions", integers(&[]))
                .result(ty(&whole)),
            4 => NewOp::new("slice", [x])
                .with("start_indices", integers(&[sizes[0] - 1, 0]))
                .with("limit_indices", integers(&[rows, sizes[1]]))
                .with("strides", integers(&[1, 1 + axis])),
            5 => NewOp::new("concatenate", [x, self.like(&whole)])
                .with("dimension", Attribute::i64(axis as i64)),
            6 => NewOp::new("pad", [x, element])
                .with("edge_padding_low", attribute("array<i64: -1, 2>"))
                .with("edge_padding_high", integers(&[1, 0]))
                .with("interior_padding", integers(&[axis, 0])),
            7 => {
                NewOp::new("dynamic_slice", [x, index, index]).with("slice_sizes", integers(&sizes))
            }
            8..=10 => {
                let update = self.find(|it| it.scalar == scalar && it.shape.len() == 2)?.0;
                NewOp::new("dynamic_update_slice", [x, update, index, index])
            }
            11 => {
                let numbers = "#stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [1, 0], index_vector_dim = 1>";
                let count = self.pick(SIDES);
                NewOp::new("gather", [x, self.like(&layout(I32, &[count, 2]))])
                    .with("dimension_numbers", attribute(numbers))
                    .with("slice_sizes", integers(&[1, sizes[1]]))
            }
            _ => {
                let numbers = self.pick(&[
                    "#stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>",
                    "#stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>",
                    "#stablehlo.dot<lhs_contracting_dimensions = [1, 0], rhs_contracting_dimensions = [1, 0]>",
                    "#stablehlo.dot<lhs_batching_dimensions = [0], rhs_batching_dimensions = [0], lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>",
                ]);
                let other = self
                    .find(|it| it.scalar == scalar && it.shape.len() == 2 && it.count() <= 81)?
                    .0;
                NewOp::new("dot_general", [x, other])
                    .with("dot_dimension_numbers", attribute(numbers))
                    .result_of(scalar)
            }
        };
        self.add(op).map(drop)
    }

    /// An op that applies a region to the elements of one or two matrices.
    pub(super) fn with_body(&mut self) -> Option<()> {
        let (x, scalar, shape) = self.matrix();
        let scalars = &[scalar, I32][..1 + self.below(2)];
        let mut each = |shape: &[usize]| {
            Vec::from_iter(scalars.iter().map(|&it| self.like(&layout(it, shape))))
        };
        let (inputs, inits, updates) =
            ([&[x], &each(&shape)[1..]].concat(), each(&[]), each(&[3, shape[1]]));
        let elements = Vec::from_iter(scalars.iter().map(|&it| layout(it, &[])));
        let (twice, boolean, integers) =
            ([&elements[..], &elements].concat(), [layout(I1, &[])], Attribute::integers);
        let pairs = Vec::from_iter(elements.iter().flat_map(|it| [it.clone(), it.clone()]));
        let padding =
            attribute(self.pick(&[
                "dense<[[1, 1], [2, 0]]> : tensor<2x2xi64>",
                "dense<0> : tensor<2x2xi64>",
            ]));
        let window = [shape[0].min(2), shape[1].min(3)];
        let windowed = |op: NewOp| {
            op.with("window_dimensions", integers(&window))
                .with("window_strides", integers(&[2, 1]))
        };
        let op = match self.below(7) {
            0 | 1 => NewOp::new("reduce", [inputs, inits].concat())
                .with("dimensions", integers(self.pick(&[&[0][..], &[1], &[0, 1]])))
                .region(self.region(&twice, &elements)),
            2 => windowed(NewOp::new("reduce_window", [inputs, inits].concat()))
                .with("padding", padding)
                .with("base_dilations", integers(&[1, 1 + self.below(2)]))
                .region(self.region(&twice, &elements)),
            3 => NewOp::new("sort", inputs)
                .with("dimension", Attribute::i64(self.below(2) as i64))
                .region(self.region(&pairs, &boolean)),
            4 => NewOp::new("map", inputs)
                .with("dimensions", integers(&[0, 1]))
                .region(self.region(&elements, &elements[..1])),
            5 => {
                let places = [(shape[0] + 2 - window[0]) / 2 + 1, shape[1] + 3 - window[1]];
                windowed(NewOp::new(
                    "select_and_scatter",
                    [x, self.like(&layout(scalar, &places)), inits[0]],
                ))
                .with("padding", attribute("dense<[[2, 0], [1, 1]]> : tensor<2x2xi64>"))
                .region(self.region(&pairs[..2], &boolean))
                .region(self.region(&pairs[..2], &elements[..1]))
            }
            _ => {
                let numbers = "#stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>";
                let indices = self.like(&layout(I32, &[3, 2]));
                NewOp::new("scatter", [inputs, vec![indices], updates].concat())
                    .with("scatter_dimension_numbers", attribute(numbers))
                    .region(self.region(&twice, &elements))
            }
        };
        self.add(op).map(drop)
    }
}
