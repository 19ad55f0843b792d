struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x_ = 1, unsigned y_ = 1, unsigned z_ = 1) : x(x_), y(y_), z(z_) {}
};
struct alignas(2) char2 {
  signed char x, y;
};
char2 make_char2(signed char x, signed char y) { return {x, y}; }
struct alignas(1) char3 {
  signed char x, y, z;
};
char3 make_char3(signed char x, signed char y, signed char z) { return {x, y, z}; }
struct alignas(4) char4 {
  signed char x, y, z, w;
};
char4 make_char4(signed char x, signed char y, signed char z, signed char w) { return {x, y, z, w}; }
struct alignas(2) uchar2 {
  unsigned char x, y;
};
uchar2 make_uchar2(unsigned char x, unsigned char y) { return {x, y}; }
struct alignas(1) uchar3 {
  unsigned char x, y, z;
};
uchar3 make_uchar3(unsigned char x, unsigned char y, unsigned char z) { return {x, y, z}; }
struct alignas(4) uchar4 {
  unsigned char x, y, z, w;
};
uchar4 make_uchar4(unsigned char x, unsigned char y, unsigned char z, unsigned char w) { return {x, y, z, w}; }
struct alignas(4) short2 {
  short x, y;
};
short2 make_short2(short x, short y) { return {x, y}; }
struct alignas(2) short3 {
  short x, y, z;
};
short3 make_short3(short x, short y, short z) { return {x, y, z}; }
struct alignas(8) short4 {
  short x, y, z, w;
};
short4 make_short4(short x, short y, short z, short w) { return {x, y, z, w}; }
struct alignas(4) ushort2 {
  unsigned short x, y;
};
ushort2 make_ushort2(unsigned short x, unsigned short y) { return {x, y}; }
struct alignas(2) ushort3 {
  unsigned short x, y, z;
};
ushort3 make_ushort3(unsigned short x, unsigned short y, unsigned short z) { return {x, y, z}; }
struct alignas(8) ushort4 {
  unsigned short x, y, z, w;
};
ushort4 make_ushort4(unsigned short x, unsigned short y, unsigned short z, unsigned short w) { return {x, y, z, w}; }
struct alignas(8) int2 {
  int x, y;
};
int2 make_int2(int x, int y) { return {x, y}; }
struct alignas(4) int3 {
  int x, y, z;
};
int3 make_int3(int x, int y, int z) { return {x, y, z}; }
struct alignas(16) int4 {
  int x, y, z, w;
};
int4 make_int4(int x, int y, int z, int w) { return {x, y, z, w}; }
struct alignas(8) uint2 {
  unsigned int x, y;
};
uint2 make_uint2(unsigned int x, unsigned int y) { return {x, y}; }
struct alignas(4) uint3 {
  unsigned int x, y, z;
};
uint3 make_uint3(unsigned int x, unsigned int y, unsigned int z) { return {x, y, z}; }
struct alignas(16) uint4 {
  unsigned int x, y, z, w;
};
uint4 make_uint4(unsigned int x, unsigned int y, unsigned int z, unsigned int w) { return {x, y, z, w}; }
struct alignas(16) longlong2 {
  long long x, y;
};
longlong2 make_longlong2(long long x, long long y) { return {x, y}; }
struct alignas(8) longlong3 {
  long long x, y, z;
};
longlong3 make_longlong3(long long x, long long y, long long z) { return {x, y, z}; }
struct alignas(16) longlong4 {
  long long x, y, z, w;
};
longlong4 make_longlong4(long long x, long long y, long long z, long long w) { return {x, y, z, w}; }
struct alignas(16) ulonglong2 {
  unsigned long long x, y;
};
ulonglong2 make_ulonglong2(unsigned long long x, unsigned long long y) { return {x, y}; }
struct alignas(8) ulonglong3 {
  unsigned long long x, y, z;
};
ulonglong3 make_ulonglong3(unsigned long long x, unsigned long long y, unsigned long long z) { return {x, y, z}; }
struct alignas(16) ulonglong4 {
  unsigned long long x, y, z, w;
};
ulonglong4 make_ulonglong4(unsigned long long x, unsigned long long y, unsigned long long z, unsigned long long w) {
  return {x, y, z, w};
}
struct alignas(8) float2 {
  float x, y;
};
float2 make_float2(float x, float y) { return {x, y}; }
struct alignas(4) float3 {
  float x, y, z;
};
float3 make_float3(float x, float y, float z) { return {x, y, z}; }
struct alignas(16) float4 {
  float x, y, z, w;
};
float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }
struct alignas(16) double2 {
  double x, y;
};
double2 make_double2(double x, double y) { return {x, y}; }
struct alignas(8) double3 {
  double x, y, z;
};
double3 make_double3(double x, double y, double z) { return {x, y, z}; }
struct alignas(16) double4 {
  double x, y, z, w;
};
double4 make_double4(double x, double y, double z, double w) { return {x, y, z, w}; }
struct alignas(4) half2 {
  half x, y;
};
half2 make_half2(half x, half y) { return {x, y}; }
struct alignas(4) nv_bfloat162 {
  nv_bfloat16 x, y;
};
nv_bfloat162 make_nv_bfloat162(nv_bfloat16 x, nv_bfloat16 y) { return {x, y}; }
using __half2 = half2;
using __nv_bfloat162 = nv_bfloat162;
