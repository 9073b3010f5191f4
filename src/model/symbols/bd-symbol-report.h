#pragma once

#include "base/bd-id-map.h"
#include "profile/bd-heap-graph.h"
#include "profile/bd-scripts.h"
#include "symbols/bd-symbol-file.h"

/* What symbolication did for each library: where its names came from, or why it has none. */

typedef enum
{
  BD_SYMBOLS_RECORDED, /* the profile came with the names */
  BD_SYMBOLS_DWARF,
  BD_SYMBOLS_PDB,
  BD_SYMBOLS_ELF,         /* names, but no lines or inlined functions */
  BD_SYMBOLS_PDB_PUBLICS, /* likewise */
  BD_SYMBOLS_MACHO,       /* likewise */
  BD_SYMBOLS_BREAKPAD,
  BD_SYMBOLS_SIDECAR,
  BD_SYMBOLS_JIT_MAP,
  BD_SYMBOLS_KALLSYMS,
  BD_SYMBOLS_SOURCE_MAP,

  /* The rest gave no names. */
  BD_SYMBOLS_NOT_FOUND,
  BD_SYMBOLS_STRIPPED,
  BD_SYMBOLS_NO_BINARY, /* there are symbols, but not the segments that place file offsets */
  BD_SYMBOLS_OTHER_BUILD,
  BD_SYMBOLS_BROKEN,
  BD_SYMBOLS_NO_ADDRESSES, /* the profile has neither names nor anything to look up */
  BD_SYMBOLS_NOT_SOUGHT,
} BdSymbolStatus;

typedef struct
{
  const char *id;    /* for programs */
  const char *label; /* for people; marked with N_() */
} BdSymbolStatusWords;

extern const BdSymbolStatusWords bd_symbol_status_words[];

/* How the search for one library's or one script's symbols ended. */
typedef struct
{
  BdSymbolStatus status;
  BdSymbolFile *file;    /* that the symbols came from, or NULL */
  BdDiagnostic *problem; /* why a file was refused, or NULL */
  gboolean is_unchecked; /* the file was taken by its name, as the recording has no build id */
  gboolean is_minified;  /* it is a script whose recorded names look so */
  BdStringId name;       /* of the library, or the URL of the script */
} BdSymbolOutcome;

/* Takes @refusal, which may be NULL, as the problem. It decides the status where there are no
 * names. */
void bd_symbol_outcome_refuse (BdSymbolOutcome *self, BdDiagnostic *refusal);

/* What symbolication did. It belongs to the profile that came of it. */
struct BdSymbolReport
{
  GArray *outcomes; /* a BdSymbolOutcome for each library, and then for each script that has a
                       source map */
  guint32 n_libraries;
  guint32 minified;          /* see bd_symbol_report_get_minified() */
  BdIdMap function_outcomes; /* for each function that a source map gave, that of its script */

  /* What the profile had before it was first symbolicated. */
  guint32 n_recorded_frames;
  GPtrArray *recorded_warnings;
  const BdScripts *recorded_scripts; /* borrowed from that profile, which lives as long */
  const BdHeapGraph *recorded_heap;  /* likewise; NULL unless it is a heap snapshot */

  BdFrameIndex *origins; /* see bd_symbol_report_get_origin() */
  guint32 n_origins;
};

/* Starts an empty report on @profile, which may have one already. Fails only when memory runs out.
 */
BdSymbolReport *bd_symbol_report_new (const BdProfile *profile, GError **error);
void bd_symbol_report_free (BdSymbolReport *self);

/* Finds the heaviest of the scripts that are left minified in @profile, unless they hardly matter,
 * as a site's analytics may not. */
void bd_symbol_report_find_minified (BdSymbolReport *self, const BdProfile *profile);

/* Returns that script's outcome, or NULL. */
static inline const BdSymbolOutcome *
bd_symbol_report_get_minified (const BdSymbolReport *self)
{
  return self->minified != BD_NONE
             ? &g_array_index (self->outcomes, BdSymbolOutcome, self->minified)
             : NULL;
}

/* Returns the recorded warnings that still hold, and then diagnostics on files that were refused or
 * not checked. A saved profile may have recorded warnings from an earlier search.
 */
GPtrArray *bd_symbol_report_list_warnings (const BdSymbolReport *self, const BdProfile *profile);

/* Returns the recorded frame that @frame replaced, BD_NONE if it was added as inlined, and @frame
 * itself if symbolication did not make it. @self may be NULL.
 */
static inline BdFrameIndex
bd_symbol_report_get_origin (const BdSymbolReport *self, BdFrameIndex frame)
{
  return self != NULL && frame < self->n_origins ? self->origins[frame] : frame;
}

static inline gboolean
bd_symbol_status_has_names (BdSymbolStatus status)
{
  return status < BD_SYMBOLS_NOT_FOUND;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSymbolReport, bd_symbol_report_free)
