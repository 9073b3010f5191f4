#include "edit/bd-copier-private.h"

/* Copies what tells a viewer which parts of a browser's profile are private: its pages, the windows
 * that stacks worked for, and the kind of build that recorded it.
 */

/* Transforms merge and drop frames, and the only frame of a private window may be among them. So
 * the whole stack takes its first private window, or else its innermost one.
 */
void
bd_copy_pages_prepare (BdCopySource *source)
{
  const BdProfile *profile = source->profile;
  BdAllocator *allocator = source->copier->allocator;
  g_auto (BdIdMap) private_pages = { 0 };

  if (source->paths == NULL || profile->n_pages == 0)
    return;

  for (guint32 i = 0; i < profile->n_pages; i++)
    if (profile->pages[i].is_private)
      bd_id_map_set (&private_pages, allocator, 0, profile->pages[i].window, i);

  BdStringId *windows = source->stack_windows =
      bd_allocator_new0 (allocator, BdStringId, profile->n_stacks);

  for (BdStackIndex stack = 0; windows != NULL && stack < profile->n_stacks; stack++)
    {
      BdStackIndex parent = profile->stack_parents[stack];
      BdStringId outer = parent != BD_NONE ? windows[parent] : 0;
      BdStringId own = profile->frames[profile->stack_frames[stack]].window;

      windows[stack] =
          own != 0 && bd_id_map_get (&private_pages, 0, outer) == BD_NONE ? own : outer;
    }
}

/* An id is written as a number, so it must not be scrubbed as text is. */
BdStringId
bd_copy_window_id (BdCopySource *source, BdStringId id)
{
  return bd_builder_add_slice (source->copier->builder,
                               bd_interner_get (&source->profile->strings, id));
}

/* All pages stay, since any payload may refer to one. If files use one id for two pages, both stay,
 * and what has that id is private if either is.
 */
void
bd_copy_pages (BdCopier *self)
{
  for (guint s = 0; s < self->sources->len; s++)
    {
      BdCopySource *source = self->sources->pdata[s];

      for (guint32 i = 0; i < source->profile->n_pages; i++)
        {
          BdWebPage page = source->profile->pages[i];

          page.window = bd_copy_window_id (source, page.window);
          page.embedder = bd_copy_window_id (source, page.embedder);
          page.tab = bd_copy_window_id (source, page.tab);
          page.url = bd_copy_string_as (source, BD_TEXT_URL, page.url);
          page.icon = self->scrubber == NULL ? bd_copy_string (source, page.icon) : 0;
          bd_builder_add_page (self->builder, &page);
        }
    }
}

/* For these channels, the Firefox Profiler cleans an upload without being asked
 * (getShouldSanitizeByDefault in its sanitize.ts).
 */
static gboolean
is_protected_channel (const BdProfile *profile)
{
  static const char *const channels[] = { "release", "esr", "beta", NULL };

  return g_strv_contains (channels,
                          bd_profile_get_string (profile, profile->provenance.update_channel));
}

/* Each part comes from the first source that has it, but a protected channel wins. */
void
bd_copy_provenance (BdCopier *self)
{
  BdProvenance copy = { 0 };

  for (guint s = 0; s < self->sources->len; s++)
    {
      BdCopySource *source = self->sources->pdata[s];
      const BdProvenance *own = &source->profile->provenance;

      if (copy.date_ns == 0 && own->date_ns != 0)
        copy.date_ns = CLAMP (own->date_ns - source->shift_ns, 0, BD_TIME_LIMIT);
      if (copy.update_channel == 0 || is_protected_channel (source->profile))
        copy.update_channel = bd_copy_string (source, own->update_channel);
      if (copy.machine == 0)
        copy.machine = bd_copy_payload (source, own->machine);
    }

  bd_builder_set_provenance (self->builder, &copy);
}
