//! Random programs of views, fusions, reductions, updates, branches and loops, whose values are shared at random. A plan that
//! overwrote a live value, or changed the order of a sum, would not give the reference engine's bits.

use std::sync::Arc;

use dialect::verify::{Options, VerifiedModule, verify};
use ir::{Module, OpId};
use kernels::parallel::with_eager_threads;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scalar::Scalar;

use crate::Random;
use crate::runtime::value::one;
use crate::testing::Entries;
use crate::{Engine, Executable, Feeds, Layout, Settings, Value, Values};

/// Fixed, so that work is shared out on a machine with one core too.
const THREADS: usize = 3;

#[derive(Clone)]
struct Named {
    name: String,
    shape: Vec<usize>,
}

struct Writer {
    random: Random,
    element: &'static str,
    text: String,
    scope: Vec<Named>,
    names: usize,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        (self.random.word() % bound as u64) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Recent values most often, so that chains form.
    fn any(&mut self) -> Named {
        let from = if self.below(3) == 0 { 0 } else { self.scope.len().saturating_sub(2) };
        self.pick(&self.scope.clone()[from..])
    }

    fn like(&mut self, model: &Named) -> Named {
        self.pick(
            &self
                .scope
                .iter()
                .filter(|value| value.shape == model.shape)
                .cloned()
                .collect::<Vec<_>>(),
        )
    }

    fn ty(&self, shape: &[usize]) -> String {
        format!(
            "tensor<{}{}>",
            shape.iter().map(|size| format!("{size}x")).collect::<String>(),
            self.element
        )
    }

    fn line(&mut self, op: &str) -> String {
        self.names += 1;
        self.text += &format!("%v{} = {op}\n", self.names);
        format!("%v{}", self.names)
    }

    fn op(&mut self, op: &str, operands: &[String], shape: Vec<usize>) -> Named {
        let name = self.line(&format!(
            "stablehlo.{op} : ({}) -> {}",
            operands.join(", "),
            self.ty(&shape)
        ));
        self.scope.push(Named { name, shape });
        self.scope.last().unwrap().clone()
    }

    fn unary(&mut self, op: &str, x: &Named, rest: &str, shape: Vec<usize>) -> Named {
        self.op(&format!("{op} {}{rest}", x.name), &[self.ty(&x.shape)], shape)
    }

    fn binary(&mut self, a: &Named, b: &Named) {
        let op = self.pick(&["add", "subtract", "multiply", "divide", "maximum", "minimum"]);
        self.op(
            &format!("{op} {}, {}", a.name, b.name),
            &[self.ty(&a.shape), self.ty(&b.shape)],
            a.shape.clone(),
        );
    }

    fn slice(&mut self, x: &Named) -> Named {
        let cuts: Vec<_> =
            x.shape.iter().map(|&size| (self.below(size), size, 1 + self.below(4) / 3)).collect();
        let ranges: Vec<_> =
            cuts.iter().map(|(start, end, step)| format!("{start}:{end}:{step}")).collect();
        self.unary(
            "slice",
            x,
            &format!(" [{}]", ranges.join(", ")),
            cuts.iter().map(|(start, end, step)| (end - start).div_ceil(*step)).collect(),
        )
    }

    fn reduce_and_spread(&mut self, x: &Named) {
        let last = x.shape.len() - 1;
        let axes = self.pick(&[
            vec![last],
            vec![last],
            vec![0],
            (0..=last).collect(),
            (0..=last).step_by(2).collect(),
        ]);
        let kept: Vec<usize> = (0..=last).filter(|axis| !axes.contains(axis)).collect();
        let init = self.line(&format!(
            "stablehlo.constant dense<{}> : {}",
            if self.element == "i32" { "1" } else { "0.5" },
            self.ty(&[])
        ));
        let body = self.pick(&["add", "add", "maximum", "minimum", "multiply"]);
        let op = format!(
            "reduce({} init: {init}) applies stablehlo.{body} across dimensions = {axes:?}",
            x.name
        );
        let mut reduced = self.op(
            &op,
            &[self.ty(&x.shape), self.ty(&[])],
            kept.iter().map(|&axis| x.shape[axis]).collect(),
        );
        if self.below(2) == 0 {
            reduced = self.unary("negate", &reduced, "", reduced.shape.clone());
        }
        let spread = self.unary(
            "broadcast_in_dim",
            &reduced,
            &format!(", dims = {kept:?}"),
            x.shape.clone(),
        );
        self.binary(x, &spread);
    }

