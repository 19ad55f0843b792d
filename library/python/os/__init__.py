# The environment is empty, and there is no file system.
environ, sep = {}, '/'


def getenv(name, default=None):
    return environ.get(name, default)


def makedirs(*args, **settings):
    pass
