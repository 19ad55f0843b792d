/** `cutlass.cute` */
export const CUTE = String.raw`
from cutlass.cute.typing import *
from cutlass.cute.core import *
from cutlass.cute.tensor import *
from cutlass.cute.structs import struct, union
from cutlass.cute.atom import *
from cutlass.cute.math import *
from cutlass.cutlass_dsl import jit, kernel, register_jit_arg_adapter
import cutlass.cute.math as math

class _Compiled:
    def __init__(self, compilation): self._compilation = compilation
    def __call__(self, /, *args, **named): return _run_compiled(self._compilation, args, named)
    def to(self, device=None): return self

class _Compiler:
    def __getitem__(self, options): return self
    def __call__(self, func, /, *args, options=None, no_cache=None, **named):
        compilation = _compile(func, args, named)
        return compilation if _is_unknown(compilation) else _Compiled(compilation)

compile = _Compiler()

class _Option:
    def __init__(self, *value): pass

OptLevel = PtxasOptions = EnableAssertions = GenerateLineInfo = KeepCUBIN = KeepPTX = KeepSASS = GPUArch = LinkLibraries = EnableTVMFFI = _Option

class SymInt:
    """A size that is given only when the compiled function is called."""
    def __init__(self, width=32, *, divisibility=1, symbol=None): self.width, self.divisibility, self.symbol = width, divisibility, symbol
    def __str__(self): return f'?{{i{self.width} div={self.divisibility}}}'
    def __mul__(self, other): return _Derived(self, other, lambda a, b: a * b, self.divisibility * getattr(other, 'divisibility', other))
    def __floordiv__(self, other): return _Derived(self, other, lambda a, b: a // b, 1)
    __rmul__ = __mul__

    def _value(self, name):
        if '_name' not in vars(self): self._name = self.symbol or name
        return _assumed_size(self._name, round_up(512, self.divisibility))

class _Derived(SymInt):
    def __init__(self, a, b, f, divisibility): self._parts, self._f, self.width, self.divisibility = (a, b), f, 64, divisibility
    def _value(self, name): return self._f(*[part._value(name) if isinstance(part, SymInt) else part for part in self._parts])

def sym_int(width=32, **facts): return SymInt(width, **facts)
def sym_int32(divisibility=1, **facts): return SymInt(32, divisibility=divisibility, **facts)
def sym_int64(divisibility=1, **facts): return SymInt(64, divisibility=divisibility, **facts)

def __getattr__(name):
    import cutlass.cute.nvgpu as nvgpu
    if name == 'CacheEvictionPriority': return nvgpu.CacheEvictionPriority
    return _unknown(f'cute.{name} is not a library name that is known here')
`;

