#pragma once

#include "io/bd-input.h"

/* Reads the TCP packets of a pcap or pcapng file, through libpcap. It keeps none of them. */

/* An IPv4 address is held in its IPv6 form, ::ffff:a.b.c.d. */
typedef struct
{
  guint8 address[16];
  guint16 port;
} BdEndpoint;

typedef enum
{
  BD_TCP_SYN = 0x02,
  BD_TCP_RESET = 0x04,
  BD_TCP_ACK = 0x10,
} BdTcpFlags;

typedef struct
{
  gint64 date_ns; /* since 1970, and at most BD_CAPTURE_LAST_DATE_NS */
  BdEndpoint from;
  BdEndpoint to;
  guint16 ip_id; /* this and the next are 0 in IPv6 */
  guint8 time_to_live;
  BdTcpFlags flags;
  guint16 window;
  guint32 sequence;
  guint32 acknowledged;
  guint32 length;  /* of the payload as it was sent */
  BdSlice payload; /* as much of it as was captured */

  gboolean has_stamp;
  guint32 stamp; /* the sender's clock, from the option for time stamps */

  gboolean has_sack;
  guint32 sack[2]; /* the edges of the first block */
} BdTcpPacket;

#define BD_CAPTURE_LAST_DATE_NS (G_MAXINT64 / 2)

/* Whether a file that starts with @head is a capture. Four bytes tell. */
gboolean bd_capture_sniff (BdSlice head);

/* The same for a decoded source, which is replaced by one that still gives all its bytes. */
gboolean bd_capture_detect (BdByteSource **source);

/* The same for a regular file, which may be compressed. */
gboolean bd_capture_is_at (const char *path);

/* Gets each packet in the file's order. @packet is valid only during the call. */
typedef void (*BdTcpPacketFunc) (const BdTcpPacket *packet, gpointer data);

/* Reads all of @input, and reports faults to it. Other protocols, fragments and packets whose
 * headers were not captured are passed over.
 */
void bd_capture_read (BdInput *input, BdTcpPacketFunc func, gpointer data);
