# The targets make their own environment in .venv. With PYTHON=... they use that interpreter's
# packages instead and install nothing.
ifeq ($(origin PYTHON),command line)
ENVIRONMENT :=
else
PYTHON := .venv/bin/python
ENVIRONMENT := .venv/installed
endif

export PYTHONPATH := $(CURDIR)$(if $(PYTHONPATH),:$(PYTHONPATH))
NATIVE := hashrand/_native.abi3.so

.PHONY: demo setup test test-gpu sanitize lint kernels bench accuracy crush clean

demo: setup
	$(PYTHON) examples/demo.py

setup: $(ENVIRONMENT) $(NATIVE)

.venv/installed: setup.cfg
	test -x $(PYTHON) || python3 -m venv .venv
	$(PYTHON) -m pip install --quiet --editable '.[test]'
	sh tools/install_cuda_extra.sh $(PYTHON)
	touch $@ $(NATIVE)

$(NATIVE): setup.py $(shell find cpu cuda/hashrand -type f) | $(ENVIRONMENT)
	$(PYTHON) setup.py --quiet build_ext --inplace
	touch $@

test: setup
	$(PYTHON) -m pytest -q $(ARGS)

test-gpu: setup
	$(PYTHON) -m pytest -q -m gpu --require-gpu $(ARGS)

sanitize: setup
	compute-sanitizer --tool memcheck --error-exitcode 1 $(PYTHON) tools/exercise_kernels.py
	compute-sanitizer --tool racecheck --error-exitcode 1 $(PYTHON) tools/exercise_kernels.py

lint: setup
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy
	$(PYTHON) tools/make_tables.py --check

kernels: setup
	$(PYTHON) tools/compile_kernels.py

bench: setup
	$(PYTHON) -m benchmarks $(ARGS)

accuracy: setup
	$(PYTHON) tools/measure_accuracy.py

crush: setup
	$(PYTHON) tools/crush.py --engine philox --seed 1 $(ARGS)
	$(PYTHON) tools/crush.py --engine md5 --seed 1 $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info $(NATIVE)
