from cutlass.utils.static_persistent_tile_scheduler import *
