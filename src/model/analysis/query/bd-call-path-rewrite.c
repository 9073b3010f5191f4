#include "config.h"

#include "analysis/query/bd-call-path-table.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-matcher.h"

/* A rule is called once for each old path, parents first, and returns its image: the new path at
 * which its samples end, or BD_NONE to drop them.
 */
struct BdCallPathRewrite
{
  const BdProfile *profile;
  const BdCallPathTable *old;
  const BdTransform *transform;
  BdStringId name; /* the transform's text, if it names a category or a library */

  guint8 *targets; /* for each function: whether the transform is about it */
  guint8 *shown;   /* for each function: whether the transform's frame filter shows it */
  guint32 *states; /* for each old path: what a rule passes on to its children */
  BdCallPathIndex *images;

  BdCallPathTable *new;
  BdAllocator allocator;
};

typedef BdCallPathRewrite Rewrite;

static void
rewrite_clear (Rewrite *self)
{
  g_free (self->targets);
  g_free (self->shown);
  g_free (self->states);
  g_free (self->images);
  bd_allocator_clear (&self->allocator);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Rewrite, rewrite_clear)

static inline BdFunctionIndex
get_function (const Rewrite *self, BdCallPathIndex path)
{
  return bd_call_path_table_get_function (self->old, path);
}

static inline gboolean
is_target (const Rewrite *self, BdCallPathIndex path)
{
  return self->targets[get_function (self, path)];
}

static inline gboolean
is_shown (const Rewrite *self, BdCallPathIndex path)
{
  return self->shown[get_function (self, path)];
}

/* The entry of @column for the parent of @path, or BD_NONE for a root. */
static inline guint32
of_parent (const Rewrite *self, const guint32 *column, BdCallPathIndex path)
{
  BdCallPathIndex parent = bd_call_path_table_get_parent (self->old, path);

  return parent != BD_NONE ? column[parent] : BD_NONE;
}

/* Puts the last frame of an old @path below the new path @parent. */
static inline BdCallPathIndex
graft (Rewrite *self, BdCallPathIndex path, BdCallPathIndex parent)
{
  return bd_call_path_table_add (self->new, &self->allocator, parent, get_function (self, path),
                                 self->old->categories.items[path]);
}

static inline BdCallPathIndex
keep (Rewrite *self, BdCallPathIndex path)
{
  return graft (self, path, of_parent (self, self->images, path));
}

/* For rules whose images are old paths: @path keeps its index. Its state becomes the nearest path
 * that is shown, counting from itself.
 */
static void
keep_in_place (Rewrite *self, BdCallPathIndex path)
{
  graft (self, path, bd_call_path_table_get_parent (self->old, path));
  self->states[path] = is_shown (self, path) ? path : of_parent (self, self->states, path);
}

/* Sets the state of @path to how much of the node's path it has matched, or BD_NONE once it has
 * strayed. Returns whether it is the node.
 */
static gboolean
match_node (Rewrite *self, BdCallPathIndex path)
{
  BdCallPathIndex parent = bd_call_path_table_get_parent (self->old, path);
  guint32 n_matched = parent != BD_NONE ? self->states[parent] : 0;
  const BdTransform *transform = self->transform;

  self->states[path] = n_matched;
  if (n_matched >= transform->n_functions || !is_shown (self, path))
    return FALSE;

  self->states[path] =
      transform->functions[n_matched] == get_function (self, path) ? n_matched + 1 : BD_NONE;
  return self->states[path] == transform->n_functions;
}

static BdCallPathIndex
focus_subtree (Rewrite *self, BdCallPathIndex path)
{
  gboolean is_inside = match_node (self, path) || of_parent (self, self->images, path) != BD_NONE;

  return is_inside ? keep (self, path) : BD_NONE;
}

/* Stacks are cut off at the caller at which the node's path, read from their end, runs out. That
 * makes the node the top row of the inverted tree.
 */
