# libFuzzer targets. What they find, and the inputs they grow, stay in $(BUILD)/fuzz.

FUZZ_SECONDS ?= 600
FUZZ_PROGRAMS := trace filter inspection
FUZZ_FLAGS := -O1 -g -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION \
	-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

# Each search has a program, the longest input in bytes, and seeds.
FUZZERS := trace text runs filter inspection
fuzz_trace := trace 4096 tests/data/traces tests/data/mesa-drop-in/merged/city.rdc
fuzz_text := trace 4096 $(BUILD)/fuzz/text-seeds
fuzz_runs := trace 32768 $(BUILD)/fuzz/runs-seeds
fuzz_filter := filter 4096 tests/fuzz/filter-seeds
fuzz_inspection := inspection 8192 tests/data/results-inspected

$(FUZZ_PROGRAMS:%=$(BUILD)/fuzz-%): $(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o \
		$(BUILD)/obj/compare.a $(BUILD)/obj/common.a
	$(LINK) -fsanitize=fuzzer $^ $(COMPARE_LIBS) -o $@

.PHONY: fuzz fuzzers $(FUZZERS:%=fuzz-%)
fuzzers:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS) -fsanitize=fuzzer-no-link' \
		$(FUZZ_PROGRAMS:%=$(BUILD)/fuzz/fuzz-%)
	mkdir -p $(BUILD)/fuzz/text-seeds $(BUILD)/fuzz/runs-seeds
	cp tests/data/traces/text-form* $(BUILD)/fuzz/text-seeds
	awk -v folder=$(BUILD)/fuzz/runs-seeds -f tests/fuzz/runs.awk
fuzz: $(FUZZERS:%=fuzz-%)
$(FUZZERS:%=fuzz-%): fuzz-%: fuzzers
	@mkdir -p $(BUILD)/fuzz/$*
	$(BUILD)/fuzz/fuzz-$(word 1,$(fuzz_$*)) -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 \
		-max_len=$(word 2,$(fuzz_$*)) -dict=tests/fuzz/$(word 1,$(fuzz_$*)).dict \
		-print_final_stats=1 -artifact_prefix=$(BUILD)/fuzz/$*- \
		$(BUILD)/fuzz/$* $(wordlist 3,9,$(fuzz_$*))
