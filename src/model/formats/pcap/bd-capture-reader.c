#include "config.h"

#include "formats/pcap/bd-capture-reader.h"

#include <glib/gi18n.h>
#include <netinet/in.h>
#include <pcap.h>
#include <stdio.h>

#include "io/bd-decode.h"
#include "io/bd-unpacker.h"

#define NS_PER_S G_GINT64_CONSTANT (1000000000)

#define ETHERTYPE_IPV4 0x0800
#define ETHERTYPE_IPV6 0x86dd
#define ETHERTYPE_VLAN 0x8100
#define ETHERTYPE_OUTER_VLAN 0x88a8

#define IPV4_HEADER_BYTES 20
#define IPV4_FRAGMENT_BITS 0x3fff
#define TCP_HEADER_BYTES 20

enum
{
  OPTION_END = 0,
  OPTION_PADDING = 1,
  OPTION_SACK = 5,
  OPTION_STAMPS = 8,
};

/* What comes before the IP header. */
typedef struct
{
  int type;
  gsize n_bytes;
  gssize ethertype_offset; /* -1 if it has none */
} Link;

static const Link links[] = {
  { DLT_EN10MB, 14, 12 }, { DLT_LINUX_SLL, 16, 14 }, { DLT_LINUX_SLL2, 20, 0 }, { DLT_NULL, 4, -1 },
  { DLT_LOOP, 4, -1 },    { DLT_RAW, 0, -1 },        { DLT_IPV4, 0, -1 },       { DLT_IPV6, 0, -1 },
};

gboolean
bd_capture_sniff (BdSlice head)
{
  static const guint32 magics[] = { 0xa1b2c3d4, 0xa1b23c4d, 0x0a0d0d0a };
  BdUnpacker bytes = bd_unpacker (head);
  guint32 magic = bd_unpack_u32 (&bytes);

  for (gsize i = 0; i < G_N_ELEMENTS (magics); i++)
    if (magic == magics[i] || magic == GUINT32_SWAP_LE_BE (magics[i]))
      return TRUE;

  return FALSE;
}

gboolean
bd_capture_detect (BdByteSource **source)
{
  char head[sizeof (guint32)];
  gsize n_read = 0;

  /* Whoever reads on meets any failure again. */
  bd_byte_source_read_fully (*source, head, sizeof head, &n_read, NULL);
  *source = bd_byte_source_new_with_head (head, n_read, *source);
  return bd_capture_sniff ((BdSlice){ head, n_read });
}

gboolean
bd_capture_is_at (const char *path)
{
  BdByteSource *raw = !g_str_equal (path, "-") && g_file_test (path, G_FILE_TEST_IS_REGULAR)
                          ? bd_byte_source_new_for_path (path, NULL, NULL)
                          : NULL;
  g_autoptr (BdByteSource) source = raw != NULL ? bd_byte_source_decode (raw, NULL) : NULL;

  return source != NULL && bd_capture_detect (&source);
}

static guint8
take_u8 (BdUnpacker *bytes)
{
  return (guint8) bd_unpack_uint (bytes, 1);
}

static guint16
take_u16 (BdUnpacker *bytes)
{
  return __builtin_bswap16 (bd_unpack_u16 (bytes));
}

static guint32
take_u32 (BdUnpacker *bytes)
{
  return __builtin_bswap32 (bd_unpack_u32 (bytes));
}

/* Returns FALSE if something else than IP follows. */
static gboolean
take_link_header (BdUnpacker *bytes, const Link *link)
{
  BdUnpacker header = bd_unpacker (bd_unpack_bytes (bytes, link->n_bytes));

  if (link->ethertype_offset < 0)
    return TRUE;

  bd_unpack_bytes (&header, (gsize) link->ethertype_offset);

  guint16 type = take_u16 (&header);

  while (type == ETHERTYPE_VLAN || type == ETHERTYPE_OUTER_VLAN)
    type = (guint16) take_u32 (bytes);

  return type == ETHERTYPE_IPV4 || type == ETHERTYPE_IPV6;
}

