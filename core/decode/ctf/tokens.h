/* The words, numbers and marks of TSDL, the language of a CTF metadata file. */
#ifndef TRC_DECODE_CTF_TOKENS_H
#define TRC_DECODE_CTF_TOKENS_H

#include "base/job.h"

enum tsdl_token_type { TSDL_END, TSDL_WORD, TSDL_NUMBER, TSDL_STRING, TSDL_MARK };

struct tsdl_token {
    enum tsdl_token_type type;
    const char *text; /* of a string, without its quotes */
    size_t length;
    uint64_t number;
    unsigned line;
};

/* Once the job has failed, every token is TSDL_END, so a parser's loops end by themselves. */
struct tsdl_reader {
    struct job *job;
    const char *path;
    const char *at, *end;
    unsigned line;
    struct tsdl_token token; /* the next to be taken */
};

void tsdl_open(struct tsdl_reader *reader, struct job *job, const char *path, const char *text,
               size_t length);

bool tsdl_token_is(struct tsdl_token token, const char *text);

struct tsdl_token tsdl_take(struct tsdl_reader *reader);
/* Takes the next token if it is this word or mark. */
bool tsdl_accept(struct tsdl_reader *reader, const char *text);
bool tsdl_expect(struct tsdl_reader *reader, const char *text);
/* Whether the block goes on. Takes its closing brace if it does not. */
bool tsdl_in_block(struct tsdl_reader *reader);
/* Passes over the rest of a block whose opening brace has been taken. */
void tsdl_skip_block(struct tsdl_reader *reader);

/* Fails the job with the line, what was `wanted` there, and what was found. Returns false. */
bool tsdl_fail(struct tsdl_reader *reader, const char *wanted);

#endif
