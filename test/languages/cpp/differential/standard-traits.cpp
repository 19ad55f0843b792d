#include <cstdio>
#include <type_traits>

struct Base {};
struct Derived : Base {
  int x;
};
enum class E : short { a };
enum P { p };
union U {
  int i;
};
struct NoDefault {
  NoDefault(int) {}
};
using namespace std;
int main() {
  printf("%d %d %d %d\n", is_base_of_v<Base, Derived>, is_base_of_v<Derived, Base>, is_convertible_v<Derived*, Base*>,
         is_convertible_v<Base*, Derived*>);
  printf("%d %d %d %d\n", is_enum_v<E>, is_enum_v<P>, is_integral_v<P>, is_same_v<underlying_type_t<E>, short>);
  printf("%d %d %d %d\n", is_union_v<U>, is_class_v<U>, is_const_v<const int*>, is_const_v<int* const>);
  printf("%d %d %d\n", is_default_constructible_v<NoDefault>, is_constructible_v<NoDefault, int>,
         is_convertible_v<int, NoDefault>);
  printf("%d %d %d\n", is_same_v<decay_t<const int[4]>, const int*>,
         is_same_v<remove_pointer_t<const float*>, const float>, is_pointer_v<int*&>);
  printf("%d %d %d\n", is_convertible_v<const int*, int*>, is_convertible_v<E, int>,
         is_same_v<common_type_t<char, int, long>, long>);
}
