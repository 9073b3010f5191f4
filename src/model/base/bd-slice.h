#pragma once

#include <glib.h>
#include <string.h>

/* Borrowed bytes, not terminated. */
typedef struct
{
  const char *data;
  gsize len;
} BdSlice;

#define BD_SLICE_EMPTY ((BdSlice){ "", 0 })

/* An initializer, for static tables. */
#define BD_SLICE_LITERAL(text)                                                                     \
  {                                                                                                \
    text, sizeof (text) - 1                                                                        \
  }

static inline BdSlice
bd_slice_from_string (const char *string)
{
  return (BdSlice){ string, strlen (string) };
}

static inline BdSlice
bd_slice_between (const char *start, const char *end)
{
  return (BdSlice){ start, (gsize) (end - start) };
}

static inline const char *
bd_slice_end (BdSlice self)
{
  return self.data + self.len;
}

static inline gboolean
bd_slice_equal (BdSlice self, BdSlice other)
{
  return self.len == other.len && memcmp (self.data, other.data, other.len) == 0;
}

/* With a literal this compiles to a few integer comparisons, so a chain of calls is the way to
 * dispatch on a key.
 */
G_ALWAYS_INLINE static inline gboolean
bd_slice_is (BdSlice self, const char *string)
{
  return self.len == strlen (string) && memcmp (self.data, string, strlen (string)) == 0;
}

static inline gboolean
bd_slice_has_prefix (BdSlice self, const char *prefix)
{
  return self.len >= strlen (prefix) && memcmp (self.data, prefix, strlen (prefix)) == 0;
}

static inline gboolean
bd_slice_has_suffix (BdSlice self, const char *suffix)
{
  gsize len = strlen (suffix);

  return self.len >= len && memcmp (bd_slice_end (self) - len, suffix, len) == 0;
}

/* Returns the first occurrence of @needle, or NULL. */
static inline const char *
bd_slice_find (BdSlice self, const char *needle)
{
  /* A zeroed slice has no data, which memmem() does not allow. */
  return self.data != NULL ? memmem (self.data, self.len, needle, strlen (needle)) : NULL;
}

/* Leaves out ASCII white space at both ends. */
static inline BdSlice
bd_slice_trim (BdSlice self)
{
  while (self.len > 0 && g_ascii_isspace (self.data[0]))
    self = (BdSlice){ self.data + 1, self.len - 1 };
  while (self.len > 0 && g_ascii_isspace (self.data[self.len - 1]))
    self.len--;

  return self;
}

static inline char *
bd_slice_dup (BdSlice self)
{
  return g_strndup (self.data, self.len);
}
