/** Makes a class for each operation of the catalogue's DSL table, which checks its arguments. */
export const OPERATIONS = String.raw`
from cutlass.cute.atom import CopyOp, MmaOp

class _Listed:
    def __init__(self, *args, **named):
        names = [name for name, *_ in self._parameters]
        stray = [name for name in named if name not in names[len(args):]]
        if len(args) > len(names) or stray: raise TypeError(f'it takes ({", ".join(names)}), and got {stray[0] if stray else f"{len(args)} arguments"}')
        named.update(zip(names, args))
        for name, enumeration, *fallback in self._parameters:
            if name not in named and not fallback: raise TypeError(f'{name} is missing. It takes ({", ".join(names)})')
            setattr(self, name, named[name] if name in named else _member(enumeration, fallback[0]))
        self.__value__ = _build_operation(self._name, tuple([getattr(self, name) for name in names]))
        if isinstance(self, MmaOp): self._describe(*_operation_facts(self.__value__))

    def _describe(self, shape, a, b, c, vector):
        for name, value in dict(shape_mnk=shape, a_dtype=a, b_dtype=b, acc_dtype=c, sf_vec_size=vector).items():
            if value is not None and not hasattr(self, name): setattr(self, name, value)

    def __eq__(self, other): return type(self) is type(other) and all(getattr(self, name) == getattr(other, name) for name, *_ in self._parameters)
    def __repr__(self): return f'{type(self).__name__}({", ".join(f"{name}={getattr(self, name)}" for name, *_ in self._parameters)})'

def _member(enumeration, value):
    if enumeration is None: return value
    import cutlass.cute.nvgpu as found
    for name in enumeration.split('.'): found = getattr(found, name)
    return found[value]

def operation_classes(prefix, mma_base=MmaOp, copy_base=CopyOp):
    """By name, the classes whose names start with the prefix, such as 'warp.'."""
    def made(name):
        own = name[len(prefix):]
        return own, _make_class(own, (_Listed, mma_base if 'Mma' in own else copy_base), {'_name': name, '_parameters': _operation_parameters(name)}, True)
    return dict([made(name) for name in _operation_names(prefix)])
`;

/** `cute.nvgpu` */
export const NVGPU = String.raw`
from enum import Enum as _Enum
from cutlass.cute.atom import CopyOp as _CopyOp
from cutlass.cute.nvgpu.operations import operation_classes as _operation_classes

def _enum(name, members): return _make_class(name, (_Enum,), {member: member.lower() for member in members.split()}, True)

OperandMajorMode = _enum('OperandMajorMode', 'MN K')
OperandMajorMode._missing_ = classmethod(lambda cls, value: cls.__members__.get(str(value).upper()))
OutputMajorMode = _enum('OutputMajorMode', 'M N')
MemoryOrder = _enum('MemoryOrder', 'WEAK RELAXED ACQUIRE RELEASE ACQ_REL SC MMIO CONSTANT VOLATILE')
MemoryScope = _enum('MemoryScope', 'CTA CLUSTER GPU SYS')
L2PrefetchSize = _enum('L2PrefetchSize', 'NONE RESERVED SIZE_64B SIZE_128B SIZE_256B')
CacheEvictionPriority = _enum('CacheEvictionPriority', 'EVICT_NORMAL EVICT_FIRST EVICT_LAST EVICT_UNCHANGED NO_ALLOCATE')
LoadCacheMode = _enum('LoadCacheMode', 'ALWAYS GLOBAL STREAMING LAST_USE NONE')
StoreCacheMode = _enum('StoreCacheMode', 'WRITE_BACK GLOBAL STREAMING WRITE_THROUGH NONE')
SharedSpace = _enum('SharedSpace', 'CTA CLUSTER')
CtaGroup = _make_class('CtaGroup', (_Enum,), dict(ONE=1, TWO=2), True)
MmaUniversalOp = _operation_classes('')['MmaUniversalOp']

class CopyUniversalOp(_CopyOp):
    """A plain load and store. With no num_bits_per_copy, it is as wide as the alignment allows."""
    _vectorizes = True
    def _atom(self, dtype, num_bits_per_copy=0, **hints):
        bits = num_bits_per_copy or (8 if dtype.width == 1 else dtype.width)
        return _make_atom(_find_operation('UniversalCopy', _unsigned_of_bits(bits)), dtype)
    def _operands(self, atom, src, dst):
        # C++ wants a mode of one instruction's values, and the DSL cuts it from any first mode.
        values, held = _cute.size[1](atom.layout_src_tv), _cute.size[0](src)
        if not isinstance(held, int) or held == values or held % values: return src, dst
        return _cute.logical_divide(src, (values,)), _cute.logical_divide(dst, (values,))
    def __str__(self): return 'universal Copy Operation'

class CopyG2ROp(CopyUniversalOp): pass
class CopyR2GOp(CopyUniversalOp): pass
class CopyS2ROp(CopyUniversalOp): pass
class CopyR2SOp(CopyUniversalOp): pass

def __getattr__(name):
    import cutlass.cute.nvgpu.cpasync as cpasync
    return getattr(cpasync, name) if name.startswith('make_tiled_tma_atom_') else _unknown(f'cute.nvgpu.{name} is not followed')
`;

