#include "app/bd-actions.h"

typedef struct
{
  BdActions *actions;
  GSimpleAction *action;
  const BdCommand *command; /* an empty one for a mere property */
  GParamSpec *property;     /* or NULL */
} Entry;

/* Reference-counted, because a command may end its own owner. */
struct BdActions
{
  GActionMap *map; /* weak */
  GPtrArray *entries;
  gpointer owner;
  gpointer source;
  gboolean is_object; /* the owner is */
};

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  if (entry->actions->map != NULL)
    g_action_map_remove_action (entry->actions->map, g_action_get_name (G_ACTION (entry->action)));
  g_signal_handlers_disconnect_by_data (entry->action, entry);
  g_object_unref (entry->action);
  g_free (entry);
}

static gboolean
is_setting (const GParamSpec *property)
{
  return property != NULL && (property->flags & G_PARAM_WRITABLE);
}

static gboolean
is_enabled (const Entry *entry)
{
  gpointer owner = entry->actions->owner;

  return owner != NULL &&
         (entry->command->is_enabled == NULL || entry->command->is_enabled (owner));
}

/* Without an @owner, the property has its default value. */
static GVariant *
dup_property (GParamSpec *property, gpointer owner)
{
  g_auto (GValue) value = G_VALUE_INIT;
  const char *type = G_IS_PARAM_SPEC_STRING (property)    ? "s"
                     : G_IS_PARAM_SPEC_BOOLEAN (property) ? "b"
                                                          : "d";

  g_value_init (&value, property->value_type);
  if (owner != NULL)
    g_object_get_property (owner, property->name, &value);
  else
    g_param_value_set_default (property, &value);

  return g_dbus_gvalue_to_gvariant (&value, G_VARIANT_TYPE (type));
}

/* Returns NULL unless the state is derived from the owner. */
static GVariant *
dup_state (const Entry *entry)
{
  gpointer owner = entry->actions->owner;

  if (entry->property != NULL)
    return dup_property (entry->property, owner);

  return entry->command->get_state != NULL && owner != NULL
             ? g_variant_take_ref (entry->command->get_state (owner))
             : NULL;
}

static void
notify_cb (BdActions *self, GParamSpec *changed)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      const Entry *entry = self->entries->pdata[i];
      gboolean is_stale = entry->property == NULL || changed == NULL || changed == entry->property;
      g_autoptr (GVariant) state = is_stale ? dup_state (entry) : NULL;

      if (state != NULL)
        g_simple_action_set_state (entry->action, state);
      g_simple_action_set_enabled (entry->action, is_enabled (entry));
    }
}

void
bd_actions_refresh (BdActions *self)
{
  notify_cb (self, NULL);
}

static void
activate_cb (const Entry *entry, GVariant *parameter)
{
  BdActions *self = g_rc_box_acquire (entry->actions);

  if (entry->command->activate != NULL && is_enabled (entry))
    entry->command->activate (self->owner, parameter);
  if (self->owner != NULL)
    bd_actions_refresh (self);
  g_rc_box_release (self);
}

/* The session bus can ask for any state, even while the action is disabled. */
static void
change_state_cb (const Entry *entry, GVariant *state)
{
  g_auto (GValue) value = G_VALUE_INIT;

  if (entry->command->get_state != NULL)
    activate_cb (entry, state);
  else if (entry->actions->owner != NULL && is_setting (entry->property))
    {
      g_dbus_gvariant_to_gvalue (state, &value);
      if (g_param_value_is_valid (entry->property, &value))
        g_object_set_property (entry->actions->owner, entry->property->name, &value);
    }
}

static void
add_entry (BdActions *self, const char *name, const BdCommand *command, GParamSpec *property)
{
  Entry *entry = g_memdup2 (&(Entry){ self, NULL, command, property }, sizeof *entry);
  g_autoptr (GVariant) state = dup_state (entry);
  const char *type = command->parameter_type;

  if (state == NULL && command->activate == NULL)
    state = g_variant_ref_sink (g_variant_new_string (""));
  if (is_setting (property) && !G_IS_PARAM_SPEC_BOOLEAN (property))
    type = g_variant_get_type_string (state);

  entry->action = g_object_new (G_TYPE_SIMPLE_ACTION, "name", name, "parameter-type", type, "state",
                                state, "enabled", FALSE, NULL);

  /* Without a handler, GSimpleAction turns an activation into a request for a state. */
  if (!is_setting (property) && (command->get_state == NULL || command->activate == NULL))
    g_signal_connect_swapped (entry->action, "activate", G_CALLBACK (activate_cb), entry);
  g_signal_connect_swapped (entry->action, "change-state", G_CALLBACK (change_state_cb), entry);

  g_ptr_array_add (self->entries, entry);
  g_action_map_add_action (self->map, G_ACTION (entry->action));
}

BdActions *
bd_actions_new (gpointer map,
                GType owner_type,
                const BdCommand *commands,
                gpointer owner,
                gpointer source)
{
  static const BdCommand no_command;
  BdActions *self = g_rc_box_new0 (BdActions);
  g_autoptr (GTypeClass) type = owner_type != G_TYPE_NONE ? g_type_class_ref (owner_type) : NULL;
  guint n_properties = 0;
  g_autofree GParamSpec **properties =
      type != NULL ? g_object_class_list_properties (G_OBJECT_CLASS (type), &n_properties) : NULL;

  g_set_weak_pointer (&self->map, map);
  self->entries = g_ptr_array_new_with_free_func (entry_free);
  self->is_object = type != NULL;
  bd_actions_bind (self, owner, source);

  for (const BdCommand *command = commands; command != NULL && command->name != NULL; command++)
    {
      GParamSpec *reading = NULL;

      for (guint i = 0; i < n_properties; i++)
        if ((properties[i]->flags & BD_PARAM_ACTION) &&
            g_str_equal (properties[i]->name, command->name))
          reading = properties[i];
      add_entry (self, command->name, command, reading);
    }

  for (guint i = 0; i < n_properties; i++)
    if ((properties[i]->flags & BD_PARAM_ACTION) &&
        g_action_map_lookup_action (map, properties[i]->name) == NULL)
      add_entry (self, properties[i]->name, &no_command, properties[i]);

  bd_actions_refresh (self);
  return self;
}

static void
follow (BdActions *self, gpointer old, gpointer object)
{
  if (old != NULL)
    g_signal_handlers_disconnect_by_data (old, self);
  if (object != NULL)
    g_signal_connect_swapped (object, "notify", G_CALLBACK (notify_cb), self);
}

void
bd_actions_free (BdActions *self)
{
  bd_actions_bind (self, NULL, NULL);
  g_ptr_array_unref (self->entries);
  g_clear_weak_pointer (&self->map);
  g_rc_box_release (self);
}

void
bd_actions_bind (BdActions *self, gpointer owner, gpointer source)
{
  if (self->is_object)
    follow (self, self->owner, owner);
  follow (self, self->source, source);
  self->owner = owner;
  self->source = source;
  bd_actions_refresh (self);
}
