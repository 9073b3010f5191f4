#pragma once

#include "base/bd-column.h"
#include "io/bd-fields.h"

/* A multi-stream file, the container of a PDB. It is a small file system: a directory lists
 * numbered streams, and for each the blocks that hold it, which may lie anywhere in the file.
 */

/* A stream that the file lacks has the size 0. It borrows from its BdMsf. */
typedef struct
{
  BdSlice file;
  BdSlice blocks; /* the number of each, as 32 bits */
  guint32 block_bytes;
  guint32 size_bytes;
} BdMsfStream;

/* It never changes once it is open. A zeroed one has no streams. */
typedef struct
{
  BdByteColumn directory_copy;
  BD_COLUMN (BdMsfStream) streams;
} BdMsf;

/* Reads the directory of @file, which it borrows. A file of another kind fails with
 * BD_ERROR_UNKNOWN_FORMAT. All streams together are no larger than the file.
 */
gboolean bd_msf_open (BdMsf *self, BdSlice file, GError **error);
void bd_msf_clear (BdMsf *self);

BdMsfStream bd_msf_get_stream (const BdMsf *self, guint32 number);

/* Returns @size bytes from @offset on, or none if the stream does not have them all. Where their
 * blocks are adjacent, the result points into the file and nothing is read yet. Otherwise it is a
 * copy in @scratch, and lasts until that is used again.
 */
BdSlice bd_msf_stream_read (const BdMsfStream *self,
                            guint64 offset,
                            guint64 size,
                            BdByteColumn *scratch,
                            BdAllocator *allocator);

/* Copies a few bytes to @buffer and returns them there, or returns none as above. */
BdSlice bd_msf_stream_copy (const BdMsfStream *self, guint64 offset, gsize size, char *buffer);

/* Gives 0 outside the stream. */
guint32 bd_msf_stream_get_u32 (const BdMsfStream *self, guint64 offset);

/* Returns the record of a symbol or a type at @offset, without its length: the kind, and then the
 * body.
 */
BdSlice bd_msf_stream_read_record (const BdMsfStream *self,
                                   guint64 offset,
                                   BdByteColumn *scratch,
                                   BdAllocator *allocator);
