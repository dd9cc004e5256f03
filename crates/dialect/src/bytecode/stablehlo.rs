//! The encodings of StableHLO's and CHLO's attributes and types, and the enums and records that VHLO shares.

use scalar::Scalar;

use super::cursor::Cursor;
use super::decoder::Decoder;
use super::fault::Result;
use ir::{Attribute, Float, NamedAttribute, Type};

/// An enum's name and its cases, by value. A value that is skipped has an empty name.
pub(super) struct Enumeration(&'static str, &'static [&'static str]);

pub(super) const COMPARISON_DIRECTION: Enumeration =
    Enumeration("stablehlo.comparison_direction", &["EQ", "NE", "GE", "GT", "LE", "LT"]);
pub(super) const COMPARISON_TYPE: Enumeration = Enumeration(
    "stablehlo.comparison_type",
    &["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"],
);
pub(super) const FFT_TYPE: Enumeration =
    Enumeration("stablehlo.fft_type", &["FFT", "IFFT", "RFFT", "IRFFT"]);
pub(super) const PRECISION: Enumeration =
    Enumeration("stablehlo.precision", &["DEFAULT", "HIGH", "HIGHEST"]);
pub(super) const RNG_ALGORITHM: Enumeration =
    Enumeration("stablehlo.rng_algorithm", &["DEFAULT", "THREE_FRY", "PHILOX"]);
pub(super) const RNG_DISTRIBUTION: Enumeration =
    Enumeration("stablehlo.rng_distribution", &["", "UNIFORM", "NORMAL"]);
pub(super) const TRANSPOSE: Enumeration = Enumeration(
    "stablehlo.transpose",
    &["TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"],
);
pub(super) const RESULT_ACCURACY_MODE: Enumeration =
    Enumeration("stablehlo.result_accuracy_mode", &["DEFAULT", "HIGHEST", "TOLERANCE"]);

impl Enumeration {
    pub fn read(&self, data: &mut Cursor) -> Result<Attribute> {
        let Enumeration(name, cases) = *self;
        match cases.get(data.size()?) {
            Some(&value) if !value.is_empty() => {
                Ok(Attribute::Enum { name: name.into(), value: value.into() })
            }
            _ => Err(data.damaged(format_args!("`{name}` has no such case"))),
        }
    }
}

/// How a field of a record is encoded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Integer,
    /// After a byte that says whether it is there.
    OptionalInteger,
    Integers,
    /// A list that the text leaves out when it is empty.
    Dimensions,
    Double,
    Boolean,
    String,
    Type,
    Attribute,
    Attributes,
    /// A string stands for the symbol of that name.
    SymbolOrAttribute,
    /// These three differ in how they say whether the attribute is there.
    Optional,
    OptionalAfterByte,
    OptionalAfterNumber,
}

/// A record's name, and its fields in the order of their encoding.
pub(super) struct Record(pub &'static str, pub &'static [(&'static str, Field)]);

pub(super) const CHANNEL_HANDLE: Record =
    Record("stablehlo.channel_handle", &[("handle", Field::Integer), ("type", Field::Integer)]);
pub(super) const CONV: Record = Record(
    "stablehlo.conv",
    &[
        ("input_batch_dimension", Field::Integer),
        ("input_feature_dimension", Field::Integer),
        ("input_spatial_dimensions", Field::Integers),
        ("kernel_input_feature_dimension", Field::Integer),
        ("kernel_output_feature_dimension", Field::Integer),
        ("kernel_spatial_dimensions", Field::Integers),
        ("output_batch_dimension", Field::Integer),
        ("output_feature_dimension", Field::Integer),
        ("output_spatial_dimensions", Field::Integers),
    ],
);
pub(super) const DOT: Record = Record(
    "stablehlo.dot",
    &[
        ("lhs_batching_dimensions", Field::Dimensions),
        ("rhs_batching_dimensions", Field::Dimensions),
        ("lhs_contracting_dimensions", Field::Dimensions),
        ("rhs_contracting_dimensions", Field::Dimensions),
    ],
);
pub(super) const DOT_ALGORITHM: Record = Record(
    "stablehlo.dot_algorithm",
    &[
        ("lhs_precision_type", Field::Type),
        ("rhs_precision_type", Field::Type),
        ("accumulation_type", Field::Type),
        ("lhs_component_count", Field::Integer),
        ("rhs_component_count", Field::Integer),
        ("num_primitive_operations", Field::Integer),
        ("allow_imprecise_accumulation", Field::Boolean),
    ],
);
pub(super) const BLOCK_SCALING_CONFIG: Record = Record("stablehlo.block_scaling_config", SIDES);
pub(super) const SPARSITY_CONFIG: Record = Record("stablehlo.sparsity_config", SIDES);
const SIDES: &[(&str, Field)] = &[("lhs", Field::Optional), ("rhs", Field::Optional)];
pub(super) const BLOCK_SCALING: Record = Record(
    "stablehlo.tensor_block_scaling_config",
    &[
        ("scale_idx", Field::Integer),
        ("zero_idx", Field::OptionalInteger),
        ("strides", Field::Dimensions),
        ("steps", Field::Dimensions),
        ("block_sizes", Field::Dimensions),
    ],
);
pub(super) const SPARSITY: Record = Record(
    "stablehlo.tensor_sparsity_config",
    &[
        ("num_non_zero", Field::Integer),
        ("block_size", Field::Integer),
        ("dimension", Field::Integer),
        ("stride", Field::Integer),
        ("idx", Field::Integer),
    ],
);
pub(super) const GATHER: Record = Record(
    "stablehlo.gather",
    &[
        ("offset_dims", Field::Dimensions),
        ("collapsed_slice_dims", Field::Dimensions),
        ("operand_batching_dims", Field::Dimensions),
        ("start_indices_batching_dims", Field::Dimensions),
        ("start_index_map", Field::Dimensions),
        ("index_vector_dim", Field::Integer),
    ],
);
pub(super) const SCATTER: Record = Record(
    "stablehlo.scatter",
    &[
        ("update_window_dims", Field::Dimensions),
        ("inserted_window_dims", Field::Dimensions),
        ("input_batching_dims", Field::Dimensions),
        ("scatter_indices_batching_dims", Field::Dimensions),
        ("scatter_dims_to_operand_dims", Field::Dimensions),
        ("index_vector_dim", Field::Integer),
    ],
);
pub(super) const OUTPUT_OPERAND_ALIAS: Record = Record(
    "stablehlo.output_operand_alias",
    &[
        ("output_tuple_indices", Field::Integers),
        ("operand_index", Field::Integer),
        ("operand_tuple_indices", Field::Integers),
    ],
);
pub(super) const RESULT_ACCURACY: Record = Record(
    "stablehlo.result_accuracy",
    &[
        ("atol", Field::Double),
        ("rtol", Field::Double),
        ("ulps", Field::Integer),
        ("mode", Field::Attribute),
    ],
);
pub(super) const SUB_AXIS_INFO: Record =
    Record("stablehlo.sub_axis_info", &[("pre_size", Field::Integer), ("size", Field::Integer)]);
pub(super) const TYPE_EXTENSIONS: Record =
    Record("stablehlo.type_extensions", &[("bounds", Field::Integers)]);

const REPLICA_GROUP_MESH_AXES: Record = Record(
    "stablehlo.replica_group_mesh_axes",
    &[("mesh", Field::Attribute), ("axes", Field::Attributes)],
);
const AXIS_REF: Record = Record(
    "stablehlo.axis_ref",
    &[("name", Field::String), ("sub_axis_info", Field::OptionalAfterByte)],
);
const MESH_AXIS: Record =
    Record("stablehlo.mesh_axis", &[("name", Field::String), ("size", Field::Integer)]);
const MESH: Record = Record(
    "stablehlo.mesh",
    &[("axes", Field::Attribute), ("device_ids", Field::OptionalAfterByte)],
);

impl Record {
    pub fn read(&self, decoder: &mut Decoder, data: &mut Cursor) -> Result<Attribute> {
        self.build(|_, field| {
            Ok(Some(match field {
                Field::OptionalInteger if !data.boolean()? => return Ok(None),
                Field::Integer | Field::OptionalInteger => Attribute::i64(data.signed()?),
                Field::Integers | Field::Dimensions => Attribute::i64_array(data.integers()?),
                Field::Double => Attribute::Float(Float(data.double()?), Scalar::F64.into()),
                Field::Boolean => Attribute::Bool(data.boolean()?),
                Field::String => decoder.string(data)?,
                Field::Type => Attribute::Type(decoder.ty(data)?.into()),
                Field::Attributes => decoder.array(data)?,
                Field::SymbolOrAttribute => {
                    decoder.attribute(data).and_then(|found| decoder.symbol_in(found))?
                }
                Field::Optional => return decoder.optional_attribute(data),
                Field::OptionalAfterByte if !data.boolean()? => return Ok(None),
                Field::OptionalAfterNumber if data.unsigned()? == 0 => return Ok(None),
                Field::Attribute | Field::OptionalAfterByte | Field::OptionalAfterNumber => {
                    decoder.attribute(data)?
                }
            }))
        })
    }

    /// Asks `value_of` for each field in turn.
    pub fn build(
        &self,
        mut value_of: impl FnMut(&str, Field) -> Result<Option<Attribute>>,
    ) -> Result<Attribute> {
        let mut fields = Vec::new();
        for &(name, field) in self.1 {
            let is_spelled = |value: &Attribute| {
                field != Field::Dimensions || value.as_integer_array() != Some(&[])
            };
            fields.extend(
                value_of(name, field)?
                    .filter(is_spelled)
                    .map(|value| NamedAttribute::new(name, value)),
            );
        }
        Ok(Attribute::Record { name: self.0.into(), fields: fields.into() })
    }
}

pub(super) fn attribute(
    decoder: &mut Decoder,
    code: u64,
    data: &mut Cursor,
) -> Result<Option<Attribute>> {
    let attribute = match code {
        1 => CHANNEL_HANDLE.read(decoder, data),
        2 => COMPARISON_DIRECTION.read(data),
        3 => COMPARISON_TYPE.read(data),
        4 => CONV.read(decoder, data),
        5 => DOT.read(decoder, data),
        6 => FFT_TYPE.read(data),
        7 => GATHER.read(decoder, data),
        8 => PRECISION.read(data),
        9 => RNG_ALGORITHM.read(data),
        10 => RNG_DISTRIBUTION.read(data),
        11 => SCATTER.read(decoder, data),
        12 => TRANSPOSE.read(data),
        13 => TYPE_EXTENSIONS.read(decoder, data),
        14 => OUTPUT_OPERAND_ALIAS.read(decoder, data),
        15 => DOT_ALGORITHM.read(decoder, data),
        16 => RESULT_ACCURACY_MODE.read(data),
        17 => RESULT_ACCURACY.read(decoder, data),
        18 => REPLICA_GROUP_MESH_AXES.read(decoder, data),
        19 => SUB_AXIS_INFO.read(decoder, data),
        20 => AXIS_REF.read(decoder, data),
        21 => MESH_AXIS.read(decoder, data),
        22 => MESH.read(decoder, data),
        23 => BLOCK_SCALING.read(decoder, data),
        24 => BLOCK_SCALING_CONFIG.read(decoder, data),
        25 => SPARSITY.read(decoder, data),
        26 => SPARSITY_CONFIG.read(decoder, data),
        _ => return Ok(None),
    };
    attribute.map(Some)
}

pub(super) fn chlo_attribute(code: u64, data: &mut Cursor) -> Result<Option<Attribute>> {
    let enumeration = match code {
        0 => Enumeration("chlo.comparison_direction", COMPARISON_DIRECTION.1),
        1 => Enumeration("chlo.comparison_type", COMPARISON_TYPE.1),
        _ => return Ok(None),
    };
    enumeration.read(data).map(Some)
}

pub(super) fn ty(decoder: &mut Decoder, code: u64, data: &mut Cursor) -> Result<Option<Type>> {
    Ok(match code {
        0 => Some(Type::Token),
        1 => Some(Type::Future(decoder.types(data)?.into())),
        _ => None,
    })
}
