// Without a channel, groups stay in their partition and keep the order of their row.
func.func private @each() -> tensor<2xi32> {
  %mine = call @label() : () -> tensor<1xi32>
  %result = "stablehlo.all_gather"(%mine) <{
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>
  }> : (tensor<1xi32>) -> tensor<2xi32>
  return %result : tensor<2xi32>
}

// Ten times the replica, plus the partition, plus one.
func.func private @label() -> tensor<1xi32> {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ten = stablehlo.constant dense<10> : tensor<ui32>
  %one = stablehlo.constant dense<1> : tensor<ui32>
  %0 = stablehlo.multiply %replica, %ten : tensor<ui32>
  %1 = stablehlo.add %0, %partition : tensor<ui32>
  %2 = stablehlo.add %1, %one : tensor<ui32>
  %3 = stablehlo.convert %2 : (tensor<ui32>) -> tensor<i32>
  %4 = stablehlo.reshape %3 : (tensor<i32>) -> tensor<1xi32>
  return %4 : tensor<1xi32>
}

func.func @main() {
  %r:4 = "interpreter.run_parallel"() {programs = [[@each, @each], [@each, @each]]}
      : () -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>)
  check.expect_eq_const %r#0, dense<[11, 1]> : tensor<2xi32>
  check.expect_eq_const %r#1, dense<[12, 2]> : tensor<2xi32>
  check.expect_eq_const %r#2, dense<[11, 1]> : tensor<2xi32>
  check.expect_eq_const %r#3, dense<[12, 2]> : tensor<2xi32>
  return
}

// -----

// With a channel, a group takes in all partitions, one partition after another.
func.func private @each() -> tensor<4xi32> {
  %mine = call @label() : () -> tensor<1xi32>
  %result = "stablehlo.all_gather"(%mine) <{
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>
  }> : (tensor<1xi32>) -> tensor<4xi32>
  return %result : tensor<4xi32>
}

// Ten times the replica, plus the partition, plus one.
func.func private @label() -> tensor<1xi32> {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ten = stablehlo.constant dense<10> : tensor<ui32>
  %one = stablehlo.constant dense<1> : tensor<ui32>
  %0 = stablehlo.multiply %replica, %ten : tensor<ui32>
  %1 = stablehlo.add %0, %partition : tensor<ui32>
  %2 = stablehlo.add %1, %one : tensor<ui32>
  %3 = stablehlo.convert %2 : (tensor<ui32>) -> tensor<i32>
  %4 = stablehlo.reshape %3 : (tensor<i32>) -> tensor<1xi32>
  return %4 : tensor<1xi32>
}

func.func @main() {
  %r:4 = "interpreter.run_parallel"() {programs = [[@each, @each], [@each, @each]]}
      : () -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>)
  check.expect_eq_const %r#0, dense<[1, 11, 2, 12]> : tensor<4xi32>
  check.expect_eq_const %r#1, dense<[1, 11, 2, 12]> : tensor<4xi32>
  check.expect_eq_const %r#2, dense<[1, 11, 2, 12]> : tensor<4xi32>
  check.expect_eq_const %r#3, dense<[1, 11, 2, 12]> : tensor<4xi32>
  return
}

// -----

// Flattened ids.
func.func private @each() -> tensor<2xi32> {
  %mine = call @label() : () -> tensor<1xi32>
  %result = "stablehlo.all_gather"(%mine) <{
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[3, 0], [1, 2]]> : tensor<2x2xi64>,
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>,
    use_global_device_ids
  }> : (tensor<1xi32>) -> tensor<2xi32>
  return %result : tensor<2xi32>
}

// Ten times the replica, plus the partition, plus one.
func.func private @label() -> tensor<1xi32> {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ten = stablehlo.constant dense<10> : tensor<ui32>
  %one = stablehlo.constant dense<1> : tensor<ui32>
  %0 = stablehlo.multiply %replica, %ten : tensor<ui32>
  %1 = stablehlo.add %0, %partition : tensor<ui32>
  %2 = stablehlo.add %1, %one : tensor<ui32>
  %3 = stablehlo.convert %2 : (tensor<ui32>) -> tensor<i32>
  %4 = stablehlo.reshape %3 : (tensor<i32>) -> tensor<1xi32>
  return %4 : tensor<1xi32>
}

