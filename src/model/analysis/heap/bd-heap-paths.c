#include "analysis/heap/bd-heap-paths.h"

#include "base/bd-id-map.h"
#include "base/bd-key-sort.h"

#define MAX_PERIOD 8
#define MAX_STEPS 64
#define MAX_STEPS_PER_OBJECT 8
#define MIN_DICTIONARY_KEYS 12

/* In place of a label, a token may have one of these plus the label's kind. */
#define ANY_INDEX (BD_NONE - 64)
#define ANY_LINK (BD_NONE - 32)

/* What decides whether two steps are alike. */
typedef struct
{
  guint32 label;
  guint32 target; /* a class; for a function, its type */
} Token;

/* All paths that are alike. Patterns form prefix trees, whose roots are the empty path. */
typedef struct
{
  guint32 parent;
  guint32 depth;
  Token token;
  BdHeapStep step;
} Pattern;

typedef enum
{
  SHAPE_UNKNOWN,
  SHAPE_RECORD,
  SHAPE_DICTIONARY,
} Shape;

typedef struct
{
  const BdHeapGraph *graph;
  BdAllocator *allocator;
  BD_COLUMN (Pattern) patterns;
  BdIdMap children;
  guint32 root;   /* of the tree that paths are added to */
  guint32 *found; /* for each object, its pattern; those of earlier trees do not count */
  guint8 *shapes; /* for each object */
  guint64 n_steps_taken;
  BdIndexColumn pending;
} Grouper;

static void
start_tree (Grouper *self)
{
  if (!bd_column_reserve (self->allocator, &self->patterns, 1))
    return;

  self->root = self->patterns.len++;
  self->patterns.items[self->root] = (Pattern){ 0 };
}

static void
grouper_init (Grouper *self, const BdHeapGraph *graph, BdAllocator *allocator)
{
  *self = (Grouper){ graph, allocator };
  self->found = bd_allocator_new0 (allocator, guint32, graph->objects.len);
  self->shapes = bd_allocator_new0 (allocator, guint8, graph->objects.len);
  start_tree (self);
}

static void
grouper_clear (Grouper *self)
{
  bd_column_clear (&self->patterns);
  bd_id_map_clear (&self->children);
  g_free (self->found);
  g_free (self->shapes);
  bd_column_clear (&self->pending);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Grouper, grouper_clear)

static guint32
identify (const BdHeapGraph *graph, BdObjectIndex object)
{
  const BdObjectType *type = bd_heap_get_type (graph, object);

  return type->kind == BD_OBJECT_FUNCTION || type->kind == BD_OBJECT_ROOTS
             ? BD_NONE - graph->objects.items[object].type
             : type->class_name;
}

/* A dictionary has many properties, most of which hold the same kind of thing. The first pass finds
 * the only kind that can have a majority, as Boyer and Moore do.
 */
static Shape
find_shape (const BdHeapGraph *graph, BdObjectIndex object)
{
  guint32 candidate = 0;
  guint32 lead = 0;
  guint32 n_keys = 0;
  guint32 n_alike = 0;

  BD_FOR_EACH_REFERENCE (i, graph, object)
    if (bd_heap_get_label (graph, i)->kind == BD_REFERENCE_PROPERTY)
      {
        guint32 target = identify (graph, graph->references.items[i].target);

        candidate = lead == 0 ? target : candidate;
        lead = target == candidate ? lead + 1 : lead - 1;
        n_keys++;
      }

  BD_FOR_EACH_REFERENCE (i, graph, object)
    n_alike += bd_heap_get_label (graph, i)->kind == BD_REFERENCE_PROPERTY &&
               identify (graph, graph->references.items[i].target) == candidate;

  return n_alike >= MIN_DICTIONARY_KEYS && n_alike >= n_keys - n_keys / 4 &&
                 !bd_heap_get_type (graph, object)->is_global
             ? SHAPE_DICTIONARY
             : SHAPE_RECORD;
}

