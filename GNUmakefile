# 'make' builds build/xanno, and 'make help' lists the other targets.

VERSION := 0.3.0

BUILD ?= build
ifeq ($(origin prefix),command line)
PREFIX := $(prefix)
endif
PREFIX ?= /usr/local
bindir = $(PREFIX)/bin
datadir = $(PREFIX)/share
mandir = $(datadir)/man
docdir = $(datadir)/doc/xanno
prefix = $(PREFIX)
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
ifdef CROSS_COMPILE
CC := $(CROSS_COMPILE)gcc
AR := $(CROSS_COMPILE)ar
endif

ifeq ($(V),1)
step =
else
step = @printf '  %-5s %s\n' '$(1)' '$@';
MAKEFLAGS += --no-print-directory
endif

# The tests use every core, so a plain 'make check' builds on them all too. A -j still decides.
ifeq ($(MAKELEVEL) $(MAKECMDGOALS),0 check)
MAKEFLAGS += $(shell case "$$MAKEFLAGS" in (*j*) ;; (*) echo "-j$$(nproc)" ;; esac)
endif

# Only static functions pass vectors, so how an ABI would pass them does not matter.
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition -Wwrite-strings \
	-Wcast-qual -Wno-psabi $(if $(filter 1,$(WERROR)),-Werror)

# core/ and arch/ see ISO C alone; the rest sees POSIX and glibc too.
LANGUAGE := -std=c11 -I. -I$(BUILD)/embedded
SYSTEM := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DXANNO_VERSION='"$(VERSION)"'

CORE_SOURCES := $(sort $(wildcard core/*/*.c core/*/*/*.c arch/*.c arch/*/*.c))
ifdef FOREIGN
# Only what annotates a listing, which needs no library but libc.
RUNNER_SOURCES := $(sort $(wildcard $(addprefix runner/,os/*.c input/*.c view/*.c foreign/*.c))) \
	runner/commands/annotate.c runner/commands/batch.c
SYSTEM += -DFOREIGN_BUILD
else
RUNNER_SOURCES := $(sort $(filter-out runner/foreign/%,$(wildcard runner/*/*.c runner/*/*/*.c)))
PACKAGES := libdw libelf libzstd zlib libmd jansson inih ncursesw
LIBRARY_CFLAGS = $(shell $(PKG_CONFIG) --cflags $(PACKAGES))
LIBRARIES = $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -liberty
endif
CHECK_CFLAGS = $(shell $(PKG_CONFIG) --cflags check)
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(CORE_SOURCES) $(RUNNER_SOURCES))

