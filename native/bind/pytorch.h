// Reads ordinary PyTorch tensors with no Python frame. hashrand/_core/tensors.py reads the others.
// PyTorch is never imported.
#pragma once

#include "array.h"

namespace native::bind::pytorch {

bool is_tensor(PyObject* object);

// Of any subclass but Parameter.
bool is_special_tensor(PyObject* object);

// False, with no error, for anything but a tensor or Parameter with nothing unusual about it.
bool read_plain_tensor(PyObject* object, bool writes, Array& array);

// Gives `fresh` a new tensor on that GPU, or the current one. False, with no error, if only
// torch.empty can do it or say why not.
bool make_plain_tensor(int gpu, Array& fresh);

// So that autograd sees the write.
void mark_written(PyObject* tensor);

// The thread's current one, or none if PyTorch has not started CUDA.
CudaStream current_stream(int gpu);

}  // namespace native::bind::pytorch