    fn update(&mut self, x: &Named) {
        let (source, position) = (self.like(x), self.below(5) as i64 - 1);
        let (part, start) = (
            self.slice(&source),
            self.line(&format!("stablehlo.constant dense<{position}> : tensor<i32>")),
        );
        let (starts, indices) = (
            format!(", {start}").repeat(x.shape.len()),
            vec!["tensor<i32>".to_owned(); x.shape.len()],
        );
        let types = [vec![self.ty(&x.shape), self.ty(&part.shape)], indices.clone()].concat();
        self.op(
            &format!("dynamic_slice {}{starts}, sizes = {:?}", x.name, part.shape),
            &[vec![self.ty(&x.shape)], indices].concat(),
            part.shape.clone(),
        );
        self.op(
            &format!("dynamic_update_slice {}, {}{starts}", x.name, part.name),
            &types,
            x.shape.clone(),
        );
    }

    fn repeat(&mut self, depth: usize) {
        let (state, trips, outer) = ([self.any(), self.any()], self.below(3), self.scope.len());
        let [zero, one, end] = [0, 1, trips]
            .map(|value| self.line(&format!("stablehlo.constant dense<{value}> : tensor<i32>")));
        let (id, types) = (
            self.names,
            format!("tensor<i32>, {}, {}", self.ty(&state[0].shape), self.ty(&state[1].shape)),
        );
        self.text += &format!(
            "%w{id}:3 = stablehlo.while(%i{id} = {zero}, %s{id}_0 = {}, %s{id}_1 = {}) : {types} cond {{
             %more{id} = stablehlo.compare LT, %i{id}, {end} : (tensor<i32>, tensor<i32>) -> tensor<i1>
             stablehlo.return %more{id} : tensor<i1>\n}} do {{\n",
            state[0].name, state[1].name
        );
        self.scope
            .extend([0, 1].map(|at| Named { name: format!("%s{id}_{at}"), ..state[at].clone() }));
        (0..4).for_each(|_| self.step(depth + 1));
        let (next, a, b) = (
            self.line(&format!("stablehlo.add %i{id}, {one} : tensor<i32>")),
            self.like(&state[0]),
            self.like(&state[1]),
        );
        self.text += &format!("stablehlo.return {next}, {}, {} : {types}\n}}\n", a.name, b.name);
        self.scope.truncate(outer);
        self.scope.extend(
            [0, 1].map(|at| Named { name: format!("%w{id}#{}", at + 1), ..state[at].clone() }),
        );
    }

    fn branch(&mut self, depth: usize) {
        let (models, outer, choice) =
            ([self.any(), self.any()], self.scope.len(), self.below(5) as i64 - 1);
        let index = self.line(&format!("stablehlo.constant dense<{choice}> : tensor<i32>"));
        let (id, types) = (self.names, models.each_ref().map(|it| self.ty(&it.shape)).join(", "));
        self.text += &format!("%c{id}:2 = \"stablehlo.case\"({index}) ({{\n");
        for steps in 0..3 {
            (0..steps).for_each(|_| self.step(depth + 1));
            let returned = models.each_ref().map(|model| self.like(model).name).join(", ");
            self.text += &format!("stablehlo.return {returned} : {types}\n");
            self.text += if steps < 2 { "}, {\n" } else { "})" };
            self.scope.truncate(outer);
        }
        self.text += &format!(" : (tensor<i32>) -> ({types})\n");
        self.scope
            .extend([0, 1].map(|at| Named { name: format!("%c{id}#{at}"), ..models[at].clone() }));
    }

