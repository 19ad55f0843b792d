from cutlass.cute.typing import *
from cutlass.cute.core import *
from cutlass.cute.tensor import *
from cutlass.cute.structs import struct, union
from cutlass.cute.atom import *
from cutlass.cute.math import *
from cutlass.cutlass_dsl import jit, kernel, register_jit_arg_adapter
import cutlass.cute.math as math


class _Compiled:
    def __init__(self, compilation):
        self._compilation = compilation

    def __call__(self, /, *args, **named):
        return _run_compiled(self._compilation, args, named)

    def to(self, device=None):
        return self


class _Compiler:
    def __getitem__(self, options):
        return self

    def __call__(self, func, /, *args, options=None, no_cache=None, **named):
        compilation = _compile(func, args, named)
        return compilation if _is_unknown(compilation) else _Compiled(compilation)


compile = _Compiler()


class _Option:
    def __init__(self, *value):
        pass


OptLevel = PtxasOptions = EnableAssertions = GenerateLineInfo = KeepCUBIN = KeepPTX = KeepSASS = GPUArch = (
    LinkLibraries
) = EnableTVMFFI = _Option


class SymInt:
    """A size that is given only when the compiled function is called."""

    def __init__(self, width=32, *, divisibility=1, symbol=None):
        self.width, self.divisibility, self.symbol = width, divisibility, symbol

    def __str__(self):
        return f'?{{i{self.width} div={self.divisibility}}}'

    def __mul__(self, other):
        return _Derived(self, other, lambda a, b: a * b, self.divisibility * getattr(other, 'divisibility', other))

    def __floordiv__(self, other):
        return _Derived(self, other, lambda a, b: a // b, 1)

    __rmul__ = __mul__

    def _value(self, name):
        if '_name' not in vars(self):
            self._name = self.symbol or name
        return _assumed_size(self._name, round_up(512, self.divisibility))


class _Derived(SymInt):
    def __init__(self, a, b, f, divisibility):
        self._parts, self._f, self.width, self.divisibility = (a, b), f, 64, divisibility

    def _value(self, name):
        return self._f(*[part._value(name) if isinstance(part, SymInt) else part for part in self._parts])


def sym_int(width=32, **facts):
    return SymInt(width, **facts)


def sym_int32(divisibility=1, **facts):
    return SymInt(32, divisibility=divisibility, **facts)


def sym_int64(divisibility=1, **facts):
    return SymInt(64, divisibility=divisibility, **facts)


def __getattr__(name):
    import cutlass.cute.nvgpu as nvgpu

    if name == 'CacheEvictionPriority':
        return nvgpu.CacheEvictionPriority
    return NotImplemented
