// QuickPair beside the definition, for blocks that no search would find.
#include "../../native/cpu/quick_pair.h"

using namespace hashrand;

// For each block that it takes: both values, those that it picks, and the definition's.
extern "C" void pairs(const Block* blocks, long count, double (*found)[6]) {
  for (long i = 0; i < count; ++i) {
    if (!QuickPair::takes(blocks[i])) continue;
    const auto words = input_of<WordPair>(blocks[i], 0);
    const auto pair = StandardNormal<F64>().common(words, Lookup<LogAnchors>());
    const QuickPair quick(blocks[i]);
    for (int v = 0; v < 2; ++v) found[i][2 + v] = quick.store_and_pick(found[i], v).raw;
    found[i][4] = pair.first.raw, found[i][5] = pair.second.raw;
  }
}
