"""Builds the native extension. The rest of the packaging is in setup.cfg."""

import os
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

if sysconfig.get_config_var("Py_GIL_DISABLED"):
    sys.exit("hashrand uses the stable ABI, which a free-threaded Python lacks: use a standard one")

# Contraction would change the bits, and the other two let loops vectorise without changing any.
FLAGS = ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-DHASHRAND_STRICT_FLAGS"]
FLAGS += ["-std=c++17", "-O3", "-g0", "-fno-strict-aliasing", "-fvisibility=hidden", "-pthread"]
FLAGS += ["-Wall", "-Wextra", "-DPy_LIMITED_API=0x030A0000", "-isystem", numpy.get_include()]
if os.environ.get("HASHRAND_WERROR"):
    FLAGS.append("-Werror")

INSTRUCTION_SETS, AVX512 = {"portable": []}, []
if sysconfig.get_platform().endswith("x86_64"):
    INSTRUCTION_SETS["avx2"] = ["-mavx2", "-mfma"]
    AVX512 = ["-mfma", *(f"-mavx512{part}" for part in ("f", "dq", "vl", "bw"))]
    AVX512 += ["-Dhashrand=hashrand_avx512"]


class BuildPerInstructionSet(build_ext):
    """Compiles each *.isa.cpp once per instruction set, and all files side by side."""

    def build_extension(self, extension):
        per_set = [source for source in extension.sources if source.endswith(".isa.cpp")]
        jobs = [
            (source, name, [*flags, f"-DHASHRAND_ISA={name}", f"-Dhashrand=hashrand_{name}"])
            for source in per_set
            for name, flags in INSTRUCTION_SETS.items()
        ]
        jobs += [
            (source, "common", AVX512 if source.endswith("_avx512.cpp") else [])
            for source in extension.sources
            if source not in per_set
        ]

        def compile_one(job):
            source, folder, flags = job
            return self.compiler.compile(
                [source],
                output_dir=os.path.join(self.build_temp, folder),
                include_dirs=["cuda", "native"],
                extra_postargs=FLAGS + flags,
            )[0]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(compile_one, jobs))
        self.compiler.link_shared_object(
            objects,
            self.get_ext_fullpath(extension.name),
            extra_postargs=["-pthread", "-ldl"],
            target_lang="c++",
        )


sources = sorted(str(path) for path in Path("native").rglob("*.cpp"))
setup(
    ext_modules=[Extension("hashrand._native", sources, py_limited_api=True)],
    cmdclass={"build_ext": BuildPerInstructionSet},
)