func.func @main() {
  %r:4 = "interpreter.run_parallel"() {programs = [[@each, @each], [@each, @each]]}
      : () -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>)
  check.expect_eq_const %r#0, dense<[12, 1]> : tensor<2xi32>
  check.expect_eq_const %r#1, dense<[2, 11]> : tensor<2xi32>
  check.expect_eq_const %r#2, dense<[2, 11]> : tensor<2xi32>
  check.expect_eq_const %r#3, dense<[12, 1]> : tensor<2xi32>
  return
}

// -----

// Groups along the slower axis of a mesh.
func.func private @each() -> tensor<2xi32> {
  %mine = call @label() : () -> tensor<1xi32>
  %result = "stablehlo.all_gather"(%mine) <{
    all_gather_dim = 0 : i64,
    replica_groups = #stablehlo.replica_group_mesh_axes<
      mesh = #stablehlo.mesh<axes = [#stablehlo.mesh_axis<name = "x", size = 4>]>,
      axes = [#stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>]>
  }> : (tensor<1xi32>) -> tensor<2xi32>
  return %result : tensor<2xi32>
}

// Ten times the replica, plus the partition, plus one.
func.func private @label() -> tensor<1xi32> {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ten = stablehlo.constant dense<10> : tensor<ui32>
  %one = stablehlo.constant dense<1> : tensor<ui32>
  %0 = stablehlo.multiply %replica, %ten : tensor<ui32>
  %1 = stablehlo.add %0, %partition : tensor<ui32>
  %2 = stablehlo.add %1, %one : tensor<ui32>
  %3 = stablehlo.convert %2 : (tensor<ui32>) -> tensor<i32>
  %4 = stablehlo.reshape %3 : (tensor<i32>) -> tensor<1xi32>
  return %4 : tensor<1xi32>
}

func.func @main() {
  %r:4 = "interpreter.run_parallel"() {programs = [[@each], [@each], [@each], [@each]]}
      : () -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>)
  check.expect_eq_const %r#0, dense<[1, 21]> : tensor<2xi32>
  check.expect_eq_const %r#1, dense<[11, 31]> : tensor<2xi32>
  check.expect_eq_const %r#2, dense<[1, 21]> : tensor<2xi32>
  check.expect_eq_const %r#3, dense<[11, 31]> : tensor<2xi32>
  return
}

// -----

// Groups of different sizes, folded in the order of their row and in a wider type.
func.func private @each() -> tensor<1xi64> {
  %mine = call @label() : () -> tensor<1xi32>
  %result = "stablehlo.all_reduce"(%mine) <{
    replica_groups = dense<[[3, 0, 2], [1, -1, -1]]> : tensor<2x3xi64>
  }> ({
  ^bb0(%a: tensor<i64>, %b: tensor<i64>):
    %c = stablehlo.subtract %a, %b : tensor<i64>
    stablehlo.return %c : tensor<i64>
  }) : (tensor<1xi32>) -> tensor<1xi64>
  return %result : tensor<1xi64>
}

// Ten times the replica, plus the partition, plus one.
func.func private @label() -> tensor<1xi32> {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ten = stablehlo.constant dense<10> : tensor<ui32>
  %one = stablehlo.constant dense<1> : tensor<ui32>
  %0 = stablehlo.multiply %replica, %ten : tensor<ui32>
  %1 = stablehlo.add %0, %partition : tensor<ui32>
  %2 = stablehlo.add %1, %one : tensor<ui32>
  %3 = stablehlo.convert %2 : (tensor<ui32>) -> tensor<i32>
  %4 = stablehlo.reshape %3 : (tensor<i32>) -> tensor<1xi32>
  return %4 : tensor<1xi32>
}

func.func @main() {
  %r:4 = "interpreter.run_parallel"() {programs = [[@each], [@each], [@each], [@each]]}
      : () -> (tensor<1xi64>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>)
  check.expect_eq_const %r#0, dense<9> : tensor<1xi64>
  check.expect_eq_const %r#1, dense<11> : tensor<1xi64>
  check.expect_eq_const %r#2, dense<9> : tensor<1xi64>
  check.expect_eq_const %r#3, dense<9> : tensor<1xi64>
  return
}

