# libFuzzer targets. What they find, and the inputs they grow, stay in $(BUILD)/fuzz.

FUZZ_SECONDS ?= 600
FUZZERS := trace filter
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
fuzz_seeds_trace := tests/data/traces tests/data/mesa-drop-in/merged/city.rdc
fuzz_seeds_filter := tests/fuzz/filter-seeds

$(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/compare.a $(BUILD)/obj/common.a
	$(LINK) -fsanitize=fuzzer $^ $(COMPARE_LIBS) -o $@

.PHONY: fuzz fuzzers $(FUZZERS:%=fuzz-%)
fuzzers:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS) -fsanitize=fuzzer-no-link' \
		$(FUZZERS:%=$(BUILD)/fuzz/fuzz-%)
fuzz: $(FUZZERS:%=fuzz-%)
$(FUZZERS:%=fuzz-%): fuzz-%: fuzzers
	@mkdir -p $(BUILD)/fuzz/$*
	$(BUILD)/fuzz/$@ -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=10 -verbosity=0 \
		-print_final_stats=1 -dict=tests/fuzz/$*.dict -artifact_prefix=$(BUILD)/fuzz/$*- \
		$(BUILD)/fuzz/$* $(fuzz_seeds_$*)
