/* Linked into a checked C or C++ program, so that a crash or a failed assertion says where it happened.
   GCC's sanitizer prints a stack only with a report of its own, so the signal handler provokes one. */
#define _GNU_SOURCE 1
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C"
#endif
const char *__ubsan_default_options(void) { return "print_stacktrace=1:stack_trace_format='@%s:%l':strip_path_prefix=/usr/include/"; }

static void report(int number) {
    volatile int largest = INT_MAX;
    dprintf(2, "\nmojlib: signal %d\n", number);
    largest = largest + 1;
    raise(number);
}

__attribute__((constructor(101))) static void catch_crashes(void) {
    static char spare[1 << 18]; /* the program's own stack may be full */
    static const int numbers[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    stack_t stack;
    struct sigaction action;
    memset(&stack, 0, sizeof stack);
    memset(&action, 0, sizeof action);
    stack.ss_sp = spare;
    stack.ss_size = sizeof spare;
    sigaltstack(&stack, NULL);
    action.sa_handler = report;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) sigaction(numbers[i], &action, NULL);
}
