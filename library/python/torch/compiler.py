def is_compiling():
    return False


def disable(f=None, **how):
    return f or disable