static BdCallPathIndex
focus_callers (Rewrite *self, BdCallPathIndex path)
{
  const BdTransform *transform = self->transform;

  keep_in_place (self, path);
  for (guint32 i = 0; i < transform->n_functions; i++)
    {
      path = i == 0 ? self->states[path] : of_parent (self, self->states, path);
      if (path == BD_NONE || get_function (self, path) != transform->functions[i])
        return BD_NONE;
    }

  return path;
}

static BdCallPathIndex
merge_node (Rewrite *self, BdCallPathIndex path)
{
  return match_node (self, path) ? of_parent (self, self->images, path) : keep (self, path);
}

static BdCallPathIndex
focus_function (Rewrite *self, BdCallPathIndex path)
{
  gboolean is_inside = is_target (self, path) || of_parent (self, self->images, path) != BD_NONE;

  return is_inside ? keep (self, path) : BD_NONE;
}

/* The hidden frames below the function stay, so that showing them breaks its self cost down. */
static BdCallPathIndex
focus_self (Rewrite *self, BdCallPathIndex path)
{
  if (is_target (self, path))
    return graft (self, path, BD_NONE);

  return !is_shown (self, path) && of_parent (self, self->images, path) != BD_NONE
             ? keep (self, path)
             : BD_NONE;
}

static BdCallPathIndex
merge_functions (Rewrite *self, BdCallPathIndex path)
{
  return is_target (self, path) ? of_parent (self, self->images, path) : keep (self, path);
}

static BdCallPathIndex
drop_function (Rewrite *self, BdCallPathIndex path)
{
  BdCallPathIndex parent = bd_call_path_table_get_parent (self->old, path);
  gboolean is_dropped =
      is_target (self, path) || (parent != BD_NONE && self->images[parent] == BD_NONE);

  return is_dropped ? BD_NONE : keep (self, path);
}

/* A state is the image of the outermost call of a target. */
static BdCallPathIndex
collapse_subtree (Rewrite *self, BdCallPathIndex path)
{
  BdCallPathIndex outermost = of_parent (self, self->states, path);
  BdCallPathIndex image = outermost != BD_NONE ? outermost : keep (self, path);

  self->states[path] = is_target (self, path) ? image : outermost;
  return image;
}

/* Makes one frame of each run of targets. A state is the first path of the run that is going on. */
static BdCallPathIndex
collapse_runs (Rewrite *self, BdCallPathIndex path)
{
  gboolean mixes_functions =
      bd_transform_types[self->transform->kind].operand == BD_OPERAND_LIBRARY;
  BdCallPathIndex first = of_parent (self, self->states, path);
  gboolean goes_on = first != BD_NONE && is_target (self, path) &&
                     (mixes_functions || get_function (self, first) == get_function (self, path));

  if (goes_on || !is_shown (self, path))
    self->states[path] = first;
  else
    self->states[path] = is_target (self, path) ? path : BD_NONE;

  return goes_on ? self->images[first] : keep (self, path);
}

/* A state is the nearest target that is still in the stack. Following them upwards meets each
 * target once at most.
 */
static BdCallPathIndex
collapse_recursion (Rewrite *self, BdCallPathIndex path)
{
  BdCallPathIndex nearest = of_parent (self, self->states, path);
  BdCallPathIndex earlier = is_target (self, path) ? nearest : BD_NONE;

  while (earlier != BD_NONE && get_function (self, earlier) != get_function (self, path))
    earlier = of_parent (self, self->states, earlier);

  self->states[path] = earlier != BD_NONE ? earlier : is_target (self, path) ? path : nearest;
  return earlier != BD_NONE ? self->images[earlier] : keep (self, path);
}

static BdCallPathIndex
focus_category (Rewrite *self, BdCallPathIndex path)
{
  const BdCategory *category = &self->profile->categories[self->old->categories.items[path]];

  return category->name == self->name ? keep (self, path) : of_parent (self, self->images, path);
}

