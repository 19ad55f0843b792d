# The tensor that an input such as `f16[4096,4096]` stands for.
from cutlass.cute.runtime import from_dlpack
import torch


def tensor(dtype, shape, strides, contents, form):
    span = 1 + sum([(extent - 1) * stride for extent, stride in zip(shape, strides)])
    memory = torch.Tensor._new((span,), dtype, True) if contents is None else torch.Tensor._from(contents, dtype, True)
    if contents is None:
        _holding_data(memory._pointer)
    made = memory._view(shape, strides)
    return made if form == 'torch' else from_dlpack(made, 16).iterator if form == 'pointer' else from_dlpack(made, 16)
