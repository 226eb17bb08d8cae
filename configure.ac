AC_PREREQ([2.69])
AC_INIT([noisefloor], [2.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([.aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
PKG_PROG_PKG_CONFIG

# GSL is linked without a BLAS of its own choosing: only the native worker may start BLAS threads.
PKG_CHECK_MODULES([CORE], [glib-2.0 >= 2.74 yaml-0.1 yajl >= 2.1 zlib gsl])
PKG_CHECK_MODULES([CURSES], [ncursesw])
PKG_CHECK_MODULES([BLAS], [openblas])
AC_CHECK_LIB([csv], [csv_parse], [CORE_LIBS="$CORE_LIBS -lcsv -lm"], [AC_MSG_ERROR([libcsv is needed])])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_ARG_VAR([PYTHON], [the Python that runs the tests and benchmarks; it needs pytest])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin:$PATH])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [SANITIZERS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZERS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
