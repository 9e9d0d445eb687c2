/* Shows each number from 0 to 100 on standard input as a bar. It needs no library, because a request is one line of
 * JSON and so is its reply.
 *
 *   cc -o level level.c && seq 0 20 100 | ./level
 */
#define _POSIX_C_SOURCE 200809L
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

static void fail(const char *what) {
  perror(what);
  exit(EXIT_FAILURE);
}

static FILE *connect_to_daemon(void) {
  const char *path = getenv("LAMINA_SOCKET");
  if (path == NULL || *path == '\0') path = "/run/lamina/lamina.sock";
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (strlen(path) >= sizeof address.sun_path) {
    fprintf(stderr, "%s: too long for the path of a socket\n", path);
    exit(EXIT_FAILURE);
  }
  strcpy(address.sun_path, path);
  int descriptor = socket(AF_UNIX, SOCK_STREAM, 0);
  if (descriptor < 0 || connect(descriptor, (struct sockaddr *)&address, sizeof address) < 0) fail(path);
  FILE *replies = fdopen(descriptor, "r");
  if (replies == NULL) fail("fdopen");
  return replies;
}

/* Commits the ops, which are given as for printf. Exits if the daemon refuses them or has gone. */
__attribute__((format(printf, 2, 3))) static void commit(FILE *lamina, const char *ops, ...) {
  va_list arguments;
  va_start(arguments, ops);
  dprintf(fileno(lamina), "{\"id\": 1, \"method\": \"commit\", \"params\": {\"scene\": \"level\", \"ops\": [");
  vdprintf(fileno(lamina), ops, arguments);
  dprintf(fileno(lamina), "]}}\n");
  va_end(arguments);

  /* With no subscription, the next line is the reply. To read more from it than this, use a JSON library. */
  char *reply = NULL;
  size_t size = 0;
  ssize_t length = getline(&reply, &size, lamina);
  if (length < 0 || strstr(reply, "\"result\":") == NULL) {
    fputs(length < 0 ? "laminad closed the connection\n" : reply, stderr);
    exit(EXIT_FAILURE);
  }
  free(reply);
}

int main(void) {
  /* A write to a daemon that has gone must not end the program before it can say so. */
  signal(SIGPIPE, SIG_IGN);
  FILE *lamina = connect_to_daemon();
  commit(lamina,
         "{\"op\": \"apply\", \"layer\": {\"layout\": \"column\", \"padding\": 40, \"sublayers\": ["
         "{\"id\": \"bar\", \"width\": 0, \"height\": 40, \"cornerRadius\": 8, \"backgroundColor\": \"teal\"}]}}");

  double percent;
  while (scanf("%lf", &percent) == 1) {
    commit(lamina, "{\"op\": \"set\", \"id\": \"bar\", \"values\": {\"width\": \"%g%%\"}}", percent);
  }
  if (!feof(stdin)) {
    fputs("the input has something that is not a number\n", stderr);
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
