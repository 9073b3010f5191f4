#pragma once

#include "bd-test.h"
#include "formats/perf-data/bd-perf-records.h"

/* Writes perf.data for tests. Each event has the id of its position, from 1, and the layout
 * IDENTIFIER, IP, TID and TIME, followed by whatever else it asks for.
 */
typedef struct
{
  GByteArray *attrs;
  GByteArray *records;
  GByteArray *features[256];
} BdTestPerfFile;

/* Appends a value for each letter of @layout: `h`, `w` and `q` are 16, 32 and 64 bits of a guint64,
 * `s` is a string with its NUL, `b` a GByteArray, and `8` pads to a multiple of 8.
 */
void bd_test_pack (GByteArray *bytes, const char *layout, const guint64 *values);

#define BD_PACK(bytes, layout, ...) bd_test_pack (bytes, layout, (const guint64[]){ __VA_ARGS__ })
#define BD_REF(pointer) ((guint64) (guintptr) (pointer))

BdTestPerfFile *bd_test_perf_file_new (void);
void bd_test_perf_file_free (BdTestPerfFile *self);

/* Sets the size, `sample_id_all` and the common fields of @attr. */
void bd_test_perf_file_add_event (BdTestPerfFile *self, struct perf_event_attr attr);
GByteArray *bd_test_perf_file_add_feature (BdTestPerfFile *self, guint8 feature);

void bd_test_perf_file_add_record (BdTestPerfFile *self,
                                   guint32 type,
                                   guint16 misc,
                                   const char *layout,
                                   const guint64 *values);

#define BD_ADD_RECORD(self, type, misc, layout, ...)                                               \
  bd_test_perf_file_add_record (self, type, misc, layout, (const guint64[]){ __VA_ARGS__ })

/* Maps 0x1000 bytes. */
void bd_test_perf_file_add_mapping (BdTestPerfFile *self,
                                    guint64 time_ns,
                                    guint32 pid,
                                    guint64 start,
                                    const char *path);

/* A sample of the first event, which has call chains. @chain ends with 0. */
void bd_test_perf_file_add_sample (BdTestPerfFile *self,
                                   guint64 time_ns,
                                   guint32 pid,
                                   const guint64 *chain);

#define BD_ADD_SAMPLE(self, time_ns, pid, ...)                                                     \
  bd_test_perf_file_add_sample (self, time_ns, pid, (const guint64[]){ __VA_ARGS__, 0 })

GBytes *bd_test_perf_file_write (const BdTestPerfFile *self);
GBytes *bd_test_perf_file_write_pipe (const BdTestPerfFile *self);

/* The file must load. */
BdProfile *bd_test_perf_file_load (const BdTestPerfFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdTestPerfFile, bd_test_perf_file_free)
