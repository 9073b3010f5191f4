#include "formats/etl/bd-etl-lives.h"

#include "base/bd-bisect.h"

void
bd_etl_lives_add (BdEtlLives *self, BdAllocator *allocator, BdEtlSighting sighting)
{
  sighting.position = self->sightings.len;
  bd_column_append (allocator, &self->sightings, sighting);
}

void
bd_etl_lives_mention (BdEtlLives *self, BdAllocator *allocator, guint32 id)
{
  if (bd_id_map_get (&self->known_ids, 0, id) != BD_NONE)
    return;

  bd_id_map_set (&self->known_ids, allocator, 0, id, 0);
  bd_etl_lives_add (self, allocator,
                    (BdEtlSighting){ BD_ETL_ALWAYS, id, BD_ETL_INFO, BD_ETL_NO_ID });
}

static int
compare_sightings (gconstpointer a, gconstpointer b)
{
  const BdEtlSighting *first = a, *second = b;

  if (first->id != second->id)
    return first->id < second->id ? -1 : 1;
  if (first->time_ns != second->time_ns)
    return first->time_ns < second->time_ns ? -1 : 1;

  return first->position < second->position ? -1 : first->position > second->position;
}

static BdEtlLife *
begin_life (BdEtlLives *self, BdAllocator *allocator, guint32 id, gint64 start_ns)
{
  bd_column_append (allocator, &self->lives,
                    (BdEtlLife){ id, BD_ETL_NO_ID, 0, start_ns, BD_TIME_NEVER, BD_TIME_NEVER });
  return bd_allocator_failed (allocator) ? NULL : &self->lives.items[self->lives.len - 1];
}

/* Returns the life of which @sighting tells, or NULL on failure. @life is the one before it. */
static BdEtlLife *
follow (BdEtlLives *self, BdAllocator *allocator, BdEtlLife *life, const BdEtlSighting *sighting)
{
  if (life == NULL || life->id != sighting->id)
    life = begin_life (self, allocator, sighting->id, BD_ETL_ALWAYS);
  if (life == NULL || sighting->opcode == BD_ETL_START)
    return begin_life (self, allocator, sighting->id, sighting->time_ns);

  /* A start may have been lost. A rundown may also list what has just ended, so that alone is no
   * sign of another life.
   */
  gboolean has_ended = life->end_ns != BD_TIME_NEVER;
  gboolean has_moved =
      life->pid != BD_ETL_NO_ID && sighting->pid != BD_ETL_NO_ID && life->pid != sighting->pid;
  gboolean is_renamed = life->name != 0 && sighting->name != 0 && life->name != sighting->name;

  if (has_moved || (has_ended && (is_renamed || sighting->opcode == BD_ETL_END)))
    return begin_life (self, allocator, sighting->id, has_ended ? life->end_ns : sighting->time_ns);

  return life;
}

void
bd_etl_lives_seal (BdEtlLives *self, BdAllocator *allocator)
{
  BdEtlLife *life = NULL;

  if (self->sightings.len > 1)
    qsort (self->sightings.items, self->sightings.len, sizeof (BdEtlSighting), compare_sightings);

  for (guint32 i = 0; i < self->sightings.len; i++)
    {
      const BdEtlSighting *sighting = &self->sightings.items[i];

      life = follow (self, allocator, life, sighting);
      if (life == NULL)
        break;

      if (life->pid == BD_ETL_NO_ID && sighting->pid != BD_ETL_NO_ID)
        {
          life->pid = sighting->pid;
          life->seen_ns = sighting->time_ns;
        }
      if (sighting->name != 0)
        life->name = sighting->name;
      if (sighting->opcode == BD_ETL_END)
        life->end_ns = sighting->time_ns;
    }

  bd_column_clear (&self->sightings);
}

guint32
bd_etl_lives_find (const BdEtlLives *self, guint32 id, gint64 time_ns)
{
  const BdEtlLife *lives = self->lives.items;
  guint32 n_earlier;

  BD_BISECT (n_earlier, 0, self->lives.len,
             lives[probe].id < id || (lives[probe].id == id && lives[probe].start_ns <= time_ns));
  g_assert (n_earlier > 0 && lives[n_earlier - 1].id == id);
  return n_earlier - 1;
}

void
bd_etl_lives_clear (BdEtlLives *self)
{
  bd_column_clear (&self->lives);
  bd_column_clear (&self->sightings);
  bd_id_map_clear (&self->known_ids);
}
