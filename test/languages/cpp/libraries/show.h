#include <cstdio>
#include <vector>

// Device memory, in which element i is i * step % 1009.
template <class T = int> T* onDevice(int count, int step = 0) {
  std::vector<T> host(count);
  for (int i = 0; step != 0 && i < count; ++i) host[i] = i * step % 1009;
  T* values;
  cudaMalloc(&values, count * sizeof(T));
  cudaMemcpy(values, host.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return values;
}

// A line for each row: its first values, and a hash of them all.
template <class T> void show(char const* label, T const* device, int rows, int columns) {
  std::vector<T> values(columns);
  for (int row = 0; row < rows; ++row) {
    cudaMemcpy(values.data(), device + row * columns, columns * sizeof(T), cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    printf("%s %d:", label, row);
    for (int i = 0; i < columns; ++i) hash = hash * 31 + (long long)(values[i] * 1024.0) % 1000003;
    for (int i = 0; i < columns && i < 6; ++i) printf(" %.9g", double(values[i]));
    printf(" #%x\n", hash);
  }
}