    fn step(&mut self, depth: usize) {
        let x = self.any();
        let (rank, count, other) =
            (x.shape.len(), x.shape.iter().product::<usize>(), self.like(&x));
        match self.below(15) {
            0 if rank > 0 => {
                let axes: Vec<usize> = (1..rank).chain([0]).collect();
                self.unary(
                    "transpose",
                    &x,
                    &format!(", dims = {axes:?}"),
                    axes.iter().map(|&axis| x.shape[axis]).collect(),
                );
            }
            1 => {
                let first =
                    self.pick(&(1..=count).filter(|size| count % size == 0).collect::<Vec<_>>());
                self.unary("reshape", &x, "", vec![first, count / first]);
            }
            2 if rank > 0 => drop(self.slice(&x)),
            3 if rank > 0 => drop(self.unary(
                "reverse",
                &x,
                &format!(", dims = [{}]", rank - 1),
                x.shape.clone(),
            )),
            4 | 5 if rank > 0 => self.reduce_and_spread(&x),
            6 | 7 if rank > 0 => self.update(&x),
            8 if depth < 2 => self.repeat(depth),
            11 if depth < 2 => self.branch(depth),
            9 if count < 400 => {
                let at = self.below(rank + 1);
                let (mut shape, axes) =
                    (x.shape.clone(), (0..=rank).filter(|&axis| axis != at).collect::<Vec<_>>());
                shape.insert(at, 3);
                self.unary("broadcast_in_dim", &x, &format!(", dims = {axes:?}"), shape);
            }
            10 if rank > 0 && count < 600 => {
                let shape = [&[2 * x.shape[0]], &x.shape[1..]].concat();
                self.op(
                    &format!("concatenate {}, {}, dim = 0", x.name, other.name),
                    &[self.ty(&x.shape), self.ty(&x.shape)],
                    shape,
                );
            }
            _ => self.binary(&x, &other),
        }
    }
}

pub(super) fn verified(source: &str) -> (VerifiedModule, OpId) {
    let (mut module, mut diagnostics) = (Module::default(), Vec::new());
    let root = dialect::text::read(source, 0..source.len(), &mut module, &mut diagnostics).unwrap();
    let module = verify(module, root, Options::default(), &mut diagnostics)
        .unwrap_or_else(|_| panic!("{source}\n{diagnostics:?}"));
    let function = module.children(root).next().unwrap();
    (module, function)
}

pub(super) fn run(source: &str, arguments: &Values, engine: Engine) -> Values {
    let (module, function) = verified(source);
    let feeds = Feeds { infeed: &mut Entries::default(), outfeed: &mut Vec::new() };
    Executable::new(Arc::new(module))
        .run(
            function,
            arguments.clone(),
            feeds,
            &Settings { engine, threads: THREADS, ..Settings::default() },
            &mut Vec::new(),
        )
        .unwrap()
}

pub(super) fn random_tensor(seed: u64, scalar: Scalar, shape: &[usize]) -> Value {
    Random::new(seed).tensor(&Layout::new(scalar, shape).unwrap()).into()
}

