/* Ctrl-C, a hang-up and a closed pipe end the process without leaving anything behind. */
#pragma once

#include <stdbool.h>

/* Installs the handlers. Call it once, from main(). */
void interrupt_watch(void);

/* Between these two a signal only becomes pending, so that a transaction can be rolled back. The
 * process then ends in interrupt_release(). */
void interrupt_hold(void);
bool interrupt_pending(void);
void interrupt_release(void);