static const char focus_menu[] = N_ ("_Focus");
static const char collapse_menu[] = N_ ("_Collapse");
static const char filter_menu[] = N_ ("F_ilter");

/* clang-format off */
const BdTransformType bd_transform_types[BD_N_TRANSFORM_KINDS] = {
  [BD_TRANSFORM_FOCUS_FUNCTION] = {
    "focus", BD_OPERAND_FUNCTIONS, BD_KEEPS_OPERAND, focus_function,
    N_ ("Focus"), N_ ("Only stacks with this function, from it down"),
    "f", N_ ("Focus on the function"), N_ ("Focus on Function"), focus_menu,
  },
  [BD_TRANSFORM_FOCUS_SUBTREE] = {
    "focus-subtree", BD_OPERAND_NODE, BD_KEEPS_OPERAND, focus_subtree,
    N_ ("Subtree"), N_ ("Only this call, as in “main;parse”, and all below it"),
    "<Shift>f", N_ ("Focus on the subtree"), N_ ("Focus on Subtree"), focus_menu,
  },
  [BD_TRANSFORM_FOCUS_CALLERS] = {
    "focus-callers", BD_OPERAND_NODE, BD_KEEPS_OPERAND, focus_callers,
    N_ ("Callers"), N_ ("Only stacks that end so, innermost function first"),
  },
  [BD_TRANSFORM_FOCUS_SELF] = {
    "focus-self", BD_OPERAND_FUNCTIONS, BD_KEEPS_OPERAND, focus_self,
    N_ ("Self only"), N_ ("Only this function’s self cost"),
    "e", N_ ("Focus on self cost"), N_ ("Focus on Self Cost"), focus_menu,
  },
  [BD_TRANSFORM_FOCUS_CATEGORY] = {
    "focus-category", BD_OPERAND_CATEGORY, BD_KEEPS_SOME, focus_category,
    N_ ("Category"), N_ ("Only the frames of this category"),
    "g", N_ ("Focus on the category"), N_ ("Focus on Category"), focus_menu,
  },
  [BD_TRANSFORM_MERGE_FUNCTION] = {
    "merge", BD_OPERAND_FUNCTIONS, BD_KEEPS_ALL, merge_functions,
    N_ ("Merged"), N_ ("Give this function’s cost and callees to its callers"),
    "m", N_ ("Merge the function"), N_ ("Merge Function"),
  },
  [BD_TRANSFORM_MERGE_NODE] = {
    "merge-node", BD_OPERAND_NODE, BD_KEEPS_ALL, merge_node,
    N_ ("Call merged"), N_ ("Give this one call’s cost and callees to its caller"),
    "<Shift>m", N_ ("Merge this call"), N_ ("Merge This Call"),
  },
  [BD_TRANSFORM_DROP_FUNCTION] = {
    "drop", BD_OPERAND_FUNCTIONS, BD_KEEPS_SOME, drop_function,
    N_ ("Dropped"), N_ ("Leave out stacks with this function"),
    "d", N_ ("Drop samples with the function"), N_ ("Drop Samples with Function"),
  },
  [BD_TRANSFORM_COLLAPSE_SUBTREE] = {
    "collapse", BD_OPERAND_FUNCTIONS, BD_KEEPS_ALL, collapse_subtree,
    N_ ("Collapsed"), N_ ("Count all below this function as its self cost"),
    "c", N_ ("Collapse the subtree"), N_ ("Collapse Subtree"), collapse_menu,
  },
  [BD_TRANSFORM_COLLAPSE_LIBRARY] = {
    "collapse-library", BD_OPERAND_LIBRARY, BD_KEEPS_ALL, collapse_runs,
    N_ ("Library collapsed"), N_ ("Show only the entries into this library or script"),
    "<Shift>c", N_ ("Collapse the library"), N_ ("Collapse Library"), collapse_menu,
  },
  [BD_TRANSFORM_COLLAPSE_RECURSION] = {
    "collapse-recursion", BD_OPERAND_FUNCTIONS, BD_KEEPS_ALL, collapse_recursion,
    N_ ("No recursion"), N_ ("Join all nested calls of this function"),
    "r", N_ ("Collapse recursion"), N_ ("Collapse Recursion"), collapse_menu,
  },
  [BD_TRANSFORM_COLLAPSE_DIRECT_RECURSION] = {
    "collapse-direct-recursion", BD_OPERAND_FUNCTIONS, BD_KEEPS_ALL, collapse_runs,
    N_ ("No direct recursion"), N_ ("Join this function’s direct calls of itself"),
    "<Shift>r", N_ ("Collapse direct recursion"), N_ ("Collapse Direct Recursion"), collapse_menu,
  },
  [BD_TRANSFORM_ONLY] = {
    "only", BD_OPERAND_PATTERN, BD_KEEPS_ALL, merge_functions,
    N_ ("Only"), N_ ("Fold all other frames into their callers"),
    "o", N_ ("Only my code"), N_ ("Only My Code…"), filter_menu,
    N_ ("Keep Frames Whose Name, File or Library Matches"),
  },
  [BD_TRANSFORM_FOLD] = {
    "fold", BD_OPERAND_PATTERN, BD_KEEPS_ALL, merge_functions,
    N_ ("Folded"), N_ ("Fold frames with this name, file or library into their callers"),
    "<Shift>o", N_ ("Fold matching frames"), N_ ("Fold Matching Frames…"), filter_menu,
    N_ ("Fold Frames Whose Name, File or Library Matches"),
  },
  [BD_TRANSFORM_WITHIN_MARKERS] = {
    "within-markers", BD_OPERAND_PATTERN, BD_KEEPS_SOME, NULL,
    N_ ("In markers"), N_ ("Only samples inside markers or spans that match"),
    "k", N_ ("Only inside markers"), N_ ("Only Inside Markers…"), filter_menu,
    N_ ("Keep Samples Inside Markers That Match"),
  },
  [BD_TRANSFORM_BLOCK_SIZE] = {
    "block-size", BD_OPERAND_SIZES, BD_KEEPS_SOME, NULL,
    N_ ("Bytes in a block"), N_ ("Only allocations of these sizes, as in “65..128” or “1024..”"),
  },
};
/* clang-format on */