pub(super) fn assert_same_bits(source: &str, arguments: &Values) {
    let (expected, fast) =
        (run(source, arguments, Engine::Reference), || run(source, arguments, Engine::Fast));
    assert!(fast() == expected, "the engines differ on\n{source}");
    assert!(
        with_eager_threads(THREADS, fast) == expected,
        "threads change the result of\n{source}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn random_programs_give_the_reference_bits(seed: u64) {
        let mut writer = Writer { random: Random::new(seed), element: "", text: String::new(), scope: Vec::new(), names: 0 };
        let scalar = writer.pick(&[Scalar::F32, Scalar::F32, Scalar::F64, Scalar::BF16, Scalar::I32]);
        let shape = writer.pick(&[vec![5], vec![4, 6], vec![2, 3, 4], vec![9, 17], vec![3, 530], vec![270, 5]]);
        writer.element = scalar.name();
        writer.scope = ["%a", "%b"].map(|name| Named { name: name.to_owned(), shape: shape.clone() }).to_vec();
        (0..12).for_each(|_| writer.step(0));
        let results = [writer.any(), writer.any(), writer.any()];
        let (ty, types) = (writer.ty(&shape), results.each_ref().map(|result| writer.ty(&result.shape)).join(", "));
        let names = results.map(|result| result.name).join(", ");
        let source = format!("func.func @main(%a: {ty}, %b: {ty}) -> ({types}) {{\n{}return {names} : {types}\n}}", writer.text);
        assert_same_bits(&source, &[seed, !seed].into_iter().map(|seed| random_tensor(seed, scalar, &shape)).collect());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn float_ops_that_share_values_in_any_way_give_the_reference_bits(seed: u64, ops in 2..40) {
        let mut writer = Writer { random: Random::new(seed), element: "", text: String::new(), scope: Vec::new(), names: 0 };
        let (scalar, shape) = (writer.pick(&[Scalar::F32, Scalar::F64]), vec![1 + writer.below(150)]);
        writer.element = scalar.name();
        writer.scope = ["%a", "%b"].map(|name| Named { name: name.to_owned(), shape: shape.clone() }).to_vec();
        for _ in 0..ops {
            let (x, other) = (writer.any(), writer.any());
            match writer.below(3) {
                0 => {
                    let op = writer.pick(&["tanh", "tanh", "exponential", "logistic", "sqrt", "abs"]);
                    writer.unary(op, &x, "", shape.clone());
                }
                _ => writer.binary(&x, &other),
            }
        }
        let (ty, result) = (writer.ty(&shape), &writer.scope.last().unwrap().name);
        let source = format!("func.func @main(%a: {ty}, %b: {ty}) -> {ty} {{\n{}return {result} : {ty}\n}}", writer.text);
        assert_same_bits(&source, &[seed, !seed].into_iter().map(|seed| random_tensor(seed, scalar, &shape)).collect());
    }
}

#[test]
fn ops_fused_into_a_product_give_the_reference_bits() {
    let source = "func.func @main(%a: tensor<260x2xf64>, %b: tensor<2x259xf64>, %bias: tensor<259xf64>) -> tensor<260x259xf64> {
        %p = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<260x2xf64>, tensor<2x259xf64>) -> tensor<260x259xf64>
        %rows = stablehlo.broadcast_in_dim %bias, dims = [1] : (tensor<259xf64>) -> tensor<260x259xf64>
        %sum = stablehlo.add %p, %rows : tensor<260x259xf64>
        %r = stablehlo.multiply %sum, %p : tensor<260x259xf64>
        return %r : tensor<260x259xf64>
    }";
    assert_same_bits(
        source,
        &[&[260, 2][..], &[2, 259], &[259]]
            .into_iter()
            .map(|shape| random_tensor(1, Scalar::F64, shape))
            .collect(),
    );
}

#[test]
fn a_fusion_writes_out_the_values_that_later_ops_need() {
    let source = "func.func @main(%a: tensor<90x101xf32>) -> (tensor<90x101xi1>, tensor<90xf32>, tensor<101x90xf32>) {
        %zero = stablehlo.constant dense<0.0> : tensor<f32>
        %square = stablehlo.multiply %a, %a : tensor<90x101xf32>
        %grows = stablehlo.compare GT, %square, %a : (tensor<90x101xf32>, tensor<90x101xf32>) -> tensor<90x101xi1>
        %most = stablehlo.select %grows, %square, %a : tensor<90x101xi1>, tensor<90x101xf32>
        %sums = stablehlo.reduce(%most init: %zero) applies stablehlo.add across dimensions = [1]
            : (tensor<90x101xf32>, tensor<f32>) -> tensor<90xf32>
        %turned = stablehlo.transpose %square, dims = [1, 0] : (tensor<90x101xf32>) -> tensor<101x90xf32>
        return %grows, %sums, %turned : tensor<90x101xi1>, tensor<90xf32>, tensor<101x90xf32>
    }";
    let (module, function) = verified(source);
    let plan = super::builder::plan(&module, module[function].regions[0]);
    let results: Vec<usize> =
        plan.routines[0].nodes.iter().map(|node| node.results.len()).collect();
    assert_eq!(results, [3]);
    assert_same_bits(source, &one(random_tensor(1, Scalar::F32, &[90, 101])));
}

