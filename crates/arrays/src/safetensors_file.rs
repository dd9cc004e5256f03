//! `.safetensors` files, and the index that stands for several of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dialect::mapping::Mapping;
use safetensors::tensor::TensorInfo;
use safetensors::{Dtype, SafeTensors};
use scalar::Scalar;

use super::array::{Array, Description, Extent, Stored, unusable};
use interpreter::Result;

/// With their keys, in stored order.
pub(super) fn arrays(name: &str, file: &Arc<Mapping>) -> Result<Vec<(String, Array)>> {
    let (header_length, metadata) = SafeTensors::read_metadata(file).map_err(|error| {
        unusable(name, &format!("is a damaged or cut-off .safetensors file: {error}"))
    })?;
    let start = size_of::<u64>() + header_length;
    let mut entries: Vec<_> = metadata.tensors().into_iter().collect();
    entries.sort_by_key(|(key, info)| (info.data_offsets, key.clone()));
    let array = |(key, info): (String, &TensorInfo)| {
        let name = format!("{name}:{key}");
        let scalar = scalar_of(info.dtype).ok_or_else(|| {
            unusable(&name, &format!("holds `{}` elements, which cannot be read", info.dtype))
        })?;
        let description = Description {
            stored: match info.dtype.bitsize() {
                ..8 => Stored::Packed(scalar),
                _ => Stored::Known(scalar),
            },
            big_endian: false,
            column_major: false,
            shape: info.shape[..].into(),
        };
        let range = start + info.data_offsets.0..start + info.data_offsets.1;
        let extent = Extent { file: file.clone(), range, deflated: false, checksum: None };
        Ok((key, Array::new(name, description, extent, 0)?))
    };
    entries.into_iter().map(array).collect()
}

/// The shards that a `model.safetensors.index.json` names, each with the keys that it is to give.
pub(super) fn shards(name: &str, index: &[u8]) -> Result<BTreeMap<String, BTreeSet<String>>> {
    let json: serde_json::Value = serde_json::from_str(&encoding_rs::UTF_8.decode(index).0)
        .map_err(|error| unusable(name, &format!("is damaged or cut-off JSON: {error}")))?;
    let weight_map = json["weight_map"].as_object().ok_or_else(|| {
        unusable(name, "is JSON without a `weight_map`, so it is no index of .safetensors files")
    })?;
    let mut shards = BTreeMap::<String, BTreeSet<String>>::new();
    for (key, shard) in weight_map {
        let shard =
            shard.as_str().ok_or_else(|| unusable(name, &format!("names no file for `{key}`")))?;
        shards.entry(shard.to_owned()).or_default().insert(key.clone());
    }
    Ok(shards)
}

fn scalar_of(dtype: Dtype) -> Option<Scalar> {
    Some(match dtype {
        Dtype::BOOL => Scalar::I1,
        Dtype::I8 => Scalar::I8,
        Dtype::I16 => Scalar::I16,
        Dtype::I32 => Scalar::I32,
        Dtype::I64 => Scalar::I64,
        Dtype::U8 => Scalar::U8,
        Dtype::U16 => Scalar::U16,
        Dtype::U32 => Scalar::U32,
        Dtype::U64 => Scalar::U64,
        Dtype::F4 => Scalar::F4E2M1FN,
        Dtype::F6_E2M3 => Scalar::F6E2M3FN,
        Dtype::F6_E3M2 => Scalar::F6E3M2FN,
        Dtype::F8_E5M2 => Scalar::F8E5M2,
        Dtype::F8_E5M2FNUZ => Scalar::F8E5M2FNUZ,
        Dtype::F8_E4M3 => Scalar::F8E4M3FN,
        Dtype::F8_E4M3FNUZ => Scalar::F8E4M3FNUZ,
        Dtype::F8_E8M0 => Scalar::F8E8M0FNU,
        Dtype::BF16 => Scalar::BF16,
        Dtype::F16 => Scalar::F16,
        Dtype::F32 => Scalar::F32,
        Dtype::F64 => Scalar::F64,
        Dtype::C64 => Scalar::C64,
        _ => return None,
    })
}
