# Man pages, completion, installing and the Debian package.

# ---- Generated from the option tables ----

# These are made by running the tools, so a cross build sets MANUALS to nothing.
TOOLS := utc-gather utc-compare
MANUALS ?= $(TOOLS:%=share/man/man1/%.1) share/man/man7/VK_LAYER_UTC_trace.7 \
	$(TOOLS:%=share/bash-completion/completions/%) $(TOOLS:%=share/zsh/site-functions/_%)
all: $(MANUALS:%=$(BUILD)/%)

generate = mkdir -p $(@D) && $< $1 >$@
$(BUILD)/share/man/man1/%.1: $(BUILD)/bin/%
	$(call generate,--generate man)
$(BUILD)/share/bash-completion/completions/%: $(BUILD)/bin/%
	$(call generate,--generate bash)
$(BUILD)/share/zsh/site-functions/_%: $(BUILD)/bin/%
	$(call generate,--generate zsh)
$(BUILD)/share/man/man7/VK_LAYER_UTC_trace.7: $(BUILD)/obj/layer-manual
	$(call generate)
$(BUILD)/obj/layer-manual: $(call objects,packaging/layer_manual.c) $(COMMON_OBJECTS)
	$(LINK) $^ $(GATHER_LIBS) -o $@

.PHONY: docs
docs: $(GATHER) $(COMPARE)
	packaging/flags-page $(BUILD)/bin >$(BUILD)/flags.md
	mv $(BUILD)/flags.md docs/flags.md

# ---- Installing ----

# The layer's folder below PREFIX. The manifest names it from its own, so a prefix can be moved.
# The dynamic linker reads $LIB as the library folder for the program's processor and word size.
LAYER_DIR ?= lib$(if $(MULTIARCH),/$(shell $(CC) -print-multiarch)/utc)
LAYER_PATH = ../../../$(if $(MULTIARCH),$$LIB/utc,$(LAYER_DIR))/$(notdir $(LAYER))
DOCS := LICENSE $(wildcard README.md CHANGELOG.md docs/*.* docs/*/*.*)

# Passed in the environment, where no character needs quoting. Not every shell expands PREFIX=~/x.
install install-layer uninstall: export ROOT = \
	$(DESTDIR)$(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))
# $(call put,MODE,FROM,TO,FILES)
put = for file in $4; do install -D -m $1 $2$$file "$$ROOT/$3$$file" || exit; done

.PHONY: install install-layer uninstall deb
install: all install-layer
	$(call put,755,$(BUILD)/,,$(TOOLS:%=bin/%))
	$(call put,644,$(BUILD)/,,$(MANUALS))
	$(call put,644,,share/doc/utc/,$(DOCS))

install-layer: layer
	$(call put,644,$(dir $(LAYER)),$(LAYER_DIR)/,$(notdir $(LAYER)))
	sed 's|\("library_path": *"\)[^"]*|\1$(LAYER_PATH)|' $(MANIFEST) | \
		install -D -m 644 /dev/stdin "$$ROOT/$(MANIFEST:$(BUILD)/%=%)"

uninstall:
	for file in $(TOOLS:%=bin/%) $(MANUALS) $(LAYER_DIR)/$(notdir $(LAYER)) \
		$(MANIFEST:$(BUILD)/%=%); do rm -f "$$ROOT/$$file" || exit; done
	rm -rf "$$ROOT/share/doc/utc"
	$(if $(MULTIARCH),rmdir "$$ROOT/$(LAYER_DIR)" 2>/dev/null || true)

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) -o all -o layer install DESTDIR=$(BUILD)/deb/debian/utc PREFIX=/usr MULTIARCH=1
	packaging/make-deb $(BUILD)/deb $(BUILD)
