#include <chrono>
#include <cstdio>
#include <random>

template <class Engine> void draw(Engine engine) {
  std::uniform_real_distribution<float> single(-1, 1);
  std::uniform_real_distribution<> wide(0, 10);
  std::uniform_int_distribution<int> whole(-3, 96);
  std::normal_distribution<float> normal(0, 2);
  for (int i = 0; i < 3; ++i) {
    printf("%lu", (unsigned long)engine());
    printf(" %.9g", single(engine));
    printf(" %.15g", wide(engine));
    printf(" %d", whole(engine));
    printf(" %.5g\n", normal(engine));
    engine.discard(500);
  }
}

int main() {
  draw(std::mt19937(42));
  draw(std::default_random_engine());
  std::chrono::duration<double, std::milli> time = std::chrono::seconds(2);
  printf("%g %ld\n", time.count(), (long)std::chrono::duration_cast<std::chrono::microseconds>(time).count());
}
