//! `convolution` and `dynamic_conv`.

use scalar::Scalar;
use spec::rule;

use super::LinalgOp;
use super::convolution_rules::{
    CONVOLUTION_RULES, DYNAMIC_CONV_RULES, GroupRules, LayoutRules, Rules,
};
use super::precision::{PRECISION, verify_precision_count};
use crate::definition::elements::INTEGER;
use crate::definition::{
    AttributeKind, Definition, Field, Form, Holds, InVhlo, Member, NumericClass, Order, Record,
    Slot, Syntax, TypeClass, Unset, Vhlo,
};
use crate::ops::reduction::window::{PADDING, STRIDES, WindowReader};
use crate::ops::reduction::{Slide, promotion_flaw, warn_of_other_element};
use crate::verify::{Attr, RawOp, Report, Reported, TensorValue, Verdict, distinct_axes};
use ir::diagnostic::{Kind, counted};
use ir::{Shape, dims_compatible};

#[derive(Clone, Debug)]
pub struct Convolution {
    pub input: Layout,
    /// Its `batch` is the output feature dimension, and its `feature` the input feature dimension.
    pub kernel: Layout,
    pub output: Layout,
    /// One for each spatial dimension, as is `reversal`.
    pub slides: Box<[Slide]>,
    pub reversal: Vec<bool>,
    pub feature_group_count: usize,
    pub batch_group_count: usize,
}

/// Which dimension of a tensor is which.
#[derive(Clone, Debug)]
pub struct Layout {
    pub batch: usize,
    pub feature: usize,
    pub spatial: Vec<usize>,
}

impl Convolution {
    pub fn result_shape(&self, lhs: &Shape, rhs: &Shape) -> Shape {
        let mut shape: Shape = lhs.iter().map(|_| None).collect();
        shape[self.output.batch] =
            lhs[self.input.batch].map(|size| size / self.batch_group_count as i64);
        shape[self.output.feature] = rhs[self.kernel.batch];
        for (index, slide) in self.slides.iter().enumerate() {
            let sizes = lhs[self.input.spatial[index]].zip(rhs[self.kernel.spatial[index]]);
            shape[self.output.spatial[index]] =
                sizes.map(|(input, kernel)| slide.places(input, kernel));
        }
        shape
    }
}

pub(super) const LHS_DILATION: Field =
    Field::optional("lhs_dilation", AttributeKind::I64_ARRAY).unset(Unset::Integer(1));
pub(super) const RHS_DILATION: Field =
    Field::optional("rhs_dilation", AttributeKind::I64_ARRAY).unset(Unset::Integer(1));
const REVERSAL: Field = Field::optional("window_reversal", AttributeKind::IntegerArray(Scalar::I1))
    .unset(Unset::Integer(0));
const CONV_NUMBERS: Record = Record {
    name: "stablehlo.conv",
    order: Order::Free,
    code: Some(4),
    vhlo: InVhlo::Spread,
    members: &[
        Member::new("input_batch_dimension", Holds::Integer),
        Member::new("input_feature_dimension", Holds::Integer),
        Member::new("input_spatial_dimensions", Holds::Integers),
        Member::new("kernel_input_feature_dimension", Holds::Integer),
        Member::new("kernel_output_feature_dimension", Holds::Integer),
        Member::new("kernel_spatial_dimensions", Holds::Integers),
        Member::new("output_batch_dimension", Holds::Integer),
        Member::new("output_feature_dimension", Holds::Integer),
        Member::new("output_spatial_dimensions", Holds::Integers),
    ],
};

const NUMBERS: Field = Field::required("dimension_numbers", AttributeKind::Record(&CONV_NUMBERS));
const FEATURE_GROUPS: Field = Field::required("feature_group_count", AttributeKind::I64);
const BATCH_GROUPS: Field = Field::required("batch_group_count", AttributeKind::I64);

pub(super) const CONVOLUTION: Definition =
    Definition::new("stablehlo.convolution", Form::Own(Syntax::convolution_form, "(%x, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {...} {attributes} : (types) -> type"), Vhlo::Versions(1), NumericClass::Sum, verify_convolution)
        .operands(&[Slot::one("lhs", TypeClass::TENSOR), Slot::one("rhs", TypeClass::ANY_TENSOR)])
        .results(&[Slot::one("result", TypeClass::ANY_TENSOR)])
        .attributes(&[
            STRIDES,
            PADDING,
            LHS_DILATION,
            RHS_DILATION,
            REVERSAL,
            NUMBERS.rule(rule::convolution::I8),
            FEATURE_GROUPS,
            BATCH_GROUPS,
            PRECISION,
        ]);

