#include "cli/openocd/hook_link.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "trc/trc.h"

enum { WAIT_MS = 1000, LONGEST_QUESTION = 128 };

void hook_link_init(struct hook_link *link, const struct trc_host *program)
{
    *link = (struct hook_link){0};
    job_init(&link->job, program);
}

void hook_link_free(struct hook_link *link)
{
    free(link->command.items);
    free(link->answer.items);
    for (size_t i = 0; i < COUNT_OF(link->unfinished_lines); i++)
        free(link->unfinished_lines[i].items);
}

static bool receive_byte(struct hook_link *link, uint8_t *byte)
{
    const struct trc_host *program = link->job.host;

    while (link->unread_start == link->unread_end) {
        size_t count = sizeof link->unread;
        int status = TRC_CANCELLED;

        program->read_input(program->user, link->unread, &count, WAIT_MS, &status);
        if (status != TRC_DONE)
            return false;
        link->unread_start = 0;
        link->unread_end = count;
    }
    *byte = link->unread[link->unread_start++];
    return true;
}

/* Leaves each word of the line with a NUL after it. */
static bool receive_line(struct hook_link *link, struct bytes *line)
{
    uint8_t byte = 0;

    fflush(stdout);
    for (line->count = 0; byte != '\n';) {
        if (!receive_byte(link, &byte))
            return false;
        uint8_t kept = byte == ' ' || byte == '\n' ? '\0' : byte;
        if (byte != '\r' && !bytes_append(&link->job, line, &kept, 1))
            return false;
    }
    return true;
}

static void unescape(char *word)
{
    char *to = word;

    for (const char *from = word; *from; from++) {
        int high = *from == '%' ? hex_digit_value(from[1]) : -1;
        int low = high < 0 ? -1 : hex_digit_value(from[2]);

        *to++ = (char)(low < 0 ? *from : high << 4 | low);
        from += low < 0 ? 0 : 2;
    }
    *to = '\0';
}

bool hook_link_receive(struct hook_link *link, struct hook_words *words)
{
    words->count = 0;
    if (!receive_line(link, &link->command))
        return false;
    for (size_t at = 0; at < link->command.count;) {
        char *word = (char *)link->command.items + at;
        const char **slot = *word == ':' ? ARRAY_PUSH(&link->job, words) : NULL;

        if (!slot)
            return false;
        at += strlen(word) + 1;
        unescape(word);
        *slot = word + 1;
    }
    return true;
}

bool hook_link_ask(struct hook_link *link, uint64_t *numbers, size_t count, const char *format, ...)
{
    char question[LONGEST_QUESTION];

    FORMAT_ARGUMENTS(question, format);
    printf("ask %s\n", question);
    if (!receive_line(link, &link->answer))
        return false;
    const char *word = (const char *)link->answer.items;
    const char *end = word + link->answer.count;

    if (strcmp(word, "+") != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        word += strlen(word) + 1;
        if (word == end || !parse_number(word, &numbers[i]))
            return false;
    }
    return true;
}

/* A control code could end the line, the pipe on Windows, or an answer on OpenOCD's Tcl port. */
static void send_text(const char *verb, const uint8_t *text, size_t length)
{
    printf("%s ", verb);
    for (size_t i = 0; i < length; i++) {
        if (text[i] < ' ' && text[i] != '\t')
            printf("\\x%02x", text[i]);
        else
            putchar(text[i]);
    }
    putchar('\n');
}

static void say_line(struct bytes *line)
{
    send_text("say", line->items, line->count);
    line->count = 0;
}

void hook_link_say(struct hook_link *link, int channel, const char *text, size_t length)
{
    struct bytes *line = &link->unfinished_lines[channel == TRC_MESSAGES];

    for (size_t i = 0; i < length && job_ok(&link->job); i++) {
        if (text[i] == '\n')
            say_line(line);
        else
            bytes_append(&link->job, line, &text[i], 1);
    }
}

void hook_link_say_busy(void)
{
    puts("busy");
    fflush(stdout);
}

void hook_link_finish(struct hook_link *link, int exit_status, const char *error)
{
    for (size_t i = 0; i < COUNT_OF(link->unfinished_lines); i++)
        if (link->unfinished_lines[i].count)
            say_line(&link->unfinished_lines[i]);
    if (exit_status == TRC_EXIT_ERROR)
        send_text("fail", (const uint8_t *)error, strlen(error));
    else
        printf("done %d\n", exit_status);
}
