# Marks for a profiler.
from _silent import __getattr__
