from cutlass.utils.block import *