static void
take_address (BdUnpacker *bytes, gsize size, BdEndpoint *endpoint)
{
  BdSlice address = bd_unpack_bytes (bytes, size);

  endpoint->address[10] = endpoint->address[11] = 0xff;
  if (address.len == size)
    memcpy (endpoint->address + sizeof endpoint->address - size, address.data, size);
}

/* These two return the length of the TCP segment, or a negative number if none follows. A card that
 * cuts large segments itself leaves the length 0, and then the length on the wire counts:
 * @n_uncaptured more than @bytes has.
 */
static gint64
take_ipv4_header (BdUnpacker *bytes, guint8 first_byte, gint64 n_uncaptured, BdTcpPacket *packet)
{
  gint64 header_bytes = (first_byte & 0xf) * 4;

  take_u8 (bytes);

  gint64 total_bytes = take_u16 (bytes);

  packet->ip_id = take_u16 (bytes);

  gboolean is_fragment = (take_u16 (bytes) & IPV4_FRAGMENT_BITS) != 0;

  packet->time_to_live = take_u8 (bytes);

  guint8 protocol = take_u8 (bytes);

  take_u16 (bytes);
  take_address (bytes, 4, &packet->from);
  take_address (bytes, 4, &packet->to);
  if (is_fragment || protocol != IPPROTO_TCP || header_bytes < IPV4_HEADER_BYTES)
    return -1;

  bd_unpack_bytes (bytes, (guint64) header_bytes - IPV4_HEADER_BYTES);
  return total_bytes != 0 ? total_bytes - header_bytes : bytes->end - bytes->pos + n_uncaptured;
}

static gint64
take_ipv6_header (BdUnpacker *bytes, gint64 n_uncaptured, BdTcpPacket *packet)
{
  bd_unpack_bytes (bytes, 3);

  gint64 length = take_u16 (bytes);
  guint8 next = (guint8) (take_u16 (bytes) >> 8);

  take_address (bytes, 16, &packet->from);
  take_address (bytes, 16, &packet->to);
  if (length == 0)
    length = bytes->end - bytes->pos + n_uncaptured;

  while (!bytes->is_overrun &&
         (next == IPPROTO_HOPOPTS || next == IPPROTO_ROUTING || next == IPPROTO_DSTOPTS))
    {
      next = take_u8 (bytes);

      guint n_bytes = (take_u8 (bytes) + 1u) * 8;

      bd_unpack_bytes (bytes, n_bytes - 2);
      length -= n_bytes;
    }

  return next == IPPROTO_TCP ? length : -1;
}

static void
read_options (BdUnpacker options, BdTcpPacket *packet)
{
  for (guint8 kind; (kind = take_u8 (&options)) != OPTION_END;)
    {
      if (kind == OPTION_PADDING)
        continue;

      BdUnpacker value = bd_unpacker (bd_unpack_bytes (&options, take_u8 (&options) - 2u));

      if (kind == OPTION_STAMPS)
        {
          packet->stamp = take_u32 (&value);
          packet->has_stamp = !value.is_overrun;
        }
      else if (kind == OPTION_SACK)
        {
          packet->sack[0] = take_u32 (&value);
          packet->sack[1] = take_u32 (&value);
          packet->has_sack = !value.is_overrun;
        }
    }
}

static gboolean
read_segment (BdUnpacker bytes, gint64 length, BdTcpPacket *packet)
{
  packet->from.port = take_u16 (&bytes);
  packet->to.port = take_u16 (&bytes);
  packet->sequence = take_u32 (&bytes);
  packet->acknowledged = take_u32 (&bytes);

  gint64 header_bytes = (take_u8 (&bytes) >> 4) * 4;

  packet->flags = take_u8 (&bytes);
  packet->window = take_u16 (&bytes);
  take_u32 (&bytes);
  if (bytes.is_overrun || header_bytes < TCP_HEADER_BYTES || length < header_bytes)
    return FALSE;

  gint64 n_option_bytes = MIN (header_bytes - TCP_HEADER_BYTES, bytes.end - bytes.pos);

  read_options (bd_unpacker (bd_unpack_bytes (&bytes, (guint64) n_option_bytes)), packet);

  /* Ethernet pads short frames. */
  packet->length = (guint32) (length - header_bytes);
  packet->payload = bd_unpacker_get_rest (&bytes);
  packet->payload.len = MIN (packet->payload.len, packet->length);
  return TRUE;
}

