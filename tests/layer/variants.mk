# The layer, the scenes and the fake driver once more under each sanitizer, in builds of their own.

SANITIZE_asan := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_tsan := -fsanitize=thread
SANITIZED := sanitized-asan sanitized-tsan

.PHONY: $(SANITIZED) layer-rig starved-layer
layer-rig: layer $(SCENES) $(FAKE_DRIVER)
sanitized-asan: EXTRA_GOALS := starved-layer
$(SANITIZED): sanitized-%:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/$* CFLAGS='-O1 -g $(SANITIZE_$*)' \
		layer-rig $(EXTRA_GOALS)

# The layer's objects again, linked so that their allocations can be made to fail.
STARVED := $(BUILD)/starved
STARVED_CALLS := malloc calloc aligned_alloc reallocarray strndup pthread_create
starved-layer: $(LAYER:$(BUILD)/%=$(STARVED)/%) $(MANIFEST:$(BUILD)/%=$(STARVED)/%)
$(BUILD)/obj/tests/layer/starve.o: private OBJECT_FLAGS := $(LAYER_FLAGS)
$(STARVED)/lib/%.so: $(LAYER_OBJECTS) $(BUILD)/obj/tests/layer/starve.o
	@mkdir -p $(@D)
	$(LINK) $(LAYER_LINK_FLAGS) $(STARVED_CALLS:%=-Wl,--wrap=%) $^ -o $@
$(STARVED)/share/%.json: $(MANIFEST)
	@mkdir -p $(@D)
	cp $< $@

TEST_PROGRAMS += $(SANITIZED)
