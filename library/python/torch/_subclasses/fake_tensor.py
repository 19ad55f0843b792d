from contextlib import nullcontext as FakeTensorMode


class FakeTensor:
    pass
