#include <stdio.h>

#include "CWayland.h"

enum { longest_line = 512 };

static void (*receiver)(const char *line);

static void format_line(const char *format, va_list arguments) {
  char line[longest_line];
  vsnprintf(line, sizeof line, format, arguments);
  receiver(line);
}

void lamina_set_wayland_log(void (*new_receiver)(const char *line)) {
  receiver = new_receiver;
  wl_log_set_handler_server(format_line);
}
