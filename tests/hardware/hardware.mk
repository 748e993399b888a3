# The hardware check: a folder, shaped like a prefix, that runs on another machine. See docs/hardware.md.

HARDWARE := $(BUILD)/hardware-check

# Linked statically, these libraries cannot reach a workload or its driver. glibc's stay shared.
statically = -Wl,-Bstatic $(filter-out -lm -ldl,$1) -Wl,-Bdynamic -ldl -lm
STANDALONE := $(BUILD)/obj/standalone
$(STANDALONE)/utc-gather: $(GATHER_OBJECTS) $(COMMON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $^ $(call statically,$(GATHER_LIBS)) -o $@
$(STANDALONE)/utc-compare: $(COMPARE_OBJECTS) $(COMMON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $^ $(call statically,$(COMPARE_LIBS)) -o $@

HARDWARE_PROGRAMS := $(STANDALONE)/utc-gather $(STANDALONE)/utc-compare $(SCENES)
HARDWARE_LIBRARY := $(addprefix tests/hardware/,measure.sh parts.sh json.awk scenes.txt) \
	tests/layer/spans.awk tests/layer/inspected.awk
CARRIED_PACKAGES := libgsl-dev libcsv-dev libjansson-dev libpng-dev zlib1g-dev libxxhash-dev

# Logs that a check has left in the folder stay.
.PHONY: hardware-check hardware-folder
hardware-folder: $(HARDWARE_PROGRAMS) layer
	rm -rf $(addprefix $(HARDWARE)/,bin lib share licences)
	install -D -t $(HARDWARE)/bin $(HARDWARE_PROGRAMS)
	install -D -m 644 -t $(HARDWARE)/lib $(LAYER) $(HARDWARE_LIBRARY)
	install -D -m 644 $(MANIFEST) $(MANIFEST:$(BUILD)/%=$(HARDWARE)/%)
	install tests/hardware/check $(HARDWARE)
	install -m 644 docs/hardware.md $(HARDWARE)
	{ git describe --always --dirty 2>/dev/null || echo unknown commit; } >$(HARDWARE)/lib/commit
	install -D -m 644 LICENSE $(HARDWARE)/licences/utc
	for file in $(wildcard $(CARRIED_PACKAGES:%=/usr/share/doc/%/copyright)); do \
		cp $$file $(HARDWARE)/licences/$$(basename $${file%-dev/*}) || exit; done
	for file in $(wildcard $(addprefix /usr/share/common-licenses/,GPL-3 LGPL-2.1)); do \
		cp $$file $(HARDWARE)/licences || exit; done
	glibc=$$(readelf -V $(HARDWARE_PROGRAMS) $(LAYER) | grep -o 'GLIBC_[0-9.]*[0-9]' | sort -V | tail -n 1); \
		sed "s/@GLIBC@/$${glibc#*_}/; s/@MACHINE@/$(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))/" \
		tests/hardware/README.in >$(HARDWARE)/README

hardware-check: hardware-folder
	@echo "Copy $(HARDWARE) to the machine with the GPU, and run ./check in it."
	@head -n 1 $(HARDWARE)/README

# Debian has the static libraries. Where they are missing, the folder's tests are skipped.
TEST_PROGRAMS += $(if $(filter /%,$(shell $(CC) -print-file-name=libgsl.a)),hardware-folder)
