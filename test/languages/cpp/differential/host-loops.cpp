#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <vector>

// Long loops whose rounds are independent, and ones that only look so at first.

constexpr int N = 150;
int calls = 0;
struct Pair {
  short low;
  float high;
};
struct Counted {
  int value;
  ~Counted() { ++calls; }
};

int next() {
  static int n = 0;
  return n++;
}
int twice(int x) { return x < 0 ? 0 : 2 * x; }
void bump(int& x) { ++x; }

template <class T>
void show(char const* name, T const* a, int n = N) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum = sum * 0.5 + a[i] * (i + 1.0);
  double plain = 0;
  for (int i = 0; i < n; ++i) plain += a[i] * (i % 7 + 1.0);
  printf("%s %.3f %.3f\n", name, sum, plain);
}

int main() {
  int a[N], b[N];
  for (int i = 0; i < N; ++i) a[i] = twice(i - 9) % 11;
  show("fill", a);
  for (int i = 1; i < N; ++i) a[i] += a[i - 1];
  show("prefix", a);
  for (int i = 0; i + 1 < N; ++i) a[i] = a[i + 1] - a[i];
  show("forward", a);
  for (int i = N - 1; i >= 0; i -= 1) b[i] = a[N - 1 - i] + i;
  show("down", b);
  for (int i = 0; i < N; ++i) b[i > 100 ? i - 50 : i] += i;
  show("late overlap", b);
  for (int i = 0; i < N; ++i) b[a[i] % 5] += 1;
  show("histogram", b);
  for (int i = 0; i < N; ++i) {
    int t = b[i];
    b[i] = b[N - 1 - i] + 1;
    b[N - 1 - i] = t;
  }
  show("swap", b);
  int found = 0;
  for (int i = 0; i < N; ++i) {
    a[i] += 3;
    if (i % 40 == 39) bump(found);
  }
  show("outer variable", a, N - found);
  for (int i = 0; i < N; ++i) a[i] = i > 20 ? next() : 1;
  show("static", a);
  for (int i = 0; i < N; ++i) {
    ++a[i];
    if (i == 70) printf("round %d\n", i);
    if (i == 90) std::cout << a[i] << "\n";
  }
  show("print", a);
  for (int i = 0; i < N; ++i)
    if (i > 10) a[i] += Counted{i}.value;
  show("temporary", a, calls);
  for (int i = 0; i < N; ++i) {
    if (i % 3 == 0) continue;
    switch (i % 4) {
      case 1: a[i] = 5; break;
      default: a[i] += 2;
    }
  }
  show("switch", a);
  b[0] = N;
  for (int i = 1; i < b[0]; ++i) b[i == 30 ? 0 : i] = 60;
  show("moving bound", b);
  int* p = a;
  for (int i = 0; i < N; ++i, ++p) *p = i * i;
  show("two steps", a);
  int k = 0;
  for (int& same = k; k < N; k += 2) {
    a[k] = -k;
    if (k == 60) same += 11;
  }
  show("aliased counter", a, k - 2);
  unsigned char bytes[4 * N];
  for (int i = 0; i < 4 * N; ++i) bytes[i] = i * 7;
  for (int i = 0; i < N; ++i) reinterpret_cast<uint16_t*>(bytes)[i] = bytes[i] + 1;
  show("two widths", bytes, 4 * N);
  Pair pairs[N];
  for (int i = 0; i < N; ++i) pairs[i] = {short(i), std::max(1.5f, std::fabs(i - 70.f))};
  std::vector<double> wide(N);
  for (size_t i = 0; i < wide.size(); ++i) wide[i] = pairs[i].low * 0.25 + pairs[i].high + (uint64_t(i) << 56 >> 60);
  show("structs", wide.data());
  std::vector<std::vector<float>> rows(24, std::vector<float>(24));
  std::vector<float> c(24 * 24, 1);
  for (int i = 0; i < 24; ++i)
    for (int j = 0; j < 24; ++j) rows[i][j] = i - 2 * j;
  for (int i = 0; i < 24; ++i)
    for (int j = 0; j <= i; ++j) {
      float sum = 0;
      for (int l = j; l < 24; ++l) sum += a[i + l] * b[l + j];
      c[j * 24 + i] = 2 * c[j * 24 + i] + sum;
    }
  show("rows", rows[17].data(), 24);
  show("triangle", c.data(), 24 * 24);
}
