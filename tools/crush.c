// Runs a TestU01 battery on the 32-bit words of standard input. tools/crush.py builds and runs it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <testu01/bbattery.h>

enum { capacity = 1 << 16 };
static unsigned words[capacity];
static size_t next, held;

static unsigned next_word(void) {
  if (next == held) {
    next = 0;
    held = fread(words, sizeof *words, capacity, stdin);
    if (held == 0) {
      fputs("the input ended before the battery did\n", stderr);
      exit(1);
    }
  }
  return words[next++];
}

int main(int count, char** arguments) {
  const char* name = count == 2 ? arguments[1] : "";
  void (*battery)(unif01_Gen*) = !strcmp(name, "SmallCrush") ? bbattery_SmallCrush
                                 : !strcmp(name, "Crush")    ? bbattery_Crush
                                 : !strcmp(name, "BigCrush") ? bbattery_BigCrush
                                                             : NULL;
  if (!battery) {
    fputs("usage: crush SmallCrush|Crush|BigCrush < words\n", stderr);
    return 2;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  battery(unif01_CreateExternGenBits("standard input", next_word));
  // TestU01's own summary lists only the suspect p-values.
  for (int i = 0; i < bbattery_NTests; ++i) {
    if (bbattery_pVal[i] >= 0) printf("result\t%s\t%.17g\n", bbattery_TestNames[i], bbattery_pVal[i]);
  }
  return 0;
}