static Token
make_token (Grouper *self, BdObjectIndex holder, BdReferenceIndex index)
{
  const BdHeapGraph *graph = self->graph;
  BdHeapReference reference = graph->references.items[index];
  const BdObjectType *type = bd_heap_get_type (graph, holder);
  BdReferenceKind kind = graph->labels.items[reference.label].kind;
  Token token = { reference.label, identify (graph, reference.target) };

  if (kind == BD_REFERENCE_PROPERTY && self->shapes[holder] == SHAPE_UNKNOWN)
    self->shapes[holder] = find_shape (graph, holder);

  if (kind == BD_REFERENCE_ELEMENT && type->kind != BD_OBJECT_PLAIN)
    kind = BD_REFERENCE_SLOT;

  /* Every node of a detached tree leads to all the others, by ways that nobody wrote. */
  if (type->is_detached && bd_heap_get_type (graph, reference.target)->is_detached &&
      kind != BD_REFERENCE_PROPERTY)
    token = (Token){ ANY_LINK };
  else if (kind == BD_REFERENCE_ELEMENT || kind == BD_REFERENCE_SLOT ||
           kind == BD_REFERENCE_WEAK_MAP || kind == BD_REFERENCE_WEAK ||
           type->kind == BD_OBJECT_ROOTS ||
           (kind == BD_REFERENCE_PROPERTY && self->shapes[holder] == SHAPE_DICTIONARY))
    token.label = ANY_INDEX + kind;

  /* In a tree of one of the program's classes, any mix of `left` and `right` is the same story. */
  else if (kind == BD_REFERENCE_PROPERTY && type->kind == BD_OBJECT_PLAIN && type->line > 0 &&
           type == bd_heap_get_type (graph, reference.target))
    token.label = ANY_LINK + kind;

  return token;
}

static gboolean
is_same_token (Token a, Token b)
{
  return a.label == b.label && a.target == b.target;
}

/* Returns the pattern in which the path of @parent and @token only repeats itself, or BD_NONE. Two
 * indexes in a row are a table and no repetition, so some step must have a name or be native.
 */
static guint32
find_repetition (Grouper *self, guint32 parent, Token token)
{
  Pattern *patterns = self->patterns.items;
  guint32 chain[2 * MAX_PERIOD];
  Token tokens[2 * MAX_PERIOD] = { token };
  guint length = 1;
  gboolean has_name = FALSE;

  for (; patterns[parent].depth > 0 && length < 2 * MAX_PERIOD;
       parent = patterns[parent].parent, length++)
    {
      chain[length] = parent;
      tokens[length] = patterns[parent].token;
    }

  for (guint period = 1; 2 * period <= length; period++)
    {
      guint n_same = 0;

      while (n_same < period && is_same_token (tokens[n_same], tokens[n_same + period]))
        n_same++;

      const BdHeapGraph *graph = self->graph;
      BdObjectIndex target = graph->references.items[patterns[chain[period]].step.reference].target;

      has_name |= tokens[period - 1].label < ANY_INDEX || tokens[period - 1].label >= ANY_LINK;
      if (n_same == period &&
          (has_name || bd_heap_get_type (graph, target)->kind == BD_OBJECT_NATIVE))
        {
          patterns[chain[period]].step.period = period;
          return chain[period];
        }
    }

  return BD_NONE;
}

