#include "edit/bd-labelling.h"

#include "edit/bd-label-match.h"
#include "profile/bd-label-frames.h"
#include "profile/bd-stack-rewrite.h"

typedef struct
{
  const BdProfile *base;
  BdBuilder *builder;
  BdCategoryIndex category;
  BdStringId catch_all;

  const BdStringId *function_labels;
  BdStringId *in_force; /* for each stack of the base; 0 for none */
  BdStackIndex *stack_map;
} Labelling;

static BdFrameIndex
add_label_frame (const Labelling *self, BdStringId name)
{
  BdFunction function = { name, .flags = BD_FUNCTION_RELEVANT_FOR_JS };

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
  g_autofree BdStringId *function_labels = bd_label_match_functions (rules, profile, builder);
  g_autofree BdStringId *in_force = bd_allocator_new0 (allocator, BdStringId, profile->n_stacks);
  g_autofree BdStackIndex *stack_map =
      bd_allocator_new0 (allocator, BdStackIndex, profile->n_stacks);
  Labelling self = { profile, builder, .function_labels = function_labels, .in_force = in_force,
                     .stack_map = stack_map };

  self.category = bd_builder_add_category (
      builder, bd_builder_add_string (builder, BD_LABEL_CATEGORY), BD_ROLE_OTHER);
  self.catch_all = bd_builder_add_string (builder, BD_LABEL_CATCH_ALL);
  for (BdStackIndex stack = 0; stack < profile->n_stacks && !bd_allocator_failed (allocator);
       stack++)
    add_stack (&self, stack);

  return bd_stack_rewrite_finish (builder, stack_map, error);
}
