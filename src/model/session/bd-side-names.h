#pragma once

#include "analysis/compare/bd-change.h"

/* Names the sides of a comparison by what tells their files apart:
 *
 *   A                          B                           names
 *   old.json                   new.json                    old.json, new.json
 *   v4/run1.json, v4/run2...   v15/run1.json, v15/run2...  v4, v15
 *   app-v4-1.txt, app-v4-2...  app-v15-1.txt, ...          v4, v15
 *   a1.txt, a2.txt             b1.txt, b2.txt              a, b
 *
 * Where nothing does, a side is its first file and the number of the others.
 */

/* @paths are NULL-terminated, not empty, and in the file system's encoding. The name is printable.
 */
char *bd_side_dup_name (const char *const *const paths[BD_N_SIDES], BdSideIndex side);
