#pragma once

#include <elfutils/libdw.h>

#include "base/bd-column.h"
#include "base/bd-slice.h"

/* Unwinding finds the callers of a sample from its registers and a copy of its stack. For each
 * address, a binary's call frame information has a rule that says where the caller's registers
 * were saved. The rule first gives the CFA, which is the stack pointer as it was before the call.
 *
 * On x86-64, a function that has pushed rbx and taken 16 more bytes has this rule. It is applied
 * to a sample in which rsp is 0x7000:
 *
 *   CFA             rsp + 32     0x7020
 *   return address  at CFA - 8   the word at 0x7018, say 0x4011a5
 *   rbx             at CFA - 16  the word at 0x7010
 *
 * The caller's state is then rsp = 0x7020 and pc = 0x4011a5. Its own rule is looked up at
 * 0x4011a4, which lies inside the call instruction, and so on until a rule has no return address
 * or the copy of the stack ends.
 */

/* Enough for the general registers of x86-64 and AArch64, by their DWARF numbers. */
#define BD_N_REGISTERS 32

/* A thread as it was in one frame. */
typedef struct
{
  guint64 pc;
  guint64 registers[BD_N_REGISTERS];
  guint64 stack_address;
  BdSlice stack; /* the only memory that can be read */
} BdMachineState;

typedef enum
{
  BD_STEP_OK,
  BD_STEP_ROOT,      /* the frame has no caller */
  BD_STEP_PAST_DUMP, /* what is needed lies beyond the copy of the stack */
  BD_STEP_NO_BINARY,
  BD_STEP_IMPOSSIBLE, /* there is no rule, or it leads nowhere */
} BdStepResult;

/* How to restore the caller's registers at one address. */
typedef struct
{
  gboolean is_signal_frame; /* the caller was interrupted, so its address is no return address */

  /* private */
  guint32 first_recipe;
  guint8 n_recipes;
  guint8 return_register;
  gboolean is_root;
} BdCallFrameRule;

/* Holds the expressions of rules, copied from libdw's far larger frames. */
typedef struct
{
  BD_COLUMN (struct BdRegisterRecipe) recipes;
  BD_COLUMN (Dwarf_Op) operations;
} BdCallFrameStore;

/* Returns FALSE if @cfi, which may be NULL, has no usable rule for the ELF @address. */
gboolean bd_call_frame_rule_read (BdCallFrameRule *self,
                                  BdCallFrameStore *store,
                                  BdAllocator *allocator,
                                  Dwarf_CFI *cfi,
                                  guint64 address);

/* Moves @state to the caller, if the result is BD_STEP_OK. */
BdStepResult bd_call_frame_rule_apply (const BdCallFrameRule *self,
                                       const BdCallFrameStore *store,
                                       guint stack_pointer,
                                       BdMachineState *state);

gboolean bd_machine_state_read (const BdMachineState *self, guint64 address, guint64 *value);
