# A made-up libnvidia-ml, in a folder of its own so that only tests that ask for it load it.

FAKE_NVML := $(BUILD)/tests/nvml/libnvidia-ml.so.1
$(FAKE_NVML): tests/nvml/nvml.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -shared $(LDFLAGS) $< -o $@

TEST_PROGRAMS += $(FAKE_NVML)
check: $(FAKE_NVML)
