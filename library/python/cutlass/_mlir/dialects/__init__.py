from cutlass._mlir import __getattr__
