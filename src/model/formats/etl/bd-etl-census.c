#include "formats/etl/bd-etl-census.h"

#include "base/bd-key-sort.h"

#define MAX_LISTED 5
#define MAX_NAME_CHARS 80

/* Merging adds the events of these too. They describe the machine. */
#define SYSTEM_CONFIG_PROVIDER ((BdGuid){ 0x9b79ee91b5fd41c0, 0xa2434248e266e9d0 })
#define WINSAT_PROVIDER ((BdGuid){ 0xed54dff8c4094cf6, 0xbf8305e1e61a09c4 })

#define OPCODE_EVENT_INFO 32
#define PROVIDER_NAME_OFFSET 52

/* Returns NULL on failure. */
static BdEtlTally *
ensure_provider (BdEtlCensus *self, BdGuid provider)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  guint32 index = bd_id_map_get (&self->provider_indexes, provider.high, provider.low);

  if (index == BD_NONE)
    {
      index = self->providers.len;
      bd_id_map_set (&self->provider_indexes, allocator, provider.high, provider.low, index);
      bd_column_append (allocator, &self->providers, (BdEtlTally){ provider, BD_NONE });
    }

  return bd_allocator_failed (allocator) ? NULL : &self->providers.items[index];
}

/* Merging adds a TRACE_EVENT_INFO for each kind of event, which has the name of its provider. */
static void
read_event_info (BdEtlCensus *self, const BdEtlEvent *event)
{
  BdUnpacker fields = bd_unpacker (event->payload);
  BdEtlTally *tally = ensure_provider (self, bd_guid_unpack (&fields));

  fields = bd_etl_event_unpack (event, PROVIDER_NAME_OFFSET);

  guint32 offset = bd_unpack_u32 (&fields);

  fields = bd_etl_event_unpack (event, offset);
  if (tally != NULL && tally->name == 0 && offset != 0)
    tally->name = bd_etl_add_wide_string (self->builder, bd_etl_unpack_wide_string (&fields));
}

static gboolean
is_bookkeeping (const BdEtlEvent *event)
{
  if (event->kind == BD_ETL_KERNEL)
    return event->group == BD_ETL_GROUP_HEADER || event->group == BD_ETL_GROUP_CONFIG ||
           event->group == BD_ETL_GROUP_PROCESS || event->group == BD_ETL_GROUP_IMAGE;

  return bd_guid_equal (event->provider, BD_ETL_MERGE_PROVIDER) ||
         bd_guid_equal (event->provider, BD_ETL_METADATA_PROVIDER) ||
         bd_guid_equal (event->provider, SYSTEM_CONFIG_PROVIDER) ||
         bd_guid_equal (event->provider, WINSAT_PROVIDER);
}

void
bd_etl_census_add (BdEtlCensus *self, const BdEtlEvent *event, gboolean is_read)
{
  gboolean is_kernel = event->kind == BD_ETL_KERNEL;
  gboolean is_unread = !is_read && !is_bookkeeping (event);
  BdEtlTally *tally =
      is_kernel ? &self->groups[event->group] : ensure_provider (self, event->provider);

  if (tally == NULL)
    return;

  self->n_events++;
  self->n_unread += (guint64) is_unread;
  tally->n_events++;
  tally->n_unread += (guint64) is_unread;
  if (is_kernel)
    tally->group = event->group;
  else if (tally->name == 0 && event->provider_name.len > 0)
    tally->name = bd_builder_add_slice (self->builder, event->provider_name);
  else if (event->opcode == OPCODE_EVENT_INFO &&
           bd_guid_equal (event->provider, BD_ETL_METADATA_PROVIDER))
    read_event_info (self, event);
}

static char *
dup_group_name (guint32 group)
{
  static const char *const names[] = {
    [0] = "Header",    [1] = "DiskIo", [2] = "Memory",     [3] = "Process",  [4] = "FileIo",
    [5] = "Thread",    [6] = "TcpIp",  [8] = "UdpIp",      [9] = "Registry", [11] = "Config",
    [15] = "PerfInfo", [20] = "Image", [24] = "StackWalk",
  };

  return group < G_N_ELEMENTS (names) && names[group] != NULL
             ? g_strconcat ("Kernel/", names[group], NULL)
             : g_strdup_printf ("Kernel/%u", group);
}

static char *
dup_name (const BdEtlCensus *self, const BdEtlTally *tally)
{
  const struct
  {
    BdGuid provider;
    const char *name;
  } known[] = {
    { { 0 }, "WPP" },
    { BD_ETL_MERGE_PROVIDER, "KernelTraceControl" },
    { BD_ETL_METADATA_PROVIDER, "EventMetadata" },
    { SYSTEM_CONFIG_PROVIDER, "SysConfig" },
    { WINSAT_PROVIDER, "WinSat" },
    { BD_ETL_JSCRIPT_PROVIDER, "Microsoft-JScript" },
    { BD_ETL_DOTNET_PROVIDER, "Microsoft-Windows-DotNETRuntime" },
    { BD_ETL_DOTNET_RUNDOWN_PROVIDER, "Microsoft-Windows-DotNETRuntimeRundown" },
  };
  const char *name = bd_builder_get_string (self->builder, tally->name).data;

  if (tally->group != BD_NONE)
    return dup_group_name (tally->group);
  if (*name != '\0')
    return g_utf8_substring (name, 0, MIN (g_utf8_strlen (name, -1), MAX_NAME_CHARS));

  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    if (bd_guid_equal (tally->provider, known[i].provider))
      return g_strdup (known[i].name);

  return bd_guid_dup_text (tally->provider);
}

static const BdEtlTally *
get_tally (const BdEtlCensus *self, guint64 index)
{
  return index < G_N_ELEMENTS (self->groups)
             ? &self->groups[index]
             : &self->providers.items[index - G_N_ELEMENTS (self->groups)];
}

char *
bd_etl_census_dup_list (BdEtlCensus *self, gboolean only_unread)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  BD_COLUMN (BdKeyed) ranking = { 0 };
  GString *text = g_string_new (NULL);

  for (guint64 i = 0; i < G_N_ELEMENTS (self->groups) + self->providers.len; i++)
    {
      guint64 count = only_unread ? get_tally (self, i)->n_unread : get_tally (self, i)->n_events;

      if (count > 0)
        bd_column_append (allocator, &ranking, (BdKeyed){ -(gint64) count, i });
    }

  bd_key_sort (allocator, ranking.items, ranking.len);
  for (guint32 i = 0; i < MIN (ranking.len, MAX_LISTED); i++)
    {
      g_autofree char *name = dup_name (self, get_tally (self, ranking.items[i].value));

      g_string_append_printf (text, "%s%s (%" G_GINT64_FORMAT ")", i > 0 ? ", " : "", name,
                              -ranking.items[i].key);
    }

  bd_column_clear (&ranking);
  return g_string_free (text, FALSE);
}

void
bd_etl_census_clear (BdEtlCensus *self)
{
  bd_column_clear (&self->providers);
  bd_id_map_clear (&self->provider_indexes);
}
