from cutlass.testing import *
