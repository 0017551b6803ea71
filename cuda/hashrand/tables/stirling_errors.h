// Written by tools/make_tables.py.
#pragma once

#include "../math/table.h"

namespace hashrand {

struct StirlingErrors {
  using Row = double;
  static constexpr int size = 128;

  static HASHRAND_FN const Row* rows() {
    static const Row table[size] = {
      0x1.4c071bcda0a5bp-4, 0x1.52a9b923ea649p-5, 0x1.c579a268d80b3p-6,
      0x1.54a2662fd78a9p-6, 0x1.10b4e513fcbedp-6, 0x1.c6b167bebdf36p-7,
      0x1.85d4d612e4a86p-7, 0x1.552805e7b3076p-7, 0x1.2f4871b12ab64p-7,
      0x1.10f9d4c0743a7p-7, 0x1.f0593088014f8p-8, 0x1.c7018733aa9c6p-8,
      0x1.a40514700f36cp-8, 0x1.86076c002d4a7p-8, 0x1.6c08f6f194a1p-8,
      0x1.5549f7dd113bcp-8, 0x1.4137c74da35f2p-8, 0x1.2f604ff627d77p-8,
      0x1.1f697dd857d8ep-8, 0x1.110b3ed261fb3p-8, 0x1.040b3999e0e2ap-8,
      0x1.f0735f77a883ap-9, 0x1.dade5f5c049d4p-9, 0x1.c715b494f1b23p-9,
      0x1.b4e224e78a104p-9, 0x1.a414f4a0d8468p-9, 0x1.948654042bccap-9,
      0x1.861422f5d68cp-9, 0x1.78a0f61376d1dp-9, 0x1.6c134df6e3d33p-9,
      0x1.6054f550b26cp-9, 0x1.55527d5bcc003p-9, 0x1.4afad23a8f3b5p-9,
      0x1.413ee2517cba9p-9, 0x1.381154d35cc5bp-9, 0x1.2f664c8ac0fa1p-9,
      0x1.2733349036687p-9, 0x1.1f6e95193aff8p-9, 0x1.180feeebffd6fp-9,
      0x1.110f9c4e626fbp-9, 0x1.0a66b68094d13p-9, 0x1.040eff018a3c2p-9,
      0x1.fc0597fea0931p-10, 0x1.f079eee45bf7bp-10, 0x1.e571a0f0ae337p-10,
      0x1.dae41d34f2ba6p-10, 0x1.d0c98d60ae526p-10, 0x1.c71ac2518a252p-10,
      0x1.bdd123048da23p-10, 0x1.b4e69d934e591p-10, 0x1.ac5599f52d45ep-10,
      0x1.a418ee47c8cbp-10, 0x1.9c2bd46af9802p-10, 0x1.9489e0c4572b4p-10,
      0x1.8d2efa04a9d41p-10, 0x1.861751cf0a2ecp-10, 0x1.7f3f5e25fac52p-10,
      0x1.78a3d38695bdap-10, 0x1.72419f9d285c1p-10, 0x1.6c15e48156301p-10,
      0x1.661df46a36c7p-10, 0x1.60574dcce25e5p-10, 0x1.5abf97d99a5b2p-10,
      0x1.55549f4d34ac5p-10, 0x1.5014538db7396p-10, 0x1.4afcc40a2a0a8p-10,
      0x1.460c1dd69a8e1p-10, 0x1.4140a97e1dd9ap-10, 0x1.3c98c90557a6fp-10,
      0x1.3812f618ac0adp-10, 0x1.33adc061cdd74p-10, 0x1.2f67cc00d606dp-10,
      0x1.2b3fd0257bed6p-10, 0x1.273495c564326p-10, 0x1.2344f66ccf95ap-10,
      0x1.1f6fdb273ba5bp-10, 0x1.1bb43b7dc82a3p-10, 0x1.18111c896d2b6p-10,
      0x1.1485901740219p-10, 0x1.1110b3dd33cc9p-10, 0x1.0db1b0bde6212p-10,
      0x1.0a67ba1a3350fp-10, 0x1.07320d2f64a12p-10, 0x1.040ff080ee187p-10,
      0x1.0100b34cc75a9p-10, 0x1.fc075a1305663p-11, 0x1.f63079dab3452p-11,
      0x1.f07b92faf1001p-11, 0x1.eae78049c64b2p-11, 0x1.e57329a4b6c36p-11,
      0x1.e01d83397e667p-11, 0x1.dae58cdac1a8dp-11, 0x1.d5ca515fcae27p-11,
      0x1.d0cae60e82605p-11, 0x1.cbe66a0ee0297p-11, 0x1.c71c05e72698p-11,
      0x1.c26aeb00437f8p-11, 0x1.bdd25331c2d61p-11, 0x1.b9518054c9e35p-11,
      0x1.b4e7bbdd9cecdp-11, 0x1.b094567b3b51fp-11, 0x1.ac56a7bca725ap-11,
      0x1.a82e0dbb75a0dp-11, 0x1.a419eccb4d5f8p-11, 0x1.a019af2dfe4aep-11,
      0x1.9c2cc4cbe56b4p-11, 0x1.9852a2f054ad6p-11, 0x1.948ac409bbfb9p-11,
      0x1.90d4a76d55edbp-11, 0x1.8d2fd11e1ed24p-11, 0x1.899bc996e0f0dp-11,
      0x1.86181d9724b35p-11, 0x1.82a45df2d6e04p-11, 0x1.7f401f647a483p-11,
      0x1.7beafa61bd3f3p-11, 0x1.78a48af24df74p-11, 0x1.756c7088cb574p-11,
      0x1.72424dddb23dap-11, 0x1.6f25c8cc2948p-11, 0x1.6c168a308f34bp-11,
      0x1.69143dc8b1ce1p-11, 0x1.661e92159502ep-11, 0x1.6335383eb3664p-11,
      0x1.6057e3f6a2c95p-11, 0x1.5d864b6108fd1p-11, 0x1.5ac026f9ce0fbp-11,
      0x1.5805317d7a865p-11, 0x1.555527d2b12a7p-11};
    return table;
  }
};

}  // namespace hashrand
