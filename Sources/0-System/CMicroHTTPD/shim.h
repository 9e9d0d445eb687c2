#include <microhttpd.h>
#include <netinet/in.h>

// MHD_start_daemon is variadic, so Swift cannot call it. Port 0 takes any free one.
static inline struct MHD_Daemon *lamina_serve_on_loopback(uint16_t port, MHD_AccessHandlerCallback handler,
                                                          MHD_RequestCompletedCallback completed, void *context) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  return MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, port, NULL, NULL, handler,
                          context, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_NOTIFY_COMPLETED, completed, NULL,
                          MHD_OPTION_CONNECTION_LIMIT, 32u, MHD_OPTION_CONNECTION_TIMEOUT, 30u, MHD_OPTION_END);
}

static inline uint16_t lamina_served_port(struct MHD_Daemon *server) {
  return MHD_get_daemon_info(server, MHD_DAEMON_INFO_BIND_PORT)->port;
}
