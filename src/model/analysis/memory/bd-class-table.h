#pragma once

#include "analysis/memory/bd-allocations.h"

/* The table that says which classes of object were allocated, and by whom. */

typedef struct
{
  BdStringId name;          /* of the class; 0 where the file names none */
  BdFunctionIndex function; /* BD_NONE in the row of the class itself */
  BdCategoryIndex category;
  double bytes;
  double count;
  double magnitude; /* the bytes of its functions, without their signs */

  guint32 parent; /* a function's class, or BD_NONE */
  guint32 first_child;
  guint32 n_children;
} BdClassRow;

/* Allocations by the class of their objects, and within a class by the function that made them. */
typedef struct
{
  BdClassRow *rows; /* the classes, and then the functions of each; heaviest first */
  guint32 n_rows;
  guint32 n_classes;
} BdClassTable;

/* Whether any allocation in @metric has a class. */
gboolean bd_class_table_is_available (const BdProfile *profile, BdMetricIndex metric);

/* Answers @query in the metrics of @pair, which has bytes. */
BdClassTable *bd_class_table_new (const BdProfile *profile,
                                  const BdQuery *query,
                                  BdMetricPair pair,
                                  GCancellable *cancellable,
                                  GError **error);
void bd_class_table_free (BdClassTable *self);

/* The class's name, or a word for none. It is borrowed. */
const char *bd_class_row_get_name (const BdClassRow *self, const BdProfile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdClassTable, bd_class_table_free)