/* Returns the pattern of the paths of @parent, taken one step further. */
static guint32
extend (Grouper *self, guint32 parent, BdReferenceIndex index)
{
  const BdHeapReference *references = self->graph->references.items;
  Token token = make_token (self, bd_heap_find_holder (self->graph, index), index);
  guint64 key = (guint64) token.label << 32 | token.target;
  guint32 pattern = bd_id_map_get (&self->children, parent, key);

  if (pattern == BD_NONE)
    {
      pattern = find_repetition (self, parent, token);
      if (pattern == BD_NONE && !bd_column_reserve (self->allocator, &self->patterns, 1))
        return self->root;
      if (pattern == BD_NONE)
        {
          pattern = self->patterns.len++;
          self->patterns.items[pattern] =
              (Pattern){ parent, self->patterns.items[parent].depth + 1, token, { index } };
        }
      bd_id_map_set (&self->children, self->allocator, parent, key, pattern);
    }

  BdHeapStep *step = &self->patterns.items[pattern].step;

  self->n_steps_taken++;
  step->label_varies |= references[step->reference].label != references[index].label;
  step->class_varies |= identify (self->graph, references[step->reference].target) !=
                        identify (self->graph, references[index].target);
  step->target_varies |= references[step->reference].target != references[index].target;
  return pattern;
}

static guint32
find_pattern (Grouper *self, BdObjectIndex object)
{
  const BdHeapGraph *graph = self->graph;

  for (; self->found[object] <= self->root && graph->last_steps[object] != BD_NONE;
       object = bd_heap_find_holder (graph, graph->last_steps[object]))
    bd_column_append (self->allocator, &self->pending, object);

  guint32 pattern = MAX (self->found[object], self->root);

  while (self->pending.len > 0)
    {
      object = self->pending.items[--self->pending.len];
      pattern = extend (self, pattern, graph->last_steps[object]);
      self->found[object] = pattern;
    }

  return pattern;
}

static void
add_path (BdHeapPaths *self, const Grouper *grouper, guint32 pattern, BdHeapPath path)
{
  guint32 depth = grouper->patterns.items[pattern].depth;

  path.first_step = self->steps.len;
  path.n_steps = MIN (depth, MAX_STEPS);
  if (!bd_column_reserve (grouper->allocator, &self->steps, path.n_steps))
    return;

  self->steps.len += path.n_steps;
  for (guint32 n_left = path.n_steps; n_left > 0; pattern = grouper->patterns.items[pattern].parent)
    {
      const Pattern *row = &grouper->patterns.items[pattern];

      if (n_left > MAX_STEPS / 2 || row->depth == n_left)
        self->steps.items[path.first_step + --n_left] = row->step;
    }

  if (depth > MAX_STEPS)
    self->steps.items[path.first_step + MAX_STEPS / 2].after_gap = TRUE;
  bd_column_append (grouper->allocator, &self->paths, path);
}

/* Returns a reference of @kind from @holder to @object, or BD_NONE. A shortcut is none, since it
 * only repeats what other references say.
 */
static BdReferenceIndex
find_hold (const BdHeapGraph *graph,
           BdObjectIndex holder,
           BdObjectIndex object,
           BdHeapPathKind kind)
{
  BD_FOR_EACH_REFERENCE (i, graph, holder)
    if (graph->references.items[i].target == object && i != graph->last_steps[object] &&
        bd_heap_get_label (graph, i)->kind != BD_REFERENCE_SHORTCUT &&
        (bd_heap_get_label (graph, i)->kind == BD_REFERENCE_WEAK) == (kind == BD_PATH_WEAK))
      return i;

  return BD_NONE;
}

/* The path of @kind that ends at @end, or for a holder at the object that it holds. */
static guint32
follow (const BdHeapPaths *self, Grouper *grouper, BdHeapPathKind kind, BdObjectIndex end)
{
  guint32 pattern = find_pattern (grouper, end);

  return kind == BD_PATH_SHORTEST
             ? pattern
             : extend (grouper, pattern, find_hold (grouper->graph, end, self->object, kind));
}

/* The objects at which the paths of one pattern end. */
typedef struct
{
  BdObjectIndex first; /* plus one, like the links to the others */
  BdObjectIndex nearest;
} Ends;

/* A pattern shares its start with others, whose paths make steps vary that are the same in all of
 * its own. So its paths are followed once more, by themselves. That is left out once it has taken
 * too long, as when a hundred patterns lie behind one long list.
 */
