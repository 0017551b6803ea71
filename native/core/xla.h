// The few structs of XLA's foreign function interface, version 0.3, that hashrand reads. A test
// compares them with jaxlib's c_api.h.
#pragma once

#include <cstddef>
#include <cstdint>

namespace native::xla {

inline constexpr int major_version = 0, minor_version = 3;
enum Constant : int { metadata_extension = 1, invalid_argument = 3, execute = 3, string = 4 };

// In the order of Storage.
inline constexpr int dtypes[] = {1, 2, 6, 3, 7, 4, 8, 5, 9, 10, 16, 11, 12};

struct Extension {
  size_t struct_size;
  int type;
  Extension* next;
};

struct Version {
  size_t struct_size;
  Extension* extensions;
  int major, minor;
};

struct Metadata {
  size_t struct_size;
  Version version;
  uint32_t traits;
};

struct MetadataExtension {
  Extension base;
  Metadata* metadata;
};

struct NewError {
  size_t struct_size;
  Extension* extensions;
  const char* message;
  int code;
};

struct GetStream {
  size_t struct_size;
  Extension* extensions;
  void *context, *stream;
};

// A function returns an error, or null.
struct Api {
  size_t struct_size;
  Extension* extensions;
  Version version;
  void* internal;
  void* (*new_error)(NewError*);
  void *get_message, *destroy_error, *register_handler;
  void* (*get_stream)(GetStream*);
};

struct Buffer {
  size_t struct_size;
  Extension* extensions;
  int dtype;
  void* data;
  int64_t rank, *dims;
};

struct Buffers {
  size_t struct_size;
  Extension* extensions;
  int64_t size;
  int* types;
  Buffer** at;
};

struct Text {
  const char* data;
  size_t size;
};

struct Attributes {
  size_t struct_size;
  Extension* extensions;
  int64_t size;
  int* types;
  Text** names;
  void** at;
};

struct CallFrame {
  size_t struct_size;
  Extension* extensions;
  const Api* api;
  void* context;
  int stage;
  Buffers arguments, results;
  Attributes attributes;
};

}  // namespace native::xla
