from pycute.int_tuple import *
from pycute.layout import *
from pycute.swizzle import *
