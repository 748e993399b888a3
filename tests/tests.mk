# Tests, linters, benchmarks and fuzzers. Each tests/*/*.mk adds its programs to TEST_PROGRAMS.

# Archives let a test link just the modules it uses.
ARCHIVES := $(BUILD)/obj/compare.a $(BUILD)/obj/gather.a $(BUILD)/obj/layer.a $(BUILD)/obj/common.a
$(BUILD)/obj/common.a: $(COMMON_OBJECTS)
$(BUILD)/obj/compare.a: $(filter-out %/main.o,$(COMPARE_OBJECTS))
$(BUILD)/obj/gather.a: $(filter-out %/main.o,$(GATHER_OBJECTS))
$(BUILD)/obj/layer.a: $(LAYER_OBJECTS)
$(ARCHIVES):
	rm -f $@
	$(AR) rcs $@ $^

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(call objects,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
$(BUILD)/obj/unit.a: $(UNIT_SUPPORT)
	rm -f $@
	$(AR) rcs $@ $^
$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/obj/unit.a $(ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) $(filter-out $(NOT_LINKED),$^) $(COMPARE_LIBS) -lcmocka -o $@
# Both programs have a settings_init.
$(BUILD)/tests/unit/test_run: private NOT_LINKED := %/compare.a
# The layer and gather share names too.
$(BUILD)/tests/unit/test_layer_%: private NOT_LINKED := %/gather.a

TEST_PROGRAMS := $(UNIT_TESTS)
include $(wildcard tests/*/*.mk)

.PHONY: test test-programs
test-programs: all $(TEST_PROGRAMS)
test: test-programs
	UTC_BUILD=$(abspath $(BUILD)) tests/run $(TESTS)

# The quick part: what needs no Vulkan driver, browser or packaging tool, less the few long tests.
LONG_TESTS := $(patsubst %,unit/test_%.c,calibration cut history noise stopping)
.PHONY: check
check: all $(UNIT_TESTS)
	UTC_BUILD=$(abspath $(BUILD)) UTC_QUICK='$(LONG_TESTS)' tests/run unit cli

DEMO_RESULTS ?= $(BUILD)/demo
.PHONY: demo
demo: all $(SCENES)
	@rm -rf $(DEMO_RESULTS)/demo
	$(GATHER) --results $(DEMO_RESULTS) --name demo --frame-end submit \
		--alias default --alias optimised --env optimised:UTC_DEMO_OPTIMISED=1 -- $(SCENES) demo
	$(COMPARE) --results $(DEMO_RESULTS)

# Instrumenting through CC reaches the sanitized builds too. It breaks the few tests that look at
# the layer's symbols or limit file sizes, so failures do not stop the report.
.PHONY: coverage
coverage:
	[ ! -d $(BUILD)/coverage ] || find $(BUILD)/coverage -name '*.gcda' -delete
	-$(MAKE) BUILD=$(BUILD)/coverage CC='gcc --coverage -fprofile-update=atomic' CFLAGS='-O1 -g' \
		TESTS='unit cli layer' test
	gcovr --root . --exclude tests/ --exclude packaging/ --csv $(BUILD)/coverage/files.csv \
		$(BUILD)/coverage
	awk -F , 'NR > 1 { sub("/[^/]*$$", "", $$1); all[$$1] += $$2; run[$$1] += $$3 } END { \
		for (dir in all) printf "%-18s %5.1f %% of %d lines\n", dir, 100 * run[dir] / all[dir], all[dir] }' \
		$(BUILD)/coverage/files.csv | sort

# ---- Linters ----

LINTED := $(shell find common compare gather layer packaging tests -name '*.[ch]' | sort)
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/lint/%.tidy,$(filter %.c,$(LINTED)))
SHELL_SCRIPTS = $(shell grep -rlIE '^\#!.*(sh|bats)$$' . --exclude-dir=.git --exclude-dir=build \
	--exclude-dir=results --exclude='*.md') $(shell find tests -name '*.bash')

.PHONY: lint lint-format lint-layers lint-shell lint-script format
lint: lint-format lint-layers lint-shell lint-script $(TIDY_STAMPS)
lint-format:
	clang-format --dry-run -Werror $(LINTED)
lint-layers:
	tests/check-layers common $(patsubst %/LAYERS,%,$(wildcard */LAYERS))
lint-shell:
	shellcheck -x $(SHELL_SCRIPTS)
# NODE_PATH lets Debian's eslint run under a node from elsewhere.
lint-script:
	NODE_PATH=/usr/share/nodejs eslint --format unix compare/report/page tests
format:
	clang-format -i $(LINTED)

# clang-tidy compiles as it checks, so this is also the -Werror build with clang.
$(BUILD)/lint/%.tidy: %.c $(filter %.h,$(LINTED)) .clang-tidy | $(EMBEDDED) $(LINT_NEEDS)
	@mkdir -p $(@D)
	tests/tidy $< $(BASE_FLAGS) $(WARNINGS) -Werror
	@touch $@
