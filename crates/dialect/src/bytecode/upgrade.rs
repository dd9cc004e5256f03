//! From an op of VHLO, in any version, to the op of today's StableHLO.
//!
//! VHLO stores every attribute, even at its default; it stores arrays as tensors and symbols as strings, and it
//! spreads the fields of a record among the op's attributes. A later version of an op only adds attributes whose
//! default is the old behaviour, so an old version needs nothing but its own list of attributes.

use scalar::{Number, Scalar};

use super::decoder::Decoder;
use super::fault::{Fault, Result};
use super::stablehlo::{self, Field, Record};
use ir::{Attribute, Bytes, Name, NamedAttribute, Type};

/// The ops whose second version adds `result_accuracy`.
const APPROXIMATE: &[&str] = &[
    "cbrt",
    "cosine",
    "exponential",
    "exponential_minus_one",
    "log",
    "log_plus_one",
    "logistic",
    "rsqrt",
    "sine",
    "sqrt",
    "tan",
    "tanh",
];

/// The attributes that each version of an op adds, apart from the fields of its records. A `?` marks one that
/// StableHLO leaves out at its default, and a `-` one that it no longer has. An op that is not listed has one
/// version and no attributes.
fn attributes_by_version(op: &str) -> &'static [&'static str] {
    match op {
        "all_gather" => &["all_gather_dim channel_id? replica_groups use_global_device_ids?", ""],
        "all_reduce" => &["channel_id? replica_groups use_global_device_ids?", ""],
        "all_to_all" => {
            &["channel_id? concat_dimension replica_groups split_count split_dimension", ""]
        }
        "batch_norm_grad" | "batch_norm_inference" | "batch_norm_training" => {
            &["epsilon feature_index"]
        }
        "broadcast" => &["broadcast_sizes"],
        "broadcast_in_dim" => &["broadcast_dimensions"],
        "call" => &["callee"],
        "cholesky" => &["lower?"],
        "collective_broadcast" => &["channel_id? replica_groups", "has_dynamic_root?"],
        "collective_permute" => &["channel_id? source_target_pairs"],
        "collective_reduce" => {
            &["channel_id? has_dynamic_root? replica_groups use_global_device_ids?"]
        }
        "compare" => &["compare_type? comparison_direction"],
        "composite" => &["composite_attributes? decomposition name version?", ""],
        "concatenate" | "get_dimension_size" | "set_dimension_size" => &["dimension"],
        "constant" => &["value"],
        "convolution" => {
            &["batch_group_count feature_group_count lhs_dilation? padding? precision_config? \
                            rhs_dilation? window_reversal? window_strides?"]
        }
        "cross-replica-sum" => &["replica_groups"],
        "custom_call" => &[
            "api_version? backend_config? call_target_name called_computations? has_side_effect? operand_layouts \
             output_operand_aliases? result_layouts",
            "result_tilings?",
        ],
        "dot" => &["precision_config?"],
        "dot_general" => &["precision_config?", "", "block_scaling_config? sparsity_config?"],
        "dynamic_broadcast_in_dim" => {
            &["broadcast_dimensions known_expanding_dimensions? known_nonexpanding_dimensions?"]
        }
        "dynamic_conv" => &[
            "batch_group_count feature_group_count lhs_dilation? padding- precision_config? rhs_dilation? \
             window_reversal? window_strides?",
            "",
        ],
        "dynamic_gather" => &["indices_are_sorted?", ""],
        "dynamic_iota" | "iota" => &["iota_dimension"],
        "dynamic_slice" => &["slice_sizes"],
        "einsum" | "unary_einsum" => &["einsum_config"],
        "exp2" | "log2" => &["result_accuracy?"],
        "fft" => &["fft_length fft_type"],
        "func" => &["arg_attrs? function_type res_attrs? sym_name sym_visibility?"],
        "gather" => &["indices_are_sorted? slice_sizes", ""],
        "get_tuple_element" => &["index"],
        "infeed" => &["infeed_config? layout?"],
        "map" | "reduce" | "reverse" => &["dimensions"],
        "outfeed" => &["outfeed_config?"],
        "pad" => &["edge_padding_high edge_padding_low interior_padding"],
        "recv" | "send" => &["channel_id channel_type is_host_transfer?", "source_target_pairs?"],
        "reduce_precision" => &["exponent_bits mantissa_bits"],
        "reduce_scatter" => {
            &["channel_id? replica_groups scatter_dimension use_global_device_ids?"]
        }
        "reduce_window" => {
            &["base_dilations? padding? window_dilations? window_dimensions window_strides?"]
        }
        "rng" => &["rng_distribution"],
        "rng_bit_generator" => &["rng_algorithm"],
        "scatter" => &["indices_are_sorted? unique_indices?", ""],
        "select_and_scatter" => &["padding? window_dimensions window_strides?"],
        "slice" => &["limit_indices start_indices strides"],
        "sort" => &["dimension? is_stable?"],
        "torch_index_select" => &["batch_dims dim"],
        "transpose" => &["permutation"],
        "triangular_solve" => &["left_side lower transpose_a unit_diagonal"],
        _ if APPROXIMATE.contains(&op) => &["", "result_accuracy?"],
        _ => &[""],
    }
}

