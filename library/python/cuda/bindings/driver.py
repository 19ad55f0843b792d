# Its calls succeed.
class CUstream:
    def __init__(self, handle=0):
        self.handle = handle

    def __int__(self):
        return self.handle


class CUstream_flags:
    CU_STREAM_DEFAULT, CU_STREAM_NON_BLOCKING = 0, 1


class CUresult:
    CUDA_SUCCESS = 0


def cuInit(flags):
    return (0,)


def cuDeviceGetCount():
    return 0, 1


def cuStreamCreate(flags):
    return 0, CUstream(1)


def cuStreamSynchronize(stream):
    return (0,)


def cuCtxSynchronize():
    return (0,)