/* The stand-in of a frame filter is in no table yet: it means the stacks with no frame to show. */
static BdCallPathIndex
transform_stand_in (Rewrite *self, BdCallPathIndex path)
{
  BdTransformKind kind = self->transform->kind;
  gboolean drops = kind == BD_TRANSFORM_DROP_FUNCTION;
  gboolean focuses = bd_transform_types[kind].keeps == BD_KEEPS_OPERAND;

  keep_in_place (self, path);
  return (self->states[path] == BD_NONE ? drops : focuses) ? BD_NONE : path;
}

static gboolean
matches_function (BdMatcher *matcher, const BdProfile *profile, BdFunctionIndex function)
{
  BdStringId library_path = profile->libraries[profile->functions[function].library].path;

  return bd_matcher_matches_function (matcher, profile, function) ||
         (library_path != 0 && bd_matcher_matches_string (matcher, profile, library_path));
}

static gboolean
mark_matches (Rewrite *self, GError **error)
{
  g_autoptr (BdMatcher) matcher = bd_matcher_new (self->transform->text, error);
  gboolean folds_matches = self->transform->kind == BD_TRANSFORM_FOLD;

  for (BdFunctionIndex i = 0; matcher != NULL && i < self->profile->n_functions; i++)
    self->targets[i] = matches_function (matcher, self->profile, i) == folds_matches;

  return matcher != NULL;
}