/// The records of an op, each with the name of its attribute.
fn records(op: &str, version: usize) -> &'static [(&'static str, Record)] {
    match (op, version) {
        ("convolution" | "dynamic_conv", _) => &[("dimension_numbers", stablehlo::CONV)],
        ("dot_general", 1) => &[("dot_dimension_numbers", stablehlo::DOT)],
        ("dot_general", _) => {
            &[("dot_dimension_numbers", stablehlo::DOT), ("algorithm", stablehlo::DOT_ALGORITHM)]
        }
        ("gather" | "dynamic_gather", _) => &[("dimension_numbers", stablehlo::GATHER)],
        ("scatter", _) => &[("scatter_dimension_numbers", stablehlo::SCATTER)],
        _ => &[],
    }
}

/// An attribute of an op, as VHLO stores it.
pub(super) struct Stored {
    pub name: &'static str,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Always,
    UnlessDefault,
    Removed,
    FieldOfRecord,
}

/// One version of one op.
pub(super) struct VersionedOp {
    /// The name that the op has today.
    pub name: Name,
    /// Sorted by name, which is the order of their encoding.
    pub stored: Vec<Stored>,
    records: &'static [(&'static str, Record)],
}

impl VersionedOp {
    /// For a name such as `gather_v2`.
    pub fn new(versioned_name: &str) -> Option<Self> {
        let (op, version) = versioned_name.rsplit_once("_v")?;
        let version = version.parse::<usize>().ok().filter(|&version| version > 0)?;
        let words = attributes_by_version(op)
            .get(..version)?
            .iter()
            .flat_map(|added| added.split_whitespace());
        let mut stored: Vec<Stored> = words
            .map(|word| match (word.strip_suffix('?'), word.strip_suffix('-')) {
                (Some(name), _) => Stored { name, role: Role::UnlessDefault },
                (_, Some(name)) => Stored { name, role: Role::Removed },
                _ => Stored { name: word, role: Role::Always },
            })
            .filter(|stored| stored.role != Role::Removed || version == 1)
            .collect();
        // Gather and scatter gained their batching dimensions in the second version.
        let records = records(op, version);
        let fields = records.iter().flat_map(|(_, record)| record.1).map(|&(name, _)| name);
        let fields = fields.filter(|name| version > 1 || !name.ends_with("batching_dims"));
        stored.extend(fields.map(|name| Stored { name, role: Role::FieldOfRecord }));
        stored.sort_by_key(|stored| stored.name);
        let dialect = if matches!(op, "func" | "call") { "func" } else { "stablehlo" };
        Some(Self { name: format!("{dialect}.{op}").into(), stored, records })
    }

