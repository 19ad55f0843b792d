from cutlass.utils.hopper_helpers import *
import cutlass.utils.hopper_helpers as _model


def __getattr__(name):
    return getattr(_model, name)