static gboolean
mark_targets (Rewrite *self, GError **error)
{
  const BdTransform *transform = self->transform;

  if (bd_transform_types[transform->kind].operand == BD_OPERAND_PATTERN)
    return mark_matches (self, error);

  if (transform->text != NULL)
    self->name = bd_profile_find_string (self->profile, transform->text);
  if (bd_transform_types[transform->kind].operand == BD_OPERAND_LIBRARY)
    for (BdFunctionIndex function = 0; function < self->profile->n_functions; function++)
      self->targets[function] = bd_function_get_home (self->profile, function) == self->name;

  for (guint32 i = 0; i < transform->n_functions; i++)
    self->targets[transform->functions[i]] = TRUE;

  return TRUE;
}

static gboolean
is_about_stand_in (const BdProfile *profile, const BdTransform *transform)
{
  return transform->n_functions == 1 && (transform->functions[0] == profile->no_js_function ||
                                         transform->functions[0] == profile->no_native_function);
}

/* Hiding frames must not hide cost. So a path that the rule leaves without frames goes to
 * @stand_in, unless that is BD_NONE.
 */
static BdCallPathTable *
apply (Rewrite *self, BdTransformRule rule, BdFunctionIndex stand_in, GError **error)
{
  guint32 n_paths = bd_call_path_table_get_size (self->old);
  guint32 n_stacks = self->profile->n_stacks;
  g_autoptr (BdCallPathTable) new = self->new = bd_call_path_table_new_empty ();

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    self->images[path] = rule (self, path);
  for (BdCallPathIndex path = 0; stand_in != BD_NONE && path < n_paths; path++)
    if (self->images[path] == BD_NONE)
      self->images[path] = bd_call_path_table_add (new, &self->allocator, BD_NONE, stand_in, 0);

  new->stack_paths = bd_allocator_new0 (&self->allocator, BdCallPathIndex, n_stacks);
  for (BdStackIndex stack = 0; new->stack_paths != NULL &&stack < n_stacks; stack++)
    {
      BdCallPathIndex path = self->old->stack_paths[stack];

      new->stack_paths[stack] = path != BD_NONE ? self->images[path] : BD_NONE;
    }

  return bd_allocator_check (&self->allocator, error) ? g_steal_pointer (&new) : NULL;
}

BdCallPathTable *
bd_call_path_table_rewrite (const BdCallPathTable *old,
                            const BdProfile *profile,
                            const BdTransform *transform,
                            BdFrameFilter frames,
                            GError **error)
{
  const BdTransformType *type = transform != NULL ? &bd_transform_types[transform->kind] : NULL;
  guint32 n_paths = bd_call_path_table_get_size (old);

  if (type != NULL && type->rule == NULL)
    return bd_call_path_table_ref (old);

  g_auto (Rewrite) self = { profile, old, transform };

  self.targets = bd_allocator_new0 (&self.allocator, guint8, profile->n_functions);
  self.shown = bd_allocator_new0 (&self.allocator, guint8, profile->n_functions);
  self.states = bd_allocator_new0 (&self.allocator, guint32, n_paths);
  self.images = bd_allocator_new0 (&self.allocator, BdCallPathIndex, n_paths);
  if (!bd_allocator_check (&self.allocator, error))
    return NULL;

  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    {
      self.shown[function] = (guint8) bd_frame_filter_shows (frames, &profile->functions[function]);
      self.targets[function] = type == NULL && !self.shown[function];
    }

  if (type == NULL)
    return apply (&self, merge_functions,
                  frames == BD_FRAMES_JS ? profile->no_js_function : profile->no_native_function,
                  error);
  if (is_about_stand_in (profile, transform))
    return apply (&self, transform_stand_in, BD_NONE, error);
  if (!mark_targets (&self, error))
    return NULL;

  return apply (&self, type->rule, type->keeps == BD_KEEPS_ALL ? profile->hidden_function : BD_NONE,
                error);
}
