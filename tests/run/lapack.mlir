// The expected values are those of LAPACK, through SciPy.
// Pivots count from 1, and `info` names the zero pivot of the second matrix.
func.func @main() {
  %a0 = stablehlo.constant dense<[[[1.0, 2.0], [3.0, 4.0]], [[1.0, 2.0], [2.0, 4.0]]]> : tensor<2x2x2xf32>
  %r:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%a0) {mhlo.backend_config = {}, operand_layouts = [dense<[1, 2, 0]>
    : tensor<3xindex>], result_layouts = [dense<[1, 2, 0]> : tensor<3xindex>, dense<[1, 0]> : tensor<2xindex>,
    dense<[0]> : tensor<1xindex>]} : (tensor<2x2x2xf32>) -> (tensor<2x2x2xf32>, tensor<2x2xi32>, tensor<2xi32>)
  check.expect_almost_eq_const %r#0, dense<[[[3.0, 4.0], [0.333333, 0.666667]], [[2.0, 4.0], [0.5, 0.0]]]> :
    tensor<2x2x2xf32>
  check.expect_eq_const %r#1, dense<[[2, 2], [2, 2]]> : tensor<2x2xi32>
  check.expect_eq_const %r#2, dense<[0, 2]> : tensor<2xi32>
  return
}

// -----

// The other triangle is left alone.
func.func @main() {
  %a0 = stablehlo.constant dense<[[14.0, 0.0, -2.0], [0.0, 17.25, 8.5], [-2.0, 8.5, 33.0]]> : tensor<3x3xf64>
  %r:2 = stablehlo.custom_call @lapack_dpotrf_ffi(%a0) {mhlo.backend_config = {uplo = 85 : ui8}, operand_layouts =
    [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
    : (tensor<3x3xf64>) -> (tensor<3x3xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[3.741657, 0.0, -0.534522], [0.0, 4.153312, 2.04656], [-2.0, 8.5,
    5.340962]]> : tensor<3x3xf64>
  check.expect_eq_const %r#1, dense<0> : tensor<i32>
  return
}

// -----

// From the right, transposed.
func.func @main() {
  %a0 = stablehlo.constant dense<[[1.0, -2.0, 3.0], [4.0, 0.5, -1.0], [2.0, 5.0, 2.0]]> : tensor<3x3xf64>
  %a1 = stablehlo.constant dense<[[1.0, -2.0, 3.0], [4.0, 0.5, -1.0]]> : tensor<2x3xf64>
  %r:1 = stablehlo.custom_call @lapack_dtrsm_ffi(%a0, %a1) {mhlo.backend_config = {side = 82 : ui8, uplo = 76 : ui8,
    trans_x = 84 : ui8, diag = 78 : ui8}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> :
    tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>]} : (tensor<3x3xf64>, tensor<2x3xf64>) ->
    (tensor<2x3xf64>)
  check.expect_almost_eq_const %r#0, dense<[[1.0, -12.0, 30.5], [4.0, -31.0, 73.0]]> : tensor<2x3xf64>
  return
}

// -----

// The first element below the diagonal and the last above it are not read.
func.func @main() {
  %a0 = stablehlo.constant dense<[9.0, 4.0, 1.0]> : tensor<3xf64>
  %a1 = stablehlo.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf64>
  %a2 = stablehlo.constant dense<[2.0, -1.0, 9.0]> : tensor<3xf64>
  %a3 = stablehlo.constant dense<[[1.0], [4.0], [2.0]]> : tensor<3x1xf64>
  %r:5 = stablehlo.custom_call @lapack_dgtsv_ffi(%a0, %a1, %a2, %a3) {mhlo.backend_config = {}, operand_layouts =
    [dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> :
    tensor<2xindex>], result_layouts = [dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> :
    tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]} : (tensor<3xf64>, tensor<3xf64>,
    tensor<3xf64>, tensor<3x1xf64>) -> (tensor<3xf64>, tensor<3xf64>, tensor<3xf64>, tensor<3x1xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#3, dense<[[1.235294], [-0.117647], [0.705882]]> : tensor<3x1xf64>
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

// -----

// The signs of the reflectors.
func.func @main() {
  %a0 = stablehlo.constant dense<[[(1.0,3.0), (-2.0,-1.0)], [(4.0,-2.0), (0.5,0.5)], [(2.0,1.0), (5.0,4.0)]]> :
    tensor<3x2xcomplex<f64>>
  %r:2 = stablehlo.custom_call @lapack_zgeqrf_ffi(%a0) {mhlo.backend_config = {}, operand_layouts = [dense<[0, 1]> :
    tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>]} :
    (tensor<3x2xcomplex<f64>>) -> (tensor<3x2xcomplex<f64>>, tensor<2xcomplex<f64>>)
  check.expect_almost_eq_const %r#0, dense<[[(-5.91608,0.0), (-1.690309,-1.859339)], [(0.381198,-0.454534),
    (-6.33922,0.0)], [(0.296173,0.016119), (0.780233,0.567377)]]> : tensor<3x2xcomplex<f64>>
  check.expect_almost_eq_const %r#1, dense<[(1.169031,0.507093), (1.035881,0.004994)]> : tensor<2xcomplex<f64>>
  return
}

// -----

// The reflectors multiplied out.
func.func @main() {
  %a0 = stablehlo.constant dense<[[-4.582576, -2.182179, -0.654654], [0.716515, -4.948545, -0.418593], [0.358258,
    0.927928, 3.660083]]> : tensor<3x3xf64>
  %a1 = stablehlo.constant dense<[1.218218, 1.074662, 0.0]> : tensor<3xf64>
  %r:1 = stablehlo.custom_call @lapack_dorgqr_ffi(%a0, %a1) {mhlo.backend_config = {}, operand_layouts = [dense<[0,
    1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>]} :
    (tensor<3x3xf64>, tensor<3xf64>) -> (tensor<3x3xf64>)
  check.expect_almost_eq_const %r#0, dense<[[-0.218218, 0.500388, 0.83785], [-0.872872, 0.283874, -0.396876],
    [-0.436436, -0.817941, 0.374828]]> : tensor<3x3xf64>
  return
}

// -----

// The transpose of Q, from the right.
func.func @main() {
  %a0 = stablehlo.constant dense<[[-4.582576, -2.182179, -0.654654], [0.716515, -4.948545, -0.418593], [0.358258,
    0.927928, 3.660083]]> : tensor<3x3xf64>
  %a1 = stablehlo.constant dense<[1.218218, 1.074662, 0.0]> : tensor<3xf64>
  %a2 = stablehlo.constant dense<[[1.0, -2.0, 3.0]]> : tensor<1x3xf64>
  %r:1 = stablehlo.custom_call @lapack_dormqr_ffi(%a0, %a1, %a2) {mhlo.backend_config = {left = false, transpose =
    true}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> :
    tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>]} : (tensor<3x3xf64>, tensor<3xf64>,
    tensor<1x3xf64>) -> (tensor<1x3xf64>)
  check.expect_almost_eq_const %r#0, dense<[[1.294558, -2.631248, 2.32393]]> : tensor<1x3xf64>
  return
}

