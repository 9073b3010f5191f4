#pragma once

#include "app/document/bd-document.h"
#include "session/bd-session.h"

/* Looks for the symbols of @document in a worker, and swaps in the profile that has them. The
 * query, its history and the selection stay. A newer call cancels an older one.
 */
void bd_document_symbolicate (BdDocument *document, BdSession *session);

gboolean bd_document_is_symbolicating (BdDocument *document);
