from enum import Enum as _Enum
import cutlass.cute.arch as _arch_module


class AtomicOpKind(_Enum):
    AND, OR, XOR, CAS, EXCH, ADD, FADD, INC, DEC, MAX, MIN, UMAX, UMIN = range(13)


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


def elect_sync(*types, **how):
    return _arch_module.inline_ptx('elect.sync _|{$w0}, 0xffffffff;', write_only_types=[_arch_module.Boolean])


def __getattr__(name):
    if name.startswith(('fence', 'griddepcontrol', 'prefetch', 'setmaxregister', 'nanosleep')):
        return _arch_module._orders
    return _unknown(f'nvvm.{name} is not followed')
