use crate::Settings;
use crate::testing::load;

/// What stands in the way of a run of `body`, in which `%part` is a partial sum along `x`.
fn unsupported(out_sharding: &str, body: &str) -> Vec<String> {
    let (executable, main) = load(&format!(
        r#"sdy.mesh @mesh = <["x"=2, "y"=2]>
        func.func @main(%whole: tensor<i32>) {{
          %0 = sdy.manual_computation(%whole) in_shardings=[<@mesh, [], unreduced={{"x"}}>]
              out_shardings=[<@mesh, []{out_sharding}>] manual_axes={{"x", "y"}} (%part: tensor<i32>) {{
            %result = {body}
            sdy.return %result : tensor<i32>
          }} : (tensor<i32>) -> tensor<i32>
          return
        }}"#
    ));
    let found = executable.unsupported(main, &Settings::default());
    found.iter().map(|finding| finding.message.clone()).collect()
}

fn all_reduce(function: &str, groups: &str) -> String {
    format!(
        r#""stablehlo.all_reduce"(%part) <{{
          channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
          replica_groups = dense<{groups}> : tensor<2x2xi64>, use_global_device_ids
        }}> ({{
        ^bb0(%a: tensor<i32>, %b: tensor<i32>):
          %c = stablehlo.{function} %a, %b : tensor<i32>
          stablehlo.return %c : tensor<i32>
        }}) : (tensor<i32>) -> tensor<i32>"#
    )
}

#[test]
fn an_unreduced_operand_runs_only_where_its_split_cannot_show() {
    let (unreduced, along_x, along_y) =
        (r#", unreduced={"x"}"#, "[[0, 2], [1, 3]]", "[[0, 1], [2, 3]]");
    let negate = "stablehlo.negate %part : tensor<i32>";
    for (out_sharding, body, runs) in [
        (unreduced, negate, true),
        ("", negate, false),
        (unreduced, "stablehlo.abs %part : tensor<i32>", false),
        ("", &all_reduce("add", along_x), true),
        ("", &all_reduce("add", along_y), false),
        ("", &all_reduce("maximum", along_x), false),
    ] {
        let found = unsupported(out_sharding, body);
        assert_eq!(
            found.iter().any(|message| message.contains("is split")),
            !runs,
            "{body}: {found:?}"
        );
    }
}

#[test]
fn a_reduction_of_shardy_along_a_manual_axis_is_not_taken_for_a_copy() {
    let found =
        unsupported("", r#"sdy.all_reduce {"y"} %part out_sharding=<@mesh, []> : tensor<i32>"#);
    assert!(found.iter().any(|message| message.contains("along a manual axis")), "{found:?}");
}