    /// The attributes of today's op, from the value of each that is stored.
    pub fn upgrade(
        &self,
        decoder: &mut Decoder,
        values: &[Attribute],
    ) -> Result<Vec<NamedAttribute>> {
        let value_of = |name: &str| {
            Some(&values[self.stored.binary_search_by_key(&name, |stored| stored.name).ok()?])
        };
        let mut attributes = Vec::new();
        for (&Stored { name, role }, value) in self.stored.iter().zip(values) {
            if matches!(role, Role::Removed | Role::FieldOfRecord)
                || role == Role::UnlessDefault && is_default(name, value)
            {
                continue;
            }
            let value = match name {
                "channel_type" => continue,
                "channel_id" => {
                    let mut parts = [
                        value.clone(),
                        value_of("channel_type").cloned().unwrap_or(Attribute::i64(0)),
                    ]
                    .into_iter();
                    let handle = stablehlo::CHANNEL_HANDLE
                        .build(|name, field| self.field(decoder, name, field, parts.next()))?;
                    attributes.push(NamedAttribute::new("channel_handle", handle));
                    continue;
                }
                // The two lists come together or not at all.
                "operand_layouts" | "result_layouts"
                    if ["operand_layouts", "result_layouts"]
                        .into_iter()
                        .filter_map(value_of)
                        .all(is_empty) =>
                {
                    continue;
                }
                _ => self.convert(decoder, name, value)?,
            };
            attributes.push(NamedAttribute::new(name, value));
        }
        for (name, record) in self.records {
            // A record that is absent has the type `none` in each field.
            if !record.1.iter().filter_map(|(name, _)| value_of(name)).all(is_none) {
                let record = record.build(|name, field| {
                    self.field(decoder, name, field, value_of(name).cloned())
                })?;
                attributes.push(NamedAttribute::new(*name, record));
            }
        }
        Ok(attributes)
    }

    fn convert(&self, decoder: &mut Decoder, name: &str, value: &Attribute) -> Result<Attribute> {
        Ok(match (name, value) {
            ("callee" | "decomposition", _) => decoder.symbol_in(value.clone())?,
            ("called_computations", Attribute::Array(names)) => {
                decoder.charge(names.len())?;
                Attribute::Array(
                    names
                        .iter()
                        .map(|name| decoder.symbol_in(name.clone()))
                        .collect::<Result<_>>()?,
                )
            }
            ("block_scaling_config", _) => stablehlo::BLOCK_SCALING_CONFIG
                .build(|side, _| self.nested(&stablehlo::BLOCK_SCALING, value.field(side)))?,
            ("sparsity_config", _) => stablehlo::SPARSITY_CONFIG
                .build(|side, _| self.nested(&stablehlo::SPARSITY, value.field(side)))?,
            ("use_global_device_ids" | "has_dynamic_root", Attribute::Bool(true)) => {
                Attribute::Unit
            }
            ("use_global_device_ids" | "has_dynamic_root", _) => return Err(self.malformed(name)),
            ("value" | "padding" | "replica_groups" | "source_target_pairs", _) => value.clone(),
            ("window_reversal", _) => self.array(decoder, name, Scalar::I1, value)?,
            (_, Attribute::Elements(_)) => self.array(decoder, name, Scalar::I64, value)?,
            _ => value.clone(),
        })
    }

    /// A record that is stored as a dictionary of integers and lists of them.
    fn nested(&self, record: &Record, stored: Option<&Attribute>) -> Result<Option<Attribute>> {
        let Some(stored) = stored else { return Ok(None) };
        let field = |name: &str, field| {
            let value = match (field, stored.field(name)) {
                (Field::OptionalInteger | Field::Dimensions, None) => return Ok(None),
                (Field::Dimensions, Some(Attribute::Array(items))) => {
                    let items = items.iter().map(Attribute::as_integer);
                    items.collect::<Option<Vec<_>>>().map(Attribute::i64_array)
                }
                (Field::Dimensions, _) => None,
                (_, value) => value.and_then(Attribute::as_integer).map(Attribute::i64),
            };
            value.map(Some).ok_or_else(|| self.malformed(name))
        };
        record.build(field).map(Some)
    }

