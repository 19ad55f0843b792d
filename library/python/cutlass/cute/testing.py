from cutlass.testing import *
import cutlass.testing as _model


def __getattr__(name):
    return getattr(_model, name)