// -----

// Columns in the order of their norms.
func.func @main() {
  %a0 = stablehlo.constant dense<[[1.0, -2.0, 3.0], [4.0, 0.5, -1.0], [2.0, 5.0, 2.0]]> : tensor<3x3xf32>
  %a1 = stablehlo.constant dense<[0, 0, 0]> : tensor<3xi32>
  %r:3 = stablehlo.custom_call @lapack_sgeqp3_ffi(%a0, %a1) {mhlo.backend_config = {}, operand_layouts = [dense<[0,
    1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>,
    dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>]} : (tensor<3x3xf32>, tensor<3xi32>) ->
    (tensor<3x3xf32>, tensor<3xi32>, tensor<3xf32>)
  check.expect_almost_eq_const %r#0, dense<[[5.408327, 1.849001, 0.64715], [-0.067492, -4.192994, -0.430103],
    [-0.674916, 0.175399, 3.660083]]> : tensor<3x3xf32>
  check.expect_eq_const %r#1, dense<[2, 1, 3]> : tensor<3xi32>
  check.expect_almost_eq_const %r#2, dense<[1.3698, 1.940306, 0.0]> : tensor<3xf32>
  return
}

// -----

// Reflectors packed in the upper triangle.
func.func @main() {
  %a0 = stablehlo.constant dense<[[1.0, -2.0, 3.0], [4.0, 0.5, -1.0], [2.0, 5.0, 2.0]]> : tensor<3x3xf64>
  %r:5 = stablehlo.custom_call @lapack_dsytrd_ffi(%a0) {mhlo.backend_config = {uplo = 85 : ui8}, operand_layouts =
    [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> :
    tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<> : tensor<0xindex>]} :
    (tensor<3x3xf64>) -> (tensor<3x3xf64>, tensor<3xf64>, tensor<2xf64>, tensor<2xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[-0.65, -1.45, -0.720759], [4.0, 2.15, 3.162278], [2.0, 5.0, 2.0]]> :
    tensor<3x3xf64>
  check.expect_almost_eq_const %r#1, dense<[-0.65, 2.15, 2.0]> : tensor<3xf64>
  check.expect_almost_eq_const %r#2, dense<[-1.45, 3.162278]> : tensor<2xf64>
  check.expect_almost_eq_const %r#3, dense<[0.0, 1.316228]> : tensor<2xf64>
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

// -----

// The order of the eigenvalues and the phases of the vectors.
func.func @main() {
  %a0 = stablehlo.constant dense<[[(1.0,3.0), (-2.0,-1.0), (3.0,2.0)], [(4.0,-2.0), (0.5,0.5), (-1.0,5.0)],
    [(2.0,1.0), (5.0,4.0), (2.0,2.0)]]> : tensor<3x3xcomplex<f32>>
  %r:3 = stablehlo.custom_call @lapack_cheevd_ffi(%a0) {mhlo.backend_config = {mode = 86 : ui8, uplo = 76 : ui8},
    operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]>
    : tensor<1xindex>, dense<> : tensor<0xindex>]} : (tensor<3x3xcomplex<f32>>) -> (tensor<3x3xcomplex<f32>>,
    tensor<3xf32>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[(0.338986,0.0), (0.820063,0.0), (0.46107,0.0)], [(-0.623732,0.453609),
    (-0.069769,-0.051956), (0.58267,-0.241092)], [(0.538594,-0.01419), (-0.555927,-0.104283), (0.592793,0.195911)]]> :
    tensor<3x3xcomplex<f32>>
  check.expect_almost_eq_const %r#1, dense<[-5.900433, -0.69658, 10.097013]> : tensor<3xf32>
  check.expect_eq_const %r#2, dense<0> : tensor<i32>
  return
}