/** `cute.runtime`: a framework's tensor as an argument of compiled code. */
export const RUNTIME = String.raw`
from cutlass.base_dsl.typing import AddressSpace, Float32, Int32, Int64, TFloat32
from cutlass.cute.typing import Tensor
import cutlass.cute.tensor as _tensor

class _Tensor(Tensor):
    """Its extents and strides are numbers. Each has a mark: 0 if it is static, and else what it is known to be a multiple of."""
    stride = None

    def __init__(self, pointer, shape, stride, alignment, wide):
        self._pointer, self.shape, self.stride, self._alignment, self._wide = pointer, shape, stride, alignment, wide
        self._order = None
        self._mark((0,) * len(shape), (0,) * len(shape))

    def _mark(self, shape_marks, stride_marks):
        self._marks = tuple(shape_marks), tuple(stride_marks)
        def marked(numbers, marks, type): return tuple([_assumed(n, type, mark) if mark else n for n, mark in zip(numbers, marks)])
        layout = _cute.make_layout(marked(self.shape, shape_marks, Int32), marked(self.stride, stride_marks, Int64 if self._wide else Int32))
        self.__value__ = _cute.make_tensor(_pointer_with(self._pointer, None, None, self._alignment or self._pointer.dtype.bytes, None), layout)
        return self

    def _retype(self, dtype):
        self._pointer = _pointer_with(self._pointer, dtype, None, None, None)
        self._mark(*self._marks)

    element_type = property(lambda self: self._pointer.dtype, _retype)
    layout = property(lambda self: self.__value__.layout)
    data_ptr = property(lambda self: int(self._pointer.toint()))
    dynamic_shapes_mask = property(lambda self: tuple([int(mark > 0) for mark in self._marks[0]]))
    dynamic_strides_mask = property(lambda self: tuple([int(mark > 0) for mark in self._marks[1]]))
    def __setitem__(self, coord, value): self.__value__[coord] = value
    def __getitem__(self, coord): return self.__value__[coord]

    def __repr__(self):
        if _is_compiled(): return str(self.__value__)
        return f'Tensor<0x{self.data_ptr:016x}@{self.memspace} o {self.layout}>'

    def __argument__(self, model):
        if model is self or not isinstance(model, _Tensor): return self.__value__
        if len(model.shape) != len(self.shape) or model.element_type.width != self.element_type.width and model.element_type.width >= 8:
            raise TypeError(f'the function was compiled for {model.__value__}, and is given {self.__value__}')
        for numbers, wanted, marks, what in zip((self.shape, self.stride), (model.shape, model.stride), model._marks, ('extent', 'stride')):
            for i, (n, old, mark) in enumerate(zip(numbers, wanted, marks)):
                if (n % mark if mark else n != old) and (what == 'extent' or self.shape[i] > 1):
                    _warn(f'the function was compiled for {model.layout}, and is given a tensor whose {what} {i} is {n}. Mark the layout dynamic, or compile it again')
        def own(numbers, wanted, marks): return tuple([n if mark else old for n, old, mark in zip(numbers, wanted, marks)])
        pointer = _pointer_with(self._pointer, model.element_type, None, None, None)
        return _Tensor(pointer, own(self.shape, model.shape, model._marks[0]), own(self.stride, model.stride, model._marks[1]), model._alignment, model._wide)._mark(*model._marks).__value__

    def mark_layout_dynamic(self, leading_dim=None):
        """Makes every extent and stride run-time, but for strides of 0 and the leading stride of 1."""
        modes = range(len(self.shape))
        if leading_dim is None:
            ones = [i for i in modes if self.stride[i] == 1]
            leading = ones if len(ones) < 2 else [i for i in ones if self.shape[i] > 1]
            if ones and len(leading) != 1: raise ValueError(f'{len(ones)} modes of {self.layout} have a stride of 1. Say which with leading_dim')
        else:
            leading = [modes[leading_dim]]
            if self.stride[leading_dim] != 1: raise ValueError(f'the stride of mode {leading_dim} of {self.layout} is {self.stride[leading_dim]}, and that of the leading mode must be 1')
        return self._mark([1 for i in modes], [int(i not in leading and self.stride[i] != 0) for i in modes])

    def mark_compact_shape_dynamic(self, mode, stride_order=None, divisibility=1):
        """Makes one extent run-time, and a multiple of divisibility. stride_order lists the modes from the slowest to the fastest."""
        modes = range(len(self.shape))
        if mode not in modes: raise ValueError(f'there is no mode {mode} in {self.layout}')
        if self.shape[mode] % divisibility: raise ValueError(f'the extent {self.shape[mode]} of mode {mode} is not a multiple of {divisibility}')
        if stride_order is None and self._order is None and self.stride.count(1) > 1: raise ValueError(f'several modes of {self.layout} have a stride of 1. Give their order as stride_order')
        order = tuple(stride_order or self._order or sorted(modes, key=lambda i: -self.stride[i]))
        if sorted(order) != list(modes): raise ValueError(f'stride_order must list each of the {len(modes)} modes once, and is {order}')
        shape_marks, strides, stride_marks = list(self._marks[0]), list(self.stride), list(self._marks[1])
        shape_marks[mode], step, known, is_static = divisibility, 1, 1, True
        for i in order[::-1]:
            if self.shape[i] > 1 and strides[i] != step: raise ValueError(f'{self.layout} is not compact in the order {order}')
            is_unit = self.shape[i] == 1 and not shape_marks[i]
            strides[i], stride_marks[i] = 0 if is_unit else step, 0 if is_unit or is_static else known
            step, known, is_static = step * self.shape[i], known * (shape_marks[i] or self.shape[i]), is_static and not shape_marks[i]
        self._order, self.stride = order, tuple(strides)
        return self._mark(shape_marks, stride_marks)

def from_dlpack(tensor_dlpack, assumed_align=None, use_32bit_stride=False, *, enable_tvm_ffi=False, force_tf32=False):
    """A CuTe tensor over the memory of a torch, NumPy or CuPy one. Its layout is static until it is marked dynamic."""
    if not hasattr(tensor_dlpack, '__dlpack__'): raise TypeError(f'it takes a torch, NumPy or CuPy tensor, and got {tensor_dlpack}')
    made = _Tensor(*tensor_dlpack.__dlpack__(), assumed_align, not use_32bit_stride)
    if force_tf32 and made.element_type is Float32: made.element_type = TFloat32
    return made

_fakes = []

def make_fake_tensor(dtype, shape, stride, *, memspace=AddressSpace.gmem, assumed_align=None, use_32bit_stride=False):
    """A tensor to compile for, which has no memory."""
    _fakes.append(dtype)
    def numbers(items, what): return tuple([item if isinstance(item, int) else item._value(f'{what}_{len(_fakes)}_{i}') for i, item in enumerate(items)])
    def marks(items): return [0 if isinstance(item, int) else item.divisibility for item in items]
    pointer = _allocate(memspace == AddressSpace.gmem, dtype, None, False)
    return _Tensor(pointer, numbers(shape, 'extent'), numbers(stride, 'stride'), assumed_align, not use_32bit_stride)._mark(marks(shape), marks(stride))

def make_fake_compact_tensor(dtype, shape, *, stride_order=None, **facts):
    """The same with packed strides. stride_order gives each mode its place, 0 for the fastest."""
    stride, step = [0] * len(shape), 1
    for i in sorted(range(len(shape)), key=lambda i: stride_order[i] if stride_order else i): stride[i], step = step, step * shape[i]
    return make_fake_tensor(dtype, shape, stride, **facts)

def make_fake_stream(**how):
    from cuda.bindings.driver import CUstream
    return CUstream(0)

def make_ptr(dtype, value, mem_space=AddressSpace.generic, assumed_align=None): return _tensor.make_ptr(dtype, value, mem_space, assumed_align=assumed_align)
def nullptr(dtype, mem_space=AddressSpace.generic, assumed_align=None): return make_ptr(dtype, 0, mem_space, assumed_align)
`;

