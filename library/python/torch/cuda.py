# There is one GPU, of the architecture that the run is for.
from contextlib import nullcontext as _nullcontext
from types import SimpleNamespace as _Namespace


class Stream(_nullcontext):
    cuda_stream = 0

    def __init__(self, *args, **how):
        self.value = self

    def synchronize(self, *args):
        pass

    wait_stream = wait_event = synchronize


class Event(Stream):
    record = Stream.synchronize

    def elapsed_time(self, end):
        return _read_clock()


current_stream = default_stream = stream = device = Stream


def is_available():
    return True


def device_count():
    return _setting('gpu', 'device_count', 1, (2, 8), False)


def current_device():
    return 0


def synchronize(*args):
    pass


set_device = manual_seed = manual_seed_all = empty_cache = init = synchronize


def get_device_capability(device=None):
    return divmod(_gpu(), 10)


def get_device_name(device=None):
    return f'sm_{_gpu()}'


def get_device_properties(device=None):
    processors = {80: 108, 86: 84, 89: 128, 90: 132, 120: 170}.get(_gpu(), 148)
    from cutlass.utils import get_smem_capacity_in_bytes

    return _Namespace(
        name=get_device_name(),
        major=_gpu() // 10,
        minor=_gpu() % 10,
        multi_processor_count=processors,
        warp_size=32,
        shared_memory_per_block=48 * 1024,
        shared_memory_per_block_optin=get_smem_capacity_in_bytes(),
        shared_memory_per_multiprocessor=get_smem_capacity_in_bytes() + 1024,
        max_threads_per_multi_processor=1536 if _gpu() in (86, 89, 120, 121) else 2048,
        regs_per_multiprocessor=65536,
        L2_cache_size=_unknowable("it depends on the GPU's model"),
        total_memory=_unknowable("it depends on the GPU's model"),
    )


def is_current_stream_capturing():
    return False
