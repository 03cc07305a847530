AC_INIT([Ribtide], [0.1.0], [], [ribtide])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST

AC_PROG_CC
AC_PROG_CXX
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_PROG([FLEX], [flex], [flex])
AC_CHECK_PROG([BISON], [bison], [bison])
AS_IF([test -z "$FLEX" || test -z "$BISON"], [AC_MSG_ERROR([flex and bison are needed])])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.74 gio-2.0])
PKG_CHECK_MODULES([IMAGE], [libtiff-4 >= 4.5 libisal OpenEXR >= 3.1 stb zlib])

# OpenSubdiv has no pkg-config file, and is C++ in a program that is linked as C.
AC_LANG_PUSH([C++])
AC_CHECK_HEADER([opensubdiv/version.h], [], [AC_MSG_ERROR([OpenSubdiv 3.4 or later is needed (Debian: libosd-dev)])])
AC_LANG_POP([C++])
AC_SUBST([OPENSUBDIV_LIBS], ["-losdCPU -lstdc++"])

dnl The contact sheet's font is built into the program, so that it is not needed where the program runs.
PKG_CHECK_VAR([GLIB_COMPILE_RESOURCES], [gio-2.0], [glib_compile_resources])
AC_ARG_VAR([FONT_FOLDER], [the folder that holds DejaVuSans.ttf])
: "${FONT_FOLDER:=$(find /usr/share/fonts /usr/local/share/fonts -name DejaVuSans.ttf -printf %h -quit 2>/dev/null)}"
AS_IF([test ! -f "$FONT_FOLDER/DejaVuSans.ttf"],
  [AC_MSG_ERROR([DejaVuSans.ttf is needed (Debian: fonts-dejavu-core); FONT_FOLDER can say where it is])])

dnl Only the headers are needed here. The libraries are loaded when a frame is drawn with OpenGL.
AC_ARG_WITH([opengl], [AS_HELP_STRING([--without-opengl], [leave the OpenGL renderer out])], [], [with_opengl=check])
AS_IF([test "$with_opengl" != no], [PKG_CHECK_MODULES([GL], [egl gl], [with_opengl=yes],
  [AS_IF([test "$with_opengl" = yes], [AC_MSG_ERROR([the EGL and OpenGL headers are needed])], [with_opengl=no])])])
AM_CONDITIONAL([OPENGL], [test "$with_opengl" = yes])

dnl The windows are a program of their own, so that ribtide itself needs no GUI library.
AC_ARG_WITH([gtk], [AS_HELP_STRING([--without-gtk], [leave the preview window out])], [], [with_gtk=check])
AS_IF([test "$with_gtk" != no], [PKG_CHECK_MODULES([GTK], [gtk4 >= 4.8], [with_gtk=yes],
  [AS_IF([test "$with_gtk" = yes], [AC_MSG_ERROR([GTK 4.8 or later is needed])], [with_gtk=no])])])
AM_CONDITIONAL([GTK], [test "$with_gtk" = yes])

AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CACHE_CHECK([for a Python with NumPy and Pillow, which some tests need], [ac_cv_path_PYTHON],
  [AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
    ["$ac_path_PYTHON" -c 'import numpy, PIL' 2>/dev/null && ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:],
    [ac_cv_path_PYTHON=python3])])
AC_SUBST([PYTHON], [$ac_cv_path_PYTHON])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([OpenGL: $with_opengl; preview window: $with_gtk])
