// A strict stand-in for testlib.h, with what the made-up validators call. It shares no code with
// the header that baek draws inputs with, and so checks that one.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string>
#include <vector>

#define ensuref(condition, ...) ((condition) ? void() : (fprintf(stderr, __VA_ARGS__), exit(3)))

struct Strict {
    int next = getchar();
    void expect(int wanted) { ensuref(next == wanted, "expected a blank or the end"), next = getchar(); }
    void readSpace() { expect(' '); }
    void readEoln() { expect('\n'); }
    void readEof() { expect(EOF); }
    bool eof() { return next == EOF; }
    // The pattern is one set of letters, listed in full, and a count: `[ab]{1,5}` or `[ab]+`.
    std::string readToken(const char *pattern, const char *name) {
        std::string token, letters(pattern + 1, strchr(pattern, ']'));
        for (; next > ' '; next = getchar()) token += char(next);
        size_t least = 1, most = -1;
        sscanf(strchr(pattern, ']'), "]{%zu,%zu}", &least, &most);
        bool has_its_letters = token.find_first_not_of(letters) == token.npos;
        ensuref(has_its_letters && least <= token.size() && token.size() <= most, "bad %s", name);
        return token;
    }
    int readInt(int low, int high, const char *name) {
        std::string token = readToken("[-0123456789]{1,11}", name);
        long long value = atoll(token.c_str());
        ensuref(std::to_string(value) == token && low <= value && value <= high, "%s is out of range", name);
        return value;
    }
    std::vector<int> readInts(int count, int low, int high, const char *name) {
        std::vector<int> values;
        while (int(values.size()) < count) {
            if (!values.empty()) readSpace();
            values.push_back(readInt(low, high, name));
        }
        return values;
    }
} inf;

inline void registerValidation(int, char **) {}
inline void setTestCase(int) {}
