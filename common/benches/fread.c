/* The benchmark's tasks with fread and fwrite, a digit at a time and unchecked.
   The argument names the task. */

#include <stdio.h>
#include <string.h>

static char input[1 << 16], output[1 << 16];
static size_t position, filled, written;

static inline int next_byte(void) {
    if (position == filled) {
        position = 0;
        filled = fread(input, 1, sizeof input, stdin);
        if (filled == 0) return EOF;
    }
    return input[position++];
}

static inline long long read_number(void) {
    int byte = next_byte();
    while (byte != EOF && byte <= ' ') byte = next_byte();
    int negative = byte == '-';
    if (negative) byte = next_byte();
    long long value = 0;
    for (; byte >= '0'; byte = next_byte()) value = value * 10 + (byte - '0');
    return negative ? -value : value;
}

static void flush(void) {
    fwrite(output, 1, written, stdout);
    written = 0;
}

static inline void write_line(long long value) {
    if (written + 24 > sizeof output) flush();
    if (value < 0) output[written++] = '-', value = -value;
    char digits[20];
    int count = 0;
    do digits[count++] = '0' + value % 10; while (value /= 10);
    while (count > 0) output[written++] = digits[--count];
    output[written++] = '\n';
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    long long n = read_number();
    if (strcmp(argv[1], "sum") == 0) {
        long long total = 0;
        while (n--) total += read_number();
        write_line(total);
    } else if (strcmp(argv[1], "add") == 0) {
        while (n--) write_line(read_number() + read_number());
    } else {
        for (long long i = 1; i <= n; i++) write_line(i);
    }
    flush();
    return 0;
}
