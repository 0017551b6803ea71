// Writes one item's next32() without end, for a battery of tests. docs/kernels.md has the commands.
#include <hashrand.h>

#include <cstdio>
#include <string>

template <class Rng> int write_words() {
  Rng rng(hashrand::Reservation::of(0, 0, 0, 1), 0);
  hashrand::u32 words[4096];
  do {
    for (hashrand::u32& word : words) word = rng.next32();
  } while (std::fwrite(words, sizeof words, 1, stdout));
  return 0;
}

int main(int count, char** arguments) {
  const std::string name = count == 2 ? arguments[1] : "";
  if (name == "PhiloxRng") return write_words<hashrand::PhiloxRng>();
  if (name == "Xorshift64Star") return write_words<hashrand::Xorshift64Star>();
  if (name == "Xorshift1024Star") return write_words<hashrand::Xorshift1024Star>();
  if (name == "Xorshift128") return write_words<hashrand::Xorshift128>();
  std::fputs("usage: xorshift_words PhiloxRng|Xorshift64Star|Xorshift1024Star|Xorshift128\n",
             stderr);
  return 2;
}
