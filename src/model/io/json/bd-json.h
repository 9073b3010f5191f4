#pragma once

#include "io/bd-input.h"
#include "io/json/bd-json-scanner.h"

/* A pull reader for JSON. The caller's control flow follows the document:
 *
 *   if (bd_json_enter_object (json))
 *     while (bd_json_next_member (json, &key))
 *       if (bd_slice_is (key, "ts"))
 *         time_ns = bd_json_read_scaled (json, 3, 0);
 *       else
 *         bd_json_skip (json);
 *
 * Each member or element must be consumed by exactly one call. Failures go to the input and are
 * sticky: loops end, and reads give their fallback. A slice is valid until the next call.
 */
typedef struct
{
  BdInput *input;
  const BdJsonScanner *scanner;

  /* private */
  gboolean at_first_item;
  char *scratch;
  gsize scratch_size;
} BdJson;

typedef enum
{
  BD_JSON_END, /* the input is exhausted or has failed */
  BD_JSON_NULL,
  BD_JSON_BOOLEAN,
  BD_JSON_NUMBER,
  BD_JSON_STRING,
  BD_JSON_ARRAY,
  BD_JSON_OBJECT,
  BD_JSON_OTHER, /* a byte that starts no value; it stays at BdInput.pos */
} BdJsonKind;

void bd_json_init (BdJson *self, BdInput *input);
void bd_json_clear (BdJson *self);

/* Skips white space and tells what comes next. */
BdJsonKind bd_json_peek (BdJson *self);

/* These consume a null and return FALSE for it. Any other kind of value is a failure. */
gboolean bd_json_enter_object (BdJson *self);
gboolean bd_json_enter_array (BdJson *self);

/* These return FALSE once they have consumed the closing bracket. */
gboolean bd_json_next_member (BdJson *self, BdSlice *key);
gboolean bd_json_next_element (BdJson *self);

/* Gives the decoded text, or the empty slice for null. It need not be valid UTF-8. */
BdSlice bd_json_read_string (BdJson *self);

/* Like bd_json_read_string(), but gives a number or boolean as it is written. This is for ids. */
BdSlice bd_json_read_text (BdJson *self);

/* These accept a number or a string that holds one, and give @fallback for null. A value that
 * does not fit is a failure. bd_json_read_scaled() multiplies by 10^@decimals without loss: 6
 * turns milliseconds into nanoseconds.
 */
gint64 bd_json_read_int (BdJson *self, gint64 fallback);
gint64 bd_json_read_scaled (BdJson *self, guint decimals, gint64 fallback);
double bd_json_read_double (BdJson *self, double fallback);

/* Accepts a number too, which is TRUE unless 0. Null is FALSE. */
gboolean bd_json_read_boolean (BdJson *self);

/* Skips a value of any size and depth. Inside it, only quotes and brackets are checked. */
void bd_json_skip (BdJson *self);

/* Skips what is left of the innermost object or array, with its closing bracket. */
void bd_json_leave (BdJson *self);

/* Like bd_json_skip(), but gives the value's text, which must fit the window's token limit. */
BdSlice bd_json_read_raw (BdJson *self);

/* Gives the text of the next object or array without consuming it. Gives the empty slice for any
 * other value, and for one that does not end within about @max_bytes.
 */
BdSlice bd_json_peek_container (BdJson *self, gsize max_bytes);

/* Fails unless only white space is left. */
void bd_json_expect_end (BdJson *self);

static inline gboolean
bd_json_failed (const BdJson *self)
{
  return bd_input_failed (self->input);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdJson, bd_json_clear)
