from cutlass.cute.arch import *
