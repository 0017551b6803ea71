"""dlpack.h and xla.h of native/core, against the headers that PyTorch and JAX ship."""

from pathlib import Path

import pytest
from compilers import run_compiler
from helpers import ROOT

# Ours, theirs, and each field's two names.
DLPACK_STRUCTS = {
    ("Tensor", "DLTensor"): {
        "data": "data",
        "device_type": "device.device_type",
        "device_id": "device.device_id",
        "ndim": "ndim",
        "code": "dtype.code",
        "bits": "dtype.bits",
        "lanes": "dtype.lanes",
        "shape": "shape",
        "strides": "strides",
        "byte_offset": "byte_offset",
    },
    ("Legacy", "DLManagedTensor"): {
        "tensor": "dl_tensor",
        "owner": "manager_ctx",
        "deleter": "deleter",
    },
    ("Versioned", "DLManagedTensorVersioned"): {
        "major": "version.major",
        "minor": "version.minor",
        "owner": "manager_ctx",
        "deleter": "deleter",
        "flags": "flags",
        "tensor": "dl_tensor",
    },
    ("Exchange", "DLPackExchangeAPI"): {
        "major": "header.version.major",
        "minor": "header.version.minor",
        "older": "header.prev_api",
        "allocate": "managed_tensor_allocator",
        "export_tensor": "managed_tensor_from_py_object_no_sync",
        "import_tensor": "managed_tensor_to_py_object_no_sync",
        "describe": "dltensor_from_py_object_no_sync",
        "current_stream": "current_work_stream",
    },
}
DLPACK_CONSTANTS = {
    "cpu": "kDLCPU",
    "cuda": "kDLCUDA",
    "pinned": "kDLCUDAHost",
    "managed": "kDLCUDAManaged",
    "signed_integer": "kDLInt",
    "unsigned_integer": "kDLUInt",
    "real": "kDLFloat",
    "bfloat": "kDLBfloat",
    "complex": "kDLComplex",
    "boolean": "kDLBool",
    "read_only": "DLPACK_FLAG_BITMASK_READ_ONLY",
    "is_copied": "DLPACK_FLAG_BITMASK_IS_COPIED",
    "Versioned{}.major": "DLPACK_MAJOR_VERSION",
}

START = {"struct_size": "struct_size", "extensions": "extension_start"}
LIST = {**START, "size": "size", "types": "types"}
XLA_STRUCTS = {
    ("Extension", "XLA_FFI_Extension_Base"): {"type": "type", "next": "next"},
    ("Version", "XLA_FFI_Api_Version"): {"major": "major_version", "minor": "minor_version"},
    ("Metadata", "XLA_FFI_Metadata"): {"version": "api_version", "traits": "traits"},
    ("MetadataExtension", "XLA_FFI_Metadata_Extension"): {"metadata": "metadata"},
    ("NewError", "XLA_FFI_Error_Create_Args"): {**START, "message": "message", "code": "errc"},
    ("GetStream", "XLA_FFI_Stream_Get_Args"): {**START, "context": "ctx", "stream": "stream"},
    ("Api", "XLA_FFI_Api"): {
        "new_error": "XLA_FFI_Error_Create",
        "get_stream": "XLA_FFI_Stream_Get",
    },
    ("Buffer", "XLA_FFI_Buffer"): {name: name for name in ("dtype", "data", "rank", "dims")},
    ("Buffers", "XLA_FFI_Args"): {**LIST, "at": "args"},
    ("Buffers", "XLA_FFI_Rets"): {**LIST, "at": "rets"},
    ("Text", "XLA_FFI_ByteSpan"): {"data": "ptr", "size": "len"},
    ("Attributes", "XLA_FFI_Attrs"): {**LIST, "names": "names", "at": "attrs"},
    ("CallFrame", "XLA_FFI_CallFrame"): {
        **START,
        "api": "api",
        "context": "ctx",
        "stage": "stage",
        "arguments": "args",
        "results": "rets",
        "attributes": "attrs",
    },
}
XLA_DTYPES = [
    "PRED",
    "S8",
    "U8",
    "S16",
    "U16",
    "S32",
    "U32",
    "S64",
    "U64",
    "F16",
    "BF16",
    "F32",
    "F64",
]
XLA_CONSTANTS = {
    "major_version": "XLA_FFI_API_MAJOR",
    "metadata_extension": "XLA_FFI_Extension_Metadata",
    "invalid_argument": "XLA_FFI_Error_Code_INVALID_ARGUMENT",
    "execute": "XLA_FFI_ExecutionStage_EXECUTE",
    "string": "XLA_FFI_AttrType_STRING",
    **{f"dtypes[{i}]": f"XLA_FFI_DataType_{name}" for i, name in enumerate(XLA_DTYPES)},
}


def assert_alike(folder, name, their_header, structs, constants, claims):
    for (ours, theirs), fields in structs.items():
        for field, twin in fields.items():
            claims.append(f"offsetof(our::{ours}, {field}) == offsetof({theirs}, {twin})")
            claims.append(f"sizeof(our::{ours}::{field}) == sizeof({theirs}::{twin})")
    claims += [f"uint64_t(our::{ours}) == uint64_t({theirs})" for ours, theirs in constants.items()]
    headers = ["<cstddef>", "<type_traits>", f'"{their_header}"', f'"{ROOT}/native/core/{name}.h"']
    lines = [f"#include {header}" for header in headers] + [f"namespace our = native::{name};"]
    source = folder / "layout.cpp"
    source.write_text("\n".join(lines + [f"static_assert({claim});" for claim in claims]))
    result = run_compiler("g++", "-fsyntax-only", source)
    assert result.returncode == 0, result.stderr


def test_dlpacks_layout_is_pytorchs(tmp_path):
    header = Path(pytest.importorskip("torch").__file__).parent / "include/ATen/dlpack.h"
    claims = [
        *(f"sizeof(our::{ours}) == sizeof({theirs})" for ours, theirs in DLPACK_STRUCTS),
        "std::is_same_v<DLPackDLTensorFromPyObjectNoSync, int (*)(void*, DLTensor*)>",
        "std::is_same_v<DLPackCurrentWorkStream, int (*)(DLDeviceType, int32_t, void**)>",
    ]
    assert_alike(tmp_path, "dlpack", header, DLPACK_STRUCTS, DLPACK_CONSTANTS, claims)


def test_xlas_layout_is_jaxs(tmp_path):
    """XLA's structs grow at their ends, so ours may be shorter."""
    header = Path(pytest.importorskip("jax").ffi.include_dir(), "xla/ffi/api/c_api.h")
    claims = ["our::minor_version <= XLA_FFI_API_MINOR"]
    assert_alike(tmp_path, "xla", header, XLA_STRUCTS, XLA_CONSTANTS, claims)
