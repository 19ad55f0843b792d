from cutlass.cute import *
