# `make test` runs the unit tests (cmocka), then the tests of the commands (pytest).

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call files,tests/unit,test_*.c))

.PHONY: test test-unit test-cli
.SECONDARY:
test: test-unit test-cli

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LDLIBS) -lcmocka

test-unit: $(UNIT_TESTS)
	@set -e; for test in $^; do $$test; done

test-cli: $(PROGRAM)
	TRACELITE=$(abspath $(PROGRAM)) $(PYTHON) -m pytest -q -n auto tests $(PYTEST_FLAGS)
