# The tests again, each time with a build of its own: `make test-sanitized` under ASan and UBSan,
# and `make test-threads` under TSan.

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# A report must not pass for one of our own exit statuses.
SANITIZER_OPTIONS := ASAN_OPTIONS=exitcode=66 UBSAN_OPTIONS=exitcode=66:print_stacktrace=1 \
    LSAN_OPTIONS=suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0 G_SLICE=always-malloc

.PHONY: test-sanitized test-threads

test-sanitized:
	$(SANITIZER_OPTIONS) $(MAKE) test BUILD=$(BUILD)/asan CC=clang CFLAGS="-O1 -gline-tables-only $(SANITIZERS)" \
	    PYTEST_FLAGS="--sanitized $(PYTEST_FLAGS)"
