#include "app/bd-actions.h"

typedef struct
{
  BdActions *actions;
  GSimpleAction *action;
  const BdCommand *command; /* either of these two may be NULL */
  GParamSpec *property;
} Entry;

struct BdActions
{
  GPtrArray *entries;
  gpointer owner;
  gpointer source;
  gboolean is_object; /* the owner is */
};

void
bd_action_ignore (GSimpleAction *action, GVariant *value, gpointer data)
{
}

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  g_signal_handlers_disconnect_by_data (entry->action, entry);
  g_object_unref (entry->action);
  g_free (entry);
}

/* Without an @owner, the property has its default value. */
static GVariant *
dup_state (GParamSpec *property, gpointer owner)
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

static void
follow_state (const Entry *entry)
{
  g_autoptr (GVariant) state = dup_state (entry->property, entry->actions->owner);

  g_simple_action_set_state (entry->action, state);
}

static void
notify_cb (BdActions *self, GParamSpec *changed)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      const Entry *entry = self->entries->pdata[i];
      const BdCommand *command = entry->command;

      if (entry->property != NULL && (changed == NULL || changed == entry->property))
        follow_state (entry);
      g_simple_action_set_enabled (
          entry->action, self->owner != NULL && (command == NULL || command->is_enabled == NULL ||
                                                 command->is_enabled (self->owner)));
    }
}

static void
activate_cb (const Entry *entry, GVariant *parameter)
{
  if (entry->command != NULL)
    entry->command->activate (entry->actions->owner, parameter);
}

/* The session bus can ask for any state, even while the action is disabled. */
static void
change_state_cb (const Entry *entry, GVariant *state)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_dbus_gvariant_to_gvalue (state, &value);
  if (entry->actions->owner != NULL && (entry->property->flags & G_PARAM_WRITABLE) &&
      g_param_value_is_valid (entry->property, &value))
    g_object_set_property (entry->actions->owner, entry->property->name, &value);
}

static void
add_entry (BdActions *self, GActionMap *map, const BdCommand *command, GParamSpec *property)
{
  Entry *entry = g_new (Entry, 1);
  g_autoptr (GVariant) state = property != NULL ? dup_state (property, NULL) : NULL;
  gboolean is_setting = property != NULL && (property->flags & G_PARAM_WRITABLE);
  const char *name = command != NULL ? command->name : property->name;
  const char *type = command != NULL ? command->parameter_type : NULL;

  if (is_setting && !G_IS_PARAM_SPEC_BOOLEAN (property))
    type = g_variant_get_type_string (state);

  *entry = (Entry){ self,
                    g_object_new (G_TYPE_SIMPLE_ACTION, "name", name, "parameter-type", type,
                                  "state", state, "enabled", FALSE, NULL),
                    command, property };
  if (!is_setting)
    g_signal_connect_swapped (entry->action, "activate", G_CALLBACK (activate_cb), entry);
  if (property != NULL)
    g_signal_connect_swapped (entry->action, "change-state", G_CALLBACK (change_state_cb), entry);

  g_ptr_array_add (self->entries, entry);
  g_action_map_add_action (map, G_ACTION (entry->action));
}

BdActions *
bd_actions_new (GActionMap *map, GType owner_type, const BdCommand *commands)
{
  BdActions *self = g_new0 (BdActions, 1);
  g_autoptr (GTypeClass) type = owner_type != G_TYPE_NONE ? g_type_class_ref (owner_type) : NULL;
  guint n_properties = 0;
  g_autofree GParamSpec **properties =
      type != NULL ? g_object_class_list_properties (G_OBJECT_CLASS (type), &n_properties) : NULL;

  self->entries = g_ptr_array_new_with_free_func (entry_free);
  self->is_object = type != NULL;

  for (const BdCommand *command = commands; command != NULL && command->name != NULL; command++)
    {
      GParamSpec *reading = NULL;

      for (guint i = 0; i < n_properties; i++)
        if ((properties[i]->flags & BD_PARAM_ACTION) &&
            g_str_equal (properties[i]->name, command->name))
          reading = properties[i];
      add_entry (self, map, command, reading);
    }

  for (guint i = 0; i < n_properties; i++)
    if ((properties[i]->flags & BD_PARAM_ACTION) &&
        g_action_map_lookup_action (map, properties[i]->name) == NULL)
      add_entry (self, map, NULL, properties[i]);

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
  g_free (self);
}

void
bd_actions_bind (BdActions *self, gpointer owner, gpointer source)
{
  if (self->is_object)
    follow (self, self->owner, owner);
  follow (self, self->source, source);
  self->owner = owner;
  self->source = source;
  notify_cb (self, NULL);
}
