#include "formats/perf-data/bd-call-frame-rule.h"

#include <dwarf.h>
#include <stdlib.h>

#include "base/bd-swar-word.h"

#define MAX_OPERATIONS 64

/* The first recipe of a rule gives the canonical frame address (CFA): the caller's stack pointer.
 */
#define TARGET_CFA BD_N_REGISTERS

typedef struct BdRegisterRecipe
{
  guint32 first_operation;
  guint8 n_operations;
  guint8 target;
} Recipe;

/* The stack machine of DWARF expressions. Each operation pushes at most one value. */
typedef struct
{
  const BdMachineState *state;
  guint64 cfa;
  guint64 *values;
  guint depth;
  gboolean is_value; /* the result is the register's content, not where it was saved */
  BdStepResult result;
} Evaluator;

gboolean
bd_machine_state_read (const BdMachineState *self, guint64 address, guint64 *value)
{
  guint64 offset = address - self->stack_address;

  if (self->stack.len < 8 || offset > self->stack.len - 8)
    return FALSE;

  *value = bd_swar_word_load (self->stack.data + offset);
  return TRUE;
}

static void
add_recipe (BdCallFrameStore *store,
            BdAllocator *allocator,
            guint8 target,
            const Dwarf_Op *operations,
            gsize n)
{
  bd_column_append (allocator, &store->recipes,
                    (Recipe){ store->operations.len, (guint8) n, target });
  bd_column_extend (allocator, &store->operations, operations, n);
}

static gboolean
copy_rule (BdCallFrameRule *self,
           BdCallFrameStore *store,
           BdAllocator *allocator,
           Dwarf_Frame *frame)
{
  bool is_signal_frame;
  int return_register = dwarf_frame_info (frame, NULL, NULL, &is_signal_frame);
  Dwarf_Op *operations;
  size_t n;

  if (return_register < 0 || return_register >= BD_N_REGISTERS ||
      dwarf_frame_cfa (frame, &operations, &n) != 0 || n == 0 || n > MAX_OPERATIONS)
    return FALSE;

  *self = (BdCallFrameRule){ is_signal_frame, store->recipes.len, 0, (guint8) return_register };
  add_recipe (store, allocator, TARGET_CFA, operations, n);

  for (guint8 target = 0; target < BD_N_REGISTERS; target++)
    {
      Dwarf_Op scratch[3];

      if (dwarf_frame_register (frame, target, scratch, &operations, &n) != 0 || n > MAX_OPERATIONS)
        return FALSE;

      /* No operations mean "unchanged" with a NULL pointer, and "undefined" with any other. */
      if (n > 0)
        add_recipe (store, allocator, target, operations, n);
      else if (target == return_register && operations != NULL)
        self->is_root = TRUE;
    }

  self->n_recipes = (guint8) (store->recipes.len - self->first_recipe);
  return !bd_allocator_failed (allocator);
}

gboolean
bd_call_frame_rule_read (BdCallFrameRule *self,
                         BdCallFrameStore *store,
                         BdAllocator *allocator,
                         Dwarf_CFI *cfi,
                         guint64 address)
{
  Dwarf_Frame *frame;

  if (cfi == NULL || dwarf_cfi_addrframe (cfi, address, &frame) != 0)
    return FALSE;

  gboolean is_usable = copy_rule (self, store, allocator, frame);

  free (frame);
  return is_usable;
}

static guint64
refuse (Evaluator *self)
{
  self->result = BD_STEP_IMPOSSIBLE;
  return 0;
}

static guint64
pop (Evaluator *self)
{
  return self->depth > 0 ? self->values[--self->depth] : refuse (self);
}

static guint64
get_register (Evaluator *self, guint64 number)
{
  return number < BD_N_REGISTERS ? self->state->registers[number] : refuse (self);
}

static guint64
load (Evaluator *self, guint64 address)
{
  guint64 value = 0;

  if (!bd_machine_state_read (self->state, address, &value) && self->result == BD_STEP_OK)
    self->result = BD_STEP_PAST_DUMP;

  return value;
}

/* These are what compilers and hand-written code use for PLTs and realigned stacks. */
static guint64
combine (Evaluator *self, guint8 atom)
{
  guint64 right = pop (self);
  guint64 left = pop (self);

  switch (atom)
    {
    case DW_OP_plus:
      return left + right;
    case DW_OP_minus:
      return left - right;
    case DW_OP_mul:
      return left * right;
    case DW_OP_and:
      return left & right;
    case DW_OP_or:
      return left | right;
    case DW_OP_shl:
      return right < 64 ? left << right : 0;
    case DW_OP_shr:
      return right < 64 ? left >> right : 0;
    case DW_OP_ge:
      return (gint64) left >= (gint64) right;
    default:
      return refuse (self);
    }
}

/* Returns the value to push. */
static guint64
operate (Evaluator *self, const Dwarf_Op *operation)
{
  guint8 atom = operation->atom;

  if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
    return (guint64) (atom - DW_OP_lit0);
  if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
    return operation->number;
  if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
    return get_register (self, (guint64) (atom - DW_OP_breg0)) + operation->number;

  switch (atom)
    {
    case DW_OP_call_frame_cfa:
      return self->cfa;
    case DW_OP_plus_uconst:
      return pop (self) + operation->number;
    case DW_OP_bregx:
      return get_register (self, operation->number) + operation->number2;
    case DW_OP_regx:
      self->is_value = TRUE;
      return get_register (self, operation->number);
    case DW_OP_stack_value:
      self->is_value = TRUE;
      return pop (self);
    case DW_OP_deref:
      return load (self, pop (self));
    default:
      return combine (self, atom);
    }
}

static BdStepResult
evaluate (const BdCallFrameStore *store,
          const Recipe *recipe,
          const BdMachineState *state,
          guint64 cfa,
          guint64 *value)
{
  guint64 values[MAX_OPERATIONS];
  Evaluator self = { state, cfa, values, .is_value = recipe->target == TARGET_CFA };

  for (guint i = 0; i < recipe->n_operations; i++)
    {
      const Dwarf_Op *operation = &store->operations.items[recipe->first_operation + i];

      if (operation->atom == DW_OP_drop)
        pop (&self);
      else
        {
          guint64 result = operate (&self, operation);

          values[self.depth++] = result;
        }
    }

  *value = self.is_value ? pop (&self) : load (&self, pop (&self));
  return self.result;
}

BdStepResult
bd_call_frame_rule_apply (const BdCallFrameRule *self,
                          const BdCallFrameStore *store,
                          guint stack_pointer,
                          BdMachineState *state)
{
  const Recipe *recipes = &store->recipes.items[self->first_recipe];
  guint64 restored[BD_N_REGISTERS + 1];
  guint64 cfa;

  if (self->is_root)
    return BD_STEP_ROOT;

  BdStepResult result = evaluate (store, &recipes[0], state, 0, &cfa);

  if (result != BD_STEP_OK)
    return result;

  for (guint i = 1; i < self->n_recipes; i++)
    {
      result = evaluate (store, &recipes[i], state, cfa, &restored[i]);
      if (result != BD_STEP_OK && recipes[i].target == self->return_register)
        return result;

      /* In an epilogue the rule can still name a slot below the stack pointer, which the dump
       * lacks. The register has then been popped already.
       */
      if (result != BD_STEP_OK)
        restored[i] = state->registers[recipes[i].target];
    }

  state->registers[stack_pointer] = cfa;
  for (guint i = 1; i < self->n_recipes; i++)
    state->registers[recipes[i].target] = restored[i];

  state->pc = state->registers[self->return_register];
  return BD_STEP_OK;
}
