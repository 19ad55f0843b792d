# What is decided when compiling, and what at run time.
from cutlass.base_dsl.typing import *
from dataclasses import dataclass as _dataclass

min, max = min, max


def jit(f=None, **options):
    """Marks a host function, or a helper of a kernel, for compilation."""
    return jit if f is None else _decorate(f, 'jit')


def kernel(f=None, **options):
    """Marks a GPU kernel. Call it in a jit function, and then .launch(grid=, block=)."""
    return kernel if f is None else _decorate(f, 'kernel')


def const_expr(value):
    """A condition that is decided when compiling."""
    if _is_run_time(value) and not _is_unknown(value):
        raise TypeError('the value is known only at run time. Drop const_expr, or pass it as a cutlass.Constexpr')
    return _constant_of(value)


def dynamic_expr(value):
    return value


def range_constexpr(*bounds, **hints):
    """A loop that is unrolled when compiling, so that its counter is a Python int."""
    for bound in bounds:
        if _is_run_time(bound) and not _is_unknown(bound):
            raise TypeError('a bound is known only at run time. Use range or cutlass.range')
    return _range('static', bounds)


def range(*bounds, unroll=0, unroll_full=False, **hints):
    """A loop of the compiled code."""
    return _range('dynamic', bounds)


range_dynamic = range


def for_generate(start, stop=None, step=None, iter_args=None, **hints):
    """A loop of the compiled code, in a function that is not under @cute.jit."""
    if iter_args is not None:
        return _unknown('for_generate with iter_args is not followed')
    return _range('dynamic', (start,) if stop is None else (start, stop, 1 if step is None else step))


def yield_out(args=()):
    """Ends the body of a for_generate."""


@jit
def if_generate(cond, then_body, else_body=None, input_args=None, return_types=None):
    """A branch of the compiled code, whose arms are functions."""
    args = input_args or ()
    if not return_types:
        if Boolean(cond):
            then_body(*args)
        elif else_body is not None:
            else_body(*args)
        return []
    return then_body(*args) if Boolean(cond) else else_body(*args)


def select_(cond, if_value, else_value):
    return if_value if cond else else_value


def and_(*values):
    return all(values)


def or_(*values):
    return any(values)


def not_(value):
    return not value


def all_(values):
    return all(values)


def any_(values):
    return any(values)


def dsl_user_op(f):
    return f


is_dynamic_expression = _is_run_time


def extract_mlir_values(value):
    return [value]


def new_from_mlir_values(value, values):
    return values[0] if values else value


def register_jit_arg_adapter(*args, **options):
    return lambda f: f


def target_version(exact_version=None, min_version=None, max_version=None):
    import cutlass

    def pair(version):
        return tuple(map(int, version.split('.')[:2])) if isinstance(version, str) else (version.major, version.minor)

    own = pair(cutlass.CUDA_VERSION)
    return (
        pair(exact_version or min_version or '0.0') <= own <= pair(exact_version or max_version or cutlass.CUDA_VERSION)
    )


class BaseDSL:
    _get_dsl = classmethod(lambda cls: cls())

    arch = property(lambda self: f'sm_{_gpu()}{"a" * (_gpu() >= 90)}')
    envar = property(lambda self: self)
    jit, kernel = staticmethod(jit), staticmethod(kernel)

    def get_arch_enum(self):
        from cutlass.base_dsl.arch import Arch

        return Arch[self.arch]

    def check_arch(self, criterion):
        if not criterion(self.get_arch_enum()):
            raise ValueError(f'it does not support {self.arch}')


CuTeDSL = BaseDSL


class DSLRuntimeError(RuntimeError):
    pass


@_dataclass
class LaunchConfig:
    cluster: list = None
    grid: list = (1, 1, 1)
    block: list = (1, 1, 1)
    smem: int = None
    async_deps: list = None


DSLUserCodeError = DSLRuntimeError


class JitCompiledFunction:
    pass


def __getattr__(name):
    import cutlass

    if name == 'T':
        return cutlass._mlir.extras.types
    if name == 'ir':
        return cutlass._mlir.ir
    if name in ('arith', 'cutlass_arith'):
        return cutlass._mlir.dialects.arith
    return cutlass.base_dsl.arch.Arch if name == 'Arch' else NotImplemented
