def time():
    return _read_clock()


perf_counter = perf_counter_ns = monotonic = time_ns = time


def sleep(seconds):
    pass
