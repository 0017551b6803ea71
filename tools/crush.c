// Runs a TestU01 battery on the 32-bit words of standard input. tools/crush.py builds it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <testu01/bbattery.h>
#include <time.h>

enum { capacity = 1 << 12 };
static unsigned words[capacity];
static size_t next, held, total;

__attribute__((weak)) size_t refill(unsigned* to, size_t most) {
  return fread(to, sizeof *to, most, stdin);
}

static unsigned long next_word(void* parameters, void* state) {
  if (next == held) {
    next = 0;
    total += held = refill(words, capacity);
    if (held == 0) {
      fputs("the input ended before the battery did\n", stderr);
      exit(1);
    }
  }
  return words[next++];
}

static double next_uniform(void* parameters, void* state) {
  return (unsigned)next_word(parameters, state) * 0x1p-32;
}

static void show_state(void* state) {}

static const struct {
  const char* name;
  void (*whole)(unif01_Gen*);
  void (*chosen)(unif01_Gen*, int[]);
  int tests;
} batteries[] = {
    {"SmallCrush", bbattery_SmallCrush, bbattery_RepeatSmallCrush, 10},
    {"Crush", bbattery_Crush, bbattery_RepeatCrush, 96},
    {"BigCrush", bbattery_BigCrush, bbattery_RepeatBigCrush, 106},
};

int main(int count, char** arguments) {
  int b = 0;
  while (b < 3 && (count < 2 || strcmp(arguments[1], batteries[b].name))) ++b;
  const int test = count == 3 ? atoi(arguments[2]) : 0;
  if (b == 3 || count > 3 || (count == 3 && (test < 1 || test > batteries[b].tests))) {
    fputs("usage: crush SmallCrush|Crush|BigCrush [the number of one test] < words\n", stderr);
    return 2;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  unif01_Gen input = {
      .name = "standard input", .GetU01 = next_uniform, .GetBits = next_word, .Write = show_state};
  if (test) {
    static int repeats[201];  // TestU01 reads 1 to 200
    repeats[test] = 1;
    batteries[b].chosen(&input, repeats);
  } else {
    batteries[b].whole(&input);
  }
  // TestU01's own summary lists only the suspect p-values.
  for (int i = 0; i < bbattery_NTests; ++i) {
    const double p = bbattery_pVal[i];
    if (p >= 0) printf("result\t%s\t%.17g\n", bbattery_TestNames[i], p);
  }
  printf("taken\t%zu\t%ld\n", total - held + next, (long)(clock() / CLOCKS_PER_SEC));
  return 0;
}
