from cutlass.cute.nvgpu.tcgen05 import *