    fn field(
        &self,
        decoder: &mut Decoder,
        name: &str,
        field: Field,
        value: Option<Attribute>,
    ) -> Result<Option<Attribute>> {
        let Some(value) = value else { return Ok(None) };
        Ok(Some(match (field, &value) {
            (Field::Integers | Field::Dimensions, _) => {
                self.array(decoder, name, Scalar::I64, &value)?
            }
            (Field::Integer, _) => {
                Attribute::i64(value.as_integer().ok_or_else(|| self.malformed(name))?)
            }
            (Field::Type, Attribute::Type(_)) | (Field::Boolean, Attribute::Bool(_)) => value,
            _ => return Err(self.malformed(name)),
        }))
    }

    fn array(
        &self,
        decoder: &mut Decoder,
        name: &str,
        scalar: Scalar,
        tensor: &Attribute,
    ) -> Result<Attribute> {
        let elements = tensor.as_elements().filter(|elements| elements.ty.element == scalar.into());
        let integers = elements
            .and_then(|elements| elements.integers())
            .ok_or_else(|| self.malformed(name))?;
        decoder.charge(integers.len())?;
        Ok(Attribute::IntegerArray(scalar, integers.into()))
    }

    pub fn malformed(&self, attribute: &str) -> Fault {
        Fault::Damaged(format!(
            "`{attribute}` of a `{}` is missing or of the wrong kind",
            self.name
        ))
    }
}

fn is_default(name: &str, value: &Attribute) -> bool {
    match name {
        "api_version" => value.as_integer() == Some(1),
        "block_scaling_config" | "sparsity_config" => is_none(value),
        "channel_id" | "version" => value.as_integer() == Some(0),
        "dimension" => value.as_integer() == Some(-1),
        "compare_type" => value.as_enum() == Some("NOTYPE"),
        "precision_config" => value
            .as_array()
            .is_some_and(|items| items.iter().all(|item| item.as_enum() == Some("DEFAULT"))),
        "result_accuracy" => {
            let is_neutral = |value: &Attribute| {
                value.as_float() == Some(0.0)
                    || value.as_integer() == Some(0)
                    || value.as_enum() == Some("DEFAULT")
            };
            matches!(value, Attribute::Record { fields, .. } if fields.iter().all(|field| is_neutral(&field.value)))
        }
        "padding" | "window_reversal" => is_filled_with(0, value),
        "base_dilations" | "lhs_dilation" | "rhs_dilation" | "window_dilations"
        | "window_strides" => is_filled_with(1, value),
        _ => value.as_bool() == Some(false) || is_empty(value),
    }
}

fn is_none(value: &Attribute) -> bool {
    value.as_type().is_some_and(|ty| matches!(ty, Type::Opaque(text) if &**text == "none"))
}

fn is_empty(value: &Attribute) -> bool {
    match value {
        Attribute::String(bytes) => bytes.is_empty(),
        Attribute::Array(items) => items.is_empty(),
        Attribute::Dictionary(fields) => fields.is_empty(),
        Attribute::Elements(elements) => elements.ty.shape.element_count() == Some(0),
        _ => false,
    }
}

fn is_filled_with(integer: i128, value: &Attribute) -> bool {
    let stored = value
        .as_elements()
        .and_then(|elements| elements.bytes().zip(elements.ty.element.storage()));
    let is_filled = |(bytes, scalar): (&Bytes, Scalar)| {
        bytes
            .chunks_exact(scalar.size())
            .all(|element| scalar.read(element) == Number::Integer(integer))
    };
    !is_empty(value) && stored.is_some_and(is_filled)
}
