#include "profile/bd-payload-store.h"

#include "base/bd-hash-index.h"
#include "base/bd-malloc-tuning.h"
#include "io/bd-input.h"

/* Longer payloads seldom repeat, so hashing them would be wasted. */
#define MAX_SHARED_BYTES 256

/* Returns room for a payload of @size bytes, or NULL. */
static char *
reserve (BdPayloadStore *self, BdAllocator *allocator, gsize size)
{
  if (!bd_column_reserve (allocator, &self->bytes, size + 2 + BD_INPUT_PADDING))
    return NULL;

  if (self->bytes.len == 0)
    self->bytes.items[self->bytes.len++] = '\0';

  return (char *) self->bytes.items + self->bytes.len;
}

static BdPayloadId
commit (BdPayloadStore *self, gsize size)
{
  BdPayloadId id = self->bytes.len;

  memset (self->bytes.items + id + size, 0, 1 + BD_INPUT_PADDING);
  self->bytes.len += (guint32) size + 1;
  bd_malloc_report_filled (self->bytes.items + id, self->bytes.items + self->bytes.len,
                           self->bytes.items + self->bytes.capacity);
  return id;
}

static BdPayloadId
append (BdPayloadStore *self, BdAllocator *allocator, BdSlice json)
{
  char *room = reserve (self, allocator, json.len);

  if (room == NULL)
    return 0;

  memcpy (room, json.data, json.len);

  /* Only a damaged file has a NUL here, which would end the payload with its brackets open. */
  for (char *nul = room; (nul = memchr (nul, '\0', (gsize) (room + json.len - nul))) != NULL;)
    *nul = ' ';

  return commit (self, json.len);
}

static gboolean
holds (const BdPayloadStore *self, BdPayloadId id, BdSlice json)
{
  return id != 0 && json.len < self->bytes.len - id && self->bytes.items[id + json.len] == '\0' &&
         memcmp (self->bytes.items + id, json.data, json.len) == 0;
}

BdPayloadId
bd_payload_store_add (BdPayloadStore *self, BdAllocator *allocator, BdSlice json)
{
  if (json.len == 0 || bd_slice_is (json, "{}") || bd_slice_is (json, "null"))
    return 0;
  if (json.len > MAX_SHARED_BYTES)
    return append (self, allocator, json);

  guint64 hash = bd_hash_bytes (json);
  gsize slot = (hash >> 32) % BD_PAYLOAD_STORE_N_RECENT;

  if (self->recent[slot].hash != (guint32) hash || !holds (self, self->recent[slot].id, json))
    {
      self->recent[slot].hash = (guint32) hash;
      self->recent[slot].id = append (self, allocator, json);
    }

  return self->recent[slot].id;
}

BdSlice
bd_payload_store_get (const BdPayloadStore *self, BdPayloadId id)
{
  if (id == 0 || id >= self->bytes.len)
    return BD_SLICE_EMPTY;

  return bd_slice_from_string ((const char *) self->bytes.items + id);
}

/* Gives what is between an object's braces, and nothing for any other value. */
static BdSlice
get_members (const BdPayloadStore *self, BdPayloadId id)
{
  BdSlice json = bd_payload_store_get (self, id);

  if (!bd_slice_has_prefix (json, "{") || !bd_slice_has_suffix (json, "}"))
    return BD_SLICE_EMPTY;

  return bd_slice_trim ((BdSlice){ json.data + 1, json.len - 2 });
}

/* A look-up takes the first member that has the key, so those of @second go first. */
BdPayloadId
bd_payload_store_join (BdPayloadStore *self,
                       BdAllocator *allocator,
                       BdPayloadId first,
                       BdPayloadId second)
{
  if (first == 0 || second == 0 || first == second)
    return first != 0 ? first : second;

  BdSlice first_members = get_members (self, first);
  BdSlice second_members = get_members (self, second);

  if (second_members.len == 0)
    return first;
  if (first_members.len == 0)
    return second;

  /* Making room may move the bytes. */
  gsize first_offset = (gsize) ((const guint8 *) first_members.data - self->bytes.items);
  gsize second_offset = (gsize) ((const guint8 *) second_members.data - self->bytes.items);
  gsize size = first_members.len + second_members.len + strlen ("{,}");
  char *out = reserve (self, allocator, size);

  if (out == NULL)
    return second;

  *out++ = '{';
  out = mempcpy (out, self->bytes.items + second_offset, second_members.len);
  *out++ = ',';
  out = mempcpy (out, self->bytes.items + first_offset, first_members.len);
  *out = '}';
  return commit (self, size);
}
