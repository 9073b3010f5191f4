#include "edit/bd-labelling.h"

#include "profile/bd-label-frames.h"
#include "profile/bd-stack-rewrite.h"

typedef struct
{
  guint32 label; /* the first that has it */
  gboolean matched;
} Prefix;

typedef struct
{
  BdInterner texts;
  BD_COLUMN (Prefix) rows;
} PrefixTable;

typedef struct
{
  const BdLabelRules *rules;
  const BdProfile *profile;
  BdAllocator *allocator;

  BdInterner labels; /* in order of precedence */
  PrefixTable prefixes;
  BdByteColumn has_length; /* whether any prefix is this long */

  /* Native functions have lost their arguments, which rules spell out to end a name. These are
   * the parts of prefixes before a bracket, and they match whole names.
   */
  PrefixTable calls;

  gboolean *rule_matched;
  GString *subject;
} Matching;

static void
add_to_table (PrefixTable *table, BdAllocator *allocator, BdSlice text, guint32 label)
{
  guint32 row = bd_interner_add (&table->texts, allocator, text);

  if (row == table->rows.len)
    bd_column_append (allocator, &table->rows, (Prefix){ label });
  else if (row < table->rows.len)
    table->rows.items[row].label = MIN (table->rows.items[row].label, label);
}

static Prefix *
find_in_table (const PrefixTable *table, BdSlice text)
{
  guint32 row = bd_interner_find (&table->texts, text);

  return row < table->rows.len ? &table->rows.items[row] : NULL;
}

static void
add_prefix (Matching *self, const char *name, BdSlice prefix)
{
  guint32 label = bd_interner_add (&self->labels, self->allocator, bd_slice_from_string (name));

  add_to_table (&self->prefixes, self->allocator, prefix, label);
  for (gsize i = 1; i < prefix.len; i++)
    if (prefix.data[i] == '(')
      add_to_table (&self->calls, self->allocator, (BdSlice){ prefix.data, i }, label);

  while (self->has_length.len <= prefix.len && !bd_allocator_failed (self->allocator))
    bd_column_append (self->allocator, &self->has_length, FALSE);
  if (prefix.len < self->has_length.len)
    self->has_length.items[prefix.len] = TRUE;
}

static gboolean
is_native (const Matching *self, BdFunctionIndex function)
{
  return !(self->profile->functions[function].flags & BD_FUNCTION_JS);
}

/* Rules are matched against "name (file)", or the name alone where there is no file. */
static void
set_subject (Matching *self, BdFunctionIndex function)
{
  BdStringId file = self->profile->functions[function].file;

  g_string_assign (self->subject, bd_profile_get_function_name (self->profile, function));
  if (file != 0)
    g_string_append_printf (self->subject, " (%s)", bd_profile_get_string (self->profile, file));
}

static gboolean
expand_rule (Matching *self, const BdLabelRule *rule, const char *subject)
{
  for (guint i = 0; i < rule->templates->len; i++)
    {
      gsize len = 0;
      g_autofree char *name = bd_label_template_match (rule->templates->pdata[i], subject, &len);

      if (name != NULL)
        {
          add_prefix (self, name, (BdSlice){ subject, len });
          return TRUE;
        }
    }

  return FALSE;
}

static void
expand_templates (Matching *self, BdFunctionIndex function)
{
  const char *name = bd_profile_get_function_name (self->profile, function);
  g_autofree char *call = is_native (self, function) ? g_strconcat (name, "(", NULL) : NULL;

  set_subject (self, function);
  for (guint i = 0; i < self->rules->rules->len; i++)
    {
      const BdLabelRule *rule = self->rules->rules->pdata[i];

      if (expand_rule (self, rule, self->subject->str) ||
          (call != NULL && expand_rule (self, rule, call)))
        self->rule_matched[i] = TRUE;
    }
}

static guint32
prefer (guint32 label, Prefix *prefix)
{
  if (prefix == NULL)
    return label;

  prefix->matched = TRUE;
  return MIN (label, prefix->label);
}

static guint32
find_label (Matching *self, BdFunctionIndex function)
{
  const char *name = bd_profile_get_function_name (self->profile, function);
  guint32 label = BD_NONE;

  set_subject (self, function);
  for (gsize len = 1; len <= self->subject->len && len < self->has_length.len; len++)
    if (self->has_length.items[len])
      label = prefer (label, find_in_table (&self->prefixes, (BdSlice){ self->subject->str, len }));
  if (is_native (self, function))
    label = prefer (label, find_in_table (&self->calls, bd_slice_from_string (name)));

  return label;
}

