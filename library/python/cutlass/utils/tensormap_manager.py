from cutlass.utils.block import *
import cutlass.utils.block as _model


def __getattr__(name):
    return getattr(_model, name)
