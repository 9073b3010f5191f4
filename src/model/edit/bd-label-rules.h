#pragma once

#include "base/bd-slice.h"
#include "edit/bd-label-template.h"

/* One `[[labels]]` or `[[auto_labels]]` table. One of the two arrays is empty. */
typedef struct
{
  char *name; /* or its template */
  guint line;
  GPtrArray *prefixes;  /* of strings */
  GPtrArray *templates; /* of BdLabelTemplate */
} BdLabelRule;

/* The rules of one file, in profiler-edit's TOML form. Immutable, so threads may share them. */
typedef struct
{
  char *source; /* what messages call them */
  gboolean is_starter_set;
  GPtrArray *rules; /* of BdLabelRule, in the order of the file */
} BdLabelRules;

/* The names of the sets in data/labels, which are built in. NULL-terminated. */
const char *const *bd_label_rules_get_starter_sets (void);

/* @source is the name of a starter set, "browsers" for all of them, or else a file. A bad rule is
 * a BD_ERROR_MALFORMED whose message starts with "SOURCE:LINE:COLUMN: ".
 */
BdLabelRules *bd_label_rules_load (const char *source, GError **error);
BdLabelRules *bd_label_rules_parse (const char *source, BdSlice text, GError **error);
void bd_label_rules_free (BdLabelRules *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdLabelRules, bd_label_rules_free)