// -----

// No groups means one group of all.
func.func private @each() -> tensor<1xi32> {
  %mine = call @label() : () -> tensor<1xi32>
  %result = "stablehlo.cross-replica-sum"(%mine) <{
    replica_groups = dense<> : tensor<0x0xi64>
  }> : (tensor<1xi32>) -> tensor<1xi32>
  return %result : tensor<1xi32>
}

// Ten times the replica, plus the partition, plus one.
func.func private @label() -> tensor<1xi32> {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ten = stablehlo.constant dense<10> : tensor<ui32>
  %one = stablehlo.constant dense<1> : tensor<ui32>
  %0 = stablehlo.multiply %replica, %ten : tensor<ui32>
  %1 = stablehlo.add %0, %partition : tensor<ui32>
  %2 = stablehlo.add %1, %one : tensor<ui32>
  %3 = stablehlo.convert %2 : (tensor<ui32>) -> tensor<i32>
  %4 = stablehlo.reshape %3 : (tensor<i32>) -> tensor<1xi32>
  return %4 : tensor<1xi32>
}

func.func @main() {
  %r:3 = "interpreter.run_parallel"() {programs = [[@each], [@each], [@each]]}
      : () -> (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)
  check.expect_eq_const %r#0, dense<33> : tensor<1xi32>
  check.expect_eq_const %r#1, dense<33> : tensor<1xi32>
  check.expect_eq_const %r#2, dense<33> : tensor<1xi32>
  return
}

// -----

// With a channel, the ids of a permutation are partitions.
func.func private @each() -> tensor<1xi32> {
  %mine = call @label() : () -> tensor<1xi32>
  %result = "stablehlo.collective_permute"(%mine) <{
    source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>,
    channel_handle = #stablehlo.channel_handle<handle = 2, type = 0>
  }> : (tensor<1xi32>) -> tensor<1xi32>
  return %result : tensor<1xi32>
}

// Ten times the replica, plus the partition, plus one.
func.func private @label() -> tensor<1xi32> {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ten = stablehlo.constant dense<10> : tensor<ui32>
  %one = stablehlo.constant dense<1> : tensor<ui32>
  %0 = stablehlo.multiply %replica, %ten : tensor<ui32>
  %1 = stablehlo.add %0, %partition : tensor<ui32>
  %2 = stablehlo.add %1, %one : tensor<ui32>
  %3 = stablehlo.convert %2 : (tensor<ui32>) -> tensor<i32>
  %4 = stablehlo.reshape %3 : (tensor<i32>) -> tensor<1xi32>
  return %4 : tensor<1xi32>
}

func.func @main() {
  %r:4 = "interpreter.run_parallel"() {programs = [[@each, @each], [@each, @each]]}
      : () -> (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)
  check.expect_eq_const %r#0, dense<0> : tensor<1xi32>
  check.expect_eq_const %r#1, dense<1> : tensor<1xi32>
  check.expect_eq_const %r#2, dense<0> : tensor<1xi32>
  check.expect_eq_const %r#3, dense<11> : tensor<1xi32>
  return
}

// -----

// A root chosen at run time; a process in no group gets zeros.
func.func private @each() -> tensor<1xi32> {
  %mine = call @label() : () -> tensor<1xi32>
  %roots = stablehlo.constant dense<[1]> : tensor<1xi32>
  %result = "stablehlo.collective_broadcast"(%mine, %roots) <{
    replica_groups = dense<[[0, 2]]> : tensor<1x2xi64>,
    has_dynamic_root
  }> : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %result : tensor<1xi32>
}

// Ten times the replica, plus the partition, plus one.
func.func private @label() -> tensor<1xi32> {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ten = stablehlo.constant dense<10> : tensor<ui32>
  %one = stablehlo.constant dense<1> : tensor<ui32>
  %0 = stablehlo.multiply %replica, %ten : tensor<ui32>
  %1 = stablehlo.add %0, %partition : tensor<ui32>
  %2 = stablehlo.add %1, %one : tensor<ui32>
  %3 = stablehlo.convert %2 : (tensor<ui32>) -> tensor<i32>
  %4 = stablehlo.reshape %3 : (tensor<i32>) -> tensor<1xi32>
  return %4 : tensor<1xi32>
}

