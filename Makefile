PYTHON ?= python3
VENV ?= .venv
# On a Pi, lgpio and spidev come from the system's packages, so that nothing has to compile.
ON_A_PI := $(shell grep -qs 'Raspberry Pi' /proc/device-tree/model && echo --system-site-packages)
INSTALL := -m pip install --quiet --disable-pip-version-check --prefer-binary
ifndef CI
QUICKLY := -m 'not slow and not systemd'
# Most of what the tests' libraries hold is never imported.
LAZILY := --no-compile
endif

.PHONY: play install uninstall test test-systemd lint bench

play: $(VENV)/.play
	$(VENV)/bin/slappad play --open $(ARGS)

# For example: make install ARGS="--hotspot --tv"
install uninstall:
	@PYTHONPATH=hub $(PYTHON) -B -m slappad.appliance $@ . $(ARGS)

test: $(VENV)/.dev
	$(VENV)/bin/python -m pytest --numprocesses auto --dist loadgroup $(or $(ARGS),$(QUICKLY))

test-systemd: $(VENV)/.dev
	$(VENV)/bin/python -m pytest -m systemd tests/rig $(ARGS)

lint: $(VENV)/.dev node_modules/.installed
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict
	$(VENV)/bin/lint-imports --no-cache
	node_modules/.bin/tsc
	node_modules/.bin/biome check --error-on-warnings
	node tests/web/old-tv.js

# On a copy installed as a user's would be, not on the checkout.
bench:
	$(PYTHON) -m venv build/bench
	build/bench/bin/python $(INSTALL) '.[dev,lgpio]'
	build/bench/bin/python -m tests.bench $(ARGS)

node_modules/.installed: package.json
	@command -v npm >/dev/null || { echo 'Checking the JavaScript needs Node.js: sudo apt install npm' >&2; exit 1; }
	npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(ON_A_PI) $(VENV)

$(VENV)/.play: pyproject.toml $(VENV)/pyvenv.cfg
	$(VENV)/bin/python $(INSTALL) --editable .
	touch $@

$(VENV)/.dev: pyproject.toml $(VENV)/pyvenv.cfg
	$(VENV)/bin/python $(INSTALL) $(LAZILY) --editable '.[dev]'
	touch $@ $(VENV)/.play
