from cutlass.cute.nvgpu.warp import *
