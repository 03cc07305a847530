# Each folder lists its own files in a Module.am.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -Isrc $(GLIB_CFLAGS) $(IMAGE_CFLAGS) $(GL_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra $(WERROR) -fno-math-errno -fno-trapping-math -pthread
AM_CXXFLAGS = -Wall -Wextra $(WERROR)

bin_PROGRAMS = ribtide
noinst_PROGRAMS =
EXTRA_PROGRAMS =
check_PROGRAMS =
check_SCRIPTS =
TESTS = $(check_PROGRAMS)
BUILT_SOURCES =
CLEANFILES = $(BUILT_SOURCES) $(EXTRA_PROGRAMS)
EXTRA_DIST = .ci/run bootstrap

libribtide_a_SOURCES =
nodist_libribtide_a_SOURCES =
ribtide_SOURCES =

# Vector code is written once, in *.simd.c, and built for each instruction set.
simd_sources =
AVX2_FLAGS = -march=x86-64-v3
AVX512_FLAGS = -march=x86-64-v4
noinst_LIBRARIES = libribtide.a libbaseline.a
libbaseline_a_SOURCES = $(simd_sources)
libbaseline_a_CFLAGS = $(AM_CFLAGS) -DSIMD_ISA=baseline
if X86_64
noinst_LIBRARIES += libavx2.a libavx512.a
libavx2_a_SOURCES = $(simd_sources)
libavx2_a_CFLAGS = $(AM_CFLAGS) -DSIMD_ISA=avx2 $(AVX2_FLAGS)
libavx512_a_SOURCES = $(simd_sources)
libavx512_a_CFLAGS = $(AM_CFLAGS) -DSIMD_ISA=avx512 $(AVX512_FLAGS)
endif

# Plain and vector code call each other, so the linker must see the archives more than once.
system_libraries = $(GLIB_LIBS) $(IMAGE_LIBS) $(OPENSUBDIV_LIBS) -lm
LDADD = $(noinst_LIBRARIES) $(noinst_LIBRARIES) $(noinst_LIBRARIES) $(system_libraries)
AM_LDFLAGS = -Wl,--as-needed

src/%.lex.c src/%.lex.h: src/%.l
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(FLEX) --header-file=src/$*.lex.h -o src/$*.lex.c $<
src/%.tab.c src/%.tab.h: src/%.y
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(BISON) -Wall $(WERROR) --header=src/$*.tab.h -o src/$*.tab.c $<

# Automake makes the parsers first only for `make` and `make check`, and not for `make ribtide` or `make bench`.
$(libribtide_a_OBJECTS): | $(BUILT_SOURCES)

include src/base/Module.am
include src/image/Module.am
include src/texture/Module.am
include src/compiler/Module.am
include src/shaders/Module.am
include src/compiler/range/Module.am
include src/compiler/kernel/Module.am
include src/compiler/vector/Module.am
include src/compiler/glsl/Module.am
include src/shading/Module.am
include src/geometry/Module.am
include src/rib/Module.am
include src/anim/Module.am
include src/scene/Module.am
include src/reyes/Module.am
include src/gl/Module.am
include src/output/Module.am
include src/compare/Module.am
include src/batch/Module.am
include src/preview/Module.am
include src/farm/Module.am
include src/cli/Module.am
include scenes/Module.am
include textures/Module.am
include docs/Module.am
include tests/Module.am
