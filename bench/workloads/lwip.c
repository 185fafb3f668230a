// TCP connections and UDP datagrams over a lossy link in memory, in argv[1] rounds.
//
// The stack talks to itself, and its clock is a counter.
#include <lwip/init.h>
#include <lwip/ip.h>
#include <lwip/netif.h>
#include <lwip/sys.h>
#include <lwip/tcp.h>
#include <lwip/timeouts.h>
#include <lwip/udp.h>
#include <stdio.h>
#include <stdlib.h>

enum { kPort = 7, kClients = 4, kBytesPerClient = 50000, kLinkSlots = 256, kLossPeriod = 97 };

static struct netif interface;
static struct pbuf* in_flight[kLinkSlots];
static unsigned sent, delivered, milliseconds, finished_clients, checksum;
static u8_t payload[2000];

u32_t sys_now(void) { return milliseconds; }

static void require(int succeeded) {
  if (succeeded) return;
  fputs("the stack refused a call\n", stderr);
  exit(1);
}

static err_t transmit(struct netif* from, struct pbuf* packet, const ip4_addr_t* to) {
  if (sent - delivered == kLinkSlots || random() % kLossPeriod == 0) return ERR_OK;
  struct pbuf* copy = pbuf_clone(PBUF_RAW, PBUF_POOL, packet);
  if (copy != NULL) in_flight[sent++ % kLinkSlots] = copy;
  return ERR_OK;
}

static err_t set_up_interface(struct netif* link) {
  link->output = transmit;
  link->mtu = 576;
  return ERR_OK;
}

static void deliver(void) {
  while (delivered != sent) ip_input(in_flight[delivered++ % kLinkSlots], &interface);
  milliseconds += 50;
  sys_check_timeouts();
}

static void absorb(struct pbuf* data) {
  checksum = checksum * 31 + data->tot_len + pbuf_get_at(data, data->tot_len / 2);
  pbuf_free(data);
}

static err_t on_data(void* unused, struct tcp_pcb* connection, struct pbuf* data, err_t status) {
  if (data == NULL) {
    ++finished_clients;
    return tcp_close(connection);
  }
  tcp_recved(connection, data->tot_len);
  absorb(data);
  return ERR_OK;
}

static err_t on_accept(void* unused, struct tcp_pcb* connection, err_t status) {
  require(status == ERR_OK);
  tcp_recv(connection, on_data);
  return ERR_OK;
}

static void on_datagram(void* unused, struct udp_pcb* socket, struct pbuf* data,
                        const ip_addr_t* from, u16_t port) {
  absorb(data);
}

// Writes messages of mixed sizes while there is room, and closes after the last.
static err_t on_room(void* counter, struct tcp_pcb* connection, u16_t acknowledged) {
  int* remaining = counter;
  while (*remaining > 0) {
    const int size = 1 + random() % 400;
    if (tcp_write(connection, payload, size, TCP_WRITE_FLAG_COPY) != ERR_OK) return ERR_OK;
    *remaining -= size;
  }
  tcp_sent(connection, NULL);
  return tcp_close(connection);
}

static err_t on_connected(void* counter, struct tcp_pcb* connection, err_t status) {
  tcp_sent(connection, on_room);
  return on_room(counter, connection, 0);
}

static void stream(void) {
  int remaining[kClients];
  finished_clients = 0;
  for (int i = 0; i < kClients; ++i) {
    struct tcp_pcb* client = tcp_new();
    require(client != NULL);
    remaining[i] = kBytesPerClient;
    tcp_arg(client, &remaining[i]);
    require(tcp_connect(client, &interface.ip_addr, kPort, on_connected) == ERR_OK);
  }
  while (finished_clients < kClients) deliver();
}

// The larger datagrams exceed the link's MTU, and so are fragmented and reassembled.
static void send_datagrams(struct udp_pcb* socket) {
  for (int i = 0; i < 100; ++i) {
    const int size = 1 + random() % (i % 4 == 0 ? sizeof payload : 200);
    struct pbuf* data = pbuf_alloc(PBUF_TRANSPORT, size, PBUF_RAM);
    require(data != NULL && pbuf_take(data, payload, size) == ERR_OK);
    require(udp_sendto(socket, data, &interface.ip_addr, kPort) == ERR_OK);
    pbuf_free(data);
    deliver();
  }
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (size_t i = 0; i < sizeof payload; ++i) payload[i] = random();
  ip4_addr_t address, mask;
  IP4_ADDR(&address, 192, 0, 2, 1);
  IP4_ADDR(&mask, 255, 255, 255, 0);
  lwip_init();
  netif_add(&interface, &address, &mask, IP4_ADDR_ANY4, NULL, set_up_interface, ip_input);
  netif_set_up(&interface);
  netif_set_link_up(&interface);

  struct tcp_pcb* server = tcp_new();
  require(tcp_bind(server, IP_ADDR_ANY, kPort) == ERR_OK);
  tcp_accept(tcp_listen(server), on_accept);
  struct udp_pcb* socket = udp_new();
  require(udp_bind(socket, IP_ADDR_ANY, kPort) == ERR_OK);
  udp_recv(socket, on_datagram, NULL);

  for (int round = atoi(argv[1]); round > 0; --round) {
    stream();
    send_datagrams(socket);
    printf("%u %u\n", delivered, checksum);
  }
}
