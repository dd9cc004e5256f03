- id: stablehlo-verify
  name: stablehlo-verify
  description: Checks StableHLO programs
  entry: stablehlo-verify
  language: rust
  files: \.mlir(bc)?$
  # One process checks its files in parallel.
  require_serial: true
