#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <memory>
#include <stdexcept>
#include <strings.h>

struct Point {
  int x, y;
};

int main() {
  char const* option = "--Size=0x20,7.5";
  printf("%s %s %d %d\n", strchr(option, '='), strrchr(option, '-'), strstr(option, "zz") == nullptr, !!strstr(option, "ze"));
  printf("%d %d %d\n", strncmp(option, "--Sx", 3) == 0, strncasecmp(option, "--size", 6), strcasecmp("a", "B") < 0);
  printf("%ld %lu %g %g\n", strtol("0x20", nullptr, 16), strtoul("17", nullptr, 10), strtod("7.5", nullptr), strtof("-1e2", nullptr));
  printf("%c %c %d %d %d\n", toupper('a'), tolower('Q'), !!isdigit('7'), !!isalpha('7'), getenv("NO_SUCH_VARIABLE") == nullptr);
  int a[4] = {1, 2, 3, 4}, b[4] = {1, 1, 2, 3};
  memmove(a + 1, a, 12);
  printf("%d %d\n", memcmp(a, b, 16), memcmp(a, b + 1, 8) < 0);
  std::unique_ptr<Point> point(new Point{1, 2});
  std::unique_ptr<float[]> values(new float[3]);
  auto shared = std::make_shared<Point>(Point{3, 4});
  auto zeros = std::make_unique<int[]>(2);
  values[1] = 2.5f;
  printf("%d %g %d %d %d\n", point->y, values.get()[1], (*shared).x, zeros[1], bool(point));
  point.reset();
  printf("%d %s\n", bool(point), std::runtime_error("why").what());
}
