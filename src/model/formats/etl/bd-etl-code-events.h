#pragma once

#include "base/bd-interner.h"
#include "formats/etl/bd-etl-header.h"

/* What the events of four providers say about code, decoded into one kind of record: the kernel's
 * images, the ids that merging adds to them, and the methods of JavaScript and .NET.
 */

typedef enum
{
  BD_CODE_IMAGE,
  BD_CODE_IMAGE_STAMP, /* it belongs to the next image at its address, as the next kind does */
  BD_CODE_IMAGE_PDB,
  BD_CODE_JS_METHOD,
  BD_CODE_JS_SOURCE, /* a script, which has an id in place of an address */
  BD_CODE_DOTNET_METHOD,
  BD_CODE_DOTNET_MODULE, /* likewise */
} BdCodeKind;

/* Texts are numbers in an interner, or BD_NONE. A large trace lists millions of methods and samples
 * few of them, so texts stay UTF-16 until a frame needs them.
 */
typedef struct
{
  gint64 time_ns;
  BdCodeKind kind;
  BdEtlOpcode opcode; /* a start loads it and an end unloads it; any other only lists it */
  guint32 pid;
  guint32 name; /* a path, a URL, or the name of a method. Only a PDB's path is not UTF-16 */
  guint64 address;
  guint64 size;
  guint64 owner; /* the id of a method's script or module, which these have too */

  union
  {
    guint32 stamp;      /* of the image's linking */
    guint32 pdb_id;     /* the Breakpad id, as ASCII */
    guint32 class_name; /* with its namespace */
    guint32 line;
  };
  guint32 column;
} BdCodeEvent;

/* Returns FALSE if @event tells of no code, or is too short. */
gboolean bd_code_event_decode (BdCodeEvent *self,
                               const BdEtlEvent *event,
                               const BdEtlHeader *header,
                               BdInterner *texts,
                               BdAllocator *allocator);
