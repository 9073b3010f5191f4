#pragma once

#include "profile/bd-profile.h"

/* The memory behind a profile, which only its builders see. */

typedef struct BdSideSlot BdSideSlot;

void bd_side_slot_free (BdSideSlot *self);

/* What a profile owns. */
struct BdProfileStorage
{
  gatomicrefcount ref_count;
  GPtrArray *blocks;             /* the memory of its tables */
  GPtrArray *warnings;           /* diagnostics */
  BdProfile *base;               /* the profile whose columns and side tables it shares, if any */
  const BdStackIndex *stack_map; /* from the stacks of @base; NULL if they are the same */
  gboolean has_base_strings;     /* they are then not its own to free */
  gboolean is_in_place;          /* see bd_stack_rewrite_set_in_place() */
  GDestroyNotify free_symbol_report; /* NULL unless the report is its own */

  GMutex lock;
  GHashTable *derived;    /* by BdDerivation */
  GHashTable *side_slots; /* from BdSideTablesType to BdSideSlot */
};

/* Returns a profile with no tables, for the builder to fill. */
BdProfile *bd_profile_new (void);

/* Takes @block, which may be NULL, and returns it. */
gpointer bd_profile_keep (BdProfile *self, gpointer block);

/* Takes a column's items and returns them, leaving the column empty. */
#define bd_profile_keep_column(self, column)                                                       \
  ((column)->len = (column)->capacity = 0,                                                         \
   bd_profile_keep (self, g_steal_pointer (&(column)->items)))
