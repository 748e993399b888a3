# Each script prints its figures beside their targets, and fails if it misses one.

CORPUS := $(BUILD)/tests/utc-corpus
$(CORPUS): $(BUILD)/obj/tests/bench/corpus.o $(BUILD)/obj/common.a
	@mkdir -p $(@D)
	$(LINK) $^ $(COMPARE_LIBS) -o $@

BENCHES ?= compare params gather layer turns
.PHONY: bench
bench: all $(CORPUS) $(SCENES)
	@status=0; for name in $(BENCHES); do \
		UTC_BUILD=$(abspath $(BUILD)) tests/bench/$$name.sh || status=1; \
	done; exit $$status
