// Stands in for Python's own pyconfig.h, the only one of its headers that depends on the platform.
// The stable ABI needs no more than this, so any Python's headers build for any target.

#ifndef Py_PYCONFIG_H
#define Py_PYCONFIG_H

#include <stdio.h>
#include <sys/types.h>

#define SIZEOF_INT __SIZEOF_INT__
#define SIZEOF_LONG __SIZEOF_LONG__
#define SIZEOF_LONG_LONG __SIZEOF_LONG_LONG__
#define SIZEOF_SIZE_T __SIZEOF_SIZE_T__
#define SIZEOF_VOID_P __SIZEOF_POINTER__
#define SIZEOF_WCHAR_T __SIZEOF_WCHAR_T__
#define HAVE_SSIZE_T 1
#define HAVE_WCHAR_H 1

#ifdef _WIN32
#define MS_WINDOWS
#define MS_WIN32
#define MS_WIN64
#define HAVE_DECLSPEC_DLL
#define Py_ENABLE_SHARED 1
#endif

#endif
