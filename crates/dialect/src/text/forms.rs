//! Which rule of the grammar reads each op's pretty form.

use std::sync::LazyLock;

use grammar::Rule;
use rustc_hash::FxHashMap;

pub(crate) struct Form {
    /// `generic_form` for an op that has no pretty form.
    pub(crate) rule: Rule,
    /// How the text after the op's name goes, for the help of an error.
    pub(super) usage: &'static str,
    dialect: &'static str,
    /// Separated by whitespace.
    ops: &'static str,
}

const fn form(rule: Rule, usage: &'static str, dialect: &'static str, ops: &'static str) -> Form {
    Form { rule, usage, dialect, ops }
}

const fn hlo(rule: Rule, ops: &'static str, usage: &'static str) -> Form {
    form(rule, usage, "stablehlo", ops)
}

pub(super) const GENERIC_USAGE: &str = "(%operands) {attributes} : (types) -> types";

#[rustfmt::skip]
static FORMS: &[Form] = &[
    hlo(Rule::unary_form,
        "abs cbrt ceil convert cosine count_leading_zeros exp2 exponential exponential_minus_one floor imag log log2
         log_plus_one logistic negate not popcnt real round_nearest_afz round_nearest_even rsqrt sign sine sqrt tan
         tanh uniform_dequantize uniform_quantize",
        " %x : type"),
    hlo(Rule::binary_form,
        "add and atan2 divide maximum minimum multiply or power remainder shift_left shift_right_arithmetic
         shift_right_logical subtract xor",
        " %x, %y : type"),
    hlo(Rule::functional_form,
        "bitcast_convert dynamic_pad dynamic_reshape dynamic_update_slice is_finite real_dynamic_slice reshape",
        " %operands : (types) -> type"),
    hlo(Rule::generic_form,
        "all_gather all_reduce all_to_all async_done async_start batch_norm_grad batch_norm_inference
         batch_norm_training case collective_broadcast collective_permute collective_reduce cross-replica-sum
         dynamic_conv dynamic_gather gather if infeed map outfeed recv reduce_scatter reduce_window scatter
         select_and_scatter send sort torch_index_select triangular_solve",
        GENERIC_USAGE),
    hlo(Rule::after_all_form, "after_all", " %tokens : !stablehlo.token"),
    hlo(Rule::barrier_form, "optimization_barrier", " %operands : types"),
    hlo(Rule::broadcast_form, "broadcast", " %x, sizes = [...] : (type) -> type"),
    hlo(Rule::broadcast_in_dim_form, "broadcast_in_dim", " %x, dims = [...] : (type) -> type"),
    hlo(Rule::cholesky_form, "cholesky", " %a, lower = true : type"),
    hlo(Rule::ternary_form, "clamp fma", " %x, %y, %z : type"),
    hlo(Rule::compare_form, "compare", " LT, %x, %y : (types) -> type"),
    hlo(Rule::complex_form, "complex", " %real, %imaginary : type"),
    hlo(Rule::composite_form, "composite", " \"name\" %operands {decomposition = @f} : (types) -> types"),
    hlo(Rule::concatenate_form, "concatenate", " %x, %y, dim = 0 : (types) -> type"),
    hlo(Rule::constant_form, "constant", " dense<...> : type"),
    hlo(Rule::convolution_form, "convolution",
        "(%x, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {...} {attributes} : (types) -> type"),
    hlo(Rule::custom_call_form, "custom_call", " @target(%operands) : (types) -> types"),
    hlo(Rule::dot_form, "dot", " %x, %y, precision = [...] : (types) -> type"),
    hlo(Rule::dot_general_form, "dot_general",
        " %x, %y, batching_dims = [...] x [...], contracting_dims = [...] x [...] : (types) -> type"),
    hlo(Rule::dynamic_broadcast_in_dim_form, "dynamic_broadcast_in_dim", " %x, %shape, dims = [...] : (types) -> type"),
    hlo(Rule::dynamic_iota_form, "dynamic_iota", " %shape, dim = 0 : (type) -> type"),
    hlo(Rule::dynamic_slice_form, "dynamic_slice", " %x, %starts, sizes = [...] : (types) -> type"),
    hlo(Rule::einsum_form, "einsum", " %x, %y, config = \"ab,bc->ac\" : (types) -> type"),
    hlo(Rule::fft_form, "fft", " %x, type = FFT, length = [...] : (type) -> type"),
    hlo(Rule::get_dimension_size_form, "get_dimension_size", " %x, dim = 0 : (type) -> type"),
    hlo(Rule::get_tuple_element_form, "get_tuple_element", " %tuple[0] : (type) -> type"),
    hlo(Rule::iota_form, "iota", " dim = 0 : type"),
    hlo(Rule::nullary_form, "create_token partition_id replica_id", " : type"),
    hlo(Rule::pad_form, "pad", " %x, %value, low = [...], high = [...], interior = [...] : (types) -> type"),
    hlo(Rule::reduce_form, "reduce",
        "(%x init: %zero) applies stablehlo.add across dimensions = [...] : (types) -> type"),
    hlo(Rule::reduce_precision_form, "reduce_precision", " %x, format = e5m10 : type"),
    hlo(Rule::reverse_form, "reverse", " %x, dims = [...] : type"),
    hlo(Rule::rng_bit_generator_form, "rng_bit_generator", " %state, algorithm = PHILOX : (type) -> (types)"),
    hlo(Rule::rng_form, "rng", " %a, %b, %shape, distribution = UNIFORM : (types) -> type"),
    hlo(Rule::select_form, "select", " %pred, %on_true, %on_false : pred_type, type"),
    hlo(Rule::set_dimension_size_form, "set_dimension_size", " %x, %size, dim = 0 : (types) -> type"),
    hlo(Rule::slice_form, "slice", " %x [start:limit:stride, ...] : (type) -> type"),
    hlo(Rule::transpose_form, "transpose", " %x, dims = [...] : (type) -> type"),
    hlo(Rule::tuple_form, "tuple", " %operands : tuple<types>"),
    hlo(Rule::unary_einsum_form, "unary_einsum", " %x, config = \"ab->a\" : (type) -> type"),
    hlo(Rule::while_form, "while", "(%i = %start) : types cond {...} do {...}"),
    hlo(Rule::yield_form, "return", " %values : types"),

    form(Rule::arrow_form, " %operands : types -> type", "chlo",
        "_asin_acos_kernel acos acosh asin asinh atan atanh bessel_i1e conj cosh digamma erf erf_inv erfc is_inf
         is_neg_inf is_pos_inf lgamma mulhi next_after polygamma sinh square tan zeta"),
    form(Rule::functional_form, " %operands : (types) -> type", "chlo",
        "broadcast_add broadcast_and broadcast_atan2 broadcast_compare broadcast_complex broadcast_divide
         broadcast_maximum broadcast_minimum broadcast_multiply broadcast_next_after broadcast_or broadcast_polygamma
         broadcast_power broadcast_remainder broadcast_select broadcast_shift_left broadcast_shift_right_arithmetic
         broadcast_shift_right_logical broadcast_subtract broadcast_xor broadcast_zeta"),
    form(Rule::constant_form, " dense<...> : type", "chlo", "constant"),
    form(Rule::generic_form, GENERIC_USAGE, "chlo", "constant_like ragged_dot"),
    form(Rule::scan_form, "(%inputs) inits(%inits) dimension = 0 {...} : (types) -> types", "chlo", "scan"),
    form(Rule::top_k_form, "(%x, k = 1) : type -> (types)", "chlo", "top_k"),

    form(Rule::module_form, " @name {...}", "builtin", "module"),
    form(Rule::conversion_cast_form, " %operands : types to types", "builtin", "unrealized_conversion_cast"),
    form(Rule::function_form, " @name(%x: type) -> type {...}", "func", "func"),
    form(Rule::call_form, " @function(%operands) : (types) -> types", "func", "call"),
    form(Rule::return_form, " %values : types", "func", "return"),

    form(Rule::expect_form, " %x, %y : type", "check", "expect_almost_eq expect_eq"),
    form(Rule::expect_const_form, " %x, dense<...> : type", "check", "expect_almost_eq_const expect_eq_const"),
    form(Rule::expect_close_form, " %x, %y, max_ulp_difference = 1 : type, type", "check", "expect_close"),
    form(Rule::expect_serialized_form, " %x, probe_id = \"name\" : type", "check", "expect_serialized_eq"),
    form(Rule::consume_form, " %x : type", "interpreter", "print"),
    form(Rule::probe_form, " %x, probe_id = \"name\" : type", "interpreter", "probe"),
    form(Rule::generic_form, GENERIC_USAGE, "interpreter", "run_parallel"),

    form(Rule::constant_form, " dense<...> : type", "sdy", "constant"),
    form(Rule::data_flow_edge_form, " %x sharding=<...> : type", "sdy", "data_flow_edge"),
    form(Rule::func_data_flow_edge_form, " %x : type", "sdy", "func_data_flow_edge"),
    form(Rule::all_gather_form, " [{...}, ...] %x out_sharding=<...> : type", "sdy", "all_gather"),
    form(Rule::all_reduce_form, " {...} %x out_sharding=<...> : type", "sdy", "all_reduce"),
    form(Rule::all_slice_form, " [{...}, ...] %x out_sharding=<...> : type", "sdy", "all_slice"),
    form(Rule::all_to_all_form, " [{...}: 0->1, ...] %x out_sharding=<...> : type", "sdy", "all_to_all"),
    form(Rule::collective_permute_form, " %x out_sharding=<...> : type", "sdy", "collective_permute"),
    form(Rule::reduce_scatter_form, " [{...}, ...] %x out_sharding=<...> : type", "sdy", "reduce_scatter"),
    form(Rule::replicated_to_unreduced_form, " {...} %x out_sharding=<...> : type", "sdy", "replicated_to_unreduced"),
    form(Rule::sharded_to_unreduced_form, " [{...}, ...] %x out_sharding=<...> : type", "sdy", "sharded_to_unreduced"),
    form(Rule::manual_computation_form,
        "(%operands) in_shardings=[...] out_shardings=[...] manual_axes={...} (%x: type) {...} : (types) -> types",
        "sdy", "manual_computation"),
    form(Rule::mesh_form, " @name = <[\"x\"=2]>", "sdy", "mesh"),
    form(Rule::named_computation_form, "<\"name\">(%operands) (%x: type) {...} : (types) -> types",
        "sdy", "named_computation"),
    form(Rule::propagation_barrier_form, " %x allowed_direction=NONE : type", "sdy", "propagation_barrier"),
    form(Rule::return_form, " %values : types", "sdy", "return"),
    form(Rule::sharding_form, " %x <@mesh, [...]> : type", "sdy", "reshard sharding_constraint"),
    form(Rule::sharding_group_form, " %x group_id=0 : type", "sdy", "sharding_group"),

    form(Rule::arrow_form, " %operands : types -> type", "shape", "broadcast num_elements shape_of"),
    form(Rule::assuming_all_form, " %witnesses", "shape", "assuming_all"),
    form(Rule::assuming_form, " %witness -> (types) {...}", "shape", "assuming"),
    form(Rule::const_shape_form, " [...] : type", "shape", "const_shape"),
    form(Rule::const_witness_form, " true", "shape", "const_witness"),
    form(Rule::constraint_form, " %shapes : types", "shape", "cstr_broadcastable cstr_eq"),
    form(Rule::return_form, " %values : types", "shape", "assuming_yield"),
    form(Rule::cast_form, " %x : type to type", "tensor", "cast"),
    form(Rule::dim_form, " %x, %axis : type", "tensor", "dim"),
    form(Rule::extract_form, " %x[%indices] : type", "tensor", "extract"),
    form(Rule::from_elements_form, " %elements : type", "tensor", "from_elements"),
    form(Rule::integer_form, " %x, %y : type", "arith",
        "addi andi ceildivsi ceildivui divsi divui floordivsi maxsi maxui minsi minui muli ori remsi remui shli shrsi
         shrui subi xori"),
    form(Rule::extended_form, " %x, %y : type", "arith", "mulsi_extended mului_extended"),
    form(Rule::carrying_form, " %x, %y : type, carry_type", "arith", "addui_extended subui_extended"),
    form(Rule::cast_form, " %x : type to type", "arith", "extsi extui index_cast index_castui trunci"),
    form(Rule::choice_form, " %condition, %x, %y : type", "arith", "select"),
    form(Rule::cmpi_form, " slt, %x, %y : type", "arith", "cmpi"),
    form(Rule::constant_form, " 0 : type", "arith", "constant"),
    form(Rule::cast_form, " %x : type to type", "quant", "dcast qcast scast"),
];

static BY_NAME: LazyLock<FxHashMap<String, &'static Form>> = LazyLock::new(|| {
    let names = |form: &'static Form| {
        form.ops.split_whitespace().map(move |op| ([form.dialect, op].join("."), form))
    };
    FORMS.iter().flat_map(names).collect()
});

/// The op's full name, and its form.
pub(crate) fn lookup(name: &str) -> Option<(&'static str, &'static Form)> {
    BY_NAME.get_key_value(name).map(|(name, &form)| (name.as_str(), form))
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    BY_NAME.keys().map(String::as_str)
}

/// Whether an op of this name could exist although the table lacks it.
pub(super) fn may_exist(name: &str) -> bool {
    match name.split_once('.') {
        Some(("func", op)) => matches!(op, "call_indirect" | "constant"),
        Some(("stablehlo" | "chlo" | "sdy" | "builtin" | "check" | "interpreter", _)) | None => {
            false
        }
        Some((dialect, _)) => strsim::damerau_levenshtein(dialect, "stablehlo") > 2,
    }
}

/// Whether `reduce` may name this op after `applies`.
pub(crate) fn is_commutative(name: &str) -> bool {
    matches!(
        name.strip_prefix("stablehlo."),
        Some("add" | "and" | "maximum" | "minimum" | "multiply" | "or" | "xor")
    )
}
