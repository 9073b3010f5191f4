#pragma once

#include <gio/gio.h>

#include "paint/flame/bd-diff-painter.h"

/* The settings of a comparison, and what a change to each of them calls for. */

typedef enum
{
  BD_COMPARE_TABLE,
  BD_COMPARE_FLAME,
  BD_COMPARE_STACKED,
  BD_COMPARE_CALLS,
  BD_COMPARE_PATH,
  BD_COMPARE_HEAP,
} BdCompareViewId;

typedef enum
{
  BD_COMPARE_FUNCTIONS,
  BD_COMPARE_LIBRARIES, /* this and the next two are in the order of BdGrouping */
  BD_COMPARE_CATEGORIES,
  BD_COMPARE_MARKERS,
  BD_COMPARE_GCS,
} BdCompareRows;

typedef enum
{
  BD_COMPARISON_DOCUMENT_SIDES = 1 << 0,   /* which documents are on them */
  BD_COMPARISON_DOCUMENT_REQUEST = 1 << 1, /* at once: whatever calls for a new comparison */
  BD_COMPARISON_DOCUMENT_RESULT = 1 << 2,
  BD_COMPARISON_DOCUMENT_MATCHES = 1 << 3,
  BD_COMPARISON_DOCUMENT_SELECTION = 1 << 4,
  BD_COMPARISON_DOCUMENT_LAYOUT = 1 << 5,
  BD_COMPARISON_DOCUMENT_CHOICES = 1 << 6, /* of what a view takes from the comparison */
  BD_COMPARISON_DOCUMENT_COLORS = 1 << 7,
  BD_COMPARISON_DOCUMENT_ALL = (1 << 8) - 1,
} BdComparisonDocumentChanges;

/* What the user has chosen about a comparison. Each field is a property of its document. */
typedef struct
{
  char *metric; /* an id; empty for the profiles' default */
  char *split;  /* as bd_split_parse() reads it; empty for none */
  BdFrameFilter frames;
  gboolean normalize;
  double threshold; /* in the metric's unit */
  double min_effect_percent;
  double false_alarms_percent;
  gboolean is_in_turns;

  BdCompareViewId view;
  gboolean shows_timelines;
  BdDiffColors colors;

  BdCompareRows rows;
  gboolean hides_noise;
  BdDiffMeasure measure;
  BdSideIndex widths;
  double run;      /* whose calls are aligned, counted from 1 */
  char *objective; /* empty for the likeliest */
  gboolean shows_brief_steps;
} BdCompareSettings;

/* Gives @klass a property for each setting, with the ids from 1 on, and returns the next id. */
guint bd_compare_settings_install (GObjectClass *klass);

void bd_compare_settings_get (const BdCompareSettings *self, guint id, GValue *value);

/* Returns what follows from the change, which is nothing for an unknown name. */
BdComparisonDocumentChanges
bd_compare_settings_set (BdCompareSettings *self, guint id, const GValue *value);

/* Takes back all that was chosen for particular files, through the properties of @document. The
 * colours stay.
 */
void bd_compare_settings_reset (gpointer document);
void bd_compare_settings_clear (BdCompareSettings *self);
