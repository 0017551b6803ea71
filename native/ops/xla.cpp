#include "xla.h"

#include <sstream>

#include "gpu/gpu_queue.h"
#include "keyed.h"

namespace native {
namespace {

View view_of(const xla::Buffer& buffer, bool on_gpu) {
  const int* const found = std::find(std::begin(xla::dtypes), std::end(xla::dtypes), buffer.dtype);
  if (found == std::end(xla::dtypes)) fail(Error::type, "an array's dtype is not supported");
  return {u64(buffer.data), Dims(buffer.dims, int(buffer.rank)), Storage(found - xla::dtypes),
          on_gpu};
}

struct ReadCall : KeyedCall {
  View key, out, arrays[max_arguments + 1];

  ReadCall(const xla::CallFrame& frame, bool on_gpu) {
    const xla::Attributes& attributes = frame.attributes;
    require(attributes.size == 1 && attributes.types[0] == xla::string && frame.results.size == 1);
    const xla::Text& description = *static_cast<const xla::Text*>(attributes.at[0]);
    std::istringstream words(std::string(description.data, description.size));
    require(words >> name >> engine && engine >= 0 && engine < engine_count);
    int taken = 0;
    const auto next_array = [&] {
      require(taken < frame.arguments.size);
      return view_of(*frame.arguments.at[taken++], on_gpu);
    };
    key = next_array(), out = view_of(*frame.results.at[0], on_gpu);
    char kind;
    for (u64 bits; words >> kind >> bits;) {
      if (kind != 'a' && kind != 'w') {
        add(kind == 'f'   ? Argument(hashrand::bit_cast<double>(bits))
            : kind == 'i' ? Argument(i64(bits))
                          : Argument(bits));
        continue;
      }
      View& array = arrays[count] = next_array();
      if (kind == 'w') {
        array.shape.pop(), array = {array.address, array.shape, Storage(bits), on_gpu};
      }
      add(array);
    }
  }

  static void require(bool holds) {
    if (!holds) fail(Error::value, "the compiled program was made by another version of hashrand");
  }
};

void* execute(xla::CallFrame& frame, bool on_gpu, const Embedder& embedder) {
  const ReadCall call(frame, on_gpu);
  if (!call.out.count()) return nullptr;
  if (!on_gpu) {
    cpu::HostQueue queue(embedder, cpu::thread_setting());
    return run_keyed(queue, call, call.key, call.out), nullptr;
  }
  xla::GetStream request = {sizeof request, nullptr, frame.context, nullptr};
  if (void* const error = frame.api->get_stream(&request)) return error;
  const CudaStream cuda_stream = request.stream ? CudaStream(request.stream) : legacy_stream;
  gpu::GpuQueue queue(embedder, gpu::home_of(cuda_stream), false, cuda_stream, true);
  run_keyed(queue, call, call.key, call.out);
  return queue.close(), nullptr;
}

}  // namespace

void* handle_xla_call(xla::CallFrame& frame, bool on_gpu, const Embedder& embedder) {
  if (frame.extensions && frame.extensions->type == xla::metadata_extension) {
    xla::Metadata& metadata =
        *reinterpret_cast<xla::MetadataExtension*>(frame.extensions)->metadata;
    metadata.version = {sizeof metadata.version, nullptr, xla::major_version, xla::minor_version};
    metadata.traits = 0;  // a first call compiles, so XLA must not record it in a graph
    return nullptr;
  }
  std::string message = "hashrand: ";
  try {
    return frame.stage == xla::execute ? execute(frame, on_gpu, embedder) : nullptr;
  } catch (const Error& error) {
    message += error.message;
  } catch (const std::exception& error) {
    message += error.what();
  }
  xla::NewError error = {offsetof(xla::NewError, code) + sizeof(int), nullptr, message.c_str(),
                         xla::invalid_argument};
  return frame.api->new_error(&error);
}

}  // namespace native
