from enum import Enum as _Enum
from cutlass._mlir.ir import _arithmetic
import cutlass.cute.arch as _arch_module


class AtomicOpKind(_Enum):
    AND, OR, XOR, CAS, EXCH, ADD, FADD, INC, DEC, MAX, MIN, UMAX, UMIN = range(13)


ProxyKind = _Enum('ProxyKind', 'alias async_ async_global async_shared')
SharedSpace = _Enum('SharedSpace', 'shared_cta shared_cluster')
RoundingModeKind = _Enum('RoundingModeKind', 'NONE RN RM RP RZ RZI RNI RMI RPI RNA')
MemOrderKind = _Enum('MemOrderKind', 'WEAK RELAXED ACQUIRE RELEASE ACQ_REL SC MMIO CONSTANT VOLATILE')
MemScopeKind = _Enum('MemScopeKind', 'CTA CLUSTER GPU SYS')
ReduxKind = ReductionKind = _Enum('ReduxKind', 'ADD AND MAX MIN OR UMAX UMIN XOR FMIN FMAX')
Tcgen05GroupKind = CTAGroupKind = _Enum('Tcgen05GroupKind', 'CTA_1 CTA_2')
Tcgen05MMAKind = _Enum('Tcgen05MMAKind', 'F16 TF32 F8F6F4 I8')
Tcgen05FenceKind = _Enum('Tcgen05FenceKind', 'BEFORE_THREAD_SYNC AFTER_THREAD_SYNC')
Tcgen05WaitKind = _Enum('Tcgen05WaitKind', dict(LOAD='ld', STORE='st'))
Tcgen05LdStShape = _Enum('Tcgen05LdStShape', 'SHAPE_16X64B SHAPE_16X128B SHAPE_16X256B SHAPE_32X32B')


def tcgen05_fence(kind):
    _ptx(f'tcgen05.fence::{kind.name.lower()};', '', (), ())


def tcgen05_wait(kind):
    _ptx(f'tcgen05.wait::{kind.value}.sync.aligned;', '', (), ())


def tcgen05_mma(mma_kind, cta_group, d, a, b, idesc, enable_input_d):
    if a.width != 64:
        return _unknown('nvvm.tcgen05_mma with A in tensor memory is not followed')
    name = f'tcgen05.mma.cta_group::{cta_group.value}.kind::{mma_kind.name.lower()}'
    _ptx(name + ' [$0], $1, $2, $3, $4;', 'r,l,l,r,b', (d, a, b, idesc, enable_input_d), ())


def tcgen05_ld(res, shape, num, tmem_addr):
    count = 1 if isinstance(res, str) else res.shape[0]
    registers = ', '.join([f'${i}' for i in range(count)])
    code = f'tcgen05.ld.sync.aligned.{shape.name[6:].lower()}.x{num}.b32 {{{registers}}}, [${count}];'
    words = _ptx(code, '=r,' * count + 'r', (tmem_addr,), (_arch_module.Int32,) * count)
    return words[0] if isinstance(res, str) else _vector(words, (count,), _arch_module.Int32)


def tcgen05_dealloc(taddr, n_cols, group=Tcgen05GroupKind.CTA_1):
    _ptx(f'tcgen05.dealloc.cta_group::{group.value}.sync.aligned.b32 $0, $1;', 'r,r', (taddr, n_cols), ())


def mbarrier_try_wait_parity_timelimit(addr, phase, ticks):
    return _arch_module.mbarrier_try_wait(addr, phase)


def atomicrmw(*given, res=None, op=None, ptr=None, a=None, **order):
    # Older versions take the result's type first.
    op, ptr, a = (*[x for x in given if not isinstance(x, str)], *[x for x in (op, ptr, a) if x is not None])[:3]
    if op.name not in ('AND', 'OR', 'XOR', 'EXCH', 'ADD', 'FADD', 'MAX', 'MIN'):
        return _unknown(f'nvvm.atomicrmw with {op.name} is not followed')
    return getattr(_arch_module, 'atomic_' + op.name.lower().removeprefix('f'))(ptr, a)


def _extreme(f):
    def extreme(*given, c=None, nan=False, abs=False, **how):
        a, b = given[-2:]
        first = f(a, b, nan=nan, abs=abs)
        return first if c is None else f(first, c, nan=nan, abs=abs)

    return extreme


fmax, fmin = _extreme(_arch_module.fmax), _extreme(_arch_module.fmin)


def redux_sync(*given, res=None, val=None, kind=None, mask_and_clamp=None, abs=None, nan=None):
    # Older versions take the result's type first.
    listed = [x for x in (*given, val, kind, mask_and_clamp) if _is_unknown(x) or not (x is None or isinstance(x, str))]
    return _arch_module.warp_redux_sync(listed[0], listed[1].name.lower(), listed[2], abs=abs, nan=nan)


def elect_sync(*types, **how):
    return _arch_module.inline_ptx('elect.sync _|{$w0}, 0xffffffff;', write_only_types=[_arch_module.Boolean])


def __getattr__(name):
    if name.startswith(('fence', 'griddepcontrol', 'prefetch', 'setmaxregister', 'nanosleep')):
        return _arch_module._orders
    if name.startswith(('cvt', 'convert', 'add', 'sub', 'mul', 'fma', 'rcp', 'ex2', 'dot')):
        return _arithmetic(f'nvvm.{name}')
    return _unknown(f'nvvm.{name} is not followed')
