from cutlass.utils.blackwell_helpers import *
import cutlass.utils.blackwell_helpers as _model


def __getattr__(name):
    return getattr(_model, name)
