from cutlass.cute import compile, jit, kernel