static guint32
isolate (const BdHeapPaths *self,
         Grouper *grouper,
         BdHeapPathKind kind,
         guint32 pattern,
         Ends ends,
         const BdObjectIndex *links)
{
  if (grouper->n_steps_taken > MAX_STEPS_PER_OBJECT * (guint64) grouper->graph->objects.len)
    return pattern;

  start_tree (grouper);
  for (guint32 link = ends.first; link != 0 && !bd_allocator_failed (grouper->allocator);
       link = links[link - 1])
    pattern = follow (self, grouper, kind, link - 1);

  return pattern;
}

/* @patterns has for each object the pattern that it counts for, or BD_NONE. It is overwritten. */
static void
add_paths (BdHeapPaths *self, Grouper *grouper, BdHeapPathKind kind, guint32 *patterns)
{
  const BdHeapGraph *graph = grouper->graph;
  guint32 n_patterns = grouper->patterns.len;
  g_autofree BdHeapTally *tallies = bd_allocator_new0 (grouper->allocator, BdHeapTally, n_patterns);
  g_autofree Ends *ends = bd_allocator_new0 (grouper->allocator, Ends, n_patterns);
  BdObjectIndex *links = patterns;
  BD_COLUMN (BdKeyed) order = { 0 };

  if (ends == NULL)
    return;

  bd_heap_tally (graph, patterns, tallies, n_patterns, grouper->allocator);
  for (BdObjectIndex object = graph->objects.len; object-- > 0;)
    if (patterns[object] != BD_NONE)
      {
        Ends *own = &ends[patterns[object]];

        if (own->first == 0 || graph->distances[object] <= graph->distances[own->nearest])
          own->nearest = object;
        links[object] = own->first;
        own->first = object + 1;
      }

  for (guint32 i = 0; i < n_patterns; i++)
    if (tallies[i].count > 0)
      bd_column_append (grouper->allocator, &order,
                        (BdKeyed){ kind == BD_PATH_SHORTEST
                                       ? -tallies[i].retained_bytes
                                       : (gint64) graph->distances[ends[i].nearest],
                                   i });
  bd_key_sort (grouper->allocator, order.items, order.len);

  for (guint32 i = 0; i < MIN (order.len, BD_HEAP_MAX_PATHS); i++)
    {
      guint32 pattern = (guint32) order.items[i].value;

      add_path (self, grouper, isolate (self, grouper, kind, pattern, ends[pattern], links),
                (BdHeapPath){ kind, tallies[pattern], ends[pattern].nearest });
    }

  self->n_paths_left_out += order.len - MIN (order.len, BD_HEAP_MAX_PATHS);
  bd_column_clear (&order);
}

static BdHeapPaths *
paths_new (const BdHeapSummary *summary, BdObjectIndex object)
{
  BdHeapPaths *self = g_new0 (BdHeapPaths, 1);

  self->summary = bd_heap_summary_ref (summary);
  self->object = object;
  return self;
}

