use ir::diagnostic::Kind;
use ir::limits::MAX_PROCESSES;

use crate::runtime::value::one;
use crate::testing::{Entries, integer, load, run};
use crate::{Feeds, GridSize, Settings};

const SUM_OF_TWO: &str = r#""stablehlo.cross-replica-sum"(%x)
    {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<i32>) -> tensor<i32>"#;

/// Two replicas, whose bodies see `%x` and `%token`.
fn pair(first: &str, second: &str) -> String {
    let function = |name, body| {
        format!(
            "func.func @{name}() {{
               %x = stablehlo.constant dense<1> : tensor<i32>
               %token = stablehlo.after_all : !stablehlo.token
               {body}
               return
             }}"
        )
    };
    let main = r#""interpreter.run_parallel"() {programs = [[@first], [@second]]} : () -> ()"#;
    [function("first", first), function("second", second), function("main", main)].join("\n")
}

fn recv(ty: &str) -> String {
    format!(
        r#"%r:2 = "stablehlo.recv"(%token) {{channel_handle = #stablehlo.channel_handle<handle = 7, type = 1>,
           source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}} : (!stablehlo.token) -> ({ty}, !stablehlo.token)"#
    )
}

#[test]
fn each_process_has_its_own_arguments_and_feeds() {
    let (executable, main) = load(&format!(
        r#"func.func @main(%argument: tensor<i32>) -> tensor<i32> {{
             %token = stablehlo.after_all : !stablehlo.token
             %fed:2 = "stablehlo.infeed"(%token) : (!stablehlo.token) -> (tensor<i32>, !stablehlo.token)
             %x = stablehlo.add %argument, %fed#0 : tensor<i32>
             %sent = "stablehlo.outfeed"(%x, %fed#1) : (tensor<i32>, !stablehlo.token) -> !stablehlo.token
             %sum = {SUM_OF_TWO}
             return %sum : tensor<i32>
           }}"#
    ));
    let mut hosts = [10, 20, 30, 40].map(|fed| (Entries([integer(fed)].into()), Vec::new()));
    let processes = hosts
        .iter_mut()
        .zip(1..)
        .map(|((infeed, outfeed), id)| (one(integer(id)), Feeds { infeed, outfeed }));
    let size = GridSize { replicas: 2, partitions: 2 };
    let results =
        executable.run_grid(main, size, processes.collect(), &Settings::default(), &mut Vec::new());
    assert_eq!(results.unwrap(), [44, 66, 44, 66].map(|sum| one(integer(sum))));
    assert_eq!(hosts.map(|(_, outfeed)| outfeed), [11, 22, 33, 44].map(|sent| vec![integer(sent)]));
}

#[test]
fn a_shared_outfeed_is_filled_in_the_order_of_turns() {
    let report = r#""stablehlo.outfeed"(%id, %token) : (tensor<ui32>, !stablehlo.token) -> !stablehlo.token"#;
    let body = format!(
        "%id = stablehlo.replica_id : tensor<ui32> %a = {report} %sum = {SUM_OF_TWO} %b = {report}"
    );
    let (executable, main) = load(&pair(&body, &body));
    for _ in 0..20 {
        let mut sent = Vec::new();
        let feeds = Feeds { infeed: &mut Entries::default(), outfeed: &mut sent };
        executable
            .run(main, [].into_iter().collect(), feeds, &Settings::default(), &mut Vec::new())
            .unwrap();
        assert_eq!(sent.iter().map(|id| id.integer(0)).collect::<Vec<_>>(), [0, 1, 1, 0]);
    }
}

#[test]
fn a_deadlock_says_who_waits_for_whom() {
    let sum = format!("%sum = {SUM_OF_TWO}");
    assert_eq!(
        run(&pair(&sum, &recv("tensor<i32>"))).unwrap_err().message,
        "deadlock: replica 0 waits in `stablehlo.cross-replica-sum` for replica 1; \
         replica 1 waits in `stablehlo.recv` for a `send` on channel 7 by replica 0"
    );
    let abandoned = run(&pair(&sum, "")).unwrap_err();
    assert_eq!(abandoned.kind, Kind::Invalid);
    assert!(abandoned.message.ends_with("for replica 1 (which has ended)"), "{abandoned:?}");
}

#[test]
fn a_fault_ends_the_processes_that_wait() {
    let program =
        pair(&format!("%sum = {SUM_OF_TWO}"), "check.expect_eq_const %x, dense<2> : tensor<i32>");
    let fault = run(&program).unwrap_err();
    assert!(fault.message.starts_with("on replica 1, `check.expect_eq_const` failed"), "{fault:?}");
}

#[test]
fn processes_must_agree_on_types() {
    let wide = format!("%y = stablehlo.constant dense<1> : tensor<i64> %sum = {SUM_OF_TWO}");
    let wide = wide.replace("(%x)", "(%y)").replace("tensor<i32>", "tensor<i64>");
    let fault = run(&pair(&format!("%sum = {SUM_OF_TWO}"), &wide)).unwrap_err();
    assert_eq!(fault.rule.to_string(), "grid.same_operands");

    let send = r#"%sent = "stablehlo.send"(%x, %token) {
        channel_handle = #stablehlo.channel_handle<handle = 7, type = 1>,
        source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<i32>, !stablehlo.token) -> !stablehlo.token"#;
    assert!(run(&pair(send, &recv("tensor<i32>"))).is_ok());
    assert_eq!(
        run(&pair(send, &recv("tensor<f32>"))).unwrap_err().rule.to_string(),
        "recv.message"
    );
}

#[test]
fn a_grid_of_the_wrong_size_is_the_callers_fault() {
    let program = format!(
        "func.func @main() {{ %x = stablehlo.constant dense<1> : tensor<i32> %sum = {SUM_OF_TWO} return }}"
    );
    let fault = run(&program).unwrap_err();
    assert_eq!(
        (fault.kind, fault.help.as_deref()),
        (Kind::BadData, Some("run it with `--replicas 2`"))
    );
    assert!(GridSize { replicas: MAX_PROCESSES, partitions: 2 }.processes().is_err());
}
