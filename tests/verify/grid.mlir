func.func @valid(%a0: tensor<2xf32>) {
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = #stablehlo.replica_group_mesh_axes<
      mesh = #stablehlo.mesh<axes = [#stablehlo.mesh_axis<name = "x", size = 2>]>,
      axes = [#stablehlo.axis_ref<name = "x">]>
  } : (tensor<2xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @unknown_axis(%a0: tensor<2xf32>) {
  // expected-error @+1 {{grid.mesh_axes}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = #stablehlo.replica_group_mesh_axes<
      mesh = #stablehlo.mesh<axes = [#stablehlo.mesh_axis<name = "x", size = 2>]>,
      axes = [#stablehlo.axis_ref<name = "y">]>
  } : (tensor<2xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @not_a_mesh(%a0: tensor<2xf32>) {
  // expected-warning @+1 {{grid.mesh}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @not_a_mesh, axes = []>
  } : (tensor<2xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @unknown_mesh(%a0: tensor<2xf32>) {
  // expected-error @+1 {{grid.mesh_axes}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @nowhere, axes = []>
  } : (tensor<2xf32>) -> tensor<4xf32>
  return
}
