#pragma once

#include <glib.h>

/* The path of a source file, as debug information records it. */

/* Resolves `.` and `..` without the file system, and leaves a relative path relative. */
char *bd_source_path_simplify (const char *path);
