// The other triangle of a factor is free, and a solve does not read it.
// open: .F.. - DDD.
// notice: other triangle
%matrix = stablehlo.constant dense<[[4.0, 2.0], [2.0, 5.0]]> : !m
%factor = stablehlo.cholesky %matrix, lower = true : !m
%solved = "stablehlo.triangular_solve"(%factor, %matrix) {left_side = true, lower = true, unit_diagonal = false,
  transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (!m, !m) -> !m
%square = stablehlo.dot_general %factor, %factor, contracting_dims = [1] x [1] : (!m, !m) -> !m
return %factor, %solved, %square : !m, !m, !m

// -----

// One matrix of a batch is not positive definite.
// open: .F..DDDD
%matrices = stablehlo.constant dense<[[[4.0, 2.0], [2.0, 5.0]], [[1.0, 2.0], [2.0, 1.0]]]> : tensor<2x2x2xf32>
%0 = stablehlo.cholesky %matrices, lower = true : tensor<2x2x2xf32>
return %0 : tensor<2x2x2xf32>

// -----

// A clear failure has a determined `info`, and a NaN has none.
// open: DDDD - D
%clear = stablehlo.constant dense<[[1.0, 2.0], [2.0, 1.0]]> : !m
%nan = stablehlo.constant dense<[[1.0, 0.0], [0.0, 0x7FC00000]]> : !m
%0:2 = stablehlo.custom_call @lapack_spotrf_ffi(%clear) {mhlo.backend_config = {uplo = 76 : ui8},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
  : (!m) -> (!m, !i)
%1:2 = stablehlo.custom_call @lapack_spotrf_ffi(%nan) {mhlo.backend_config = {uplo = 76 : ui8},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
  : (!m) -> (!m, !i)
return %0#0, %0#1, %1#1 : !m, !i, !i

// -----

// A singular matrix is open from its lost pivot on. A badly scaled one is not singular.
// open: ......DDD -
// notice: singular
%singular = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]> : !n
%scaled = stablehlo.constant dense<[[1.0e10, 1.0], [0.0, 1.0e-10]]> : !m
%0:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%singular) {mhlo.backend_config = {},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]}
  : (!n) -> (!n, tensor<3xi32>, !i)
%1:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%scaled) {mhlo.backend_config = {},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]}
  : (!m) -> (!m, tensor<2xi32>, !i)
return %0#0, %1#0 : !n, !m

// -----

// The signs of eigenvectors are open, and what does not depend on them is not.
// open: DDDDDDDDD - - -
// notice: any sign
%matrix = stablehlo.constant dense<[[4.0, 1.0, 2.0], [1.0, 7.0, 3.0], [2.0, 3.0, 1.0]]> : !n
%e:3 = stablehlo.custom_call @lapack_ssyevd_ffi(%matrix) {mhlo.backend_config = {mode = 86 : ui8, uplo = 76 : ui8},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]}
  : (!n) -> (!n, tensor<3xf32>, !i)
%values = stablehlo.broadcast_in_dim %e#1, dims = [1] : (tensor<3xf32>) -> !n
%scaled = stablehlo.multiply %e#0, %values : !n
%again = stablehlo.dot_general %scaled, %e#0, contracting_dims = [1] x [1] : (!n, !n) -> !n
%sizes = stablehlo.abs %e#0 : !n
return %e#0, %e#1, %sizes, %again : !n, tensor<3xf32>, !n, !n

// -----

// Equal eigenvalues leave their basis open too.
// open: DDDDDDDDD - DD.DD.DD. -
%matrix = stablehlo.constant dense<[[2.0, 1.0, 1.0], [1.0, 2.0, 1.0], [1.0, 1.0, 2.0]]> : !n
%e:3 = stablehlo.custom_call @lapack_ssyevd_ffi(%matrix) {mhlo.backend_config = {mode = 86 : ui8, uplo = 76 : ui8},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]}
  : (!n) -> (!n, tensor<3xf32>, !i)
%values = stablehlo.broadcast_in_dim %e#1, dims = [1] : (tensor<3xf32>) -> !n
%scaled = stablehlo.multiply %e#0, %values : !n
%again = stablehlo.dot_general %scaled, %e#0, contracting_dims = [1] x [1] : (!n, !n) -> !n
%sizes = stablehlo.abs %e#0 : !n
return %e#0, %e#1, %sizes, %again : !n, tensor<3xf32>, !n, !n

