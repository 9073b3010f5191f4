#include "symbols/pdb/bd-pdb-sites.h"

#include "base/bd-bisect.h"

/* Each address gets a frame for each level, so a small file could ask for very many. */
#define MAX_DEPTH 256

typedef enum
{
  OP_END,
  OP_SET_OFFSET,
  OP_SET_CHUNK,
  OP_ADD_OFFSET,
  OP_SET_LENGTH,
  OP_SET_FILE,
  OP_ADD_LINE,
  OP_ADD_OFFSET_AND_LINE = 11,
  OP_SET_LENGTH_AND_ADD_OFFSET,
} Opcode;

typedef struct
{
  guint32 inlinee;
  guint32 parent; /* BD_NONE for a call by the procedure itself */
  gboolean is_closed;
} Site;

/* A site's claim to an address. */
typedef struct
{
  guint32 site;
  guint32 outer; /* the claim of a site around it, or BD_NONE */
  BdPdbPosition position;
} Claim;

struct BdPdbSites
{
  BdAllocator *allocator;
  const BdPdbModule *module;
  const BdPdbChunk *chunk;
  const BdIndexColumn *offsets;

  BD_COLUMN (Site) sites;
  BD_COLUMN (Claim) claims;
  BdIndexColumn innermost; /* for each offset, a claim or BD_NONE */
  BD_COLUMN (BdPdbCall) calls;
};

/* Where the annotations have got to. */
typedef struct
{
  guint32 chunk;
  guint64 offset;
  BdPdbPosition position;
} Cursor;

/* The state of the latest site's annotations. */
typedef struct
{
  Cursor now;
  Cursor opened; /* at the start of a range whose end is not known yet */
  gboolean is_open;
} Machine;

BdPdbSites *
bd_pdb_sites_new (BdAllocator *allocator)
{
  return g_memdup2 (&(BdPdbSites){ allocator }, sizeof (BdPdbSites));
}

void
bd_pdb_sites_free (BdPdbSites *self)
{
  bd_column_clear (&self->sites);
  bd_column_clear (&self->claims);
  bd_column_clear (&self->innermost);
  bd_column_clear (&self->calls);
  g_free (self);
}

/* Numbers are big-endian, and their top bits say whether they take one, two or four bytes. */
static guint32
take_number (BdUnpacker *bytes)
{
  guint32 first = (guint32) bd_unpack_uint (bytes, 1);
  guint n_more = first < 0x80 ? 0 : first < 0xc0 ? 1 : 3;
  guint32 value = first & (n_more == 0 ? 0x7f : n_more == 1 ? 0x3f : 0x1f);

  for (guint i = 0; i < n_more; i++)
    value = value << 8 | (guint32) bd_unpack_uint (bytes, 1);

  return value;
}

/* The sign is the lowest bit. */
static guint32
add_signed (guint32 line, guint32 operand)
{
  return operand & 1 ? line - (operand >> 1) : line + (operand >> 1);
}

/* Ends the open range at @end, and gives the latest site the addresses in it. */
static void
end_range (BdPdbSites *self, Machine *machine, guint64 end)
{
  const guint32 *offsets = self->offsets->items;
  guint32 site = self->sites.len - 1;
  gboolean applies = machine->is_open && machine->opened.chunk == self->chunk->number;
  guint32 i;

  machine->is_open = FALSE;
  if (!applies)
    return;

  BD_BISECT (i, 0, self->offsets->len, offsets[probe] < machine->opened.offset);
  for (; i < self->offsets->len && offsets[i] < end; i++)
    {
      guint32 outer = self->innermost.items[i];
      guint32 holder = outer != BD_NONE ? self->claims.items[outer].site : BD_NONE;

      /* Only a site that this one lies in gives an address up. */
      if (holder == site || (holder != BD_NONE && self->sites.items[holder].is_closed) ||
          !bd_column_reserve (self->allocator, &self->claims, 1))
        continue;

      self->innermost.items[i] = self->claims.len;
      self->claims.items[self->claims.len++] = (Claim){ site, outer, machine->opened.position };
    }
}

static void
begin_range (BdPdbSites *self, Machine *machine, guint32 advance)
{
  machine->now.offset += advance;
  end_range (self, machine, machine->now.offset);
  machine->opened = machine->now;
  machine->is_open = TRUE;
}