static gboolean
decode (const Link *link,
        const struct pcap_pkthdr *header,
        const guint8 *frame,
        BdTcpPacket *packet)
{
  BdUnpacker bytes = bd_unpacker ((BdSlice){ (const char *) frame, header->caplen });
  gint64 n_uncaptured = (gint64) header->len - header->caplen;

  if (header->ts.tv_sec < 0 || header->ts.tv_sec >= BD_CAPTURE_LAST_DATE_NS / NS_PER_S ||
      !take_link_header (&bytes, link))
    return FALSE;

  *packet = (BdTcpPacket){ header->ts.tv_sec * NS_PER_S + CLAMP (header->ts.tv_usec, 0, NS_PER_S) };

  guint8 first_byte = take_u8 (&bytes);
  gint64 length = first_byte >> 4 == 4 ? take_ipv4_header (&bytes, first_byte, n_uncaptured, packet)
                  : first_byte >> 4 == 6 ? take_ipv6_header (&bytes, n_uncaptured, packet)
                                         : -1;

  return read_segment (bytes, length, packet);
}

/* libpcap reads a FILE, and this makes one of an input, which may be compressed or a pipe. */
static ssize_t
read_cb (void *data, char *buffer, size_t size)
{
  BdInput *input = data;

  if (!bd_input_prefetch (input, 1))
    return 0;

  size = MIN (size, bd_input_get_window (input).len);
  memcpy (buffer, bd_input_take (input, size), size);
  return (ssize_t) size;
}

/* @number is that of the packet that could not be read, counted from 1. */
static void
fail (BdInput *input, FILE *file, guint64 number, const char *cause)
{
  bd_input_take_error (
      input, g_error_new (
                 BD_ERROR, feof (file) ? BD_ERROR_CUT_SHORT : BD_ERROR_MALFORMED,
                 /* Translators: the number of a packet in a capture, and what is wrong with it. */
                 _ ("packet %llu: %s"), (unsigned long long) number, cause));
}

static void
read_packets (BdInput *input, pcap_t *capture, BdTcpPacketFunc func, gpointer data)
{
  const Link *link = links;
  int type = pcap_datalink (capture);
  guint64 number = 1;
  struct pcap_pkthdr *header;
  const guint8 *frame;
  BdTcpPacket packet;
  int status;

  while (link->type != type)
    if (++link == links + G_N_ELEMENTS (links))
      {
        bd_input_take_error (
            input,
            g_error_new (
                BD_ERROR, BD_ERROR_UNKNOWN_FORMAT,
                _ ("its link type is “%s”. Backdraft reads captures of Ethernet, of raw IP, of loopback and of “-i any”"),
                pcap_datalink_val_to_description_or_dlt (type)));
        return;
      }

  for (; (status = pcap_next_ex (capture, &header, &frame)) == 1; number++)
    if (decode (link, header, frame, &packet))
      func (&packet, data);

  if (status == PCAP_ERROR)
    fail (input, pcap_file (capture), number, pcap_geterr (capture));
}

void
bd_capture_read (BdInput *input, BdTcpPacketFunc func, gpointer data)
{
  FILE *file = fopencookie (input, "r", (cookie_io_functions_t){ .read = read_cb });
  char cause[PCAP_ERRBUF_SIZE];

  if (file == NULL)
    {
      bd_input_fail (input, BD_ERROR_TOO_LARGE, _ ("there is not enough memory"));
      return;
    }

  pcap_t *capture =
      pcap_fopen_offline_with_tstamp_precision (file, PCAP_TSTAMP_PRECISION_NANO, cause);

  if (capture == NULL)
    {
      bd_input_take_error (
          input, g_error_new (BD_ERROR, BD_ERROR_MALFORMED, _ ("byte %llu: %s"), 0ULL, cause));
      (void) fclose (file);
      return;
    }

  read_packets (input, capture, func, data);
  pcap_close (capture);
  bd_input_finish (input);
}
