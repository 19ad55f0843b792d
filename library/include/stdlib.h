// A run sees no environment.
char* getenv(char const* name) { return nullptr; }
void* aligned_alloc(size_t alignment, size_t bytes) { return malloc(bytes); }
int posix_memalign(void** pointer, size_t alignment, size_t bytes) { return *pointer = malloc(bytes), 0; }
void* memmove(void* to, void const* from, size_t bytes) { return __move((char*)to, (char const*)from, bytes), to; }
int memcmp(void const* a, void const* b, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i)
    if (int difference = ((unsigned char const*)a)[i] - ((unsigned char const*)b)[i]) return difference;
  return 0;
}