#[test]
fn folds_down_long_columns_give_the_reference_bits() {
    for (scalar, body, rows) in
        [(Scalar::F32, "add", 513), (Scalar::F64, "maximum", 256), (Scalar::I32, "minimum", 267)]
    {
        let element = scalar.name();
        let source = format!(
            "func.func @main(%x: tensor<2x{rows}x19x{element}>, %init: tensor<{element}>) -> tensor<2x19x{element}> {{
            %r = stablehlo.reduce(%x init: %init) applies stablehlo.{body} across dimensions = [1]
                : (tensor<2x{rows}x19x{element}>, tensor<{element}>) -> tensor<2x19x{element}>
            return %r : tensor<2x19x{element}>
        }}"
        );
        let shapes = [&[2, rows, 19][..], &[]];
        assert_same_bits(
            &source,
            &shapes.map(|shape| random_tensor(1, scalar, shape)).into_iter().collect(),
        );
    }
}

#[test]
fn long_cumulative_windows_give_the_reference_bits() {
    for (body, init, padding) in
        [("add", 0.0, [259, 0]), ("subtract", 0.0, [0, 259]), ("add", 0.3, [259, 0])]
    {
        let source = format!(
            "func.func @main(%x: tensor<260x1xf32>) -> tensor<260x1xf32> {{
            %init = stablehlo.constant dense<{init:?}> : tensor<f32>
            %r = \"stablehlo.reduce_window\"(%x, %init) ({{
            ^body(%a: tensor<f32>, %b: tensor<f32>):
                %c = stablehlo.{body} %a, %b : tensor<f32>
                stablehlo.return %c : tensor<f32>
            }}) {{window_dimensions = array<i64: 260, 1>, padding = dense<[{padding:?}, [0, 0]]> : tensor<2x2xi64>}}
                : (tensor<260x1xf32>, tensor<f32>) -> tensor<260x1xf32>
            return %r : tensor<260x1xf32>
        }}"
        );
        assert_same_bits(&source, &one(random_tensor(1, Scalar::F32, &[260, 1])));
    }
}

#[test]
fn argmax_finds_the_first_nan_or_the_first_of_equals() {
    let source = "func.func @main() -> tensor<4xi32> {
        %x = stablehlo.constant dense<[[1.0, 3.0, 3.0], [2.0, 0x7FC00000, 0x7FC00000], [-0.0, 0.0, -1.0], [0xFF800000, 0xFF800000, 0xFF800000]]> : tensor<4x3xf32>
        %at = stablehlo.iota dim = 1 : tensor<4x3xi32>
        %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
        %zero = stablehlo.constant dense<0> : tensor<i32>
        %r:2 = stablehlo.reduce(%x init: %least), (%at init: %zero) across dimensions = [1]
            : (tensor<4x3xf32>, tensor<4x3xi32>, tensor<f32>, tensor<i32>) -> (tensor<4xf32>, tensor<4xi32>)
          reducer(%a: tensor<f32>, %b: tensor<f32>) (%i: tensor<i32>, %j: tensor<i32>) {
            %better = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
            %nan = stablehlo.compare NE, %a, %a : (tensor<f32>, tensor<f32>) -> tensor<i1>
            %wins = stablehlo.or %better, %nan : tensor<i1>
            %equal = stablehlo.compare EQ, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
            %earlier = stablehlo.compare LT, %i, %j : (tensor<i32>, tensor<i32>) -> tensor<i1>
            %tie = stablehlo.and %equal, %earlier : tensor<i1>
            %keeps = stablehlo.or %wins, %tie : tensor<i1>
            %value = stablehlo.select %wins, %a, %b : tensor<i1>, tensor<f32>
            %index = stablehlo.select %keeps, %i, %j : tensor<i1>, tensor<i32>
            stablehlo.return %value, %index : tensor<f32>, tensor<i32>
        }
        return %r#1 : tensor<4xi32>
    }";
    for engine in [Engine::Fast, Engine::Reference] {
        assert_eq!(run(source, &Values::new(), engine)[0].tensor().integers(), [1, 1, 0, 0]);
    }
}
