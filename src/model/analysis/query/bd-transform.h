#pragma once

#include "profile/bd-profile.h"

/* A transform is one step of a query that reshapes stacks or leaves some out, such as a focus or a
 * merge.
 */

typedef enum
{
  BD_FRAMES_ALL,
  BD_FRAMES_JS,
  BD_FRAMES_NATIVE,
} BdFrameFilter;

/* In the order of the help, the menu and the shortcuts window. docs/transforms.md shows each on an
 * example. A new one needs a name here, and a rule and a row in bd-call-path-rewrite.c.
 */
typedef enum
{
  BD_TRANSFORM_FOCUS_FUNCTION,
  BD_TRANSFORM_FOCUS_SUBTREE,
  BD_TRANSFORM_FOCUS_CALLERS, /* the subtree of a node in the inverted tree */
  BD_TRANSFORM_FOCUS_SELF,
  BD_TRANSFORM_FOCUS_CATEGORY,
  BD_TRANSFORM_MERGE_FUNCTION,
  BD_TRANSFORM_MERGE_NODE,
  BD_TRANSFORM_DROP_FUNCTION,
  BD_TRANSFORM_COLLAPSE_SUBTREE,
  BD_TRANSFORM_COLLAPSE_LIBRARY,
  BD_TRANSFORM_COLLAPSE_RECURSION,
  BD_TRANSFORM_COLLAPSE_DIRECT_RECURSION,
  BD_TRANSFORM_ONLY,
  BD_TRANSFORM_FOLD,
  BD_TRANSFORM_WITHIN_MARKERS,
  BD_TRANSFORM_BLOCK_SIZE,
} BdTransformKind;

#define BD_N_TRANSFORM_KINDS (BD_TRANSFORM_BLOCK_SIZE + 1)

/* The first two are held as functions, and the others as text. */
typedef enum
{
  BD_OPERAND_NODE,
  BD_OPERAND_FUNCTIONS,
  BD_OPERAND_CATEGORY,
  BD_OPERAND_LIBRARY, /* see bd_function_get_home() */
  BD_OPERAND_PATTERN, /* for BdMatcher */
  BD_OPERAND_SIZES,   /* for bd_size_range_parse() */
} BdOperandKind;

/* Which samples a transform leaves. */
typedef enum
{
  BD_KEEPS_ALL,
  BD_KEEPS_OPERAND, /* only those whose stacks have the node or the functions that it names */
  BD_KEEPS_SOME,
} BdTransformKeeps;

typedef struct BdCallPathRewrite BdCallPathRewrite;
typedef guint32 (*BdTransformRule) (BdCallPathRewrite *rewrite, guint32 call_path);

/* All that differs between kinds of transform. The command line's options, and the window's menu
 * and keys, follow from it. Its words are marked with N_().
 */
typedef struct
{
  const char *id; /* of its option, and in the window's action */
  BdOperandKind operand;
  BdTransformKeeps keeps;
  BdTransformRule rule; /* NULL if it picks rows, not stacks: see BdRowFilter */

  const char *title; /* of a step that was taken, as in "Focus: parse" */
  const char *help;  /* of its option */

  /* These are NULL for a kind that the window reaches through another. */
  const char *key;       /* as for gtk_accelerator_parse() */
  const char *key_title; /* in the shortcuts window */
  const char *label;     /* in the menu */
  const char *submenu;   /* NULL for the menu itself */
  const char *prompt;    /* the title of the dialog that asks for a pattern */
} BdTransformType;

extern const BdTransformType bd_transform_types[BD_N_TRANSFORM_KINDS];

/* One step that reshapes stacks or leaves samples out. Immutable and reference-counted.
 *
 * Transforms work on all frames, before a query's frame filter, so that a change of the filter
 * never undoes one. Each remembers the filter that it was made under: that decides what a node's
 * path, a direct call and the last frame of a stack are.
 */
typedef struct
{
  BdTransformKind kind;
  BdFrameFilter frames;
  BdFunctionIndex *functions; /* a set, or the path from the top row down to a node */
  guint32 n_functions;
  char *text; /* a name or a pattern */
} BdTransform;

/* There is at least one function. */
BdTransform *bd_transform_new (BdTransformKind kind,
                               BdFrameFilter frames,
                               const BdFunctionIndex *functions,
                               guint32 n_functions);

/* A bad pattern fails the query that holds it, with BD_ERROR_BAD_QUERY. */
BdTransform *
bd_transform_new_for_text (BdTransformKind kind, BdFrameFilter frames, const char *text);

/* For the profile that takes another's place. @function_map gives the new index of each function,
 * or BD_NONE. Returns NULL if the transform names one that is gone.
 */
BdTransform *bd_transform_remap (const BdTransform *self, const BdFunctionIndex *function_map);

BdTransform *bd_transform_ref (const BdTransform *self);
void bd_transform_unref (BdTransform *self);
gboolean bd_transform_equal (const BdTransform *self, const BdTransform *other);

/* The name or pattern, or else the name of the last function. */
const char *bd_transform_get_subject (const BdTransform *self, const BdProfile *profile);

gboolean bd_transform_kind_from_id (const char *id, BdTransformKind *kind);

gboolean bd_frame_filter_shows (BdFrameFilter self, const BdFunction *function);

/* The name of the function's library or, as for a script, its file. 0 if it has neither. */
BdStringId bd_function_get_home (const BdProfile *profile, BdFunctionIndex function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdTransform, bd_transform_unref)
