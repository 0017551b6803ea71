# The targets make their own environment in .venv. With PYTHON=... they use that interpreter's
# packages instead and install nothing.
ifeq ($(origin PYTHON),command line)
PACKAGE :=
ENVIRONMENT :=
FRAMEWORKS :=
else
PYTHON := .venv/bin/python
PACKAGE := .venv/package
ENVIRONMENT := .venv/installed
FRAMEWORKS := .venv/frameworks
endif

export PYTHONPATH := $(CURDIR)$(if $(PYTHONPATH),:$(PYTHONPATH))
NATIVE := hashrand/_native.abi3.so
WORKERS := -n auto --maxprocesses 8 --dist worksteal
OLDEST := build/oldest
REPORTS := build
# These use the frameworks if there are any. `make test test-frameworks` runs them only once.
IN_BOTH := tests/runtime/test_like.py tests/lazy/test_index_arrays.py tests/project/test_docs.py
LEFT_OUT := tests/frameworks $(if $(filter test-frameworks,$(MAKECMDGOALS)),$(IN_BOTH))

# An extra's packages by name: `pip install '.[test]'` would compile the extension again.
install_extra = $(PYTHON) -m pip install --quiet --no-compile \
  $$(sed -n '/^$(1) =/,/^[^ ]/s/^  *//p' setup.cfg)

.PHONY: demo setup test test-frameworks test-oldest test-gpu sanitize lint kernels bench accuracy \
  laws crush bigcrush aarch64 wheel notebooks results clean

demo: $(PACKAGE) $(NATIVE)
	$(PYTHON) examples/demo.py

setup: $(ENVIRONMENT) $(NATIVE)

.venv/package: setup.cfg
	test -x $(PYTHON) || python3 -m venv .venv
	$(PYTHON) -m pip install --quiet --no-compile --editable .
	sh tools/install_cuda_extra.sh $(PYTHON)
	touch $@ $(NATIVE)

.venv/installed: .venv/package
	$(call install_extra,test)
	touch $@

.venv/frameworks: .venv/installed
	$(call install_extra,frameworks)
	touch $@

# Each lower bound of NumPy and Dask becomes a pin. That NumPy has no wheel after Python 3.11.
$(OLDEST)/installed: setup.cfg
	python3 -m venv $(OLDEST)
	sed -En 's/^ +(numpy|dask)(\[array\])?>=/\1==/p' setup.cfg > $(OLDEST)/pins.txt
	$(OLDEST)/bin/python -m pip install --quiet --editable '.[test]' -r $(OLDEST)/pins.txt
	touch $@

$(NATIVE): setup.py $(shell find native cuda -type f) | $(PACKAGE)
	$(if $(PACKAGE),$(PYTHON) -m pip install --quiet 'setuptools>=70.1')
	$(PYTHON) setup.py --quiet build_ext --inplace
	touch $@

test: setup
	$(PYTHON) -m pytest -q $(WORKERS) $(addprefix --ignore=,$(LEFT_OUT)) $(ARGS)

test-frameworks: setup $(FRAMEWORKS)
	$(PYTHON) -m pytest -q $(WORKERS) tests/frameworks $(IN_BOTH) --require-frameworks $(ARGS)

test-oldest: setup $(OLDEST)/installed
	$(OLDEST)/bin/python -m pytest -q $(WORKERS) --ignore tests/frameworks $(ARGS)

test-gpu: setup
	$(PYTHON) -m pytest -q $(WORKERS) -m gpu --require-gpu $(ARGS)

sanitize: setup
	compute-sanitizer --tool memcheck --error-exitcode 1 $(PYTHON) tools/exercise_kernels.py
	compute-sanitizer --tool racecheck --error-exitcode 1 $(PYTHON) tools/exercise_kernels.py

lint: setup
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy
	$(PYTHON) -c 'from importlinter.cli import lint_imports_command as run; run()'
	$(PYTHON) tools/make_stubs.py --check
	$(PYTHON) tools/make_keyed.py --check
	$(PYTHON) tools/make_tables.py --check
	$(PYTHON) tools/performance_tables.py --check

kernels: $(PACKAGE) $(NATIVE)
	$(PYTHON) tools/compile_kernels.py $(ARGS)

bench: setup
	$(PYTHON) -m benchmarks $(ARGS)

accuracy: setup
	$(PYTHON) tools/measure_accuracy.py

crush: setup
	mkdir -p build
	status=0; for engine in philox md5; do \
	  $(PYTHON) tools/crush.py --engine $$engine --seed 1 \
	    --json build/crush-$$engine.json --force $(ARGS) || status=1; \
	done; exit $$status

# Hours of work, resumed from the reports in REPORTS. ARGS='--jobs 8' uses more cores.
bigcrush: setup
	mkdir -p $(REPORTS)
	status=0; for engine in philox md5; do \
	  $(PYTHON) tools/crush_by_test.py --engine $$engine --seed 1 \
	    --json $(REPORTS)/bigcrush-$$engine.json $(ARGS) || status=1; \
	done; exit $$status

aarch64: setup
	sh tools/check_aarch64.sh $(PYTHON)

wheel:
	sh tools/build_wheel.sh

notebooks: setup
	$(PYTHON) tools/run_notebooks.py

# After a change in docs/results.
results: setup
	$(PYTHON) tools/quality_tables.py
	$(PYTHON) tools/performance_tables.py
	$(PYTHON) tools/run_notebooks.py notebooks/4-speed-and-quality.ipynb

laws: setup
	HASHRAND_LAW_VALUES=100000000 $(PYTHON) -m pytest -q \
	  tests/generator/test_laws.py tests/generator/test_rows.py $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info $(NATIVE)
