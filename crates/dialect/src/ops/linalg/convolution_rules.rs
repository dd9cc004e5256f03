//! The labels that `convolution` and `dynamic_conv` give to the rules that they share.

use spec::{Rule, rule};

use super::convolution::{LHS_DILATION, RHS_DILATION};
use super::quantization::QuantizationRules;
use crate::ops::reduction::window::{Factors, STRIDES, SlideRules};

pub(super) struct Rules {
    pub(super) ranks: &'static Rule,
    pub(super) slides: SlideRules,
    pub(super) reversal: &'static Rule,
    pub(super) input: LayoutRules,
    pub(super) kernel: LayoutRules,
    pub(super) output: LayoutRules,
    pub(super) feature_groups: GroupRules,
    pub(super) batch_groups: GroupRules,
    pub(super) kernel_features: &'static Rule,
    pub(super) one_kind_of_group: &'static Rule,
    pub(super) precision: &'static Rule,
    pub(super) result_shape: &'static Rule,
    pub(super) result_rank: &'static Rule,
    pub(super) element_types: &'static Rule,
    pub(super) quantization: QuantizationRules,
    pub(super) kernel_axis: &'static Rule,
    pub(super) result_axis: &'static Rule,
    pub(super) kernel_size: &'static Rule,
}

pub(super) struct LayoutRules {
    pub(super) spatial_count: &'static Rule,
    pub(super) permutation: &'static Rule,
}

pub(super) struct GroupRules {
    pub(super) positive: &'static Rule,
    pub(super) divides_input: &'static Rule,
    pub(super) divides_kernel: &'static Rule,
}

pub(super) const CONVOLUTION_RULES: Rules = Rules {
    ranks: rule::convolution::C1,
    slides: SlideRules {
        strides: Factors {
            field: STRIDES,
            count: rule::convolution::C2,
            positive: rule::convolution::C3,
        },
        padding: rule::convolution::C4,
        dilations: Some([
            Factors {
                field: LHS_DILATION,
                count: rule::convolution::C5,
                positive: rule::convolution::C6,
            },
            Factors {
                field: RHS_DILATION,
                count: rule::convolution::C7,
                positive: rule::convolution::C8,
            },
        ]),
    },
    reversal: rule::convolution::C9,
    input: LayoutRules {
        spatial_count: rule::convolution::C12,
        permutation: rule::convolution::C13,
    },
    kernel: LayoutRules {
        spatial_count: rule::convolution::C17,
        permutation: rule::convolution::C18,
    },
    output: LayoutRules {
        spatial_count: rule::convolution::C19,
        permutation: rule::convolution::C20,
    },
    feature_groups: GroupRules {
        positive: rule::convolution::C21,
        divides_input: rule::convolution::C11,
        divides_kernel: rule::convolution::C16,
    },
    batch_groups: GroupRules {
        positive: rule::convolution::C22,
        divides_input: rule::convolution::C10,
        divides_kernel: rule::convolution::C15,
    },
    kernel_features: rule::convolution::C14,
    one_kind_of_group: rule::convolution::C23,
    precision: rule::convolution::C24,
    result_shape: rule::convolution::C25,
    result_rank: rule::convolution::C26,
    element_types: rule::convolution::C27,
    quantization: QuantizationRules {
        which_are_quantized: rule::convolution::C28,
        storage: rule::convolution::C31,
        expressed: rule::convolution::C32,
        granularity: rule::convolution::C33,
        hybrid: rule::convolution::C34,
    },
    kernel_axis: rule::convolution::C29,
    result_axis: rule::convolution::C30,
    kernel_size: rule::convolution::kernel_size,
};

pub(super) const DYNAMIC_CONV_RULES: Rules = Rules {
    ranks: rule::dynamic_conv::C1,
    slides: SlideRules {
        strides: Factors {
            field: STRIDES,
            count: rule::dynamic_conv::C2,
            positive: rule::dynamic_conv::C3,
        },
        padding: rule::dynamic_conv::C4,
        dilations: Some([
            Factors {
                field: LHS_DILATION,
                count: rule::dynamic_conv::C5,
                positive: rule::dynamic_conv::C6,
            },
            Factors {
                field: RHS_DILATION,
                count: rule::dynamic_conv::C7,
                positive: rule::dynamic_conv::C8,
            },
        ]),
    },
    reversal: rule::dynamic_conv::C9,
    input: LayoutRules {
        spatial_count: rule::dynamic_conv::C12,
        permutation: rule::dynamic_conv::C13,
    },
    kernel: LayoutRules {
        spatial_count: rule::dynamic_conv::C17,
        permutation: rule::dynamic_conv::C18,
    },
    output: LayoutRules {
        spatial_count: rule::dynamic_conv::C19,
        permutation: rule::dynamic_conv::C20,
    },
    feature_groups: GroupRules {
        positive: rule::dynamic_conv::C21,
        divides_input: rule::dynamic_conv::C11,
        divides_kernel: rule::dynamic_conv::C16,
    },
    batch_groups: GroupRules {
        positive: rule::dynamic_conv::C22,
        divides_input: rule::dynamic_conv::C10,
        divides_kernel: rule::dynamic_conv::C15,
    },
    kernel_features: rule::dynamic_conv::C14,
    one_kind_of_group: rule::dynamic_conv::C23,
    precision: rule::dynamic_conv::C24,
    result_shape: rule::dynamic_conv::C25,
    result_rank: rule::dynamic_conv::C26,
    element_types: rule::dynamic_conv::C27,
    quantization: QuantizationRules {
        which_are_quantized: rule::dynamic_conv::C28,
        storage: rule::dynamic_conv::C31,
        expressed: rule::dynamic_conv::C32,
        granularity: rule::dynamic_conv::C33,
        hybrid: rule::dynamic_conv::C34,
    },
    kernel_axis: rule::dynamic_conv::C29,
    result_axis: rule::dynamic_conv::C30,
    kernel_size: rule::dynamic_conv::kernel_size,
};
