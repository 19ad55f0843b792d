from cutlass.utils.static_persistent_tile_scheduler import *
import cutlass.utils.static_persistent_tile_scheduler as _model


def __getattr__(name):
    return getattr(_model, name)
