from dataclasses import dataclass as _dataclass
from enum import Enum as _Enum
from cuda.bindings.driver import CUstream as _CUstream
from cutlass.cute.runtime import from_dlpack
from cutlass.testing import convert as _convert
import cutlass as _cutlass
import torch as _torch


def dtype(ty):
    """The torch type for one of the DSL's."""
    found = _torch._TYPES.get(_cutlass.Float32 if ty is _cutlass.TFloat32 else ty)
    if found is None:
        raise TypeError(f'torch has no type for {ty}')
    return found


def current_stream():
    return _CUstream(0)


default_stream = current_stream


@_dataclass
class ScalarInitConfig:
    value: float = 0.0


@_dataclass
class RandomInitConfig:
    min_val: int = -2
    max_val: int = 2


@_dataclass
class GaussianInitConfig:
    mean: float = 0.0
    std: float = 1.0
    scale: float = 1.0


class TensorInitType(_Enum):
    SKIP, SCALAR, RANDOM, GAUSSIAN = 'skip', 'scalar', 'random', 'gaussian'


def create_and_permute_torch_tensor(
    shape, dtype, permute_order=None, init_type=TensorInitType.RANDOM, init_config=None, device=None
):
    made = _torch.empty(*shape, dtype=dtype, device=device)
    config = (
        init_config
        or {'SCALAR': ScalarInitConfig, 'GAUSSIAN': GaussianInitConfig}.get(init_type.name, RandomInitConfig)()
    )
    if init_type is TensorInitType.SCALAR:
        made.fill_(config.value)
    elif init_type is TensorInitType.RANDOM:
        made.random_(config.min_val, config.max_val)
    elif init_type is TensorInitType.GAUSSIAN:
        made.normal_(config.mean * config.scale, config.std * config.scale)
    return made if permute_order is None else made.permute(permute_order)


def _is_packed(ty):
    return ty.width <= 8 if ty.is_float else ty.width == 4


def matrix(
    l, mode0, mode1, is_mode0_major, cutlass_dtype, init_type=TensorInitType.RANDOM, init_config=None, device=None
):
    """A (mode0, mode1, l) tensor."""
    shape, order = ((l, mode1, mode0), (2, 1, 0)) if is_mode0_major else ((l, mode0, mode1), (1, 2, 0))
    if init_config is None and init_type is TensorInitType.RANDOM and not cutlass_dtype.signed:
        init_config = RandomInitConfig(0, 4)
    return create_and_permute_torch_tensor(
        shape, _torch.int8 if _is_packed(cutlass_dtype) else dtype(cutlass_dtype), order, init_type, init_config, device
    )


def get_leading_dim(torch_tensor):
    return torch_tensor.stride().index(1) if 1 in torch_tensor.stride() else None


def convert_cute_tensor(f32_torch_tensor, cute_tensor, dtype, is_dynamic_layout=True, enable_tvm_ffi=False):
    if _is_packed(dtype):
        _convert(from_dlpack(f32_torch_tensor), cute_tensor)
    return cute_tensor


def cute_tensor_like(data_ref, cutlass_dtype, is_dynamic_layout, assumed_align=None, enable_tvm_ffi=False):
    """A copy of the data on the GPU, as a CuTe tensor and as a torch one."""
    held = _torch.empty_like(
        data_ref,
        dtype=_torch._TYPES.get(cutlass_dtype, _torch.uint8) if _is_packed(cutlass_dtype) else dtype(cutlass_dtype),
        device='cuda',
    )
    made = from_dlpack(held, assumed_align)
    made.element_type = cutlass_dtype
    _convert(from_dlpack(data_ref), made)
    return made.mark_layout_dynamic(get_leading_dim(held)) if is_dynamic_layout else made, held


def prepare_tensors_for_gemm(mnkl, a_dtype, b_dtype, c_dtype):
    m, n, k, *batch = mnkl
    made = [
        _torch.empty(*batch, *shape, dtype=dtype(ty), device='cuda').random_(-2, 2)
        for shape, ty in (((m, k), a_dtype), ((n, k), b_dtype), ((m, n), c_dtype))
    ]
    return tuple([tensor.permute(1, 2, 0) if batch else tensor for tensor in made])
