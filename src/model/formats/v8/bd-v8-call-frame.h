#pragma once

#include "io/json/bd-json.h"
#include "profile/bd-builder.h"

/* A function as V8 describes it, in CPU profiles, heap profiles and stack traces. */
typedef struct
{
  BdStringId name;
  BdStringId url;
  guint32 line; /* from 1; 0 if unknown */
  guint32 column;
  gboolean has_script;
  gboolean is_foreign; /* not from V8: without a script it is native code, and no built-in */
} BdV8CallFrame;

/* Reads the value of @key if it is part of a call frame, and else returns FALSE. @first_line is
 * the number that the file gives to the first line and the first column.
 */
gboolean bd_v8_call_frame_read_member (BdV8CallFrame *self,
                                       BdJson *json,
                                       BdBuilder *builder,
                                       BdSlice key,
                                       guint first_line);

/* Reads a `callFrame` object, which counts lines from 0. */
BdV8CallFrame bd_v8_call_frame_read (BdJson *json, BdBuilder *builder);

/* Tells whether this is the name of a tree's root, which stands for no function. */
gboolean bd_v8_call_frame_is_root (const BdV8CallFrame *self, const BdBuilder *builder);

BdFrameIndex bd_v8_call_frame_add (const BdV8CallFrame *self, BdBuilder *builder);
