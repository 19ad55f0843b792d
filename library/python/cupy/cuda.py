from _silent import __getattr__