pub(super) const DYNAMIC_CONV: Definition = Definition::new(
    "stablehlo.dynamic_conv",
    Form::Generic,
    Vhlo::Dropping { versions: 2, first_also_stores: PADDING.name },
    NumericClass::Sum,
    verify_dynamic_conv,
)
.operands(&[
    Slot::one("lhs", TypeClass::TENSOR),
    Slot::one("rhs", TypeClass::TENSOR),
    Slot::one("padding", TypeClass::tensor(INTEGER).rank(2).static_shape()),
])
.results(&[Slot::one("result", TypeClass::TENSOR)])
.attributes(&[
    STRIDES,
    LHS_DILATION,
    RHS_DILATION,
    REVERSAL,
    NUMBERS.rule(rule::dynamic_conv::I8),
    FEATURE_GROUPS,
    BATCH_GROUPS,
    PRECISION,
])
.reads_operand_values();

fn verify_convolution(op: &RawOp, report: &mut Report) -> Verdict {
    let checker = Checker::new(op, &CONVOLUTION_RULES);
    let layouts = checker.layouts(report)?;
    let reader = checker.window_reader(Kind::Invalid);
    let padding = reader.padding(report, checker.rules.slides.padding);
    let convolution = checker.convolution(report, layouts, &reader, padding)?;
    let expected = convolution.result_shape(&checker.lhs.shape, &checker.rhs.shape);
    checker.result(report, Kind::Invalid, &convolution, &expected);
    report.finish(LinalgOp::Convolution(Box::new(convolution)))
}

fn verify_dynamic_conv(op: &RawOp, report: &mut Report) -> Verdict {
    let checker = Checker::new(op, &DYNAMIC_CONV_RULES);
    let layouts = checker.layouts(report)?;
    let values = op.operand_values(2);
    let is_known = values.is_some();
    let reader = checker.window_reader(if is_known { Kind::Invalid } else { Kind::Unrunnable });
    let padding = reader
        .verify_padding_shape(report, checker.rules.slides.padding, op.tensor_operand(2))
        .map(|()| values.unwrap_or_else(|| vec![0; 2 * reader.count]));
    let convolution = checker.convolution(report, layouts, &reader, padding)?;
    let mut expected = convolution.result_shape(&checker.lhs.shape, &checker.rhs.shape);
    if !is_known {
        convolution.output.spatial.iter().for_each(|&axis| expected[axis] = None);
    }
    checker.result(report, Kind::Unrunnable, &convolution, &expected);
    report.finish(LinalgOp::DynamicConv(Box::new(convolution)))
}

struct Checker<'a, 'r> {
    op: &'r RawOp<'a>,
    rules: &'r Rules,
    lhs: TensorValue<'a>,
    rhs: TensorValue<'a>,
    result: TensorValue<'a>,
    numbers: Attr<'a>,
}

impl<'a, 'r> Checker<'a, 'r> {
    fn new(op: &'r RawOp<'a>, rules: &'r Rules) -> Self {
        let (lhs, rhs, result) = (op.tensor_operand(0), op.tensor_operand(1), op.tensor_result(0));
        Self { op, rules, lhs, rhs, result, numbers: op.attribute(NUMBERS.name) }
    }

    fn window_reader(&self, kind: Kind) -> WindowReader<'a, 'r> {
        WindowReader { op: self.op, input: self.lhs, count: self.lhs.rank() - 2, kind }
    }