// -----

// Left and right singular vectors change their signs together.
// open: - DDDD - -
%matrix = stablehlo.constant dense<[[1.0, 2.0], [3.0, 5.0]]> : !m
%d:5 = stablehlo.custom_call @lapack_sgesdd_ffi(%matrix) {mhlo.backend_config = {mode = 83 : ui8},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>,
    dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
  : (!m) -> (!m, tensor<2xf32>, !m, !m, !i)
%polar = stablehlo.dot_general %d#2, %d#3, contracting_dims = [1] x [0] : (!m, !m) -> !m
%values = stablehlo.broadcast_in_dim %d#1, dims = [1] : (tensor<2xf32>) -> !m
%scaled = stablehlo.multiply %d#2, %values : !m
%again = stablehlo.dot_general %scaled, %d#3, contracting_dims = [1] x [0] : (!m, !m) -> !m
return %d#1, %d#2, %polar, %again : tensor<2xf32>, !m, !m, !m

// -----

// Those of a null space do not.
// open: - DDDD DDDD -
%matrix = stablehlo.constant dense<[[1.0, 2.0], [2.0, 4.0]]> : !m
%d:5 = stablehlo.custom_call @lapack_sgesdd_ffi(%matrix) {mhlo.backend_config = {mode = 83 : ui8},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>,
    dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
  : (!m) -> (!m, tensor<2xf32>, !m, !m, !i)
%polar = stablehlo.dot_general %d#2, %d#3, contracting_dims = [1] x [0] : (!m, !m) -> !m
%values = stablehlo.broadcast_in_dim %d#1, dims = [1] : (tensor<2xf32>) -> !m
%scaled = stablehlo.multiply %d#2, %values : !m
%again = stablehlo.dot_general %scaled, %d#3, contracting_dims = [1] x [0] : (!m, !m) -> !m
return %d#1, %d#2, %polar, %again : tensor<2xf32>, !m, !m, !m

// -----

// Complex vectors have any phase: `v * v` depends on it, and `v * conj(v)` does not.
// open: DDDD -
%matrix = stablehlo.constant dense<[[(2.0, 0.0), (1.0, -1.0)], [(1.0, 1.0), (5.0, 0.0)]]> : tensor<2x2xcomplex<f32>>
%e:3 = stablehlo.custom_call @lapack_cheevd_ffi(%matrix) {mhlo.backend_config = {mode = 86 : ui8, uplo = 76 : ui8},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]}
  : (tensor<2x2xcomplex<f32>>) -> (tensor<2x2xcomplex<f32>>, tensor<2xf32>, !i)
%squares = stablehlo.multiply %e#0, %e#0 : tensor<2x2xcomplex<f32>>
%sizes = stablehlo.abs %e#0 : (tensor<2x2xcomplex<f32>>) -> !m
return %squares, %sizes : tensor<2x2xcomplex<f32>>, !m

// -----

// The order of eigenvalues is open, and their sum is not.
// open: DD -
// notice: any order
%matrix = stablehlo.constant dense<[[1.0, 2.0], [3.0, 5.0]]> : !m
%e:5 = stablehlo.custom_call @lapack_sgeev_ffi(%matrix) {mhlo.backend_config = {compute_left = 78 : ui8, compute_right = 78 : ui8},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>,
    dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
  : (!m) -> (tensor<2xf32>, tensor<2xf32>, tensor<2x2xcomplex<f32>>, tensor<2x2xcomplex<f32>>, !i)
%start = stablehlo.constant dense<0.0> : !f
%trace = stablehlo.reduce(%e#0 init: %start) applies stablehlo.add across dimensions = [0] : (tensor<2xf32>, !f) -> !f
return %e#0, %trace : tensor<2xf32>, !f

// -----

// A Schur form is open but for its zeros.
// open: DDDDDD.DD
// notice: Schur
%matrix = stablehlo.constant dense<[[4.0, 1.0, 2.0], [0.5, 7.0, 3.0], [2.0, 1.0, 1.0]]> : !n
%0:6 = stablehlo.custom_call @lapack_sgees_ffi(%matrix) {mhlo.backend_config = {mode = 86 : ui8, sort = 78 : ui8},
  operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [
    dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>,
    dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>, dense<> : tensor<0xindex>]}
  : (!n) -> (!n, !n, tensor<3xf32>, tensor<3xf32>, !i, !i)
return %0#0 : !n