/** `cutlass.testing` and `cute.testing`. A benchmark calls its function at most once, and its time is unknown. */
export const TESTING = String.raw`
from itertools import product as _product
from types import SimpleNamespace as _Namespace
from cutlass.cutlass_dsl import jit as _jit

class CantImplementError(Exception): pass

class JitArguments:
    def __init__(self, /, *args, **kwargs): self.args, self.kwargs = args, kwargs
    def add_to_scope(self, references): pass

def benchmark(callable, *, kernel_arguments=None, workspace_generator=None, **how):
    if not (hasattr(callable, '_compilation') and _has_run(callable._compilation)):
        arguments = workspace_generator() if workspace_generator else kernel_arguments or JitArguments()
        callable(*arguments.args, **arguments.kwargs)
    return _unknowable('no time is measured here')

def get_workspace_count(one_workspace_bytes, warmup_iterations, iterations): return 1
def _first(params_dict): return {name: choices[0] for name, choices in (params_dict or {}).items()}

def tune(func, params_dict=None, kernel_arguments=JitArguments(), **how):
    """Gives the first choice of parameters that the function accepts, since no time is measured."""
    for values in _product(*(params_dict or {}).values()):
        choice = dict(zip(params_dict or {}, values))
        try: run = func(*kernel_arguments.args, **kernel_arguments.kwargs, **choice)
        except (ValueError, TypeError, CantImplementError): continue
        run()
        return choice
    raise ValueError('the function accepts none of the choices')

def autotune_jit(params_dict=None, **how):
    def tuned(f):
        def first(*args, **named): return f(*args, **_first(params_dict) | named)
        return first
    return tuned

@_jit
def assert_(cond, msg=None):
    if not cond:
        if not _is_unknown(cond): _warn(f'this assertion fails{": " + msg if msg else ""}')

def convert(src, dst):
    """Converts each element of one tensor to the type of the other."""
    views = [(tensor._pointer, tensor.stride) for tensor in (dst, src, src)]
    _host_apply(src.shape, 'copy', '', *views)

TensorInitConfig = _Namespace

def add_tensor_init_args(parser, supports_int_dtypes=True):
    parser.add_argument('--init_normal', action='store_true')
    parser.add_argument('--normal_mean', type=float, default=0.0)
    parser.add_argument('--normal_std', type=float, default=1.0)

def validate_tensor_init_args(args, parser): pass
def tensor_init_config_from_args(args): return TensorInitConfig(init_normal=args.init_normal, normal_mean=args.normal_mean, normal_std=args.normal_std)
def should_use_normal_init(config, dtype): return config.init_normal and dtype.is_float
`;