// -----

// The signs of the singular vectors of a wide matrix.
func.func @main() {
  %a0 = stablehlo.constant dense<[[4.0, 0.5, -1.0], [2.0, 5.0, 2.0]]> : tensor<2x3xf32>
  %r:5 = stablehlo.custom_call @lapack_sgesdd_ffi(%a0) {mhlo.backend_config = {mode = 65 : ui8}, operand_layouts =
    [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> :
    tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]} :
    (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2xf32>, tensor<2x2xf32>, tensor<3x3xf32>, tensor<i32>)
  check.expect_almost_eq_const %r#1, dense<[6.059068, 3.67936]> : tensor<2xf32>
  check.expect_almost_eq_const %r#2, dense<[[0.400236, 0.916412], [0.916412, -0.400236]]> : tensor<2x2xf32>
  check.expect_almost_eq_const %r#3, dense<[[0.566715, 0.78926, 0.236437], [0.778716, -0.419359, -0.466625],
    [0.269137, -0.448561, 0.852266]]> : tensor<3x3xf32>
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

// -----

// Hessenberg form.
func.func @main() {
  %a0 = stablehlo.constant dense<[[1.0, -2.0, 3.0], [4.0, 0.5, -1.0], [2.0, 5.0, 2.0]]> : tensor<3x3xf64>
  %r:3 = stablehlo.custom_call @lapack_dgehrd_ffi(%a0) {mhlo.backend_config = {low = 1 : i32, high = 3 : i32},
    operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]>
    : tensor<1xindex>, dense<> : tensor<0xindex>]} : (tensor<3x3xf64>) -> (tensor<3x3xf64>, tensor<2xf64>,
    tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[1.0, 0.447214, 3.577709], [-4.472136, 2.4, 1.2], [0.236068, -4.8, 0.1]]>
    : tensor<3x3xf64>
  check.expect_almost_eq_const %r#1, dense<[1.894427, 0.0]> : tensor<2xf64>
  check.expect_eq_const %r#2, dense<0> : tensor<i32>
  return
}

// -----

