# A framework's tensor as an argument of compiled code.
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

        def marked(numbers, marks, type):
            return tuple([_assumed(n, type, mark) if mark else n for n, mark in zip(numbers, marks)])

        layout = _cute.make_layout(
            marked(self.shape, shape_marks, Int32), marked(self.stride, stride_marks, Int64 if self._wide else Int32)
        )
        self.__value__ = _cute.make_tensor(
            _pointer_with(self._pointer, None, None, self._alignment or self._pointer.dtype.bytes, None), layout
        )
        return self

    def _retype(self, dtype):
        self._pointer = _pointer_with(self._pointer, dtype, None, None, None)
        self._mark(*self._marks)

    element_type = property(lambda self: self._pointer.dtype, _retype)
    layout = property(lambda self: self.__value__.layout)
    data_ptr = property(lambda self: int(self._pointer.toint()))
    dynamic_shapes_mask = property(lambda self: tuple([int(mark > 0) for mark in self._marks[0]]))
    dynamic_strides_mask = property(lambda self: tuple([int(mark > 0) for mark in self._marks[1]]))

    def __setitem__(self, coord, value):
        self.__value__[coord] = value

    def __getitem__(self, coord):
        return self.__value__[coord]

    def __repr__(self):
        if _is_compiled():
            return str(self.__value__)
        return f'Tensor<0x{self.data_ptr:016x}@{self.memspace} o {self.layout}>'

    def __argument__(self, model):
        if model is self or not isinstance(model, _Tensor):
            return self.__value__
        if (
            len(model.shape) != len(self.shape)
            or model.element_type.width != self.element_type.width
            and model.element_type.width >= 8
        ):
            raise TypeError(f'the function was compiled for {model.__value__}, and is given {self.__value__}')
        for numbers, wanted, marks, what in zip(
            (self.shape, self.stride), (model.shape, model.stride), model._marks, ('extent', 'stride')
        ):
            for i, (n, old, mark) in enumerate(zip(numbers, wanted, marks)):
                if (n % mark if mark else n != old) and (what == 'extent' or self.shape[i] > 1):
                    _warn(
                        f'the function was compiled for {model.layout}, and is given a tensor whose {what} {i} is {n}. Mark the layout dynamic, or compile it again'
                    )

        def own(numbers, wanted, marks):
            return tuple([n if mark else old for n, old, mark in zip(numbers, wanted, marks)])

        pointer = _pointer_with(self._pointer, model.element_type, None, None, None)
        return (
            _Tensor(
                pointer,
                own(self.shape, model.shape, model._marks[0]),
                own(self.stride, model.stride, model._marks[1]),
                model._alignment,
                model._wide,
            )
            ._mark(*model._marks)
            .__value__
        )

    def mark_layout_dynamic(self, leading_dim=None):
        """Makes every extent and stride run-time, but for strides of 0 and the leading stride of 1."""
        modes = range(len(self.shape))
        if leading_dim is None:
            ones = [i for i in modes if self.stride[i] == 1]
            leading = ones if len(ones) < 2 else [i for i in ones if self.shape[i] > 1]
            if ones and len(leading) != 1:
                raise ValueError(f'{len(ones)} modes of {self.layout} have a stride of 1. Say which with leading_dim')
        else:
            leading = [modes[leading_dim]]
            if self.stride[leading_dim] != 1:
                raise ValueError(
                    f'the stride of mode {leading_dim} of {self.layout} is {self.stride[leading_dim]}, and that of the leading mode must be 1'
                )
        return self._mark([1 for i in modes], [int(i not in leading and self.stride[i] != 0) for i in modes])

    def mark_compact_shape_dynamic(self, mode, stride_order=None, divisibility=1):
        """Makes one extent run-time, and a multiple of divisibility. stride_order lists the modes from the slowest to the fastest."""
        modes = range(len(self.shape))
        if mode not in modes:
            raise ValueError(f'there is no mode {mode} in {self.layout}')
        if self.shape[mode] % divisibility:
            raise ValueError(f'the extent {self.shape[mode]} of mode {mode} is not a multiple of {divisibility}')
        if stride_order is None and self._order is None and self.stride.count(1) > 1:
            raise ValueError(f'several modes of {self.layout} have a stride of 1. Give their order as stride_order')
        order = tuple(stride_order or self._order or sorted(modes, key=lambda i: -self.stride[i]))
        if sorted(order) != list(modes):
            raise ValueError(f'stride_order must list each of the {len(modes)} modes once, and is {order}')
        shape_marks, strides, stride_marks = list(self._marks[0]), list(self.stride), list(self._marks[1])
        shape_marks[mode], step, known, is_static = divisibility, 1, 1, True
        for i in order[::-1]:
            if self.shape[i] > 1 and strides[i] != step:
                raise ValueError(f'{self.layout} is not compact in the order {order}')
            is_unit = self.shape[i] == 1 and not shape_marks[i]
            strides[i], stride_marks[i] = 0 if is_unit else step, 0 if is_unit or is_static else known
            step, known, is_static = (
                step * self.shape[i],
                known * (shape_marks[i] or self.shape[i]),
                is_static and not shape_marks[i],
            )
        self._order, self.stride = order, tuple(strides)
        return self._mark(shape_marks, stride_marks)


def from_dlpack(tensor_dlpack, assumed_align=None, use_32bit_stride=False, *, enable_tvm_ffi=False, force_tf32=False):
    """A CuTe tensor over the memory of a torch, NumPy or CuPy one. Its layout is static until it is marked dynamic."""
    if not hasattr(tensor_dlpack, '__dlpack__'):
        raise TypeError(f'it takes a torch, NumPy or CuPy tensor, and got {tensor_dlpack}')
    made = _Tensor(*tensor_dlpack.__dlpack__(), assumed_align, not use_32bit_stride)
    if force_tf32 and made.element_type is Float32:
        made.element_type = TFloat32
    return made


_fakes = []


def make_fake_tensor(dtype, shape, stride, *, memspace=AddressSpace.gmem, assumed_align=None, use_32bit_stride=False):
    """A tensor to compile for, which has no memory."""
    _fakes.append(dtype)

    def numbers(items, what):
        return tuple(
            [
                item if isinstance(item, int) else item._value(f'{what}_{len(_fakes)}_{i}')
                for i, item in enumerate(items)
            ]
        )

    def marks(items):
        return [0 if isinstance(item, int) else item.divisibility for item in items]

    pointer = _holding_data(_allocate(memspace == AddressSpace.gmem, dtype, None, False))
    return _Tensor(
        pointer, numbers(shape, 'extent'), numbers(stride, 'stride'), assumed_align, not use_32bit_stride
    )._mark(marks(shape), marks(stride))


def make_fake_compact_tensor(dtype, shape, *, stride_order=None, **facts):
    """The same with packed strides. stride_order gives each mode its place, 0 for the fastest."""
    stride, step = [0] * len(shape), 1
    for i in sorted(range(len(shape)), key=lambda i: stride_order[i] if stride_order else i):
        stride[i], step = step, step * shape[i]
    return make_fake_tensor(dtype, shape, stride, **facts)


def make_fake_stream(**how):
    from cuda.bindings.driver import CUstream

    return CUstream(0)


def make_ptr(dtype, value, mem_space=AddressSpace.generic, assumed_align=None):
    return _tensor.make_ptr(dtype, value, mem_space, assumed_align=assumed_align)


def nullptr(dtype, mem_space=AddressSpace.generic, assumed_align=None):
    return make_ptr(dtype, 0, mem_space, assumed_align)
