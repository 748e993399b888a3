# utc-scenes, the headless renderer behind the demo and the layer's tests.

SCENES := $(BUILD)/tests/utc-scenes
SCENE_OBJECTS := $(call objects,$(call sources,tests/apps))
SHADERS := $(patsubst %,$(BUILD)/gen/%.inc,$(wildcard tests/apps/shaders/*))

$(SHADERS): $(BUILD)/gen/%.inc: %
	@mkdir -p $(@D)
	glslangValidator --quiet -x -o $@ $< \
		--target-env $(if $(filter %.mesh %.rgen,$<),vulkan1.2,vulkan1.0)

$(SCENE_OBJECTS): | $(SHADERS)
# The fake driver looks gpu_own_call up.
$(SCENES): $(SCENE_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -Wl,--export-dynamic-symbol=gpu_own_call $^ $(VULKAN_LIBS) -o $@

TEST_PROGRAMS += $(SCENES)
LINT_NEEDS += $(SHADERS)

# Prints the values in a stored picture.
SHOW_PICTURE := $(BUILD)/tests/show-picture
$(SHOW_PICTURE): $(BUILD)/obj/tests/layer/show_picture.o $(BUILD)/obj/common.a
	@mkdir -p $(@D)
	$(LINK) $^ $(COMPARE_LIBS) -o $@
TEST_PROGRAMS += $(SHOW_PICTURE)
