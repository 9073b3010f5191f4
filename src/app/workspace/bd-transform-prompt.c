#include "config.h"

#include "app/workspace/bd-transform-prompt.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-transform-choice.h"
#include "app/bd-messages.h"
#include "widgets/bd-plain-text.h"

static void
add_transform (BdDocument *document, const BdTransform *transform)
{
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  bd_query_add_transform (query, transform);
  bd_document_set_query (document, query);
}

static BdTransform *
transform_node (BdCallTree *tree, BdNodeIndex node, BdTransformKind kind, BdFrameFilter frames)
{
  g_autoptr (GArray) call_path = bd_call_tree_dup_functions (tree, node);
  gboolean is_inverted = bd_call_tree_is_inverted (tree);

  /* A node of the inverted tree is many calls, and all that applies to it is a focus. */
  if (kind == BD_TRANSFORM_FOCUS_SUBTREE || kind == BD_TRANSFORM_FOCUS_CALLERS)
    kind = is_inverted ? BD_TRANSFORM_FOCUS_CALLERS : BD_TRANSFORM_FOCUS_SUBTREE;
  else if (is_inverted)
    return NULL;

  return bd_transform_new (kind, frames, &g_array_index (call_path, BdFunctionIndex, 0),
                           call_path->len);
}

/* Returns NULL where @kind does not fit the selection. */
static BdTransform *
transform_selection (BdDocument *document, BdTransformKind kind)
{
  const BdQueryResult *result = bd_document_get_result (document);
  const BdProfile *profile = bd_document_get_profile (document);
  BdFunctionIndex function = bd_document_get_selected_function (document);
  BdFrameFilter frames = result->query->frames;
  BdOperandKind operand = bd_transform_types[kind].operand;

  if (function == BD_NONE || result->functions->function_rows[function] == BD_NONE)
    return NULL;
  if (operand == BD_OPERAND_FUNCTIONS)
    return bd_transform_new (kind, frames, &function, 1);

  BdNodeIndex node = bd_document_find_selected_node (document, result->tree);
  BdStringId name = 0;

  if (node != BD_NONE && operand == BD_OPERAND_NODE)
    return transform_node (result->tree, node, kind, frames);

  if (operand == BD_OPERAND_LIBRARY)
    name = bd_function_get_home (profile, function);
  else if (operand == BD_OPERAND_CATEGORY && node != BD_NONE)
    name = profile->categories[bd_call_tree_get_node (result->tree, node)->category].name;

  return name != 0 ? bd_transform_new_for_text (kind, frames, bd_profile_get_string (profile, name))
                   : NULL;
}

typedef struct
{
  BdDocument *document;
  BdTransformKind kind;
  AdwMessageDialog *dialog;
  GtkEditable *entry;
  GtkLabel *problem;
} Prompt;

static BdTransform *
read_prompt (const Prompt *prompt, GError **error)
{
  BdDocument *document = prompt->document;

  return bd_choose_transform (bd_document_get_profile (document), bd_document_get_query (document),
                              prompt->kind, gtk_editable_get_text (prompt->entry), error);
}

static void
prompt_changed_cb (const Prompt *prompt)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BdTransform) transform = read_prompt (prompt, &error);
  gboolean is_empty = *gtk_editable_get_text (prompt->entry) == '\0';

  gtk_label_set_text (prompt->problem, error != NULL && !is_empty ? error->message : "");
  adw_message_dialog_set_response_enabled (prompt->dialog, "apply", transform != NULL);
}

static void
prompt_applied_cb (const Prompt *prompt)
{
  g_autoptr (BdTransform) transform = read_prompt (prompt, NULL);

  if (transform != NULL)
    add_transform (prompt->document, transform);
}

static void
ask_for_pattern (GtkWidget *widget, BdDocument *document, BdTransformKind kind)
{
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)),
                                              _ (bd_transform_types[kind].prompt),
                                              _ ("Type text, or a /regular expression/."));
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "activates-default", TRUE, NULL);
  GtkWidget *problem = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "max-width-chars", 36, NULL);
  Prompt *prompt = g_new (Prompt, 1);

  *prompt = (Prompt){ document, kind, ADW_MESSAGE_DIALOG (dialog), GTK_EDITABLE (entry),
                      GTK_LABEL (problem) };
  g_object_set_data_full (G_OBJECT (dialog), "prompt", prompt, g_free);
  g_object_set_data_full (G_OBJECT (dialog), "document", g_object_ref (document), g_object_unref);

  bd_speak_name (entry, _ ("Pattern"));
  gtk_widget_add_css_class (problem, "error");
  gtk_box_append (GTK_BOX (box), entry);
  gtk_box_append (GTK_BOX (box), problem);
  adw_message_dialog_set_extra_child (prompt->dialog, box);
  adw_message_dialog_add_responses (prompt->dialog, "close", _ ("_Cancel"), "apply", _ ("_Apply"),
                                    NULL);
  adw_message_dialog_set_default_response (prompt->dialog, "apply");

  g_signal_connect_swapped (entry, "changed", G_CALLBACK (prompt_changed_cb), prompt);
  g_signal_connect_swapped (dialog, "response::apply", G_CALLBACK (prompt_applied_cb), prompt);
  prompt_changed_cb (prompt);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
}

void
bd_transform_prompt (GtkWidget *widget, BdDocument *document, const char *id)
{
  BdTransformKind kind;

  if (!bd_transform_kind_from_id (id, &kind))
    return;

  if (bd_transform_types[kind].operand == BD_OPERAND_PATTERN)
    {
      ask_for_pattern (widget, document, kind);
      return;
    }

  g_autoptr (BdTransform) transform = transform_selection (document, kind);

  if (transform != NULL)
    add_transform (document, transform);
  else if (bd_document_get_selected_function (document) == BD_NONE)
    bd_notify (widget, _ ("Select a function first"));
  else
    bd_notify (widget, _ ("That does not apply to the selection"));
}
