from cutlass.utils.hopper_helpers import *