BdHeapPaths *
bd_heap_paths_new_for_groups (const BdHeapSummary *summary,
                              const guint32 *groups,
                              guint32 n_groups,
                              GError **error)
{
  const BdHeapGraph *graph = summary->graph;
  g_autoptr (BdHeapPaths) self = paths_new (summary, BD_NONE);
  g_auto (BdAllocator) allocator = { 0 };
  g_autofree guint32 *patterns = bd_allocator_new0 (&allocator, guint32, graph->objects.len);
  g_autofree guint8 *is_wanted = bd_allocator_new0 (&allocator, guint8, summary->groups.len);
  g_auto (Grouper) grouper;

  for (guint32 i = 0; is_wanted != NULL && i < n_groups; i++)
    is_wanted[groups[i]] = TRUE;

  grouper_init (&grouper, graph, &allocator);
  for (BdObjectIndex object = 0; object < graph->objects.len && !bd_allocator_failed (&allocator);
       object++)
    {
      guint32 group = summary->members[object];

      patterns[object] =
          group != BD_NONE && is_wanted[group] ? find_pattern (&grouper, object) : BD_NONE;
    }

  add_paths (self, &grouper, BD_PATH_SHORTEST, patterns);
  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

/* An array refers to an element both by itself and through its storage, which is no second reason.
 */
static gboolean
is_mere_storage (const BdHeapGraph *graph, BdObjectIndex holder, BdObjectIndex object)
{
  BdObjectIndex owner = graph->dominators[holder];

  if (owner == BD_NONE || graph->last_steps[holder] == BD_NONE ||
      bd_heap_get_type (graph, holder)->kind != BD_OBJECT_SYSTEM ||
      bd_heap_get_label (graph, graph->last_steps[holder])->kind != BD_REFERENCE_INTERNAL ||
      bd_heap_find_holder (graph, graph->last_steps[holder]) != owner)
    return FALSE;

  BD_FOR_EACH_REFERENCE (i, graph, owner)
    if (graph->references.items[i].target == object &&
        (bd_heap_get_label (graph, i)->kind == BD_REFERENCE_ELEMENT ||
         bd_heap_get_label (graph, i)->kind == BD_REFERENCE_PROPERTY))
      return TRUE;

  return FALSE;
}

static void
add_holders (BdHeapPaths *self, Grouper *grouper, BdObjectIndex object, BdHeapPathKind kind)
{
  const BdHeapGraph *graph = grouper->graph;
  g_autofree guint32 *patterns =
      bd_allocator_new0 (grouper->allocator, guint32, graph->objects.len);
  guint32 own_place = 0;

  start_tree (grouper);
  while (graph->order[own_place] != object)
    own_place++;

  for (guint32 place = 0; place < graph->objects.len && !bd_allocator_failed (grouper->allocator);
       place++)
    {
      BdObjectIndex holder = graph->order[place];

      patterns[holder] = BD_NONE;
      if ((place >= own_place && place - own_place <= graph->n_dominated[object]) ||
          graph->distances[holder] == BD_NONE)
        continue;

      if (find_hold (graph, holder, object, kind) != BD_NONE &&
          !is_mere_storage (graph, holder, object))
        patterns[holder] = follow (self, grouper, kind, holder);
    }

  add_paths (self, grouper, kind, patterns);
}

BdHeapPaths *
bd_heap_paths_new_for_object (const BdHeapSummary *summary, BdObjectIndex object, GError **error)
{
  const BdHeapGraph *graph = summary->graph;
  g_autoptr (BdHeapPaths) self = paths_new (summary, object);
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (Grouper) grouper;
  BdHeapTally own = { 1, graph->objects.items[object].self_bytes, graph->retained_bytes[object] };

  grouper_init (&grouper, graph, &allocator);
  if (!bd_allocator_failed (&allocator))
    add_path (self, &grouper, find_pattern (&grouper, object),
              (BdHeapPath){ BD_PATH_SHORTEST, own, object });
  add_holders (self, &grouper, object, BD_PATH_OTHER);
  add_holders (self, &grouper, object, BD_PATH_WEAK);
  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_heap_trace_path (const BdHeapGraph *graph,
                    BdObjectIndex object,
                    BdIndexColumn *steps,
                    BdAllocator *allocator)
{
  guint32 first = steps->len;

  for (; graph->last_steps[object] != BD_NONE;
       object = bd_heap_find_holder (graph, graph->last_steps[object]))
    bd_column_append (allocator, steps, graph->last_steps[object]);

  for (guint32 low = first, high = steps->len; low + 1 < high; low++, high--)
    {
      BdReferenceIndex step = steps->items[low];

      steps->items[low] = steps->items[high - 1];
      steps->items[high - 1] = step;
    }
}

void
bd_heap_paths_free (BdHeapPaths *self)
{
  bd_heap_summary_unref (self->summary);
  bd_column_clear (&self->paths);
  bd_column_clear (&self->steps);
  g_free (self);
}