static gboolean
prefix_matched (const Matching *self, const char *text)
{
  for (const char *end = strchr (text + 1, '('); end != NULL; end = strchr (end + 1, '('))
    if (find_in_table (&self->calls, bd_slice_between (text, end))->matched)
      return TRUE;

  return find_in_table (&self->prefixes, bd_slice_from_string (text))->matched;
}

static void
warn_of_idle_rules (const Matching *self, BdBuilder *builder)
{
  gboolean any_matched = FALSE;

  for (guint i = 0; i < self->rules->rules->len; i++)
    {
      const BdLabelRule *rule = self->rules->rules->pdata[i];
      gboolean matched = self->rule_matched[i];

      for (guint j = 0; j < rule->prefixes->len; j++)
        matched = matched || prefix_matched (self, rule->prefixes->pdata[j]);

      /* A starter set covers a whole browser, so most recordings leave some of its rules idle. */
      if (!matched && !self->rules->is_starter_set)
        bd_builder_warn (builder, BD_WARN_LABEL_UNMATCHED, rule->name, self->rules->source,
                         rule->line);
      any_matched = any_matched || matched;
    }

  if (!any_matched && self->rules->is_starter_set)
    bd_builder_warn (builder, BD_WARN_LABEL_SET_UNMATCHED, self->rules->source);
}

