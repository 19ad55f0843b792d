#include <cstdio>
#include <sstream>
#include <string>

int main() {
  std::stringstream sizes("20 -3  1.5e2 relu");
  int m, n;
  float alpha;
  std::string name;
  sizes >> m >> n >> alpha >> name;
  std::printf("%d %d %g %s\n", m, n, alpha, name.c_str());
  std::istringstream one(std::string("64x32"));
  one >> m;
  std::printf("%d\n", m);
}
