from cutlass.utils import *
import cutlass.utils as _model


def __getattr__(name):
    return getattr(_model, name)