static void
run_annotations (BdPdbSites *self, BdSlice annotations, BdPdbPosition defined)
{
  BdUnpacker bytes = bd_unpacker (annotations);
  Machine machine = { .now.position = defined };
  Cursor *now = &machine.now;

  for (guint32 opcode; (opcode = take_number (&bytes)) != OP_END;)
    {
      guint32 operand = take_number (&bytes);

      switch (opcode)
        {
        case OP_SET_OFFSET:
          now->offset = operand;
          break;
        case OP_SET_CHUNK:
          end_range (self, &machine, G_MAXUINT64);
          now->chunk = operand;
          now->offset = 0;
          break;
        case OP_ADD_OFFSET:
          begin_range (self, &machine, operand);
          break;
        case OP_SET_LENGTH:
          now->offset += operand;
          end_range (self, &machine, now->offset);
          break;
        case OP_SET_FILE:
          now->position.file = operand;
          break;
        case OP_ADD_LINE:
          now->position.line = add_signed (now->position.line, operand);
          break;
        case OP_ADD_OFFSET_AND_LINE:
          now->position.line = add_signed (now->position.line, operand >> 4);
          begin_range (self, &machine, operand & 0xf);
          break;
        case OP_SET_LENGTH_AND_ADD_OFFSET:
          /* Unlike OP_SET_LENGTH, this leaves the offset at the start of the range. */
          begin_range (self, &machine, take_number (&bytes));
          end_range (self, &machine, now->offset + operand);
          break;
        default:
          break;
        }
    }

  end_range (self, &machine, G_MAXUINT64);
}

void
bd_pdb_sites_search (BdPdbSites *self,
                     const BdPdbModule *module,
                     const BdPdbChunk *chunk,
                     const BdIndexColumn *offsets)
{
  BdUnpacker records = bd_unpacker (chunk->stretch.bytes);
  guint32 current = BD_NONE;
  guint32 depth = 0;

  self->module = module;
  self->chunk = chunk;
  self->offsets = offsets;
  self->sites.len = self->claims.len = self->innermost.len = 0;
  for (guint32 i = 0; i < offsets->len; i++)
    bd_column_append (self->allocator, &self->innermost, BD_NONE);

  while (records.pos < records.end && bd_column_reserve (self->allocator, &self->sites, 1) &&
         !bd_allocator_failed (self->allocator))
    {
      BdSlice record = bd_pdb_take_record (&records);
      guint16 kind = bd_field_u16 (record, 0);

      if ((kind == BD_S_INLINESITE || kind == BD_S_INLINESITE2) && ++depth <= MAX_DEPTH)
        {
          guint32 inlinee = bd_field_u32 (record, 10);

          self->sites.items[self->sites.len] = (Site){ inlinee, current };
          current = self->sites.len++;
          run_annotations (self, bd_field_rest (record, kind == BD_S_INLINESITE ? 14 : 18),
                           bd_pdb_module_find_definition (module, inlinee));
        }
      else if (kind == BD_S_INLINESITE_END && depth > 0 && depth-- <= MAX_DEPTH)
        {
          self->sites.items[current].is_closed = TRUE;
          current = self->sites.items[current].parent;
        }
    }
}

const BdPdbCall *
bd_pdb_sites_list_calls (BdPdbSites *self, guint32 index, guint32 *n_calls)
{
  const Claim *claims = self->claims.items;
  guint32 claim = index < self->innermost.len ? self->innermost.items[index] : BD_NONE;

  /* The ranges of a site may leave out those of a site within it. It is the caller all the same. */
  self->calls.len = 0;
  for (guint32 site = claim != BD_NONE ? claims[claim].site : BD_NONE; site != BD_NONE;
       site = self->sites.items[site].parent)
    {
      guint32 inlinee = self->sites.items[site].inlinee;
      BdPdbCall call = { inlinee,
                         bd_pdb_module_find_definition (self->module, inlinee),
                         { BD_NONE } };

      if (claim != BD_NONE && claims[claim].site == site)
        {
          if (call.defined.file != BD_NONE)
            call.executing = claims[claim].position;
          claim = claims[claim].outer;
        }

      call.executing.line = bd_pdb_get_visible_line (call.executing.line);
      bd_column_append (self->allocator, &self->calls, call);
    }

  *n_calls = self->calls.len;
  return self->calls.items;
}