/** `cute.nvgpu.warp` */
export const WARP = String.raw`
from enum import Enum as _Enum
from cutlass.base_dsl.typing import Float4E2M1FN as _Float4, Float8E4M3FN as _E4M3, Float8E5M2 as _E5M2
from cutlass.cute.atom import MmaOp as _MmaOp
from cutlass.cute.core import repeat_like as _repeat_like
from cutlass.cute.typing import Pointer as _Pointer
from cutlass.cute.nvgpu.operations import operation_classes as _operation_classes

class Field(_Enum):
    ACCUMULATE, SFA, SFB = 'accum_c', 'sf_a', 'sf_b'

class WarpMmaOp(_MmaOp):
    _fields = property(lambda self: ('SFA', 'SFB') if hasattr(self, 'sf_vec_size') else ())
    def _with_field(self, atom, field, value):
        if not isinstance(value, _Pointer): raise ValueError(f"Field.{field} takes a pointer, such as a tensor's .iterator")
        return atom

    def _operands(self, atom, a, b):
        a, b = super()._operands(atom, a, b)
        return (self._scaled(atom, 'SFA', a), self._scaled(atom, 'SFB', b)) if self._fields else (a, b)

    def _scaled(self, atom, field, values):
        if isinstance(values, (list, tuple)): return values
        pointer = dict(atom._settings).get(field)
        if pointer is None: raise ValueError(f'it needs scale factors. Pass [a, sfa] and [b, sfb], or first call .set(warp.Field.{field}, factors.iterator)')
        # A field holds the factors of one instruction, and every instruction of the call uses them.
        rest = values.shape[1:] if isinstance(values.shape, tuple) else ()
        shape = ((self.sf_vec_size, self.shape_mnk[2] // self.sf_vec_size), *rest)
        return [values, _cute.make_tensor(pointer, _cute.make_layout(shape, ((0, 1), *_repeat_like(0, rest))))]

MXF8F6F4_SUPPORTED_PAIRS = frozenset(pair[::order] for pair in ((_Float4, _E4M3), (_Float4, _E5M2)) for order in (1, -1))
_CLASSES = _operation_classes('warp.', WarpMmaOp)
for _name, _class in _CLASSES.items(): _define(_name, _class)

def __getattr__(name):
    if name.startswith('MMA_'): _no_attribute(f'cute.nvgpu.warp has no {name}. Write MmaF16BF16Op(cutlass.Float16, cutlass.Float32, (16, 8, 16)), or MmaTF32Op((16, 8, 8)) for 32-bit operands')
    return _unknown(f'cute.nvgpu.warp.{name} is not known here. Its operations are {", ".join(_CLASSES)}')
`;

/** `cute.nvgpu.cpasync` */
export const CP_ASYNC = String.raw`
from cutlass.cute.atom import CopyOp as _CopyOp
from cutlass.cute.nvgpu import LoadCacheMode

class CopyG2SOp(_CopyOp):
    """cp.async from global to shared memory, of 32, 64 or 128 bits."""
    def __init__(self, cache_mode=LoadCacheMode.ALWAYS):
        if not isinstance(cache_mode, LoadCacheMode): raise TypeError('cache_mode must be a cute.nvgpu.LoadCacheMode')
        self.cache_mode = cache_mode

    def _atom(self, dtype, num_bits_per_copy=None, **hints):
        bypasses = self.cache_mode is LoadCacheMode.GLOBAL
        if num_bits_per_copy not in ((128,) if bypasses else (32, 64, 128)):
            raise ValueError(f'CopyG2SOp needs num_bits_per_copy={"128 with LoadCacheMode.GLOBAL" if bypasses else "32, 64 or 128"}, and got {num_bits_per_copy}')
        return _make_atom(_find_operation('SM80_CP_ASYNC_CACHE' + ('GLOBAL' if bypasses else 'ALWAYS'), _unsigned_of_bits(num_bits_per_copy)), dtype)
`;
