from cutlass.pipeline import *
