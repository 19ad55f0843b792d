from cutlass.cute.nvgpu.warpgroup import *
