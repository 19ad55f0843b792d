from cutlass.cute.nvgpu.cpasync import *
