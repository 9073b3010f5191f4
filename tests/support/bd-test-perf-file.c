#include "bd-test-perf-file.h"

#define HEADER_BYTES 104
#define SECTION_BYTES 16
#define ATTR_BYTES sizeof (struct perf_event_attr)

void
bd_test_pack (GByteArray *bytes, const char *layout, const guint64 *values)
{
  static const guint8 zeros[8];

  for (; *layout != '\0'; layout++)
    {
      guint64 value = *layout != '8' ? *values++ : 0;
      gconstpointer pointer = (gconstpointer) (guintptr) value;
      const GByteArray *other = pointer;

      value = GUINT64_TO_LE (value);
      if (*layout == '8')
        g_byte_array_append (bytes, zeros, -bytes->len % 8);
      else if (*layout == 's')
        g_byte_array_append (bytes, pointer, (guint) strlen (pointer) + 1);
      else if (*layout == 'b')
        g_byte_array_append (bytes, other->data, other->len);
      else
        g_byte_array_append (bytes, (const guint8 *) &value,
                             *layout == 'h'   ? 2
                             : *layout == 'w' ? 4
                                              : 8);
    }
}

BdTestPerfFile *
bd_test_perf_file_new (void)
{
  BdTestPerfFile *self = g_new0 (BdTestPerfFile, 1);

  self->attrs = g_byte_array_new ();
  self->records = g_byte_array_new ();

  return self;
}

void
bd_test_perf_file_free (BdTestPerfFile *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->features); i++)
    g_clear_pointer (&self->features[i], g_byte_array_unref);

  g_byte_array_unref (self->attrs);
  g_byte_array_unref (self->records);
  g_free (self);
}

void
bd_test_perf_file_add_event (BdTestPerfFile *self, struct perf_event_attr attr)
{
  attr.size = ATTR_BYTES;
  attr.sample_id_all = 1;
  attr.sample_type |= PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
  g_byte_array_append (self->attrs, (const guint8 *) &attr, ATTR_BYTES);
}

GByteArray *
bd_test_perf_file_add_feature (BdTestPerfFile *self, guint8 feature)
{
  self->features[feature] = g_byte_array_new ();
  return self->features[feature];
}

void
bd_test_perf_file_add_record (BdTestPerfFile *self,
                              guint32 type,
                              guint16 misc,
                              const char *layout,
                              const guint64 *values)
{
  g_autoptr (GByteArray) body = g_byte_array_new ();

  bd_test_pack (body, layout, values);
  BD_PACK (self->records, "whhb", type, misc, body->len + 8, BD_REF (body));
}

void
bd_test_perf_file_add_mapping (BdTestPerfFile *self,
                               guint64 time_ns,
                               guint32 pid,
                               guint64 start,
                               const char *path)
{
  BD_ADD_RECORD (self, PERF_RECORD_MMAP, PERF_RECORD_MISC_USER, "wwqqqs8wwqq", pid, pid, start,
                 0x1000, 0, BD_REF (path), pid, pid, time_ns, 1);
}

void
bd_test_perf_file_add_sample (BdTestPerfFile *self,
                              guint64 time_ns,
                              guint32 pid,
                              const guint64 *chain)
{
  g_autoptr (GByteArray) words = g_byte_array_new ();
  guint16 mode = chain[0] == PERF_CONTEXT_KERNEL ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
  guint64 ip = chain[0] >= PERF_CONTEXT_MAX ? chain[1] : chain[0];

  for (; *chain != 0; chain++)
    BD_PACK (words, "q", *chain);

  BD_ADD_RECORD (self, PERF_RECORD_SAMPLE, mode, "qqwwqqb", 1, ip, pid, pid, time_ns,
                 words->len / 8, BD_REF (words));
}

GBytes *
bd_test_perf_file_write (const BdTestPerfFile *self)
{
  GByteArray *file = g_byte_array_new ();
  guint n_events = self->attrs->len / ATTR_BYTES;
  guint64 attrs_offset = HEADER_BYTES + 8 * n_events;
  guint64 attrs_bytes = n_events * (ATTR_BYTES + SECTION_BYTES);
  guint64 offset = attrs_offset + attrs_bytes + self->records->len;
  guint64 mask[4] = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (self->features); i++)
    if (self->features[i] != NULL)
      {
        mask[i / 64] |= G_GUINT64_CONSTANT (1) << i % 64;
        offset += SECTION_BYTES;
      }

  g_byte_array_append (file, (const guint8 *) "PERFILE2", 8);
  BD_PACK (file, "qqqqqqqq", HEADER_BYTES, ATTR_BYTES + SECTION_BYTES, attrs_offset, attrs_bytes,
           attrs_offset + attrs_bytes, self->records->len, 0, 0);
  bd_test_pack (file, "qqqq", mask);

  for (guint i = 0; i < n_events; i++)
    BD_PACK (file, "q", i + 1);
  for (guint i = 0; i < n_events; i++)
    BD_PACK (g_byte_array_append (file, self->attrs->data + i * ATTR_BYTES, ATTR_BYTES), "qq",
             HEADER_BYTES + 8 * i, 8);
  BD_PACK (file, "b", BD_REF (self->records));

  for (guint i = 0; i < G_N_ELEMENTS (self->features); i++)
    if (self->features[i] != NULL)
      {
        BD_PACK (file, "qq", offset, self->features[i]->len);
        offset += self->features[i]->len;
      }
  for (guint i = 0; i < G_N_ELEMENTS (self->features); i++)
    if (self->features[i] != NULL)
      BD_PACK (file, "b", BD_REF (self->features[i]));

  return g_byte_array_free_to_bytes (file);
}

GBytes *
bd_test_perf_file_write_pipe (const BdTestPerfFile *self)
{
  GByteArray *file = g_byte_array_new ();
  const GByteArray *tracing_data = self->features[1];

  BD_PACK (g_byte_array_append (file, (const guint8 *) "PERFILE2", 8), "q", 16);
  for (guint i = 0; i < self->attrs->len / ATTR_BYTES; i++)
    {
      BD_PACK (file, "whh", BD_PERF_RECORD_ATTR, 0, 8 + ATTR_BYTES + 8);
      BD_PACK (g_byte_array_append (file, self->attrs->data + i * ATTR_BYTES, ATTR_BYTES), "q",
               i + 1);
    }

  if (tracing_data != NULL)
    BD_PACK (file, "whhwwb", BD_PERF_RECORD_TRACING_DATA, 0, 16, tracing_data->len, 0,
             BD_REF (tracing_data));

  BD_PACK (file, "b", BD_REF (self->records));
  return g_byte_array_free_to_bytes (file);
}

BdProfile *
bd_test_perf_file_load (const BdTestPerfFile *self)
{
  g_autoptr (GBytes) bytes = bd_test_perf_file_write (self);
  g_autoptr (GError) error = NULL;
  BdProfile *profile = bd_load_bytes (bytes, "test", NULL, NULL, &error);

  g_assert_no_error (error);
  return profile;
}
