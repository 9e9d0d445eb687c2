PREFIX ?= /usr/local
SYSCONFDIR ?= /etc
# Debian's name for the package's architecture. On x86-64, arm64 can be cross-built.
NATIVE_ARCH := $(shell dpkg --print-architecture 2>/dev/null)
ARCH := $(NATIVE_ARCH)
# Where the files of other Debian releases are kept.
export LAMINA_ROOTS ?= $(CURDIR)/.build/roots
# Leaving out the information for debuggers shortens a build. `make build SWIFT_FLAGS=` keeps it.
SWIFT_FLAGS ?= -debug-info-format none
# Two Swift builds cannot use one folder at the same time.
SWIFT_TEST := swift test --scratch-path .build/unit $(SWIFT_FLAGS)
PYTEST := /usr/bin/python3 -m pytest
FIRST_HALF := $(wildcard Tests/EndToEnd/test_[a-l]*.py)

.PHONY: build demo test test-unit test-end-to-end test-system lint install deb bench fuzz soak sanitize clean help
.PHONY: build-arm64 test-arm64 test-boards test-wayland test-first-half test-second-half

build: ## Build laminad, laminactl and lamina-player in .build/release
	@scripts/setup.sh build
	swift build -c release --static-swift-stdlib $(SWIFT_FLAGS)

build-arm64: ## Cross-build them for arm64 in .build/arm64/release
	@scripts/setup.sh arm64
	scripts/arm64.sh build

demo: build ## Show four example products on a free display, or else save pictures of them
	@scripts/setup.sh demo
	@scripts/demo.sh

# A job keeps at most about one core busy, and tests on the real clock often wait, so three jobs suit two cores.
test: ## Run every test
	@scripts/setup.sh build test system deb
	@$(MAKE) --no-print-directory --jobs=3 --output-sync=target test-system test-unit test-first-half test-second-half

test-unit: ## Run the Swift tests
	@scripts/setup.sh build test
	$(SWIFT_TEST)

test-end-to-end: build ## Test the programs through the socket and the renderer
	@scripts/setup.sh test
	$(PYTEST) Tests/EndToEnd

# `make test` runs the end-to-end tests as two jobs, so that neither core idles at the end.
test-first-half: build
	$(PYTEST) $(FIRST_HALF)

test-second-half: build
	$(PYTEST) Tests/EndToEnd $(FIRST_HALF:%=--ignore=%)

# It makes the package itself, so that `make test` starts this long job before the short ones.
test-system: build ## Boot the package in QEMU
	@scripts/setup.sh test system deb
	scripts/build-deb.sh $(NATIVE_ARCH)
	$(PYTEST) Tests/System

test-arm64: build-arm64 ## Run the Swift tests and the pixel tests on an emulated arm64 CPU
	@scripts/setup.sh test
	scripts/arm64.sh test-unit
	scripts/arm64.sh test-drawing

test-boards: deb ## Boot the package in Debian 13, also on a display with real vblank
	@scripts/setup.sh test system boards
	$(PYTEST) Tests/Boards

test-wayland: build ## Run the Wayland conformance suite, wlcs
	@scripts/setup.sh test wlcs
	Tests/Wayland/run_wlcs.py

lint: ## Check the imports and format of Swift, and lint shell, Python and JavaScript
	@scripts/setup.sh build test lint
	@scripts/lint.sh

# Under sudo, swift is seldom on the path; `make build` has then been run before.
install: $(if $(shell command -v swift),build) ## Install under PREFIX (/usr/local), within DESTDIR
	DESTDIR="$(DESTDIR)" PREFIX="$(PREFIX)" SYSCONFDIR="$(SYSCONFDIR)" scripts/install.sh

deb: $(if $(filter-out $(NATIVE_ARCH),$(ARCH)),build-$(ARCH),build) ## Build the Debian packages in .build; ARCH=arm64 cross-builds
	@scripts/setup.sh deb
	scripts/build-deb.sh $(ARCH)

bench: build ## Measure speed, beside Qt Quick if that is installed
	@scripts/setup.sh test bench
	/usr/bin/python3 Tests/Benchmarks/run.py

fuzz: build ## Fuzz the parsers and the protocol at length
	@scripts/setup.sh test
	LAMINA_FUZZ_ROUNDS=$${LAMINA_FUZZ_ROUNDS:-200000} $(SWIFT_TEST) --filter Fuzz
	LAMINA_FUZZ_SEEDS=$${LAMINA_FUZZ_SEEDS:-300} $(PYTEST) Tests/EndToEnd/test_fuzz.py Tests/EndToEnd/test_lottie_fuzz.py

soak: build ## Watch memory and descriptors over a million commits
	@scripts/setup.sh test
	LAMINA_SOAK=1 $(PYTEST) --capture=no Tests/EndToEnd/test_soak.py

sanitize: ## Run the tests under AddressSanitizer and ThreadSanitizer
	@scripts/setup.sh build test
	scripts/sanitize.sh address
	scripts/sanitize.sh thread

clean: ## Remove everything that was built or downloaded
	rm -rf .build

help: ## List these targets
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-16s %s\n", $$1, $$2 }' Makefile
