# build/ takes the shape of an install prefix, so the tools find the layer by one rule in both.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

ifneq ($(VULKAN_SDK),)
VULKAN_CFLAGS := -isystem $(VULKAN_SDK)/include
VULKAN_LIBS := -L$(VULKAN_SDK)/lib -Wl,-rpath,$(VULKAN_SDK)/lib
endif
VULKAN_LIBS += -lvulkan

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	$(if $(WERROR),-Werror)
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -I$(BUILD)/gen $(VULKAN_CFLAGS)
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -pthread -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed

GATHER_LIBS = $(shell $(PKG_CONFIG) --libs jansson libpng zlib libxxhash) -ldl -lm
COMPARE_LIBS = $(shell $(PKG_CONFIG) --libs gsl jansson libpng zlib libxxhash) -lcsv

sources = $(sort $(wildcard $(foreach dir,$1,$(dir)/*.c $(dir)/*/*.c $(dir)/*/*/*.c)))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)

COMMON_OBJECTS := $(call objects,$(call sources,common))
GATHER_OBJECTS := $(call objects,$(filter-out %/auditor.c,$(call sources,gather)))
COMPARE_OBJECTS := $(call objects,$(call sources,compare))
LAYER_OBJECTS := $(call objects,$(call sources,layer))

GATHER := $(BUILD)/bin/utc-gather
COMPARE := $(BUILD)/bin/utc-compare
LAYER := $(BUILD)/lib/libVkLayer_utc_trace.so
MANIFEST := $(BUILD)/share/vulkan/implicit_layer.d/VkLayer_utc_trace.json

.PHONY: all layer clean
all: layer $(GATHER) $(COMPARE)
layer: $(LAYER) $(MANIFEST)

# Rewritten only when the compiler or its flags differ, which then rebuilds everything.
FLAGS_STAMP := $(BUILD)/obj/flags
$(FLAGS_STAMP): export FLAGS := $(COMPILE) $(LINK)
$(FLAGS_STAMP): FORCE
	@mkdir -p $(@D)
	@printf '%s\n' "$$FLAGS" | cmp -s - $@ || printf '%s\n' "$$FLAGS" >$@
.PHONY: FORCE

$(BUILD)/obj/%.o: %.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE) $(OBJECT_FLAGS) -c $< -o $@

# The HTML report's page, as initialisers that C files include.
EMBEDDED := $(patsubst %,$(BUILD)/gen/%.inc,$(filter-out %.c %.h,$(wildcard compare/report/page/*)))
$(COMPARE_OBJECTS): | $(EMBEDDED)
$(BUILD)/gen/%.inc: %
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

# The library that makes a program load a kept build. utc-gather holds it as data.
$(BUILD)/obj/gather/host/mirror.o $(BUILD)/lint/gather/host/mirror.tidy: $(BUILD)/gen/auditor.inc
$(BUILD)/gen/auditor.inc: gather/host/auditor.c gather/host/mirror.h $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(WARNINGS) -O2 -fPIC -shared -s $< -o $(@D)/auditor.so
	od -An -v -tu1 $(@D)/auditor.so | sed 's/[0-9][0-9]*/&,/g' >$@

$(GATHER): $(GATHER_OBJECTS) $(COMMON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $^ $(GATHER_LIBS) -o $@

$(COMPARE): $(COMPARE_OBJECTS) $(COMMON_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $^ $(COMPARE_LIBS) -o $@

# nodelete: the loader unloads layers with each instance, and a second one must find our state.
# psabi: notes on how older i386 compilers aligned atomics, which never leave the layer.
LAYER_FLAGS := -fPIC -fvisibility=hidden -Wno-psabi
LAYER_LINK_FLAGS := -shared -Wl,-z,nodelete -Wl,-soname,$(notdir $(LAYER))
$(LAYER_OBJECTS): private OBJECT_FLAGS := $(LAYER_FLAGS)
$(LAYER): $(LAYER_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) $(LAYER_LINK_FLAGS) $^ -o $@

$(MANIFEST): json_manifests/VkLayer_utc_trace.json
	@mkdir -p $(@D)
	cp $< $@

clean:
	rm -rf $(BUILD)

include packaging/install.mk
include tests/tests.mk

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
