using time_t = long;
using clock_t = long;
constexpr long CLOCKS_PER_SEC = 1000000;
constexpr int CLOCK_REALTIME = 0, CLOCK_MONOTONIC = 1;
struct timeval {
  long tv_sec, tv_usec;
};
struct timespec {
  long tv_sec, tv_nsec;
};
long clock() { return __read_clock(); }
long time(long* also) { return __read_clock(); }
int gettimeofday(timeval* now, auto) { return now->tv_sec = now->tv_usec = __read_clock(), 0; }
int clock_gettime(int which, timespec* now) { return now->tv_sec = now->tv_nsec = __read_clock(), 0; }
int sleep(unsigned seconds) { return 0; }
int usleep(unsigned microseconds) { return 0; }
