#pragma once

#include "io/bd-toml.h"

/* The start of a function's name with `{variables}` in it, and the label that a match gives. */
typedef struct BdLabelTemplate BdLabelTemplate;

/* Fails at @place for an unknown modifier, or if @name uses a variable that @prefix does not
 * capture. */
BdLabelTemplate *
bd_label_template_new (const char *prefix, const char *name, BdTomlPlace place, GError **error);
void bd_label_template_free (BdLabelTemplate *self);

/* Returns the label for g_free(), and how much of @subject matched; or NULL. */
char *bd_label_template_match (const BdLabelTemplate *self, const char *subject, gsize *n_matched);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdLabelTemplate, bd_label_template_free)
