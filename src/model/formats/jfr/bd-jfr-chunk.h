#pragma once

#include "formats/jfr/bd-jfr-types.h"
#include "profile/bd-builder.h"

/* A flight recording is a run of chunks, each complete in itself. Besides events, a chunk has the
 * metadata that declares their types, and pools of the constants that they refer to by key:
 * threads, stacks, methods and texts. Both may come after the events, so a chunk is held whole in
 * memory.
 *
 * Constants are only located at first. Most are never used, and the rest are decoded once.
 */

/* What a constant has been turned into. */
typedef enum
{
  BD_JFR_AS_TEXT,
  BD_JFR_AS_CLASS_NAME,
  BD_JFR_AS_JAVA_NAME,
  BD_JFR_AS_FRAME,
  BD_JFR_AS_STACK,
  BD_JFR_AS_TRACK,
  BD_JFR_AS_TID,
  BD_JFR_N_USES,
} BdJfrUse;

typedef struct
{
  const BdJfrType *type;
  guint32 offset;
  guint32 results[BD_JFR_N_USES]; /* each is BD_JFR_UNDECODED at first */
  gboolean is_truncated;          /* for a stack that is decoded */
} BdJfrConstant;

#define BD_JFR_UNDECODED (BD_NONE - 1)

/* Set the first two fields, and zero the rest. */
typedef struct
{
  BdInput *input;
  BdBuilder *builder;

  BdRange range;
  BdJfrTypes types;
  BD_COLUMN (BdJfrConstant) constants;
  unsigned long n_undeclared; /* events of no declared type, in all chunks so far */

  /* private */
  guint64 file_offset;
  guint64 start_ticks;
  guint64 ticks_per_second;
  gboolean is_unfinished;
  BdByteColumn bytes;
  BdIdMap constant_indexes; /* by type id and key */
  GString *text;
} BdJfrChunk;

/* Replaces the chunk with the input's next. Returns FALSE at the end or on failure. Of a chunk that
 * is cut short it keeps what the JVM had flushed whole, and fails the input too.
 */
gboolean bd_jfr_chunk_read_next (BdJfrChunk *self);
void bd_jfr_chunk_clear (BdJfrChunk *self);

typedef void (*BdJfrEventFunc) (gpointer user_data, BdJfrKind kind, const BdJfrObject *event);

/* Calls @func with each event whose kind is from @first to @last. Returns the kinds of all events,
 * each as a bit.
 */
guint64 bd_jfr_chunk_walk (BdJfrChunk *self,
                           BdJfrKind first,
                           BdJfrKind last,
                           BdJfrEventFunc func,
                           gpointer user_data);

/* Returns NULL if the field is absent or is no key, or if its key stands for null. */
BdJfrConstant *
bd_jfr_chunk_find_constant (const BdJfrChunk *self, const BdJfrObject *object, BdJfrName name);
void
bd_jfr_chunk_unpack (const BdJfrChunk *self, const BdJfrConstant *constant, BdJfrObject *object);

/* Returns a field that is a string, or a key of a constant that only wraps one. Otherwise 0. */
BdStringId bd_jfr_chunk_get_text (BdJfrChunk *self, const BdJfrObject *object, BdJfrName name);

/* Converts a field that is a number of ticks. The result is not negative. */
gint64 bd_jfr_chunk_get_duration (const BdJfrChunk *self, const BdJfrObject *event, BdJfrName name);

/* Returns when @event began and ended, in nanoseconds since 1970. */
BdRange bd_jfr_chunk_get_range (const BdJfrChunk *self, const BdJfrObject *event);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdJfrChunk, bd_jfr_chunk_clear)