// A real Schur form with a complex pair.
func.func @main() {
  %a0 = stablehlo.constant dense<[[1.0, -2.0, 3.0], [4.0, 0.5, -1.0], [2.0, 5.0, 2.0]]> : tensor<3x3xf64>
  %r:6 = stablehlo.custom_call @lapack_dgees_ffi(%a0) {mhlo.backend_config = {mode = 86 : ui8, sort = 78 : ui8},
    operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0,
    1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<> : tensor<0xindex>,
    dense<> : tensor<0xindex>]} : (tensor<3x3xf64>) -> (tensor<3x3xf64>, tensor<3x3xf64>, tensor<3xf64>,
    tensor<3xf64>, tensor<i32>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[4.856773, 0.573927, 2.305896], [0.0, -0.678386, -4.560659], [0.0,
    3.646256, -0.678386]]> : tensor<3x3xf64>
  check.expect_almost_eq_const %r#1, dense<[[-0.499956, -0.855762, -0.133102], [-0.27015, 0.30012, -0.914848],
    [-0.822839, 0.421426, 0.381231]]> : tensor<3x3xf64>
  check.expect_almost_eq_const %r#2, dense<[4.856773, -0.678386, -0.678386]> : tensor<3xf64>
  check.expect_almost_eq_const %r#3, dense<[0.0, 4.077907, -4.077907]> : tensor<3xf64>
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  check.expect_eq_const %r#5, dense<0> : tensor<i32>
  return
}

// -----

// Left and right eigenvectors.
func.func @main() {
  %a0 = stablehlo.constant dense<[[1.0, -2.0, 3.0], [4.0, 0.5, -1.0], [2.0, 5.0, 2.0]]> : tensor<3x3xf64>
  %r:5 = stablehlo.custom_call @lapack_dgeev_ffi(%a0) {mhlo.backend_config = {compute_left = 86 : ui8, compute_right =
    86 : ui8}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0]> : tensor<1xindex>,
    dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> :
    tensor<0xindex>]} : (tensor<3x3xf64>) -> (tensor<3xf64>, tensor<3xf64>, tensor<3x3xcomplex<f64>>,
    tensor<3x3xcomplex<f64>>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[4.856773, -0.678386, -0.678386]> : tensor<3xf64>
  check.expect_almost_eq_const %r#1, dense<[0.0, 4.077907, -4.077907]> : tensor<3xf64>
  check.expect_almost_eq_const %r#2, dense<[[(-0.701949,0.0), (0.065343,-0.575276), (0.065343,0.575276)],
    [(-0.373639,0.0), (-0.710716,0.0), (-0.710716,0.0)], [(-0.606351,0.0), (0.193637,0.349537),
    (0.193637,-0.349537)]]> : tensor<3x3xcomplex<f64>>
  check.expect_almost_eq_const %r#3, dense<[[(-0.499956,0.0), (-0.214573,0.487581), (-0.214573,-0.487581)],
    [(-0.27015,0.0), (0.616683,0.0), (0.616683,0.0)], [(-0.822839,0.0), (-0.131602,-0.564453), (-0.131602,0.564453)]]>
    : tensor<3x3xcomplex<f64>>
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

// -----

// The second matrix is singular: its last pivot becomes 2^-23.
func.func @main() {
  %beside = stablehlo.constant dense<1.0> : tensor<2x2xf32>
  %diagonal = stablehlo.constant dense<[[2.0, 3.0], [1.0, 1.0]]> : tensor<2x2xf32>
  %b = stablehlo.constant dense<[[[4.0], [7.0]], [[0.0], [1.0]]]> : tensor<2x2x1xf32>
  %x = stablehlo.custom_call @tridiagonal_solve_perturbed_ffi(%beside, %diagonal, %beside, %b) {operand_layouts =
    [dense<[1, 0]> : tensor<2xindex>, dense<[1, 0]> : tensor<2xindex>, dense<[1, 0]> : tensor<2xindex>,
    dense<[1, 2, 0]> : tensor<3xindex>], result_layouts = [dense<[1, 2, 0]> : tensor<3xindex>]}
    : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2x1xf32>) -> tensor<2x2x1xf32>
  check.expect_eq_const %x, dense<[[[1.0], [2.0]], [[-8388608.0], [8388608.0]]]> : tensor<2x2x1xf32>
  return
}
