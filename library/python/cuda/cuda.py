from cuda.bindings.driver import *