    /// Checks all that needs no window, and gives the layouts of the input, the kernel and the output.
    fn layouts(&self, report: &mut Report) -> Result<[Layout; 3], Reported> {
        let (rules, rank) = (self.rules, self.lhs.rank());
        verify_precision_count(self.op, report, rules.precision);
        self.element_types(report);
        if self.rhs.rank() != rank {
            let message =
                format!("expected a kernel of rank {rank}, found rank {}", self.rhs.rank());
            let origin = format!("this has rank {rank}");
            return Err(report
                .error(rules.ranks, self.rhs.span, message)
                .label(self.lhs.span, origin)
                .emit());
        }
        let input =
            ["input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions"];
        let kernel = [
            "kernel_output_feature_dimension",
            "kernel_input_feature_dimension",
            "kernel_spatial_dimensions",
        ];
        let output =
            ["output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions"];
        let input = self.layout(report, &rules.input, "input", input)?;
        let kernel = self.layout(report, &rules.kernel, "kernel", kernel);
        let output = self.layout(report, &rules.output, "output", output);
        Ok([input, kernel?, output?])
    }

    fn layout(
        &self,
        report: &mut Report,
        rules: &LayoutRules,
        tensor: &str,
        [batch, feature, spatial]: [&str; 3],
    ) -> Result<Layout, Reported> {
        let rank = self.lhs.rank();
        let spatial = self.numbers.field(spatial).integers().values;
        let (rule, message) = if spatial.len() + 2 == rank {
            let pair = [batch, feature].map(|name| self.numbers.field(name).integer().unwrap_or(0));
            match distinct_axes(&[&pair, spatial].concat(), rank) {
                Ok(axes) => {
                    return Ok(Layout {
                        batch: axes[0],
                        feature: axes[1],
                        spatial: axes[2..].to_vec(),
                    });
                }
                Err(flaw) => {
                    (rules.permutation, format!("in the {tensor}'s dimension numbers, {flaw}"))
                }
            }
        } else {
            let named = counted(spatial.len() + 2, "dimension");
            (
                rules.spatial_count,
                format!("the {tensor}'s dimension numbers name {named}, but the rank is {rank}"),
            )
        };
        Err(report
            .error(rule, self.numbers.span, message)
            .label(self.lhs.span, format!("this has rank {rank}"))
            .emit())
    }

    fn element_types(&self, report: &mut Report) {
        let Self { rules, lhs, rhs, result, .. } = *self;
        if lhs.element.as_scalar().and(rhs.element.as_scalar()).is_some()
            && report.same_element_type(rules.element_types, lhs, rhs)
            && result.element.as_scalar().is_some()
            && promotion_flaw(&lhs.element, &result.element).is_some()
        {
            warn_of_other_element(report, rules.element_types, lhs, result);
        }
        rules.quantization.verify(report, [lhs, rhs, result]);
        let per_axis = [
            (rules.kernel_axis, rhs, "kernel_output_feature_dimension"),
            (rules.result_axis, result, "output_feature_dimension"),
        ];
        for (rule, tensor, name) in per_axis {
            let expected = self.numbers.field(name).integer().unwrap_or(0);
            let found = tensor.element.as_quantized().and_then(|quantized| quantized.dimension);
            if let Some(found) = found.filter(|&found| found != expected) {
                let message =
                    format!("expected quantization along dimension {expected}, found {found}");
                let origin = format!("`{name}` is {expected}");
                report.error(rule, tensor.span, message).label(self.numbers.span, origin).emit();
            }
        }
    }

    fn convolution(
        &self,
        report: &mut Report,
        [input, kernel, output]: [Layout; 3],
        reader: &WindowReader,
        padding: Result<Vec<i64>, Reported>,
    ) -> Result<Convolution, Reported> {
        let groups = self.groups(report, &input, &kernel);
        let slides = reader.slides(report, &self.rules.slides, padding);
        let reversal = match self.op.integers(REVERSAL.name).values {
            [] => vec![false; reader.count],
            _ => reader
                .list(report, self.rules.reversal, REVERSAL.name)?
                .iter()
                .map(|&flag| flag != 0)
                .collect(),
        };
        if let Some(axis) = kernel.spatial.iter().find(|&&axis| self.rhs.shape[axis] == Some(0)) {
            let message = format!("spatial dimension {axis} of the kernel has size 0");
            return Err(report
                .draft(reader.kind, self.rules.kernel_size, self.rhs.span, message)
                .emit());
        }
        let (feature_group_count, batch_group_count) = groups?;
        Ok(Convolution {
            input,
            kernel,
            output,
            slides: slides?,
            reversal,
            feature_group_count,
            batch_group_count,
        })
    }

