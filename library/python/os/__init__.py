# The environment is empty, and there is no file system.
sep = '/'


class _Environment(dict):
    def get(self, name, default=None):
        if name in self.keys():
            return self[name]
        return _setting('environment', name, default, (), False)

    def setdefault(self, name, default):
        self[name] = self.get(name, default)
        return self[name]

    def __contains__(self, name):
        return self.get(name) is not None


environ = _Environment()


def getenv(name, default=None):
    return environ.get(name, default)


def makedirs(*args, **settings):
    pass
