#pragma once

#include "base/bd-slice.h"

/* The names that Java methods have in perf maps and jitdump files. Their writers differ:
 *
 *     HotSpot's Compiler.perfmap   int shop.Cart.total(shop.Item[])
 *     perf's JVMTI agent           Lshop/Cart;total([Lshop/Item;)I
 *     perf-map-agent               Lshop/Cart;::total, or shop.Cart::total with `dottedclass`
 */

/* Leaves only the class and the method of HotSpot's form. Returns FALSE for other text. */
gboolean bd_jvm_name_drop_signature (BdSlice *text);

/* Returns `shop.Cart.total` for the form of perf's agent, as perf does, or NULL for other text.
 * Free the result with g_free().
 */
char *bd_jvm_name_demangle (BdSlice symbol);

/* Returns the length of the methods in either agent's form that start @text, or 0. The semicolons
 * in that many bytes end the signatures of classes.
 */
gsize bd_jvm_name_measure (BdSlice text);

/* With `unfoldall`, perf-map-agent names code after a method and all that are inlined there, from
 * the outermost on: `shop.Cart::total->shop.Tax::rate`. Returns the number of such methods in
 * @symbol, which is 1 for any other text.
 */
guint32 bd_jvm_name_count_inlined (BdSlice symbol);

/* Consumes and returns the first of the @n_left methods in @symbol. */
BdSlice bd_jvm_name_take_inlined (BdSlice *symbol, guint32 n_left);

/* Returns a class as Java source spells it: `shop.Cart` for `shop/Cart`, and `byte[]` for `[B`. The
 * class of a lambda loses its number and address, which change with each run, so that
 * `shop/Cart$$Lambda$12+0x7f01/4711` becomes `shop.Cart$$Lambda`. Free the result with g_free().
 */
char *bd_jvm_name_spell_class (BdSlice name);
