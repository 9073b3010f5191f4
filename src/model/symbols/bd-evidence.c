#include "symbols/bd-evidence.h"

#include "base/bd-tokens.h"

#define N_FIELDS (sizeof (BdEvidence) / sizeof (guint64))

char *
bd_evidence_format (const BdEvidence *self)
{
  GString *text = g_string_new (NULL);
  guint64 fields[N_FIELDS];

  memcpy (fields, self, sizeof fields);
  for (gsize i = 0; i < N_FIELDS; i++)
    g_string_append_printf (text, "%s%" G_GINT64_MODIFIER "x", i > 0 ? " " : "", fields[i]);

  return g_string_free (text, FALSE);
}

BdEvidence
bd_evidence_parse (const char *text)
{
  BdSlice rest = bd_slice_from_string (text);
  guint64 fields[N_FIELDS] = { 0 };
  BdEvidence evidence;
  guint64 value;

  for (gsize i = 0; i < N_FIELDS && bd_tokens_take_hex (&rest, &value); i++)
    fields[i] = value;

  memcpy (&evidence, fields, sizeof fields);
  return evidence;
}
