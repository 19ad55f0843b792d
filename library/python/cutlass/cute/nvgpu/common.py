from cutlass.cute.nvgpu import *
