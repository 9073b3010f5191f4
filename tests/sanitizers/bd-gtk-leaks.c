/* Keeps the leaks of GLib and GTK themselves from failing the window's tests.
 *
 * A suppression cannot pick such leaks out, since GLib has no frame pointers and so every stack
 * ends at g_malloc(). To see whole stacks, slowly, set ASAN_OPTIONS=fast_unwind_on_malloc=0.
 */

#include <glib-object.h>
#include <sanitizer/lsan_interface.h>

/* GLib abandons its first table of quarks on purpose when that is full. So nothing counts that is
 * allocated while the libraries start, which they do between these two steps.
 */
static void
stop_counting (void)
{
  __lsan_disable ();
}

__attribute__ ((section (".preinit_array"),
                used)) static void (*const before_libraries) (void) = stop_counting;

__attribute__ ((constructor)) static void
start_counting (void)
{
  __lsan_enable ();
}

/* There is no search in a process that has used one of these, each of which leaks by itself. */
int
__lsan_is_turned_off (void)
{
  static const char *const leaking_types[] = { "GdkX11Drop", "GtkFileChooserWidget" };

  /* A type is registered when it is first used. */
  for (gsize i = 0; i < G_N_ELEMENTS (leaking_types); i++)
    if (g_type_from_name (leaking_types[i]) != G_TYPE_INVALID)
      return TRUE;

  return FALSE;
}
