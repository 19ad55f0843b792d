from enum import Enum as _Enum
from cutlass.cute.atom import CopyOp as _CopyOp
from cutlass.cute.nvgpu.operations import operation_classes as _operation_classes


def _enum(name, members):
    return _make_class(name, (_Enum,), {member: member.lower() for member in members.split()}, True)


OperandMajorMode = _enum('OperandMajorMode', 'MN K')
OperandMajorMode._missing_ = classmethod(lambda cls, value: cls.__members__.get(str(value).upper()))
OutputMajorMode = _enum('OutputMajorMode', 'M N')
MemoryOrder = _enum('MemoryOrder', 'WEAK RELAXED ACQUIRE RELEASE ACQ_REL SC MMIO CONSTANT VOLATILE')
MemoryScope = _enum('MemoryScope', 'CTA CLUSTER GPU SYS')
L2PrefetchSize = _enum('L2PrefetchSize', 'NONE RESERVED SIZE_64B SIZE_128B SIZE_256B')
CacheEvictionPriority = _enum(
    'CacheEvictionPriority', 'EVICT_NORMAL EVICT_FIRST EVICT_LAST EVICT_UNCHANGED NO_ALLOCATE'
)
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
        if not isinstance(held, int) or held == values or held % values:
            return src, dst
        return _cute.logical_divide(src, (values,)), _cute.logical_divide(dst, (values,))

    def __str__(self):
        return 'universal Copy Operation'


class CopyG2ROp(CopyUniversalOp):
    pass


class CopyR2GOp(CopyUniversalOp):
    pass


class CopyS2ROp(CopyUniversalOp):
    pass


class CopyR2SOp(CopyUniversalOp):
    pass


def __getattr__(name):
    import cutlass.cute.nvgpu.cpasync as cpasync

    return getattr(cpasync, name) if name.startswith('make_tiled_tma_atom_') else NotImplemented
