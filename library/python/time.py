def time():
    return _unknowable('it depends on the clock')


perf_counter = perf_counter_ns = monotonic = time_ns = time


def sleep(seconds):
    pass