UNIT_SOURCES := $(filter-out tests/unit/support.c,$(sort $(wildcard tests/unit/*.c)))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(filter-out %/mutations.c,$(wildcard tests/tools/*.c)))
FUZZ_TARGETS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
EMBEDDED := $(patsubst %,$(BUILD)/embedded/%.inc,$(wildcard $(addprefix core/render/page/*.,css html js)))

# runner/commands/hosts.c lists the same.
HOSTS := s390x aarch64 alpha powerpc
FOREIGN_CFLAGS ?= -O2
# A static Alpha program crashes at its start if the linker relaxes it.
FOREIGN_LDFLAGS_alpha := -Wl,--no-relax

# The program finds its corpus from its own path, so that an installed tree may be moved.
DATA_FROM_BIN = $(shell realpath -m --relative-to='$(DESTDIR)$(bindir)' '$(DESTDIR)$(datadir)')

XANNO := $(BUILD)/xanno
export XANNO_BUILD := $(abspath $(BUILD))

all: $(XANNO) ## build the program

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' GNUmakefile | expand -t 16

# Building

$(XANNO): $(BUILD)/runner/main.o $(BUILD)/libxanno.a
	$(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(LDLIBS)

$(BUILD)/libxanno.a: $(LIBRARY_OBJECTS) $(BUILD)/members
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $(LIBRARY_OBJECTS)

$(BUILD)/runner/%.o $(BUILD)/tests/%.o: private LANGUAGE += $(SYSTEM) $(LIBRARY_CFLAGS)
$(BUILD)/tests/unit/%.o: private LANGUAGE += $(CHECK_CFLAGS)
$(BUILD)/%.o: %.c $(BUILD)/settings | $(EMBEDDED)
	@mkdir -p $(@D)
	$(call step,CC) $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# A file's bytes, as the initialiser of an array.
$(BUILD)/embedded/%.inc: %
	@mkdir -p $(@D)
	$(call step,EMBED) od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

# These change only with their contents: new flags rebuild everything, and a removed source relinks.
remember = @mkdir -p $(@D); echo '$(subst ',,$(1))' | cmp -s - $@ || echo '$(subst ',,$(1))' >$@
$(BUILD)/settings: FORCE
	$(call remember,$(VERSION) $(CC) $(WARNINGS) $(LIBRARY_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))
$(BUILD)/embedded/data_folder.inc: FORCE
	$(call remember,"$(DATA_FROM_BIN)/xanno")
$(BUILD)/runner/corpus/corpus.o lint: $(BUILD)/embedded/data_folder.inc
$(BUILD)/members: FORCE
	$(call remember,$(LIBRARY_OBJECTS))

$(UNIT_TESTS): %: %.o $(BUILD)/tests/unit/support.o $(BUILD)/libxanno.a
	$(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) \
		$(shell $(PKG_CONFIG) --libs check) $(LDLIBS)

$(BUILD)/tests/tools/mutate_output: $(BUILD)/tests/tools/mutations.o
$(TEST_TOOLS) $(FUZZ_TARGETS): %: %.o $(BUILD)/libxanno.a
	$(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(BUILD)/libxanno.a \
		$(LIBRARIES) $(LDLIBS)

# Without its compiler a host has no build, not even a stale one, and 'xanno hosts' says so.
$(HOSTS:%=host-%): host-%:
	@if command -v $*-linux-gnu-gcc >/dev/null; then \
		$(MAKE) FOREIGN=1 BUILD=$(BUILD)/$* CC=$*-linux-gnu-gcc AR=$*-linux-gnu-ar \
			CFLAGS='$(FOREIGN_CFLAGS)' CPPFLAGS= LDLIBS= \
			LDFLAGS='-static $(FOREIGN_LDFLAGS_$*)'; \
	else rm -f $(BUILD)/$*/xanno; fi

hosts: $(HOSTS:%=host-%) ## cross-build the program for the foreign hosts

tests: $(XANNO) $(UNIT_TESTS) $(TEST_TOOLS)
fuzzers: $(FUZZ_TARGETS)

clean: ## remove the build folder
	rm -rf $(BUILD)

# scripts/setup puts its tools under build/, whatever BUILD is.
distclean: clean ## remove the build folder, and the tools that scripts/setup fetched
	rm -rf build

# Checking

check: $(XANNO) $(UNIT_TESTS) hosts ## run the unit tests, command-line tests, goldens and foreign hosts
	@tests/run $(UNIT_TESTS) tests/cli/*.sh goldens hosts

check-hosts: $(XANNO) hosts ## compare the foreign hosts with this one
	$(XANNO) hosts

check-perf-hosts: $(XANNO) ## compare Debian's perf on foreign hosts with this host's
	$(XANNO) hosts --perf perf

check-slow: tests hosts ## run the tests that are too slow for 'make check'
	@tests/run tests/slow/*.sh

sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized tests \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

check-sanitized: sanitized ## run the tests under ASan and UBSan
	@XANNO_BUILD=$(XANNO_BUILD)/sanitized tests/run \
		$(UNIT_SOURCES:%.c=$(BUILD)/sanitized/%) tests/cli/*.sh goldens

REAL_CHECKS := run-check-real run-check-references run-check-notes
check-real: $(REAL_CHECKS) ## verify Debian's libraries for each architecture
$(REAL_CHECKS): run-%: $(XANNO)
	scripts/$*

check-native: $(XANNO) host-s390x host-aarch64 ## compare with the foreign hosts' own objdump
	scripts/check-native

check-kernel: $(XANNO) ## boot Debian's kernels, and read their oopses and recordings
	scripts/boot-kernel
	@tests/run tests/kernel/*.sh

check-newest: $(XANNO) ## sweep with Debian trixie's and sid's binutils and LLVM
	scripts/check-newest

check-browser: $(XANNO) ## test the HTML page in Chromium and Firefox
	tests/browser/run
	tests/browser/run --firefox

mutate-source: $(XANNO)
	@COMPILE='$(CC) $(subst ','\'',$(LANGUAGE) $(SYSTEM)) $(LIBRARY_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)' \
		LINK='$(LIBRARIES) $(LDLIBS)' tests/tools/mutate-source

mutate: mutate-source $(BUILD)/tests/tools/mutate_output $(BUILD)/tests/tools/mutate ## plant faults that the judge and the tests must notice
	$(word 2,$^)
	PATH="$$PATH:$(XANNO_BUILD)/tools/bin" $(word 3,$^)

fuzz: ## run libFuzzer on each reader, for FUZZ_SECONDS in all
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang LDFLAGS=-fsanitize=fuzzer fuzzers \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	scripts/fuzz $(FUZZ_SECONDS)

bench: $(XANNO) $(BUILD)/tests/tools/stopwatch ## time the program beside objdump
	scripts/bench

lint: $(EMBEDDED) ## run clang-format, clang-tidy, shellcheck, mypy and Biome
	scripts/lint $(LANGUAGE) $(SYSTEM) $(LIBRARY_CFLAGS) $(CHECK_CFLAGS)

# Keeping the corpus

bless: $(XANNO) ## write the goldens (of CASES='PATTERN...')
	set -f; $(XANNO) bless $(CASES)

regen: $(XANNO) ## add the listings of OBJDUMP=PROG
	set -f; $(XANNO) regen --objdump '$(or $(OBJDUMP),objdump)' $(CASES)

bisect: $(XANNO) ## find the commit between GOOD=REV and BAD=REV that changed the output
	set -f; $(XANNO) bisect '$(or $(GOOD),$(error give GOOD=REV))' '$(or $(BAD),HEAD)' $(CASES)

corpus: ## rebuild the corpus's objects from their sources
	set -f; scripts/rebuild-corpus $(CASES)

# Installing

DATA = $(DESTDIR)$(datadir)/xanno
COMPLETION = $(DESTDIR)$(datadir)/bash-completion/completions/xanno
MAN_PAGE = $(DESTDIR)$(mandir)/man1/xanno.1
MANUAL := README.md $(wildcard docs/*.md docs/*.png docs/*.sh)
DIST := xanno-$(VERSION)

man: $(XANNO) ## write the program's options into docs/xanno.1
	scripts/update-man $(XANNO) docs/xanno.1

# Without the objects perf shows other faults, so its baselines are left out with them.
# runner/corpus/corpus.h has the name of the file that says that they were.
install: $(XANNO) ## install the program, its manual and the corpus under PREFIX (or prefix)
	$(if $(filter-out yes no,$(CORPUS_OBJECTS)),$(error CORPUS_OBJECTS is yes or no))
	install -D -m 755 $(XANNO) '$(DESTDIR)$(bindir)/xanno'
	install -D -m 644 docs/xanno.1 '$(MAN_PAGE)'
	sed -i 's|/usr/local/share/doc/xanno|$(docdir)|; t; s|/usr/local/share|$(datadir)|' '$(MAN_PAGE)'
	install -D -m 644 scripts/completion.bash '$(COMPLETION)'
	sed -i 's|\.\./share/|$(DATA_FROM_BIN)/|' '$(COMPLETION)'
	install -D -m 644 -t '$(DESTDIR)$(docdir)' README.md
	install -D -m 644 -t '$(DESTDIR)$(docdir)/docs' $(filter docs/%,$(MANUAL))
	rm -rf '$(DATA)'
	install -d '$(DATA)'
	cp -R corpus golden '$(DATA)'
ifeq ($(CORPUS_OBJECTS),no)
	rm -r '$(DATA)'/corpus/*/*/object '$(DATA)/golden/perf'
	echo 'This corpus was installed without its ELF files.' >'$(DATA)/without-objects'
endif
	chmod -R u=rwX,go=rX '$(DATA)'

uninstall: ## remove what 'make install' installed
	rm -rf '$(DESTDIR)$(bindir)/xanno' '$(MAN_PAGE)' '$(COMPLETION)' '$(DATA)'
	rm -f $(foreach page,$(MANUAL),'$(DESTDIR)$(docdir)/$(page)')
	[ ! -d '$(DESTDIR)$(docdir)/docs' ] || \
		rmdir --ignore-fail-on-non-empty '$(DESTDIR)$(docdir)/docs' '$(DESTDIR)$(docdir)'

# The tarball lists its files in MANIFEST, so that it can be packed again without git. Every file
# gets the last commit's time, and nothing of the umask, the owner or the clock goes in.
dist: ## pack the tracked files as build/xanno-VERSION.tar.gz
	@mkdir -p $(BUILD)
	if [ -f MANIFEST ]; then cp -p MANIFEST $(BUILD); else \
		git ls-files --error-unmatch . >$(BUILD)/MANIFEST && \
		touch -d "@$$(git log -1 --format=%ct)" $(BUILD)/MANIFEST; fi
	tar --create --file $(BUILD)/$(DIST).tar.gz --use-compress-program='gzip -n' --format=gnu \
		--transform 's,^,$(DIST)/,S' --mtime=$(abspath $(BUILD))/MANIFEST --mode=a-st,u=rwX,go=rX \
		--owner=0 --group=0 --numeric-owner --hard-dereference --no-recursion \
		--files-from $(BUILD)/MANIFEST -C $(BUILD) MANIFEST

FORCE:
.PHONY: all help hosts $(HOSTS:%=host-%) tests fuzzers clean distclean check check-hosts check-slow \
	sanitized check-sanitized check-real check-native check-kernel check-newest check-browser mutate fuzz bench lint \
	$(REAL_CHECKS) check-perf-hosts mutate-source bless regen bisect corpus man install uninstall dist FORCE
.DELETE_ON_ERROR:
.SUFFIXES:
.SECONDARY: $(EMBEDDED)

-include $(wildcard $(foreach top,core arch runner tests,$(addprefix $(BUILD)/$(top)/,*.d */*.d */*/*.d)))
