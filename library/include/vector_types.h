#define __VECTOR1(name, T) \
  struct name {            \
    T x;                   \
  };                       \
  name make_##name(T x) { return {x}; }
#define __VECTOR2(name, T)             \
  struct alignas(2 * sizeof(T)) name { \
    T x, y;                            \
  };                                   \
  name make_##name(T x, T y) { return {x, y}; }
#define __VECTOR3(name, T) \
  struct name {            \
    T x, y, z;             \
  };                       \
  name make_##name(T x, T y, T z) { return {x, y, z}; }
#define __VECTOR4(name, T, alignment) \
  struct alignas(alignment) name {    \
    T x, y, z, w;                     \
  };                                  \
  name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }
#define __VECTORS(stem, T, alignment) \
  __VECTOR1(stem##1, T) __VECTOR2(stem##2, T) __VECTOR3(stem##3, T) __VECTOR4(stem##4, T, alignment)

__VECTORS(char, signed char, 4)
__VECTORS(uchar, unsigned char, 4)
__VECTORS(short, short, 8)
__VECTORS(ushort, unsigned short, 8)
__VECTORS(int, int, 16)
__VECTORS(uint, unsigned, 16)
__VECTORS(long, long, 16)
__VECTORS(ulong, unsigned long, 16)
__VECTORS(longlong, long long, 16)
__VECTORS(ulonglong, unsigned long long, 16)
__VECTORS(float, float, 16)
__VECTORS(double, double, 16)
__VECTOR4(long4_16a, long, 16)
__VECTOR4(long4_32a, long, 32)
__VECTOR4(ulong4_16a, unsigned long, 16)
__VECTOR4(ulong4_32a, unsigned long, 32)
__VECTOR4(longlong4_16a, long long, 16)
__VECTOR4(longlong4_32a, long long, 32)
__VECTOR4(ulonglong4_16a, unsigned long long, 16)
__VECTOR4(ulonglong4_32a, unsigned long long, 32)
__VECTOR4(double4_16a, double, 16)
__VECTOR4(double4_32a, double, 32)

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x_ = 1, unsigned y_ = 1, unsigned z_ = 1) : x(x_), y(y_), z(z_) {}
  dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  operator uint3() const { return {x, y, z}; }
};