    /// The feature and the batch group count.
    fn groups(
        &self,
        report: &mut Report,
        input: &Layout,
        kernel: &Layout,
    ) -> Result<(usize, usize), Reported> {
        let rules = self.rules;
        let features = self.group_count(
            report,
            &rules.feature_groups,
            FEATURE_GROUPS,
            ("feature", input.feature),
            kernel,
        );
        let batches = self.group_count(
            report,
            &rules.batch_groups,
            BATCH_GROUPS,
            ("batch", input.batch),
            kernel,
        );
        let (features, batches) = (features?, batches?);
        if features > 1 && batches > 1 {
            let message =
                format!("expected at most one group count above 1, found {features} and {batches}");
            return Err(report
                .error(rules.one_kind_of_group, self.op.attribute(BATCH_GROUPS.name).span, message)
                .label(self.op.attribute(FEATURE_GROUPS.name).span, "the features are grouped too")
                .emit());
        }
        if let (Some(all), Some(found)) =
            (self.lhs.shape[input.feature], self.rhs.shape[kernel.feature])
            && all / features != found
        {
            let message = format!(
                "expected the kernel's input feature dimension {} to have size {}, found {found}",
                kernel.feature,
                all / features
            );
            let origin = format!(
                "this has {} in {}",
                counted(all as usize, "feature"),
                counted(features as usize, "group")
            );
            return Err(report
                .error(rules.kernel_features, self.rhs.span, message)
                .label(self.lhs.span, origin)
                .emit());
        }
        Ok((features as usize, batches as usize))
    }

    /// `cut` is the dimension of the input that the groups divide.
    fn group_count(
        &self,
        report: &mut Report,
        rules: &GroupRules,
        field: Field,
        cut: (&str, usize),
        kernel: &Layout,
    ) -> Result<i64, Reported> {
        let attribute = self.op.attribute(field.name);
        let count = attribute.integer().unwrap_or(0);
        if count < 1 {
            let message = format!("expected `{}` to be at least 1, found {count}", field.name);
            return Err(report.error(rules.positive, attribute.span, message).emit());
        }
        let divided = [
            (rules.divides_input, self.lhs, cut),
            (rules.divides_kernel, self.rhs, ("output feature", kernel.batch)),
        ];
        let mut verdict = Ok(count);
        for (rule, tensor, (role, axis)) in divided {
            if let Some(size) = tensor.shape[axis].filter(|size| size % count != 0) {
                let message = format!(
                    "{role} dimension {axis} has size {size}, which is not a multiple of {count}"
                );
                let origin = format!("`{}` is {count}", field.name);
                verdict = Err(report
                    .error(rule, tensor.span, message)
                    .label(attribute.span, origin)
                    .emit());
            }
        }
        verdict
    }

    fn result(&self, report: &mut Report, kind: Kind, convolution: &Convolution, expected: &Shape) {
        let Self { rules, lhs, rhs, result, .. } = *self;
        report.infer(0, expected);
        if expected.is_compatible_with(&result.shape) {
            return;
        }
        let Convolution { input, kernel, output, slides, .. } = convolution;
        let differs = |axis: usize| !dims_compatible(expected[axis], result.shape[axis]);
        let (rule, span, origin) = if result.rank() != lhs.rank() {
            (rules.result_rank, lhs.span, format!("this has rank {}", lhs.rank()))
        } else if let Some(index) = output.spatial.iter().position(|&axis| differs(axis)) {
            let sizes = [lhs.shape[input.spatial[index]], rhs.shape[kernel.spatial[index]]]
                .map(|size| size.unwrap_or(0));
            let why = slides[index].explain(sizes[0], sizes[1]);
            (
                rules.result_shape,
                lhs.span,
                format!("for dimension {}, {why}", output.spatial[index]),
            )
        } else if differs(output.batch) {
            let origin = format!(
                "dimension {} is the batch size of this, divided by `batch_group_count`",
                output.batch
            );
            (rules.result_shape, lhs.span, origin)
        } else {
            (
                rules.result_shape,
                rhs.span,
                format!("dimension {} is the output feature size of this", output.feature),
            )
        };
        let message = format!("expected a result of shape {expected}, found {}", result.shape);
        report.draft(kind, rule, result.span, message).label(span, origin).emit();
    }
}
