// lwIP's configuration: IPv4 with no operating system, on the stack's own allocators.
#pragma once

#define NO_SYS 1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN 0
#define LWIP_SOCKET 0

#define MEM_ALIGNMENT 8
#define MEM_SIZE (1 << 20)
#define MEMP_NUM_TCP_PCB 32
#define MEMP_NUM_TCP_SEG 512
#define PBUF_POOL_SIZE 512

#define TCP_MSS 536
#define TCP_WND (16 * TCP_MSS)
#define TCP_SND_BUF (16 * TCP_MSS)
#define LWIP_TCP_SACK_OUT 1
