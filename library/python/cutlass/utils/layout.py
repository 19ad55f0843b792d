from cutlass.utils import *
