/* Looks up each "KIND NAME" line of standard input with c-ares. A new channel has no cache, and knows of no failure. */
#include <ares.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>

static void report(void *unused, int status, int timeouts, struct ares_addrinfo *found) {
  if (status != ARES_SUCCESS) {
    puts(status == ARES_ENOTFOUND || status == ARES_ENODATA ? "denied" : "failed");
    return;
  }
  printf("answered");
  for (struct ares_addrinfo_node *each = found->nodes; each; each = each->ai_next) {
    char text[NI_MAXHOST];
    getnameinfo(each->ai_addr, each->ai_addrlen, text, sizeof text, NULL, 0, NI_NUMERICHOST);
    printf(" %s", text);
  }
  puts("");
  ares_freeaddrinfo(found);
}

int main(void) {
  char kind[16], name[512];
  while (scanf("%15s %511s", kind, name) == 2) {
    ares_channel_t *channel;
    struct ares_options options = {.evsys = ARES_EVSYS_DEFAULT};
    if (ares_init_options(&channel, &options, ARES_OPT_EVENT_THREAD) != ARES_SUCCESS) return 1;
    struct ares_addrinfo_hints hints = {
        .ai_family = !strcmp(kind, "A") ? AF_INET : !strcmp(kind, "AAAA") ? AF_INET6 : AF_UNSPEC};
    ares_getaddrinfo(channel, name, NULL, &hints, report, NULL);
    ares_queue_wait_empty(channel, -1);
    ares_destroy(channel);
    fflush(stdout);
  }
}
