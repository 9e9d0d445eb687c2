#include <libinput.h>

#include <stdio.h>

// Swift cannot be a callback that takes a va_list on arm64, so the line is formatted here.
// A pointer to this must be the user data of the libinput context.
typedef struct {
  void *owner;
  void (*report)(void *owner, enum libinput_log_priority priority, const char *line);
} lamina_input_log;

static inline void lamina_input_format(struct libinput *context, enum libinput_log_priority priority,
                                       const char *format, va_list arguments) {
  const lamina_input_log *log = libinput_get_user_data(context);
  char line[512];
  vsnprintf(line, sizeof line, format, arguments);
  if (log != NULL) log->report(log->owner, priority, line);
}

static inline void lamina_input_set_log_handler(struct libinput *context) {
  libinput_log_set_handler(context, lamina_input_format);
}
