from cutlass.cute.math import *