func.func @main() {
  %r:3 = "interpreter.run_parallel"() {programs = [[@each], [@each], [@each]]}
      : () -> (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)
  check.expect_eq_const %r#0, dense<21> : tensor<1xi32>
  check.expect_eq_const %r#1, dense<0> : tensor<1xi32>
  check.expect_eq_const %r#2, dense<21> : tensor<1xi32>
  return
}

// -----

// Only the root gets the outcome.
func.func private @each() -> tensor<1xi32> {
  %mine = call @label() : () -> tensor<1xi32>
  %roots = stablehlo.constant dense<[1]> : tensor<1xi32>
  %result = "stablehlo.collective_reduce"(%mine, %roots) <{
    replica_groups = dense<[[2, 0, 1]]> : tensor<1x3xi64>,
    has_dynamic_root
  }> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %result : tensor<1xi32>
}

// Ten times the replica, plus the partition, plus one.
func.func private @label() -> tensor<1xi32> {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ten = stablehlo.constant dense<10> : tensor<ui32>
  %one = stablehlo.constant dense<1> : tensor<ui32>
  %0 = stablehlo.multiply %replica, %ten : tensor<ui32>
  %1 = stablehlo.add %0, %partition : tensor<ui32>
  %2 = stablehlo.add %1, %one : tensor<ui32>
  %3 = stablehlo.convert %2 : (tensor<ui32>) -> tensor<i32>
  %4 = stablehlo.reshape %3 : (tensor<i32>) -> tensor<1xi32>
  return %4 : tensor<1xi32>
}

func.func @main() {
  %r:3 = "interpreter.run_parallel"() {programs = [[@each], [@each], [@each]]}
      : () -> (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)
  check.expect_eq_const %r#0, dense<33> : tensor<1xi32>
  check.expect_eq_const %r#1, dense<0> : tensor<1xi32>
  check.expect_eq_const %r#2, dense<0> : tensor<1xi32>
  return
}

// -----

// A chain of sends: the first process is no target, and gets zeros.
func.func private @each() -> tensor<1xi32> {
  %mine = call @label() : () -> tensor<1xi32>
  %start = stablehlo.after_all : !stablehlo.token
  %result, %read = "stablehlo.recv"(%start) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, 1], [1, 2]]> : tensor<2x2xi64>
  } : (!stablehlo.token) -> (tensor<1xi32>, !stablehlo.token)
  %sent = "stablehlo.send"(%mine, %read) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, 1], [1, 2]]> : tensor<2x2xi64>
  } : (tensor<1xi32>, !stablehlo.token) -> !stablehlo.token
  return %result : tensor<1xi32>
}

// Ten times the replica, plus the partition, plus one.
func.func private @label() -> tensor<1xi32> {
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  %ten = stablehlo.constant dense<10> : tensor<ui32>
  %one = stablehlo.constant dense<1> : tensor<ui32>
  %0 = stablehlo.multiply %replica, %ten : tensor<ui32>
  %1 = stablehlo.add %0, %partition : tensor<ui32>
  %2 = stablehlo.add %1, %one : tensor<ui32>
  %3 = stablehlo.convert %2 : (tensor<ui32>) -> tensor<i32>
  %4 = stablehlo.reshape %3 : (tensor<i32>) -> tensor<1xi32>
  return %4 : tensor<1xi32>
}

func.func @main() {
  %r:3 = "interpreter.run_parallel"() {programs = [[@each, @each, @each]]}
      : () -> (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)
  check.expect_eq_const %r#0, dense<0> : tensor<1xi32>
  check.expect_eq_const %r#1, dense<1> : tensor<1xi32>
  check.expect_eq_const %r#2, dense<2> : tensor<1xi32>
  return
}

// -----

// A program that runs alone is a grid of one process.
func.func @main() {
  %x = stablehlo.constant dense<[4, 5]> : tensor<2xi32>
  %sum = "stablehlo.all_reduce"(%x) <{replica_groups = dense<[[0]]> : tensor<1x1xi64>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq %sum, %x : tensor<2xi32>
  return
}
