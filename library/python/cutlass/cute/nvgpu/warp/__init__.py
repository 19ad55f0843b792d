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
        if not isinstance(value, _Pointer):
            raise ValueError(f"Field.{field} takes a pointer, such as a tensor's .iterator")
        return atom

    def _operands(self, atom, a, b):
        a, b = super()._operands(atom, a, b)
        return (self._scaled(atom, 'SFA', a), self._scaled(atom, 'SFB', b)) if self._fields else (a, b)

    def _scaled(self, atom, field, values):
        if isinstance(values, (list, tuple)):
            return values
        pointer = dict(atom._settings).get(field)
        if pointer is None:
            raise ValueError(
                f'it needs scale factors. Pass [a, sfa] and [b, sfb], or first call .set(warp.Field.{field}, factors.iterator)'
            )
        # A field holds the factors of one instruction, and every instruction of the call uses them.
        rest = values.shape[1:] if isinstance(values.shape, tuple) else ()
        shape = ((self.sf_vec_size, self.shape_mnk[2] // self.sf_vec_size), *rest)
        return [values, _cute.make_tensor(pointer, _cute.make_layout(shape, ((0, 1), *_repeat_like(0, rest))))]


MXF8F6F4_SUPPORTED_PAIRS = frozenset(
    pair[::order] for pair in ((_Float4, _E4M3), (_Float4, _E5M2)) for order in (1, -1)
)
_CLASSES = _operation_classes('warp.', WarpMmaOp)
for _name, _class in _CLASSES.items():
    _define(_name, _class)


def __getattr__(name):
    if name.startswith('MMA_'):
        _no_attribute(
            f'cute.nvgpu.warp has no {name}. Write MmaF16BF16Op(cutlass.Float16, cutlass.Float32, (16, 8, 16)), or MmaTF32Op((16, 8, 8)) for 32-bit operands'
        )
    return NotImplemented
