# The fake driver of the layer's tests. driver.h describes it.

FAKE_DRIVER := $(BUILD)/tests/libfake_driver.so $(BUILD)/tests/fake_driver.json
FAKE_OBJECTS := $(call objects,$(call sources,tests/driver))

$(FAKE_OBJECTS): private OBJECT_FLAGS := $(LAYER_FLAGS)
$(BUILD)/tests/libfake_driver.so: $(FAKE_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-z,nodelete $^ -o $@

$(BUILD)/tests/fake_driver.json: tests/driver/icd.json
	@mkdir -p $(@D)
	cp $< $@

TEST_PROGRAMS += $(FAKE_DRIVER)
