from cutlass.cutlass_dsl import *