static void
matching_clear (Matching *self)
{
  bd_interner_clear (&self->labels);
  bd_interner_clear (&self->prefixes.texts);
  bd_column_clear (&self->prefixes.rows);
  bd_interner_clear (&self->calls.texts);
  bd_column_clear (&self->calls.rows);
  bd_column_clear (&self->has_length);
  g_free (self->rule_matched);
  g_string_free (self->subject, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Matching, matching_clear)

static gboolean
can_match (const BdProfile *profile, BdFunctionIndex function)
{
  return !(profile->functions[function].flags & BD_FUNCTION_STAND_IN);
}

/* Returns the name of each function's label, as a string of @builder, or 0 for none. Warns of rules
 * that matched nothing. Returns NULL on failure.
 */
static BdStringId *
match_functions (const BdLabelRules *rules, const BdProfile *profile, BdBuilder *builder)
{
  g_auto (Matching) self = { rules, profile, bd_builder_get_allocator (builder),
                             .rule_matched = g_new0 (gboolean, rules->rules->len),
                             .subject = g_string_new (NULL) };
  g_autofree BdStringId *names =
      bd_allocator_new0 (self.allocator, BdStringId, profile->n_functions);

  /* Generated labels come first, so they win. */
  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    if (can_match (profile, function))
      expand_templates (&self, function);

  for (guint i = 0; i < rules->rules->len; i++)
    {
      const BdLabelRule *rule = rules->rules->pdata[i];

      for (guint j = 0; j < rule->prefixes->len; j++)
        add_prefix (&self, rule->name, bd_slice_from_string (rule->prefixes->pdata[j]));
    }
  if (bd_allocator_failed (self.allocator))
    return NULL;

  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    {
      guint32 label = can_match (profile, function) ? find_label (&self, function) : BD_NONE;

      if (label != BD_NONE)
        names[function] = bd_builder_add_slice (builder, bd_interner_get (&self.labels, label));
    }

  warn_of_idle_rules (&self, builder);
  return g_steal_pointer (&names);
}

typedef struct
{
  const BdProfile *base;
  BdBuilder *builder;
  BdCategoryIndex category;
  BdStringId catch_all;
  BdStringId script; /* the label of script that no rule names, or 0 */

  const BdStringId *function_labels;
  const gboolean *is_recorded; /* for each function of the base: it has a frame that is no label */
  BdStringId *in_force;        /* for each stack of the base; 0 for none */
  BdStackIndex *stack_map;
} Labelling;

static BdFrameIndex
add_label_frame (const Labelling *self, BdStringId name)
{
  BdFunction function = { name, .flags = BD_FUNCTION_RELEVANT_FOR_JS };
  BdFunctionIndex namesake = bd_builder_add_function (self->builder, &function);

  /* A span such as "Paint" would be the same function as its label, and their costs would mix. */
  if (namesake < self->base->n_functions && self->is_recorded[namesake])
    function.file = bd_builder_add_string (self->builder, "[label]");

  return bd_builder_add_plain_frame (self->builder, &function, self->category);
}

/* Notes the label in force at @stack, and returns the one to insert above it, or 0. */
static BdStringId
choose_label (const Labelling *self, BdStackIndex stack)
{
  const BdProfile *base = self->base;
  const BdFrame *frame = &base->frames[base->stack_frames[stack]];
  const BdFunction *function = &base->functions[frame->function];
  BdStackIndex parent = base->stack_parents[stack];
  BdStringId inherited = parent != BD_NONE ? self->in_force[parent] : 0;
  BdStringId own = self->function_labels[frame->function];

  if (bd_frame_is_label (frame, base))
    {
      self->in_force[stack] = function->name;
      return 0;
    }

  /* As in profiler-edit, a frame whose label is in force counts as unmatched, unless it is the
   * one that an earlier labelling put that label above.
   */
  if (own != 0 &&
      (own != inherited || bd_frame_is_label (&base->frames[base->stack_frames[parent]], base)))
    {
      self->in_force[stack] = own;
      return own != inherited ? own : 0;
    }

  if (self->script != 0 && function->flags & BD_FUNCTION_JS)
    {
      self->in_force[stack] = self->script;
      return inherited != self->script ? self->script : 0;
    }

  if (function->flags & (BD_FUNCTION_JS | BD_FUNCTION_RELEVANT_FOR_JS))
    return 0;

  self->in_force[stack] = inherited;
  return parent == BD_NONE ? self->catch_all : 0;
}

static void
add_stack (const Labelling *self, BdStackIndex stack)
{
  const BdProfile *base = self->base;
  BdStackIndex old_parent = base->stack_parents[stack];
  BdStackIndex parent = old_parent != BD_NONE ? self->stack_map[old_parent] : BD_NONE;
  BdFrameIndex frame = base->stack_frames[stack];
  BdStringId label = choose_label (self, stack);

  if (label != 0)
    {
      /* The frame must not come to inherit the label's category. */
      BdFrame pinned = base->frames[frame];

      pinned.category = base->stack_categories[stack];
      frame = bd_builder_add_frame (self->builder, &pinned);
      parent = bd_builder_add_stack (self->builder, parent, add_label_frame (self, label));
    }

  self->stack_map[stack] = bd_builder_add_stack (self->builder, parent, frame);
}

BdProfile *
bd_labelling_apply (const BdProfile *profile, const BdLabelRules *rules, GError **error)
{
  g_autoptr (BdBuilder) builder = bd_stack_rewrite_begin (profile);
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  g_autofree BdStringId *function_labels = match_functions (rules, profile, builder);
  g_autofree BdStringId *in_force = bd_allocator_new0 (allocator, BdStringId, profile->n_stacks);
  g_autofree BdStackIndex *stack_map =
      bd_allocator_new0 (allocator, BdStackIndex, profile->n_stacks);
  g_autofree gboolean *is_recorded = bd_allocator_new0 (allocator, gboolean, profile->n_functions);
  Labelling self = { profile,
                     builder,
                     .function_labels = function_labels,
                     .is_recorded = is_recorded,
                     .in_force = in_force,
                     .stack_map = stack_map };

  for (BdFrameIndex frame = 0; frame < profile->n_frames && is_recorded != NULL; frame++)
    is_recorded[profile->frames[frame].function] |=
        !bd_frame_is_label (&profile->frames[frame], profile);

  self.category = bd_builder_add_category (
      builder, bd_builder_add_string (builder, BD_LABEL_CATEGORY), BD_ROLE_OTHER);
  self.catch_all = bd_builder_add_string (builder, BD_LABEL_CATCH_ALL);

  /* Chromium often records no event around a listener. Earlier labels keep the script below them.
   */
  if (rules->is_starter_set && bd_label_frames_get_innermost (profile, NULL) == NULL)
    self.script = bd_builder_add_string (builder, "JavaScript");

  for (BdStackIndex stack = 0; stack < profile->n_stacks && !bd_allocator_failed (allocator);
       stack++)
    add_stack (&self, stack);

  return bd_stack_rewrite_finish (builder, stack_map, error);
}
