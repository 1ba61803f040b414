/* Files that are no trace to trc, or that were spoiled on their way here, told by their content. */
#ifndef TRC_DECODE_FOREIGN_H
#define TRC_DECODE_FOREIGN_H

#include "base/job.h"

/* Fails the job if an input that begins so is one of those, saying what it is and what to do. */
void foreign_refuse(struct job *job, const uint8_t *head, size_t length);

/* The same for kinds of text, which some commands can show all the same. */
void foreign_refuse_text(struct job *job, const uint8_t *head, size_t length);

/* Whether 0D comes before each 0A, as in a binary that Windows wrote in text mode. */
bool was_saved_in_text_mode(const uint8_t *bytes, size_t length);
/* Always returns false. */
bool refuse_text_mode(struct job *job);

#endif
