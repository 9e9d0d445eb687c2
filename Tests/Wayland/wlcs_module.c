// The module that wlcs loads. It passes each call on to run_wlcs.py, as a line on the socket $LAMINA_WLCS_CONTROL.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <wayland-client.h>
#include <wlcs/display_server.h>
#include <wlcs/pointer.h>
#include <wlcs/touch.h>

static int last_slot;

static void call(const char *format, ...) {
  int control = atoi(getenv("LAMINA_WLCS_CONTROL"));
  va_list arguments;
  va_start(arguments, format);
  vdprintf(control, format, arguments);
  va_end(arguments);
  char reply;
  if (read(control, &reply, 1) != 1) abort();
}

static void start(WlcsDisplayServer *server) { call("start\n"); }
static void stop(WlcsDisplayServer *server) { call("stop\n"); }

static int create_client_socket(WlcsDisplayServer *server) {
  struct sockaddr_un address = {AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "%s", getenv("LAMINA_WLCS_RELAY"));
  int client = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(client, (struct sockaddr *)&address, sizeof address) != 0) abort();
  call("accept %d\n", client);
  return client;
}

static void position_window(WlcsDisplayServer *server, wl_display *client, wl_surface *surface, int x, int y) {
  call("place %d %u %d %d\n", wl_display_get_fd(client), wl_proxy_get_id((struct wl_proxy *)surface), x, y);
}

static void move_to(WlcsPointer *pointer, wl_fixed_t x, wl_fixed_t y) { call("move_to %d %d\n", x, y); }
static void move_by(WlcsPointer *pointer, wl_fixed_t x, wl_fixed_t y) { call("move_by %d %d\n", x, y); }
static void button_up(WlcsPointer *pointer, int button) { call("press %d 0\n", button); }
static void button_down(WlcsPointer *pointer, int button) { call("press %d 1\n", button); }
static void destroy_pointer(WlcsPointer *pointer) {}

static WlcsPointer *create_pointer(WlcsDisplayServer *server) {
  static WlcsPointer pointer = {1, move_to, move_by, button_up, button_down, destroy_pointer};
  return &pointer;
}

typedef struct {
  WlcsTouch touch;
  int slot;
} Finger;

// Despite their type, wlcs 1.5 gives these coordinates in whole pixels.
static void touch_down(WlcsTouch *touch, wl_fixed_t x, wl_fixed_t y) {
  call("touch_down %d %d %d\n", ((Finger *)touch)->slot, x, y);
}
static void touch_move(WlcsTouch *touch, wl_fixed_t x, wl_fixed_t y) {
  call("touch_move %d %d %d\n", ((Finger *)touch)->slot, x, y);
}
static void touch_up(WlcsTouch *touch) { call("touch_up %d\n", ((Finger *)touch)->slot); }
static void destroy_touch(WlcsTouch *touch) { free(touch); }

static WlcsTouch *create_touch(WlcsDisplayServer *server) {
  Finger *finger = malloc(sizeof *finger);
  *finger = (Finger){{1, touch_down, touch_move, touch_up, destroy_touch}, last_slot++ % 64};
  return &finger->touch;
}

// wlcs skips the tests of every interface that is not listed.
static const WlcsIntegrationDescriptor *get_descriptor(const WlcsDisplayServer *server) {
  static const WlcsExtensionDescriptor offered[] = {
      {"wl_compositor", 4}, {"wl_data_device_manager", 3}, {"wl_output", 4}, {"wl_seat", 7},
      {"wl_shm", 1},        {"wl_subcompositor", 1},       {"xdg_wm_base", 3},
  };
  static const WlcsIntegrationDescriptor descriptor = {1, sizeof offered / sizeof *offered, offered};
  return &descriptor;
}

static WlcsDisplayServer *create_server(int count, const char **arguments) {
  static WlcsDisplayServer server = {
      2, start, stop, create_client_socket, position_window, create_pointer, create_touch, get_descriptor};
  return &server;
}

static void destroy_server(WlcsDisplayServer *server) {}

const WlcsServerIntegration wlcs_server_integration = {1, create_server, destroy_server};
