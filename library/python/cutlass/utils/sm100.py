from cutlass.utils.blackwell_helpers import *
