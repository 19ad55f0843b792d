from cutlass.base_dsl.typing import *
from cutlass.cutlass_dsl import *

from types import SimpleNamespace as _Namespace

__version__, CUDA_VERSION = '4.7.0', _Namespace(major=13, minor=1)
