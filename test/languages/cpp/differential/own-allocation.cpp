#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

// A base class that allocates, a pointer that is stored through `void**`, and options.

struct Pooled {
  void* operator new(size_t bytes) {
    printf("new %d\n", int(bytes));
    return malloc(bytes);
  }
  void operator delete(void* memory) {
    puts("delete");
    free(memory);
  }
};
struct Named : Pooled {
  char* name;
  int value = 4;
};

void allocate(void** place, size_t bytes) { *place = malloc(bytes); }

int main() {
  Named* item = new Named;
  allocate((void**)&item->name, 8);
  strcpy(item->name, "tile");
  item->name[0] = 'f';
  printf("%s %d\n", item->name, item->value);
  delete item;

  char const* words[] = {"bench", "-vn", "64", "-k32", "--", "-v"};
  char** given = (char**)words;
  for (int option; (option = getopt(6, given, "vn:k:")) != -1;) printf("%c %d\n", option, option == 'v' ? 0 : atoi(optarg));
  printf("%d\n", optind);
}
