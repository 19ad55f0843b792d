from cutlass.cute.math import *
from cutlass._mlir.ir import _arithmetic


def __getattr__(name):
    return _arithmetic(f'math.{name}')
